"""One point at a time, lists as results, ddof 1, a rounded-up sample size, and a stray print."""

import math


def conditional_moments(x0, mean, std, rho):
    slope = rho * std[1] / std[0]
    return [mean[1] + slope * (x0 - mean[0]), std[1] ** 2 * (1 - rho**2)]


def sample_bivariate(n, mean, std, rho, rng):
    points = []
    for _ in range(n):
        x = rng.normal(mean[0], std[0])
        middle, variance = conditional_moments(x, mean, std, rho)
        points.append([x, rng.normal(middle, math.sqrt(variance))])
    return points


def slice_moments(points, x0, half_width):
    kept = []
    for point in points:
        if abs(point[0] - x0) < half_width:
            kept.append(point[1])
    count = len(kept)
    mean = sum(kept) / count
    spread = 0.0
    for y in kept:
        spread += (y - mean) ** 2
    print(count, "points in the slice")
    return [mean, spread / (count - 1), count]


def points_needed(rho, x0, half_width, standard_error):
    inside = (1 - rho**2) / standard_error**2
    density = math.exp(-(x0**2) / 2) / math.sqrt(2 * math.pi)
    return math.ceil(inside / (2 * half_width * density))
