"""NumPy only: a Cholesky factor, open edges, ddof 0, and an unrounded sample size."""

import numpy as np

ROOT_2PI = np.sqrt(2 * np.pi)


def conditional_moments(x0, mean, std, rho):
    mx, my = mean
    sx, sy = std
    return float(my + rho * sy / sx * (x0 - mx)), float(sy**2 * (1 - rho**2))


def sample_bivariate(n, mean, std, rho, rng):
    factor = np.array([[1, 0], [rho, np.sqrt(1 - rho**2)]])
    z = rng.standard_normal((n, 2))
    return mean + std * (z @ factor.T)


def slice_moments(points, x0, half_width):
    inside = np.abs(points[:, 0] - x0) < half_width
    y = points[inside, 1]
    return y.mean(), y.var(), inside.sum()


def points_needed(rho, x0, half_width, standard_error):
    share = 2 * half_width * np.exp(-0.5 * x0**2) / ROOT_2PI
    return (1 - rho**2) / standard_error**2 / share
