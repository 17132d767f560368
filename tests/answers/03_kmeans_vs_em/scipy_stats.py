"""cdist, softmax, the Hungarian method on a crosstab, and scipy.stats.multivariate_normal."""

import numpy as np
from scipy import optimize, special, stats
from scipy.spatial.distance import cdist


def kmeans(X, centers, n_iter):
    centers = np.array(centers, dtype=float)
    for _ in range(n_iter):
        labels = cdist(X, centers).argmin(axis=1)
        for k in np.unique(labels):
            centers[k] = X[labels == k].mean(axis=0)
    return centers, cdist(X, centers).argmin(axis=1)


def soft_assignments(X, centers, variance):
    return special.softmax(-cdist(X, centers, "sqeuclidean") / (2 * variance), axis=1)


def clustering_accuracy(labels, truth):
    table = stats.contingency.crosstab(labels, truth).count
    rows, columns = optimize.linear_sum_assignment(-table)
    return table[rows, columns].sum() / table.sum()


def e_step(X, weights, means, covariances):
    logs = [stats.multivariate_normal(means[k], covariances[k]).logpdf(X) for k in range(len(weights))]
    return special.softmax(np.column_stack(logs) + np.log(weights), axis=1)


def fit_gmm(X, weights, means, covariances, n_iter, reg_covar=1e-6):
    ridge = reg_covar * np.eye(X.shape[1])
    resp = e_step(X, weights, means, covariances)
    for _ in range(n_iter):
        weights = resp.mean(axis=0)
        means = np.array([np.average(X, axis=0, weights=r) for r in resp.T])
        covariances = np.array([np.cov(X.T, aweights=r, bias=True) + ridge for r in resp.T])
        resp = e_step(X, weights, means, covariances)
    return weights, means, covariances, resp
