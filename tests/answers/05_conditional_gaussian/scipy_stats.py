"""scipy.stats.multivariate_normal, describe (ddof 1) on closed edges, and the slice's exact share."""

import numpy as np
from scipy import stats


def covariance(std, rho):
    return np.outer(std, std) * np.array([[1, rho], [rho, 1]])


def conditional_moments(x0, mean, std, rho):
    cov = covariance(std, rho)
    gain = cov[1, 0] / cov[0, 0]
    return mean[1] + gain * (x0 - mean[0]), cov[1, 1] - gain * cov[0, 1]


def sample_bivariate(n, mean, std, rho, rng):
    return stats.multivariate_normal(mean, covariance(std, rho)).rvs(n, random_state=rng).reshape(n, 2)


def slice_moments(points, x0, half_width):
    x, y = points.T
    summary = stats.describe(y[(x >= x0 - half_width) & (x <= x0 + half_width)])
    return summary.mean, summary.variance, summary.nobs


def points_needed(rho, x0, half_width, standard_error):
    share = stats.norm.cdf(x0 + half_width) - stats.norm.cdf(x0 - half_width)
    return np.ceil((1 - rho**2) / (share * standard_error**2))
