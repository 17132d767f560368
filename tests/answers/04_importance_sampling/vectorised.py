"""NumPy only: the weight in closed form, ddof 0, Python floats, and a warning for a narrow proposal."""

import warnings

import numpy as np

NARROW = 0.5


def _summary(terms):
    return float(terms.mean()), float(terms.std() / np.sqrt(terms.size))


def exact_second_moment(mean, variance):
    return float(variance + mean**2)


def naive_mc(n, rng):
    return _summary(rng.standard_normal(n) ** 2)


def importance_weights(x, proposal_variance):
    return np.sqrt(proposal_variance) * np.exp(-0.5 * x**2 * (1 - 1 / proposal_variance))


def effective_sample_size(weights):
    scaled = weights / weights.max()
    return float(scaled.sum() ** 2 / (scaled @ scaled))


def importance_sampling(n, proposal_variance, rng):
    if proposal_variance <= NARROW:
        warnings.warn("the weights have infinite variance", RuntimeWarning, stacklevel=2)
    x = np.sqrt(proposal_variance) * rng.standard_normal(n)
    w = importance_weights(x, proposal_variance)
    estimate, error = _summary(w * x**2)
    return estimate, error, effective_sample_size(w)
