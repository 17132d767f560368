"""Plain loops and lists: damped Newton steps, hand-made Gaussian elimination, and a stray print."""

import math


def dot(p, q):
    total = 0.0
    for j in range(len(p)):
        total += p[j] * q[j]
    return total


def sigmoid(z):
    if z >= 0:
        return 1 / (1 + math.exp(-z))
    return math.exp(z) / (1 + math.exp(z))


def solve(matrix, right):
    d = len(right)
    rows = [list(matrix[i]) + [right[i]] for i in range(d)]
    for i in range(d):
        for other in range(d):
            if other != i:
                factor = rows[other][i] / rows[i][i]
                for j in range(d + 1):
                    rows[other][j] -= factor * rows[i][j]
    return [rows[i][d] / rows[i][i] for i in range(d)]


def curvature(X, scales, lam):
    d = len(X[0])
    matrix = [[0.0] * d for _ in range(d)]
    for a in range(d):
        for b in range(d):
            for i in range(len(X)):
                matrix[a][b] += scales[i] * X[i][a] * X[i][b]
        matrix[a][a] += lam
    return matrix


def neg_log_posterior(w, X, y, lam):
    total = lam / 2 * dot(w, w)
    for i in range(len(y)):
        z = dot(X[i], w)
        if y[i] == 1:
            z = -z
        total += max(z, 0) + math.log1p(math.exp(-abs(z)))
    return total


def gradient(w, X, y, lam):
    result = [lam * value for value in w]
    for i in range(len(y)):
        error = sigmoid(dot(X[i], w)) - y[i]
        for j in range(len(w)):
            result[j] += error * X[i][j]
    return result


def fit_logistic(X, y, lam):
    d = len(X[0])
    w = [0.0] * d
    for _ in range(100):
        chances = [sigmoid(dot(row, w)) for row in X]
        step = solve(curvature(X, [p * (1 - p) for p in chances], lam), gradient(w, X, y, lam))
        if dot(step, step) < 1e-12:
            break
        before = neg_log_posterior(w, X, y, lam)
        for halvings in range(30):
            trial = [w[j] - step[j] / 2**halvings for j in range(d)]
            if neg_log_posterior(trial, X, y, lam) <= before:
                break
        w = trial
    print("w =", w)
    return w


def lambda_from_prior(tau2, sigma2=1.0):
    return sigma2 / tau2


def fit_ridge(X, y, lam):
    right = [dot([row[j] for row in X], y) for j in range(len(X[0]))]
    return solve(curvature(X, [1.0] * len(X), lam), right)
