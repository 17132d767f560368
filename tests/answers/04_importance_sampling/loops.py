"""One draw at a time, lists as results, ddof 1, and a stray print."""

import math


def mean_and_error(terms):
    n = len(terms)
    mean = sum(terms) / n
    spread = 0.0
    for term in terms:
        spread += (term - mean) ** 2
    return [mean, math.sqrt(spread / (n - 1) / n)]


def exact_second_moment(mean, variance):
    return mean * mean + variance


def naive_mc(n, rng):
    terms = []
    for _ in range(n):
        terms.append(rng.normal() ** 2)
    return mean_and_error(terms)


def importance_weights(x, proposal_variance):
    weights = []
    for value in x:
        log_p = -(value**2) / 2 - 0.5 * math.log(2 * math.pi)
        log_q = -(value**2) / (2 * proposal_variance) - 0.5 * math.log(2 * math.pi * proposal_variance)
        weights.append(math.exp(log_p - log_q))
    return weights


def effective_sample_size(weights):
    total = sum(weights)
    squares = 0.0
    for weight in weights:
        squares += (weight / total) ** 2
    return 1 / squares


def importance_sampling(n, proposal_variance, rng):
    x = []
    for _ in range(n):
        x.append(rng.normal(0, math.sqrt(proposal_variance)))
    weights = importance_weights(x, proposal_variance)
    terms = []
    for i in range(n):
        terms.append(weights[i] * x[i] ** 2)
    estimate, error = mean_and_error(terms)
    print("estimate", estimate)
    return [estimate, error, effective_sample_size(weights)]
