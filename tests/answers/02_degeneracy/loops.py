"""Plain loops and lists; reg_covar as a floor, the variance of x with ddof 1, and a stray print."""

import math


def log_normal(point, mean, variance):
    return -0.5 * math.log(2 * math.pi * variance) - (point - mean) ** 2 / (2 * variance)


def log_sum(terms):
    biggest = max(terms)
    return biggest + math.log(sum(math.exp(t - biggest) for t in terms))


def spike_log_likelihood(x, point, variance, other_mean, other_variance):
    total = 0.0
    for value in x:
        spike = log_normal(value, point, variance)
        other = log_normal(value, other_mean, other_variance)
        total += math.log(0.5) + log_sum([spike, other])
    return total


def fit_em_regularized(x, weights, means, variances, n_iter, reg_covar):
    weights, means, variances = list(weights), list(means), list(variances)
    n, K = len(x), len(weights)
    history = []
    for step in range(n_iter):
        resp = []
        score = 0.0
        for value in x:
            terms = [math.log(weights[k]) + log_normal(value, means[k], variances[k]) for k in range(K)]
            bottom = log_sum(terms)
            score += bottom
            resp.append([math.exp(t - bottom) for t in terms])
        history.append(score)
        for k in range(K):
            size = sum(resp[i][k] for i in range(n))
            weights[k] = size / n
            means[k] = sum(resp[i][k] * x[i] for i in range(n)) / size
            spread = sum(resp[i][k] * (x[i] - means[k]) ** 2 for i in range(n))
            variances[k] = max(spread / size, reg_covar)
        if min(variances) < 1e-12:
            print("collapsed in step", step)
            break
    return [weights, means, variances, history]


def map_variances(x, resp, means, alpha, beta):
    result = []
    for k in range(len(means)):
        top = 2 * beta
        bottom = 2 * alpha + 2
        for i in range(len(x)):
            top += resp[i][k] * (x[i] - means[k]) ** 2
            bottom += resp[i][k]
        result.append(top / bottom)
    return result


def restart_collapsed(x, weights, means, variances, min_variance, rng):
    average = sum(x) / len(x)
    wide = sum((value - average) ** 2 for value in x) / (len(x) - 1)
    new_means, new_variances = list(means), list(variances)
    for k in range(len(means)):
        if variances[k] < min_variance:
            new_means[k] = x[int(rng.random() * len(x))]
            new_variances[k] = wide
    return [list(weights), new_means, new_variances]
