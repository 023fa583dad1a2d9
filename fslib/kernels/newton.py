"""Two-class logistic regression, for a batch of feature subsets at a time."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import kernel

MOST_STEPS = 100
SETTLED = 1e-7  # a step that promises to lower the loss by less is the last
INTERCEPT_PENALTY = 1e-12  # only enough to keep the Hessian invertible
ROUNDING = 1e-12


@kernel
def logistic_subsets(columns: Floats, y: Ints, penalty: float, subsets: Ints) -> Floats:
    """For each subset of the rows of `columns`, its weights and then its intercept, by Newton's method."""
    n = len(y)
    width = subsets.shape[1] + 1
    result = np.empty((len(subsets), width))
    design = np.ones((width, n))  # the last row stays 1, for the intercept
    ridge = np.full(width, penalty)
    ridge[-1] = INTERCEPT_PENALTY
    errors = np.empty(n)
    slopes = np.empty(n)
    for s in range(len(subsets)):
        for j in range(width - 1):
            design[j] = columns[subsets[s, j]]
        weights = np.zeros(width)
        step = np.zeros(width)
        least_loss = np.inf
        for _ in range(MOST_STEPS):
            trial = weights - step
            margins = trial @ design
            loss = (ridge * trial**2).sum() / 2
            for i in range(n):
                # The odds of the less likely class are at most 1, so they cannot overflow.
                odds = np.exp(-abs(margins[i]))
                chance = (1 if margins[i] > 0 else odds) / (1 + odds)
                errors[i] = chance - y[i]
                slopes[i] = chance * (1 - chance)
                loss += np.log1p(odds) + max(margins[i], 0) - y[i] * margins[i]
            if loss > least_loss * (1 + ROUNDING):
                step /= 2
                continue
            weights = trial
            least_loss = loss
            gradient = design @ errors + ridge * weights
            hessian = (design * slopes) @ design.T + np.diag(ridge)
            step = np.linalg.solve(hessian, gradient)
            if gradient @ step < SETTLED:
                weights = weights - step
                break
        result[s] = weights
    return result
