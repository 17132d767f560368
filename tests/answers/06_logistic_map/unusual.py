"""Labels as signs, tanh for the sigmoid, gradient descent with restarted momentum, and dual ridge."""

import numpy as np


def neg_log_posterior(w, X, y, lam):
    margins = (2.0 * y - 1) * (X @ w)
    return np.logaddexp(0, -margins).sum() + lam * np.square(w).sum() / 2


def gradient(w, X, y, lam):
    return X.T @ (np.tanh(X @ w / 2) / 2 + 0.5 - y) + lam * w


def fit_logistic(X, y, lam):
    rate = 1 / (np.linalg.norm(X, 2) ** 2 / 4 + lam)
    w = ahead = np.zeros(X.shape[1])
    age = 0
    for _ in range(20_000):
        slope = gradient(ahead, X, y, lam)
        if np.linalg.norm(slope) <= 1e-4 * lam:  # by strong convexity, within 1e-4 of the minimum
            break
        move = ahead - rate * slope - w
        age = 0 if slope @ move > 0 else age + 1
        w = w + move
        ahead = w + age / (age + 3) * move
    return ahead


def lambda_from_prior(tau2, sigma2=1.0):
    prior_precision, noise_precision = 1 / tau2, 1 / sigma2
    return prior_precision / noise_precision


def fit_ridge(X, y, lam):
    return X.T @ np.linalg.solve(X @ X.T + lam * np.eye(len(X)), y)
