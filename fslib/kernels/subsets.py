"""Small models and the AUC, for a batch of feature subsets at a time."""

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels import kernel

CONSTANT_BELOW = 1e-20  # of a feature's sum of squares
TRACE_OF_RIDGE = 1e-11  # as a share of a feature's sum of squares
SILENCING_RIDGE = 1e100


@kernel
def auc_rows(scores: Floats, order: Ints, case: Mask) -> Floats:
    """For each row of `scores`, the share of case and control pairs in the right order; a tie is half."""
    n = len(case)
    cases = case.sum()
    result = np.empty(len(scores))
    for s in range(len(scores)):
        right_pairs = 0.0
        lower_controls = 0
        tied_cases = tied_controls = 0
        for i in range(n):
            tied_cases += case[order[s, i]]
            tied_controls += not case[order[s, i]]
            if i == n - 1 or scores[s, order[s, i]] != scores[s, order[s, i + 1]]:
                right_pairs += tied_cases * (lower_controls + tied_controls / 2)
                lower_controls += tied_controls
                tied_cases = tied_controls = 0
        result[s] = right_pairs / (cases * (n - cases))
    return result


@kernel
def naive_bayes(
    test: Floats, means: Floats, variances: Floats, spread: Floats, prior: Floats, subsets: Ints
) -> Floats:
    """Joint log-likelihoods, subsets × test rows × classes, smoothed as in scikit-learn's GaussianNB."""
    result = np.empty((len(subsets), test.shape[1], len(prior)))
    for s in range(len(subsets)):
        smoothing = 1e-300
        for j in subsets[s]:
            smoothing = max(smoothing, spread[j])
        for c in range(len(prior)):
            result[s, :, c] = np.log(prior[c])
            for j in subsets[s]:
                variance = variances[c, j] + smoothing
                constant = np.log(2 * np.pi * variance)
                for i in range(test.shape[1]):
                    result[s, i, c] -= (constant + (test[j, i] - means[c, j]) ** 2 / variance) / 2
    return result


@kernel
def nearest(train: Floats, test: Floats, targets: Floats, k: int, subsets: Ints) -> Floats:
    """The mean target of each test row's k nearest training rows. The earlier row wins a tie."""
    n = train.shape[1]
    result = np.zeros((len(subsets), test.shape[1], targets.shape[1]))
    distance = np.empty(n)
    least = np.empty(k)  # the neighbours' distances, kept sorted by insertion
    neighbours = np.zeros(k, np.int64)
    for s in range(len(subsets)):
        for i in range(test.shape[1]):
            distance[:] = 0
            for j in subsets[s]:
                for row in range(n):
                    distance[row] += (train[j, row] - test[j, i]) ** 2
            least[:] = np.inf
            for row in range(n):
                place = k - 1
                if distance[row] < least[place]:
                    while place and distance[row] < least[place - 1]:
                        least[place] = least[place - 1]
                        neighbours[place] = neighbours[place - 1]
                        place -= 1
                    least[place] = distance[row]
                    neighbours[place] = row
            for neighbour in neighbours:
                for c in range(targets.shape[1]):
                    result[s, i, c] += targets[neighbour, c]
    return result / k


@kernel
def solve_normal(columns: Floats, sides: Floats, ridge: float, subsets: Ints) -> Floats:
    """For each subset of the rows of `columns`, solve its Gram matrix against the same rows of `sides`.

    A trace of ridge lets a repeated feature pass, and a constant one gets no weight.
    """
    width = subsets.shape[1]
    result = np.empty((len(subsets), width, sides.shape[1]))
    chosen = np.empty((width, columns.shape[1]))
    for s in range(len(subsets)):
        for j in range(width):
            for i in range(columns.shape[1]):
                chosen[j, i] = columns[subsets[s, j], i]
            for c in range(sides.shape[1]):
                result[s, j, c] = sides[subsets[s, j], c]
        gram = chosen @ chosen.T
        for j in range(width):
            if gram[j, j] > CONSTANT_BELOW:
                gram[j, j] += ridge + TRACE_OF_RIDGE * gram[j, j]
            else:
                gram[j, j] += SILENCING_RIDGE
        result[s] = np.linalg.solve(gram, result[s])
    return result
