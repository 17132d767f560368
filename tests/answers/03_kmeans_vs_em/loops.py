"""Plain loops and lists, a hand-made Cholesky factor, every renaming tried, and a stray print."""

import itertools
import math


def squared_distance(p, q):
    return sum((p[j] - q[j]) ** 2 for j in range(len(p)))


def nearest(points, centers):
    labels = []
    for point in points:
        distances = [squared_distance(point, center) for center in centers]
        labels.append(distances.index(min(distances)))
    return labels


def as_lists(rows):
    return [[float(value) for value in row] for row in rows]


def normalise(logs):
    biggest = max(logs)
    tops = [math.exp(value - biggest) for value in logs]
    bottom = sum(tops)
    return [top / bottom for top in tops]


def kmeans(X, centers, n_iter):
    X, centers = as_lists(X), as_lists(centers)
    for _ in range(n_iter):
        labels = nearest(X, centers)
        for k in range(len(centers)):
            members = [X[i] for i in range(len(X)) if labels[i] == k]
            if len(members) > 0:
                for j in range(len(X[0])):
                    centers[k][j] = sum(member[j] for member in members) / len(members)
    print("centres:", centers)
    return [centers, nearest(X, centers)]


def soft_assignments(X, centers, variance):
    resp = []
    for point in X:
        resp.append(normalise([-squared_distance(point, c) / (2 * variance) for c in centers]))
    return resp


def clustering_accuracy(labels, truth):
    best = 0
    for names in itertools.permutations(range(5)):
        hits = 0
        for i in range(len(labels)):
            if names[labels[i]] == truth[i]:
                hits += 1
        best = max(best, hits)
    return best / len(labels)


def cholesky(matrix):
    d = len(matrix)
    lower = [[0.0] * d for _ in range(d)]
    for i in range(d):
        for j in range(i + 1):
            rest = float(matrix[i][j]) - sum(lower[i][m] * lower[j][m] for m in range(j))
            lower[i][j] = math.sqrt(rest) if i == j else rest / lower[j][j]
    return lower


def log_density(point, mean, lower):
    z = []
    result = 0.0
    for i in range(len(point)):
        rest = point[i] - mean[i]
        for j in range(i):
            rest -= lower[i][j] * z[j]
        z.append(rest / lower[i][i])
        result -= 0.5 * math.log(2 * math.pi) + math.log(lower[i][i]) + 0.5 * z[i] ** 2
    return result


def responsibilities(X, weights, means, covariances):
    factors = [cholesky(covariance) for covariance in covariances]
    resp = []
    for point in X:
        logs = [math.log(weights[k]) + log_density(point, means[k], factors[k]) for k in range(len(weights))]
        resp.append(normalise(logs))
    return resp


def fit_gmm(X, weights, means, covariances, n_iter, reg_covar=1e-6):
    X, means = as_lists(X), as_lists(means)
    n, d, K = len(X), len(X[0]), len(weights)
    for _ in range(n_iter):
        resp = responsibilities(X, weights, means, covariances)
        weights, means, covariances = [], [], []
        for k in range(K):
            size = sum(resp[i][k] for i in range(n))
            mean = [sum(resp[i][k] * X[i][j] for i in range(n)) / size for j in range(d)]
            covariance = [[0.0] * d for _ in range(d)]
            for a in range(d):
                for b in range(d):
                    for i in range(n):
                        covariance[a][b] += resp[i][k] * (X[i][a] - mean[a]) * (X[i][b] - mean[b]) / size
                covariance[a][a] += reg_covar
            weights.append(size / n)
            means.append(mean)
            covariances.append(covariance)
    return [weights, means, covariances, responsibilities(X, weights, means, covariances)]
