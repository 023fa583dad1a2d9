"""Ridge logistic regression on a few columns."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import kernel

MOST_STEPS = 5000
SETTLED = 1e-7  # a step that moves no weight by this much is the last


@kernel
def fit_softmax(X: Floats, y: Ints, step: Floats, penalty: Floats, start: Floats) -> Floats:
    """Columns × classes weights with the least log loss plus half of `penalty` times their squares.

    `step` is the inverse of X'X / 2 + penalty, which bounds the Hessian (Böhning 1992), so no step
    overshoots. Momentum is added, and dropped whenever it points uphill.
    """
    width, classes = start.shape
    weights = start.copy()
    ahead = start.copy()  # where momentum would carry the weights
    chances = np.empty(classes)
    downhill_steps = 0
    for _ in range(MOST_STEPS):
        gradient = ahead * penalty.reshape(-1, 1)
        for i in range(len(y)):
            for c in range(classes):
                chances[c] = 0
                for j in range(width):
                    chances[c] += X[i, j] * ahead[j, c]
            top = chances.max()
            total = 0.0
            for c in range(classes):
                chances[c] = np.exp(chances[c] - top)
                total += chances[c]
            for c in range(classes):
                error = chances[c] / total - (y[i] == c)
                for j in range(width):
                    gradient[j, c] += error * X[i, j]
        moved = ahead - step @ gradient
        if np.abs(moved - ahead).max() < SETTLED:
            return moved
        downhill_steps += 1
        if (gradient * (moved - weights)).sum() > 0:
            downhill_steps = 0
        momentum = downhill_steps / (downhill_steps + 3)
        ahead = moved + momentum * (moved - weights)
        weights = moved
    return weights
