"""The loops behind the `auto` panel. search/paths/least_angle.py describes the method.

Tables are kept in single precision, which halves the time of every product. Sums that decide a column's
scale, or whether it is a copy, are taken in double precision.
"""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import inlined, kernel

BLOCK = 256  # columns that stay in the processor's cache while they are worked on
NEAR = 1e-4  # rounding cannot part the steps of two copies by more than this
TINY = 1e-9


@kernel
def clipped_columns(X: Floats, rows: Ints, clip: float, out: Floats) -> None:
    """Write these rows of X to `out`, each column clipped at `clip` SD, then centred and of length 1.

    A constant column becomes 0.
    """
    count = len(rows)
    for start in range(0, X.shape[1], BLOCK):
        width = min(BLOCK, X.shape[1] - start)
        # Sums are of the distances from the first row, so that a constant's are exactly 0.
        centre = X[rows[0], start : start + width].copy()
        sums = np.zeros(width)
        squares = np.zeros(width)
        for row in rows:
            source = X[row, start : start + width]
            for j in range(width):
                distance = source[j] - centre[j]
                sums[j] += distance
                squares[j] += distance * distance
        centre += sums / count
        scale = _inverse_lengths(sums, squares, count) * np.sqrt(count)

        sums[:] = 0
        squares[:] = 0
        for i in range(count):
            source = X[rows[i], start : start + width]
            target = out[i, start : start + width]
            for j in range(width):
                clipped = min(max((source[j] - centre[j]) * scale[j], -clip), clip)
                target[j] = clipped
                sums[j] += clipped
                squares[j] += clipped * clipped

        mean = (sums / count).astype(out.dtype)
        shrink = _inverse_lengths(sums, squares, count).astype(out.dtype)
        for i in range(count):
            target = out[i, start : start + width]
            for j in range(width):
                target[j] = (target[j] - mean[j]) * shrink[j]


@kernel
def _inverse_lengths(sums: Floats, squares: Floats, count: int) -> Floats:
    result = np.zeros(len(sums))
    for j in range(len(sums)):
        centred = squares[j] - sums[j] * sums[j] / count
        if centred > 0:
            result[j] = 1 / np.sqrt(centred)
    return result


@kernel
def follow_path(Z: Floats, target: Floats, ridge: float, most: int) -> tuple[Ints, Floats, Floats]:
    """Up to `most` steps of least-angle regression, with Gram matrix (1 - ridge) Z'Z + ridge I.

    Z's columns have length 1 or 0. Gives each step's column, the level at which it entered, and the residual
    then. A column enters when the size of its product with the residual reaches the falling level.
    """
    samples, width = Z.shape
    active = np.empty(most, np.int64)
    levels = np.empty(most)
    residuals = np.empty((most, samples))
    # The residual follows its products with the columns in one array, since the same steps move both.
    cross = np.empty(width + samples)
    products = np.dot(target, Z)
    for j in range(width):
        cross[j] = products[j]
    for i in range(samples):
        cross[width + i] = target[i]
    slope = np.zeros(len(cross))  # how fast each entry of `cross` falls, as the level falls by 1
    factor = np.empty((most, len(cross)))
    barred = np.zeros(width)
    level = 0.0
    for j in range(width):
        level = max(level, abs(cross[j]))
    steps = np.empty(width)
    count = 0
    while count < most:
        for j in range(width):
            steps[j] = _step_to_enter(cross[j], slope[j], level) + barred[j]
        column = _first_to_enter(Z, steps)
        step = steps[column]
        if level - step <= TINY:
            break
        barred[column] = np.inf
        if is_copy(Z, column, active[:count]):
            continue
        level -= step
        for j in range(len(cross)):
            cross[j] -= step * slope[j]
        active[count] = column
        levels[count] = level
        for i in range(samples):
            residuals[count, i] = cross[width + i]
        count += 1
        row = _add_row(Z, ridge, column, factor[:count])
        weight = (np.sign(cross[column]) - slope[column]) / row[column]
        for j in range(len(cross)):
            slope[j] += weight * row[j]
    return active[:count], levels[:count], residuals[:count]


@inlined
def _step_to_enter(cross: float, slope: float, level: float) -> float:
    """The first step t at which |cross - t slope| = level - t."""
    up = max(level - cross, 0.0) / max(1 - slope, TINY**2)
    down = max(level + cross, 0.0) / max(1 + slope, TINY**2)
    return min(up, down)


@kernel
def _first_to_enter(Z: Floats, steps: Floats) -> int:
    """The column with the least step. Of copies it is the earliest, whichever one rounding has favoured."""
    column = 0
    least = np.inf
    for j in range(len(steps)):
        if steps[j] < least:
            least = steps[j]
            column = j
    found = np.full(1, column)
    for j in range(column):
        if steps[j] < least + NEAR and is_copy(Z, j, found):
            return j
    return column


@kernel
def _add_row(Z: Floats, ridge: float, column: int, factor: Floats) -> Floats:
    """Fill the last row of `factor`, for a column that has just entered, and give that row.

    `factor` is the active columns' rows of the Gram matrix, times the inverse of their Cholesky factor.
    """
    values = Z[:, column].copy()
    products = np.dot(values, Z)
    row = factor[-1]
    for j in range(len(products)):
        row[j] = (1 - ridge) * products[j]
    for i in range(len(values)):
        row[len(products) + i] = (1 - ridge) * values[i]
    row[column] = 1
    for k in range(len(factor) - 1):
        earlier = factor[k]
        overlap = earlier[column]
        for j in range(len(row)):
            row[j] -= overlap * earlier[j]
    shrink = 1 / np.sqrt(row[column])
    for j in range(len(row)):
        row[j] *= shrink
    return row


@kernel
def is_copy(Z: Floats, column: int, others: Ints) -> bool:
    """Whether the column is a multiple of any of the others."""
    for other in others:
        product = 0.0
        own_square = 0.0
        other_square = 0.0
        for i in range(len(Z)):
            a = np.float64(Z[i, column])
            b = np.float64(Z[i, other])
            product += a * b
            own_square += a * a
            other_square += b * b
        if abs(product) >= (1 - TINY) * np.sqrt(own_square * other_square):
            return True
    return False
