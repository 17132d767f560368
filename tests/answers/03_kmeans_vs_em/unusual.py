"""Linear scores for distances, an early exit at a fixed point, recursive matching, and a component class."""

import numpy as np


def affinity(X, centers):
    """Minus half the squared distance, but for a term that is constant along a row."""
    return X @ centers.T - (centers**2).sum(axis=1) / 2


def from_logs(table):
    gaps = table - table.max(axis=1)[:, None]
    return np.exp(gaps - np.logaddexp.reduce(gaps, axis=1)[:, None])


def kmeans(X, centers, n_iter):
    labels = affinity(X, centers).argmax(axis=1)
    for _ in range(n_iter):
        centers = np.array([X[labels == k].mean(axis=0) if k in labels else c for k, c in enumerate(centers)])
        previous, labels = labels, affinity(X, centers).argmax(axis=1)
        if np.array_equal(previous, labels):
            break
    return centers, labels.astype(np.uint8)


def soft_assignments(X, centers, variance):
    return from_logs(affinity(X, centers) / variance)


def clustering_accuracy(labels, truth):
    table = np.bincount(5 * np.asarray(labels) + truth, minlength=25).reshape(5, 5)

    def best(row, free):
        return max((table[row, j] + best(row + 1, free - {j}) for j in free), default=0)

    return best(0, set(range(5))) / len(truth)


class Component:
    def __init__(self, weight, mean, covariance):
        self.weight, self.mean, self.covariance = weight, mean, covariance

    @classmethod
    def fit(cls, X, r, reg):
        mean = r @ X / r.sum()
        second = (X.T * r) @ X / r.sum()
        return cls(r.mean(), mean, second - np.outer(mean, mean) + reg * np.eye(mean.size))

    def score(self, X):
        values, vectors = np.linalg.eigh(self.covariance)
        rotated = (X - self.mean) @ vectors
        return np.log(self.weight) - (rotated**2 / values + np.log(values)).sum(axis=1) / 2


def fit_gmm(X, weights, means, covariances, n_iter, reg_covar=1e-6):
    parts = list(map(Component, weights, means, covariances))
    for step in range(n_iter + 1):
        resp = from_logs(np.column_stack([part.score(X) for part in parts]))
        if step < n_iter:
            parts = [Component.fit(X, r, reg_covar) for r in resp.T]
    return [p.weight for p in parts], [p.mean for p in parts], [p.covariance for p in parts], resp
