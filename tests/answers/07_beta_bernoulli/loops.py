"""Counts one observation at a time, with math.lgamma, lists as results, and a stray print."""

import math


def log_posterior_kernel(mu, successes, n, a, b):
    failures = n - successes
    return (successes + a - 1) * math.log(mu) + (failures + b - 1) * math.log(1 - mu)


def posterior(data, a, b):
    for value in data:
        if value == 1:
            a = a + 1
        else:
            b = b + 1
    return [a, b]


def log_normalizer(a, b):
    return math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)


def predictive(x_new, data, a, b):
    a_hat, b_hat = posterior(data, a, b)
    if x_new == 1:
        return a_hat / (a_hat + b_hat)
    return b_hat / (a_hat + b_hat)


def point_estimates(data, a, b):
    a_hat, b_hat = posterior(data, a, b)
    mle = sum(data) / len(data)
    print("posterior:", a_hat, b_hat)
    return [mle, (a_hat - 1) / (a_hat + b_hat - 2), a_hat / (a_hat + b_hat)]


def kl_curve(data, mu, a, b):
    curve = []
    for seen in range(len(data) + 1):
        p = predictive(1, data[:seen], a, b)
        curve.append(mu * math.log(mu / p) + (1 - mu) * math.log((1 - mu) / (1 - p)))
    return curve
