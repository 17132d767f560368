"""scipy.stats for the moment, the draws, the densities and the standard error."""

import numpy as np
from scipy import stats


def exact_second_moment(mean, variance):
    return stats.norm(mean, np.sqrt(variance)).moment(2)


def naive_mc(n, rng):
    squares = stats.norm.rvs(size=n, random_state=rng) ** 2
    return squares.mean(), stats.sem(squares)


def importance_weights(x, proposal_variance):
    return np.exp(stats.norm.logpdf(x) - stats.norm.logpdf(x, scale=np.sqrt(proposal_variance)))


def effective_sample_size(weights):
    return len(weights) / (1 + stats.variation(weights) ** 2)


def importance_sampling(n, proposal_variance, rng):
    x = stats.norm(0, np.sqrt(proposal_variance)).rvs(n, random_state=rng)
    weights = importance_weights(x, proposal_variance)
    terms = weights * x**2
    return terms.mean(), stats.sem(terms), effective_sample_size(weights)
