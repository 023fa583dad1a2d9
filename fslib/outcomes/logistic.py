"""Logistic regression with Firth's (1993) penalty, whose weights stay finite when the classes separate."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fslib.arrays import Floats

MOST_STEPS = 200
LONGEST_STEP = 1.0  # in log odds for the average sample; Newton's full step can overshoot


@dataclass(frozen=True)
class LogisticFit:
    weights: Floats
    standard_errors: Floats


def fit_logistic(
    X: Floats, happened: Floats, counts: Floats | float = 1.0, offset: Floats | float = 0.0
) -> LogisticFit:
    """X holds the intercept's column too. `counts` says how many observations each row stands for."""
    weights = np.zeros(X.shape[1])
    for _ in range(MOST_STEPS):
        probability = expit(X @ weights + offset)
        variance = counts * probability * (1 - probability)
        covariance = np.linalg.pinv((X.T * variance) @ X, 1e-12, hermitian=True)
        leverage = variance * (X @ covariance * X).sum(axis=1)
        gradient = X.T @ (counts * (happened - probability) + leverage * (0.5 - probability))
        # The penalty adds about as much curvature as the leverages would as further observations.
        curvature = (X.T * (variance + leverage * probability * (1 - probability))) @ X
        step = np.linalg.lstsq(curvature, gradient)[0]
        length = np.abs(X @ step).mean()
        weights += step * LONGEST_STEP / max(length, LONGEST_STEP)
        if length < 1e-8:
            break
    return LogisticFit(weights, np.sqrt(np.diag(covariance)))
