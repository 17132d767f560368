"""NumPy only; reg_covar added, ddof 0, an array as history, and a warning on collapse."""

import warnings

import numpy as np

COLLAPSED = 1e-12


def _log_normal(x, mean, variance):
    return -0.5 * (np.log(2 * np.pi * variance) + (x - mean) ** 2 / variance)


def _scatter(x, resp, means):
    return np.einsum("ik,ik->k", resp, (x[:, None] - means) ** 2)


def spike_log_likelihood(x, point, variance, other_mean, other_variance):
    spike = _log_normal(x, point, variance)
    other = _log_normal(x, other_mean, other_variance)
    return float(np.sum(np.logaddexp(spike, other) - np.log(2)))


def fit_em_regularized(x, weights, means, variances, n_iter, reg_covar):
    history = []
    for _ in range(n_iter):
        joint = np.log(weights) + _log_normal(x[:, None], means, variances)
        evidence = np.logaddexp.reduce(joint, axis=1, keepdims=True)
        history.append(evidence.sum())
        resp = np.exp(joint - evidence)
        counts = resp.sum(axis=0)
        weights = counts / len(x)
        means = x @ resp / counts
        variances = _scatter(x, resp, means) / counts + reg_covar
        if variances.min() < COLLAPSED:
            warnings.warn("a component collapsed", RuntimeWarning, stacklevel=2)
            break
    return weights, means, variances, np.array(history)


def map_variances(x, resp, means, alpha, beta):
    return (_scatter(x, resp, means) + 2 * beta) / (resp.sum(axis=0) + 2 * alpha + 2)


def restart_collapsed(x, weights, means, variances, min_variance, rng):
    means, variances = means.copy(), variances.copy()
    bad = variances < min_variance
    means[bad] = rng.choice(x, size=bad.sum())
    variances[bad] = x.var()
    return weights.copy(), means, variances
