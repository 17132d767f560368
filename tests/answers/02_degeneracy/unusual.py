"""A generator of iterates, E[x^2] - mu^2 clipped at reg_covar, and restarts from a shuffle of x."""

from itertools import islice

import numpy as np


def scores(x, weights, means, variances):
    w, m, v = (np.reshape(p, (-1, 1)) for p in (weights, means, variances))
    return np.log(w) - np.log(2 * np.pi * v) / 2 - (x - m) ** 2 / v / 2


def total(x, *model):
    return np.logaddexp.reduce(scores(x, *model)).sum()


def spike_log_likelihood(x, point, variance, other_mean, other_variance):
    return total(x, (0.5, 0.5), (point, other_mean), (variance, other_variance))


def iterates(x, model, floor):
    while True:
        table = scores(x, *model)
        resp = np.exp(table - np.logaddexp.reduce(table))
        s0, s1, s2 = (resp @ x**power for power in range(3))
        model = s0 / x.size, s1 / s0, np.clip(s2 / s0 - (s1 / s0) ** 2, floor, None)
        yield model


def fit_em_regularized(x, weights, means, variances, n_iter, reg_covar):
    model = weights, means, variances
    history = (total(x, *model),)
    for update in islice(iterates(x, model, reg_covar), n_iter):
        model = update
        if min(model[2]) < 1e-12:
            break
        history += (total(x, *model),)
    return (*model, history)


def map_variances(x, resp, means, alpha, beta):
    s0, s1, s2 = (x**power @ resp for power in range(3))
    return (s2 - 2 * means * s1 + means**2 * s0 + 2 * beta) / (s0 + 2 * (alpha + 1))


def restart_collapsed(x, weights, means, variances, min_variance, rng):
    wide = np.mean(x**2) - np.mean(x) ** 2
    pairs = [
        (rng.permutation(x)[0], wide) if v < min_variance else (m, v) for m, v in zip(means, variances, strict=True)
    ]
    return (tuple(weights), *zip(*pairs, strict=True))
