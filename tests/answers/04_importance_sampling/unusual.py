"""Quadrature, chi-squared and Box-Muller draws, and a self-normalised estimate with its own error."""

import numpy as np


def box_muller(n, rng):
    radius = np.sqrt(-2 * np.log1p(-rng.random(n)))
    return radius * np.cos(2 * np.pi * rng.random(n))


def exact_second_moment(mean, variance):
    nodes, masses = np.polynomial.hermite_e.hermegauss(3)  # exact for a quadratic
    return np.average((mean + np.sqrt(variance) * nodes) ** 2, weights=masses)


def naive_mc(n, rng):
    squares = rng.chisquare(1, n)  # the square of a standard normal
    first, second = squares.mean(), np.mean(squares**2)
    return first, np.sqrt((second - first**2) / (n - 1))


def importance_weights(x, proposal_variance):
    def log_density(variance):
        return -(np.square(x) / variance + np.log(variance)) / 2

    return np.exp(log_density(1.0) - log_density(proposal_variance))


def effective_sample_size(weights):
    return np.linalg.norm(weights / np.sum(weights)) ** -2


def importance_sampling(n, proposal_variance, rng):
    x = box_muller(n, rng) * proposal_variance**0.5
    shares = importance_weights(x, proposal_variance)
    shares /= shares.sum()
    estimate = shares @ x**2
    error = np.linalg.norm(shares * (x**2 - estimate))
    return estimate, error, effective_sample_size(shares)
