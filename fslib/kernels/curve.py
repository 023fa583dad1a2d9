"""Models fitted to every prefix of a ranking at once, and the folds that they are fitted to."""

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels import Unsigned, borrowing, inlined, kernel

NO_FEATURE = -1
HALF_BITS = 32  # A sum is packed into the upper half of an integer, and a count into the lower.
MOST_STEPS = 100
MOST_HALVINGS = 40
SETTLED = 1e-3  # a step that moves no decision by this much is the last, and leaves about its square


@kernel
def pick(values: Floats, rows: Ints, columns: Ints, picked: Floats) -> Floats:
    """Fill `picked` with these rows and columns. NumPy should make it, since it asks for large pages."""
    for i in range(len(rows)):
        row = values[rows[i]].copy()  # The copy is in the processor's cache, where picking is quick.
        own = picked[i]
        for j in range(len(columns)):
            own[j] = row[Unsigned(columns[j])]
    return picked


@kernel
def pick_order(order: Ints, rows: Ints, columns: Ints, picked: Ints) -> Ints:
    """Fill `picked` with the order of what `pick` gives, from that of the whole. No row may be repeated."""
    place = np.full(order.shape[1], len(rows), np.uint32)
    place[rows] = np.arange(len(rows))
    kept = np.empty(len(rows) + 1, picked.dtype)
    for j in range(len(columns)):
        whole = order[columns[j]]
        count = Unsigned(0)
        for i in range(len(whole)):
            kept[count] = own = place[whole[i]]
            count += Unsigned(own < len(rows))
        for i in range(len(rows)):
            picked[j, i] = kept[i]
    return picked


@kernel
def sorting_keys(columns: Floats) -> Ints:
    """Whole numbers that sort as these single-precision values do, and end in 32 bits of their place.

    Sorting them is several times quicker than finding the order of the values.
    """
    patterns = columns.view(np.int32)
    keys = np.empty(columns.shape, np.int64)
    for j in range(len(keys)):
        for i in range(len(keys[j])):
            pattern = np.int64(patterns[j, i])
            keys[j, i] = (pattern ^ ((pattern >> 31) & 0x7FFFFFFF)) << 32 | i
    return keys


@kernel
def count_lowest(values: Floats, order: Ints) -> Ints:
    """How many rows share each column's least value."""
    counts = np.ones(len(order), np.int64)
    for j in range(len(order)):
        while counts[j] < len(values) and values[order[j, counts[j]], j] == values[order[j, 0], j]:
            counts[j] += 1
    return counts


@kernel
def best_splits(
    values: Floats, order: Ints, lowest: Ints, targets: Floats, member: Mask, widths: Ints
) -> tuple[Ints, Floats]:
    """A tree node's best feature (or -1) and threshold among the first `widths[i]` features, for each i.

    The split lowers the squared error of the rows of `targets` most, which for class indicators is the Gini
    rule. The earlier feature wins a tie, and values count in single precision, as in scikit-learn. The
    `lowest` samples of each feature are never visited, and in a table of documents they are nearly all.
    """
    outputs, n = targets.shape
    size = 0
    total = np.zeros(outputs)
    perfect = -1e-9  # a little short, for rounding
    for i in range(n):
        if member[i]:
            size += 1
            for c in range(outputs):
                total[c] += targets[c, i]
                perfect += targets[c, i] ** 2
    reciprocal = 1 / np.maximum(np.arange(n + 1), 1)
    features = np.empty(len(widths), np.int64)
    thresholds = np.empty(len(widths))
    rows = np.empty(n + 1, np.uint32)  # the node's members, in the order of feature j
    scores = np.empty(n + 1)  # of the split before each of them
    packed, scale = _pack(targets, total / size, member)
    limits = np.zeros(size + 1, np.int64)
    unsplit = (total**2).sum() / size
    best = limited = -1.0
    feature = NO_FEATURE
    threshold = 0.0
    j = 0
    for w in range(len(widths)):
        while j < widths[w] and best < perfect:
            if best > limited:
                _set_limits(limits, (best - unsplit) / outputs, scale)
                limited = best
            j = _next_hopeful(order, lowest, packed, limits, j, widths[w]) if best > unsplit else j
            if j == widths[w]:
                break
            # The first of `rows` stands for all the members at the least value.
            rows[0] = order[j, 0]
            count = Unsigned(1)
            for i in range(lowest[j], n):
                row = order[j, Unsigned(i)]
                rows[count] = row
                count += Unsigned(member[row])
            at_least = size + 1 - np.int64(count)
            for c in range(outputs):
                left = total[c]
                for i in range(np.int64(count) - 1, 0, -1):
                    left -= targets[c, rows[Unsigned(i)]]
                    right = total[c] - left
                    on_left = at_least + i - 1
                    score = left * left * reciprocal[Unsigned(on_left)]
                    score += right * right * reciprocal[Unsigned(size - on_left)]
                    scores[Unsigned(i)] = score + scores[Unsigned(i)] if c else score
            for i in range(1 if at_least else 2, np.int64(count)):
                if scores[Unsigned(i)] > best + 1e-10:
                    low = np.float32(values[rows[i - 1], j])
                    high = np.float32(values[rows[i], j])
                    if low < high:
                        best = scores[i]
                        feature = j
                        threshold = (np.float64(low) + np.float64(high)) / 2
            j += 1
        features[w] = feature
        thresholds[w] = threshold
    return features, thresholds


@inlined
def _pack(targets: Floats, means: Floats, member: Mask) -> tuple[Ints, float]:
    """The members' centred targets as whole numbers, each with a count of 1; and the scale that they took."""
    centred = (targets - means.reshape(-1, 1)) * member
    scale = 2 ** (HALF_BITS - 2) / (np.abs(centred).sum() + 1)
    return ((centred * scale).astype(np.int64) << HALF_BITS) + member, scale


@inlined
def _set_limits(limits: Ints, gain: float, scale: float) -> None:
    """For each number of rows on one side of a split, the least packed sum of theirs that gains this much."""
    size = len(limits) - 1
    for count in range(size + 1):
        least = np.sqrt(max(gain, 0) * count * (size - count) / size) * scale
        limits[count] = np.int64(least - size - 1) << HALF_BITS  # Each row may have lost 1 to rounding.
    limits[0] = limits[size] = np.iinfo(np.int64).max


@borrowing
def _next_hopeful(order: Ints, lowest: Ints, packed: Ints, limits: Ints, start: int, end: int) -> int:
    """The first feature from `start` that reaches a limit, or `end`. Nearly all fail this quick test."""
    for j in range(Unsigned(start), Unsigned(end)):
        for c in range(len(packed)):
            running = reached = 0
            for i in range(order.shape[1] - 1, lowest[j] - 1, -1):
                running += packed[c, order[j, Unsigned(i)]]
                reached += abs(running) > limits[np.uint32(running)]
            if reached:
                return np.int64(j)  # type: ignore[return-value]
    return end


@kernel
def class_moments(values: Floats, y: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """The means and the variances, classes × features, for classes of these sizes."""
    means = np.zeros((len(sizes), values.shape[1]))
    variances = np.zeros_like(means)
    for i in range(len(y)):
        row = values[i]
        mean = means[y[i]]
        for j in range(len(row)):
            mean[j] += row[j]
    means /= sizes.reshape(-1, 1)
    for i in range(len(y)):
        row = values[i]
        mean = means[y[i]]
        variance = variances[y[i]]
        for j in range(len(row)):
            variance[j] += (row[j] - mean[j]) ** 2
    return means, variances / sizes.reshape(-1, 1)


@kernel
def fit_dual(gram: Floats, X: Floats, signs: Floats, logistic: bool, start: Floats) -> tuple[Floats, Floats]:
    """A linear model with C = 1, by Newton's method: its row weights and intercept, and each row's decision.

    The loss is logistic with a free intercept, or the squared hinge with a penalised one, as in
    scikit-learn's LogisticRegression and LinearSVC. `gram` is XX', and X may be left without columns.
    `start` has the decisions of a similar model, or zeros.
    """
    weights = np.zeros(len(signs) + 1)
    loss = np.inf
    decision = start
    for _ in range(MOST_STEPS):
        proposal = _newton_step(gram, X, signs, logistic, decision)
        new_loss, new_decision = _objective(gram, signs, logistic, proposal)
        if logistic:
            settled = np.abs(new_decision - decision).max() < SETTLED
        else:  # With the right rows inside the margin, a step is exact.
            settled = ((signs * new_decision < 1) == (signs * decision < 1)).all()
        if settled:
            return proposal, new_decision
        for _ in range(MOST_HALVINGS):
            if new_loss <= loss * (1 + 1e-12):
                break
            proposal = (proposal + weights) / 2
            new_loss, new_decision = _objective(gram, signs, logistic, proposal)
        is_stuck = np.abs(new_decision - decision).max() < SETTLED**2
        weights = proposal
        loss = new_loss
        decision = new_decision
        if is_stuck:
            break
    return weights, decision


@inlined
def _newton_step(gram: Floats, X: Floats, signs: Floats, logistic: bool, decision: Floats) -> Floats:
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
    weights = np.zeros(n + 1)
    rows = np.flatnonzero(root_weight)  # Most rows lie beyond the SVM's margin, and have no say.
    if not len(rows):
        return weights
    root = root_weight[rows]
    sides = np.empty((2, len(rows)))
    weighted = np.empty((len(rows), X.shape[1]))
    for a, i in enumerate(rows):
        sides[0, a] = root[a] * response[i]
        sides[1, a] = root[a]
        for j in range(X.shape[1]):
            weighted[a, j] = root[a] * X[i, j]
    if 0 < 2 * X.shape[1] < len(rows):  # Woodbury's identity gives the same from a smaller system.
        solved = sides - _ridge_solve(weighted.T @ weighted, sides @ weighted) @ weighted.T
    else:
        system = np.empty((len(rows), len(rows)))
        for a, i in enumerate(rows):
            for b in range(len(rows)):
                system[a, b] = root[a] * gram[i, Unsigned(rows[b])] * root[b]
        solved = _ridge_solve(system, sides)
    for_response = root * solved[0]
    for_intercept = root * solved[1]
    weights[n] = for_response.sum() / (for_intercept.sum() + intercept_penalty)
    for a, i in enumerate(rows):
        weights[i] = for_response[a] - weights[n] * for_intercept[a]
    return weights


@kernel
def _ridge_solve(products: Floats, sides: Floats) -> Floats:
    """Each row of `sides`, divided by the identity plus `products`, which is overwritten."""
    size = len(products)
    for i in range(size):
        products[i, i] += 1
    factor = np.linalg.cholesky(products)
    solved = sides.copy()
    for side in range(len(solved)):
        x = solved[side]
        for i in range(size):
            x[i] = (x[i] - np.dot(factor[i, :i], x[:i])) / factor[i, i]
        for i in range(size - 1, -1, -1):
            x[i] /= factor[i, i]
            known = x[i]
            for k in range(i):
                x[k] -= factor[i, k] * known
    return solved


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
