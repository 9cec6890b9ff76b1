"""The textbook Kalman filter of a stationary ARMA, written to be read. The fast one must equal it.

    yₜ = first entry of αₜ,    αₜ₊₁ = T αₜ + R εₜ₊₁,    Var εₜ = 1

T has φ in its first column and ones above its diagonal, and R = (1, θ₁, θ₂, ...).
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_discrete_lyapunov


class Plain(NamedTuple):
    loglik: float
    terms: np.ndarray
    term_errors: np.ndarray
    sigma2: float
    residuals: np.ndarray
    forecasts: np.ndarray
    forecast_errors: np.ndarray


def state_space(phi, theta):
    """T, and the covariance R Rᵀ of what each shock adds to the state."""
    size = max(len(phi), len(theta) + 1)
    transition = np.eye(size, k=1)
    transition[: len(phi), 0] = phi
    loading = np.pad([1.0, *theta], (0, size - len(theta) - 1))
    return transition, np.outer(loading, loading)


def predictions(columns, phi, theta, horizon):
    """Of each value of each column from those before it, then of `horizon` more; and variances."""
    transition, noise = state_space(phi, theta)
    state = np.zeros((len(transition), columns.shape[1]))
    covariance = solve_discrete_lyapunov(transition, noise, "direct")
    predicted, variances = [], []
    for t in range(len(columns) + horizon):
        predicted.append(state[0])
        variances.append(covariance[0, 0])
        if t < len(columns):
            gain = covariance[:, 0] / covariance[0, 0]
            state = state + np.outer(gain, columns[t] - state[0])
            covariance = covariance - np.outer(gain, covariance[0])
        state = transition @ state
        covariance = transition @ covariance @ transition.T + noise
    return np.array(predicted), np.array(variances)


def plain_fit(y, regressors, phi, theta):
    """y = regressors β + ARMA errors, at the best β and σ². Extra regressors' rows are forecast."""
    n = len(y)
    columns = np.column_stack([y, regressors[:n]])
    predicted, variances = predictions(columns, phi, theta, len(regressors) - n)
    whitened = (columns - predicted[:n]) / np.sqrt(variances[:n, None])
    target, design = whitened[:, 0], whitened[:, 1:]
    inverse = np.linalg.inv(design.T @ design)
    terms = inverse @ design.T @ target
    residuals = target - design @ terms
    sigma2 = np.mean(residuals**2)
    return Plain(
        loglik=-(n * (np.log(2 * np.pi * sigma2) + 1) + np.log(variances[:n]).sum()) / 2,
        terms=terms,
        term_errors=np.sqrt(sigma2 * np.diag(inverse)),
        sigma2=sigma2,
        residuals=residuals,
        forecasts=predicted[n:, 0] + (regressors[n:] - predicted[n:, 1:]) @ terms,
        forecast_errors=np.sqrt(sigma2 * variances[n:]),
    )
