"""scipy.stats throughout; reg_covar added, and an extra history entry even after a collapse (NaN)."""

import numpy as np
from scipy import special, stats


def log_joint(x, weights, means, variances):
    return np.log(weights) + stats.norm.logpdf(x[:, None], means, np.sqrt(variances))


def spike_log_likelihood(x, point, variance, other_mean, other_variance):
    spike = stats.norm.logpdf(x, point, np.sqrt(variance))
    other = stats.norm.logpdf(x, other_mean, np.sqrt(other_variance))
    return special.logsumexp([spike, other], axis=0, b=0.5).sum()


def fit_em_regularized(x, weights, means, variances, n_iter, reg_covar):
    history = [special.logsumexp(log_joint(x, weights, means, variances), axis=1).sum()]
    for _ in range(n_iter):
        resp = special.softmax(log_joint(x, weights, means, variances), axis=1)
        weights = resp.mean(axis=0)
        means = np.array([np.average(x, weights=r) for r in resp.T])
        variances = np.average((x[:, None] - means) ** 2, axis=0, weights=resp) + reg_covar
        history.append(special.logsumexp(log_joint(x, weights, means, variances), axis=1).sum())
        if np.any(variances < 1e-12):
            break
    return weights, means, variances, history


def map_variances(x, resp, means, alpha, beta):
    shape = alpha + resp.sum(axis=0) / 2
    scale = beta + (resp * np.subtract.outer(x, means) ** 2).sum(axis=0) / 2
    return scale / (shape + 1)


def restart_collapsed(x, weights, means, variances, min_variance, rng):
    collapsed = variances < min_variance
    picks = stats.randint.rvs(0, len(x), size=len(means), random_state=rng)
    return weights, np.where(collapsed, x[picks], means), np.where(collapsed, stats.tvar(x), variances)
