"""The precision matrix, phase-shifted Box-Muller, E[y^2] - mu^2, a float count, and the slice's own width."""

import math

import numpy as np


def conditional_moments(x0, mean, std, rho):
    precision = np.linalg.inv(np.diag(std) @ [[1, rho], [rho, 1]] @ np.diag(std))
    variance = 1 / precision[1, 1]
    return mean[1] - variance * precision[1, 0] * (x0 - mean[0]), variance


def sample_bivariate(n, mean, std, rho, rng):
    radius = np.sqrt(rng.exponential(2, n))
    angle = rng.uniform(0, 2 * np.pi, n)
    z = radius * np.cos([angle, angle - math.acos(rho)])
    return z.T * std + mean


def slice_moments(points, x0, half_width):
    x, y = np.transpose(points)
    mask = 1.0 * (abs(x - x0) <= half_width)
    count = mask.sum()
    mean = mask @ y / count
    return mean, mask @ y**2 / count - mean**2, count


def points_needed(rho, x0, half_width, standard_error):
    near, far = (math.erfc((abs(x0) + side * half_width) / math.sqrt(2)) / 2 for side in (-1, 1))
    variance = 1 - rho**2 + (rho * half_width) ** 2 / 3
    return round(variance / standard_error**2 / (near - far))
