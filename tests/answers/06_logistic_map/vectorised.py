"""NumPy only: logaddexp, a sigmoid that overflows harmlessly, and Newton's method with backtracking."""

import numpy as np

MAX_STEPS = 100
TOLERANCE = 1e-7


def _sigmoid(z):
    return 1 / (1 + np.exp(-z))


def neg_log_posterior(w, X, y, lam):
    z = X @ w
    return float(np.sum(np.logaddexp(0, z) - y * z) + 0.5 * lam * (w @ w))


def gradient(w, X, y, lam):
    return (_sigmoid(X @ w) - y) @ X + lam * w


def fit_logistic(X, y, lam):
    w = np.zeros(X.shape[1])
    for _ in range(MAX_STEPS):
        p = _sigmoid(X @ w)
        hessian = np.einsum("n,ni,nj->ij", p * (1 - p), X, X) + lam * np.eye(len(w))
        step = np.linalg.solve(hessian, gradient(w, X, y, lam))
        current = neg_log_posterior(w, X, y, lam)
        while neg_log_posterior(w - step, X, y, lam) > current:
            step /= 2
        w = w - step
        if np.abs(step).max() < TOLERANCE:
            break
    return w


def lambda_from_prior(tau2, sigma2=1.0):
    return float(sigma2 / tau2)


def fit_ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
