"""A belief class folded over the data, a kernel plus a constant, and prediction as a ratio of constants."""

import math
from collections import namedtuple
from functools import reduce
from itertools import accumulate

import numpy as np


class Belief(namedtuple("Belief", "a b")):
    def see(self, x):
        return Belief(self.a + float(x), self.b + (1 - float(x)))

    def mean(self):
        return 1 / (1 + self.b / self.a)


def log_posterior_kernel(mu, successes, n, a, b):
    log_odds = math.log(mu / (1 - mu))
    constant = n * math.log(2) + log_normalizer(a, b)
    return (successes + a - 1) * log_odds + (n + a + b - 2) * math.log1p(-mu) + constant


def posterior(data, a, b):
    return reduce(Belief.see, data, Belief(a, b))


def log_normalizer(a, b):
    return np.dot([1, -1, -1], list(map(math.lgamma, (a + b, a, b))))


def predictive(x_new, data, a, b):
    belief = posterior(data, a, b)
    return math.exp(log_normalizer(*belief) - log_normalizer(*belief.see(x_new)))


def point_estimates(data, a, b):
    """Each is a posterior mean, under a prior with fewer or more pseudo-counts."""
    ones = np.count_nonzero(data)
    return tuple((ones + p) / (len(data) + p + q) for p, q in [(0, 0), (a - 1, b - 1), (a, b)])


def kl_curve(data, mu, a, b):
    p = np.array([belief.mean() for belief in accumulate(data, Belief.see, initial=Belief(a, b))])
    truth = np.array([mu, 1 - mu])
    return truth @ np.log(truth) - truth @ np.log([p, 1 - p])
