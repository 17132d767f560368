"""The kernel as binomial plus Beta log densities, with betaln, betabinom and stats.entropy."""

import numpy as np
from scipy import special, stats


def log_posterior_kernel(mu, successes, n, a, b):
    return stats.binom.logpmf(successes, n, mu) + stats.beta.logpdf(mu, a, b)


def posterior(data, a, b):
    return a + np.sum(data == 1), b + np.sum(data == 0)


def log_normalizer(a, b):
    return -special.betaln(a, b)


def predictive(x_new, data, a, b):
    return stats.betabinom.pmf(x_new, 1, *posterior(data, a, b))


def point_estimates(data, a, b):
    a_hat, b_hat = posterior(data, a, b)
    return np.mean(data), (a_hat - 1) / (a_hat + b_hat - 2), stats.beta.mean(a_hat, b_hat)


def kl_curve(data, mu, a, b):
    ones = np.r_[0, np.cumsum(data)]
    zeros = np.arange(len(data) + 1) - ones
    return stats.entropy([[mu], [1 - mu]], [a + ones, b + zeros])
