"""Sums over each column of a table, in one pass."""

import numpy as np

from fslib.arrays import Floats
from fslib.kernels import kernel


@kernel
def centred_sums(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each centred column's sum of squares, and its products with the columns of `weights`.

    A constant column's are exactly 0, and those of a column with a gap are NaN.
    """
    samples, width = values.shape
    first = values[0]
    distances = np.empty(width)
    sums = np.zeros(width)
    squares = np.zeros(width)
    products = np.zeros((weights.shape[1], width))
    for i in range(samples):
        row = values[i]
        for j in range(width):
            distance = row[j] - first[j]
            distances[j] = distance
            sums[j] += distance
            squares[j] += distance * distance
        for k in range(len(products)):
            weight = weights[i, k]
            product = products[k]
            if weight != 0:
                for j in range(width):
                    product[j] += weight * distances[j]
    for j in range(width):
        squares[j] -= sums[j] * sums[j] / samples
    for k in range(len(products)):
        mean_weight = weights[:, k].sum() / samples
        for j in range(width):
            products[k, j] -= mean_weight * sums[j]
    return squares, products
