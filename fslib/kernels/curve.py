"""Models fitted to every prefix of a ranking at once."""

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels import Unsigned, inlined, kernel

NO_FEATURE = -1
MOST_STEPS = 100
MOST_HALVINGS = 40
SETTLED = 1e-4  # a step that moves no decision by this much is the last


@kernel
def best_splits(
    columns: Floats, order: Ints, targets: Floats, member: Mask, widths: Ints
) -> tuple[Ints, Floats]:
    """A tree node's best feature (or -1) and threshold among the first `widths[i]` features, for each i.

    The split lowers the squared error of `targets` most, which for class indicators is the Gini rule.
    The earlier feature wins a tie.
    """
    n, outputs = targets.shape
    size = 0
    total = np.zeros(outputs)
    perfect = -1e-9  # a little short, for rounding
    for i in range(n):
        if member[i]:
            size += 1
            for c in range(outputs):
                total[c] += targets[i, c]
                perfect += targets[i, c] ** 2
    reciprocal = 1 / np.maximum(np.arange(n + 1), 1)
    features = np.empty(len(widths), np.int64)
    thresholds = np.empty(len(widths))
    rows = np.empty(n + 1, np.uint32)  # the node's members, in the order of feature j
    left = np.empty(outputs)
    best = -1.0
    feature = NO_FEATURE
    threshold = 0.0
    j = 0
    for w in range(len(widths)):
        while j < widths[w] and best < perfect:
            count = Unsigned(0)
            for i in range(n):
                rows[count] = order[j, i]
                count += Unsigned(member[order[j, i]])
            for c in range(outputs):
                left[c] = 0
            for i in range(1, size):
                on_left = on_right = 0.0
                for c in range(outputs):
                    left[c] += targets[rows[i - 1], c]
                    on_left += left[c] ** 2
                    on_right += (total[c] - left[c]) ** 2
                score = on_left * reciprocal[i] + on_right * reciprocal[size - i]
                if score > best + 1e-10 and columns[j, rows[i - 1]] < columns[j, rows[i]]:
                    best = score
                    feature = j
                    threshold = (np.float64(columns[j, rows[i - 1]]) + np.float64(columns[j, rows[i]])) / 2
            j += 1
        features[w] = feature
        thresholds[w] = threshold
    return features, thresholds


@kernel
def fit_dual(gram: Floats, signs: Floats, logistic: bool, start: Floats) -> Floats:
    """Row weights, then the intercept, of a linear model with C = 1, by Newton's method on the Gram matrix.

    The loss is logistic with a free intercept, or the squared hinge with a penalised one, as in
    scikit-learn's LogisticRegression and LinearSVC. `start` is the answer for a similar matrix, or zeros.
    """
    weights = start.copy()
    loss, decision = _objective(gram, signs, logistic, weights)
    for _ in range(MOST_STEPS):
        proposal = _newton_step(gram, signs, logistic, decision)
        new_loss, new_decision = _objective(gram, signs, logistic, proposal)
        for _ in range(MOST_HALVINGS):
            if new_loss <= loss * (1 + 1e-12):
                break
            proposal = (proposal + weights) / 2
            new_loss, new_decision = _objective(gram, signs, logistic, proposal)
        settled = np.abs(new_decision - decision).max() < SETTLED
        weights = proposal
        loss = new_loss
        decision = new_decision
        if settled:
            break
    return weights


@inlined
def _newton_step(gram: Floats, signs: Floats, logistic: bool, decision: Floats) -> Floats:
    """The weights that minimise the loss's quadratic approximation: a weighted ridge regression."""
    n = len(signs)
    margin = signs * decision
    if logistic:
        miss = 1 / (1 + np.exp(np.clip(margin, -30, 30)))
        root_weight = np.sqrt(miss * (1 - miss))
        response = decision + signs / (1 - miss)
        intercept_penalty = 0.0
    else:
        root_weight = np.sqrt(2.0) * (margin < 1)
        response = signs
        intercept_penalty = 1.0
    rows = np.flatnonzero(root_weight)  # Most rows lie beyond the SVM's margin, and have no say.
    system = np.empty((len(rows), len(rows)))
    sides = np.empty((len(rows), 2))
    for a, i in enumerate(rows):
        for b, j in enumerate(rows):
            system[a, b] = root_weight[i] * gram[i, j] * root_weight[j] + (i == j)
        sides[a, 0] = root_weight[i] * response[i]
        sides[a, 1] = root_weight[i]
    solved = np.zeros((n, 2))
    solved[rows] = np.linalg.solve(system, sides)
    for_response = root_weight * solved[:, 0]
    for_intercept = root_weight * solved[:, 1]
    weights = np.empty(n + 1)
    weights[n] = for_response.sum() / (for_intercept.sum() + intercept_penalty)
    weights[:n] = for_response - weights[n] * for_intercept
    return weights


@kernel
def _objective(gram: Floats, signs: Floats, logistic: bool, weights: Floats) -> tuple[float, Floats]:
    """The penalised loss, and each row's decision value."""
    n = len(signs)
    decision = gram @ weights[:n]
    loss = 0.0 if logistic else weights[n] ** 2 / 2
    for i in range(n):
        loss += weights[i] * decision[i] / 2
        decision[i] += weights[n]
        margin = signs[i] * decision[i]
        if logistic:
            loss += max(-margin, 0.0) + np.log1p(np.exp(-abs(margin)))
        else:
            loss += max(1 - margin, 0.0) ** 2
    return loss, decision
