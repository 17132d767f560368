"""NumPy only: einsum, batched inverses, a max-shift, and a harmless 0/0 warning on an empty cluster."""

from itertools import permutations

import numpy as np

N_LABELS = 5


def _distances(X, centers):
    return ((X[:, None, :] - centers) ** 2).sum(axis=2)


def _softmax(scores):
    tops = np.exp(scores - scores.max(axis=1, keepdims=True))
    return tops / tops.sum(axis=1, keepdims=True)


def kmeans(X, centers, n_iter):
    for _ in range(n_iter):
        members = np.eye(len(centers))[_distances(X, centers).argmin(axis=1)]
        sizes = members.sum(axis=0)[:, None]
        centers = np.where(sizes > 0, members.T @ X / sizes, centers)
    return centers, _distances(X, centers).argmin(axis=1)


def soft_assignments(X, centers, variance):
    return _softmax(-0.5 * _distances(X, centers) / variance)


def clustering_accuracy(labels, truth):
    renamings = np.array(list(permutations(range(N_LABELS))))
    return float((renamings[:, labels] == truth).mean(axis=1).max())


def _e_step(X, weights, means, covariances):
    gaps = X[:, None, :] - means
    squares = np.einsum("nki,kij,nkj->nk", gaps, np.linalg.inv(covariances), gaps)
    log_dets = np.linalg.slogdet(covariances)[1]
    return _softmax(np.log(weights) - 0.5 * (log_dets + squares))


def fit_gmm(X, weights, means, covariances, n_iter, reg_covar=1e-6):
    n, d = X.shape
    for _ in range(n_iter):
        resp = _e_step(X, weights, means, covariances)
        counts = resp.sum(axis=0)
        weights = counts / n
        means = resp.T @ X / counts[:, None]
        centred = X[:, None, :] - means
        covariances = np.einsum("nk,nki,nkj->kij", resp, centred, centred) / counts[:, None, None]
        covariances += reg_covar * np.eye(d)
    return weights, means, covariances, _e_step(X, weights, means, covariances)
