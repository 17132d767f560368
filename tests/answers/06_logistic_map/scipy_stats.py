"""scipy.special for the loss, and scipy.optimize.minimize at its defaults with the analytic gradient."""

import numpy as np
from scipy import linalg, optimize, special


def neg_log_posterior(w, X, y, lam):
    z = X @ w
    log_likelihood = np.sum(y * special.log_expit(z) + (1 - y) * special.log_expit(-z))
    return lam / 2 * linalg.norm(w) ** 2 - log_likelihood


def gradient(w, X, y, lam):
    return X.T @ (special.expit(X @ w) - y) + lam * w


def fit_logistic(X, y, lam):
    return optimize.minimize(neg_log_posterior, np.zeros(X.shape[1]), args=(X, y, lam), jac=gradient).x


def lambda_from_prior(tau2, sigma2=1.0):
    return np.divide(sigma2, tau2)


def fit_ridge(X, y, lam):
    d = X.shape[1]
    stacked = np.vstack([X, np.sqrt(lam) * np.eye(d)])
    return linalg.lstsq(stacked, np.concatenate([y, np.zeros(d)]))[0]
