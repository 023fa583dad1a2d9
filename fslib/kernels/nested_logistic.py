"""Two-class ridge logistic regression on the first 1, 2, 3 … columns, each fit starting from the last."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import kernel

CLOSE_ENOUGH = 1e-4  # a step that moves no log odds by more than this leaves an error of about its square


@kernel
def fit_nested(columns: Floats, y: Ints, widths: Ints) -> Floats:
    """widths × columns of weights. `columns` is columns × samples, and its first row is the intercept's ones.

    The widths ascend, and do not count the intercept. Each is also its fit's penalty.
    """
    result = np.zeros((len(widths), len(columns)))
    weights = np.zeros(len(columns))
    margins = np.zeros(len(y))
    for place, width in enumerate(widths):
        used = columns[: width + 1]
        for _ in range(200):
            step = _newton_step(used, y, weights, margins, float(width))
            change = np.dot(step, used)
            largest = np.abs(change).max()
            # This share of the step always lowers the loss (Sun and Tran-Dinh 2019).
            share = np.log1p(largest) / largest if largest > CLOSE_ENOUGH else 1.0
            for j in range(len(step)):
                weights[j] -= share * step[j]
            for i in range(len(margins)):
                margins[i] -= share * change[i]
            if largest <= CLOSE_ENOUGH:
                break
        for j in range(len(weights)):
            result[place, j] = weights[j]
    return result


@kernel
def _newton_step(columns: Floats, y: Ints, weights: Floats, margins: Floats, penalty: float) -> Floats:
    errors = np.empty(len(y))
    slopes = np.empty(len(y))
    for i in range(len(y)):
        chance = 1 / (1 + np.exp(-margins[i]))
        errors[i] = chance - y[i]
        slopes[i] = chance * (1 - chance)
    weighted = np.empty(columns.shape)
    for j in range(len(columns)):
        for i in range(len(y)):
            weighted[j, i] = columns[j, i] * slopes[i]
    gradient = np.dot(columns, errors)
    hessian = np.dot(weighted, columns.T)
    for j in range(1, len(columns)):
        gradient[j] += penalty * weights[j]
        hessian[j, j] += penalty
    _solve(hessian, gradient)
    return gradient


@kernel
def _solve(matrix: Floats, vector: Floats) -> None:
    """Gaussian elimination, in place. The matrix is small and positive definite, so it needs no pivoting."""
    size = len(vector)
    for j in range(size):
        for i in range(j + 1, size):
            multiple = matrix[j, i] / matrix[j, j]
            vector[i] -= multiple * vector[j]
            for k in range(i, size):
                matrix[i, k] -= multiple * matrix[j, k]
    for j in range(size - 1, -1, -1):
        for k in range(j + 1, size):
            vector[j] -= matrix[j, k] * vector[k]
        vector[j] /= matrix[j, j]
