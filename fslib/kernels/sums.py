"""Sums and extremes of each column of a table, in as few passes over it as can be."""

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.kernels import kernel

BLOCK = 512  # columns that stay in the processor's cache while they are worked on


@kernel
def extremes(values: Floats) -> Floats:
    """Each column's lowest and highest value, as two rows. Gaps are passed over."""
    width = values.shape[1]
    result = np.empty((2, width))
    lowest = result[0]
    highest = result[1]
    lowest[:] = np.inf
    highest[:] = -np.inf
    for i in range(len(values)):
        row = values[i]
        for j in range(width):
            lowest[j] = row[j] if row[j] < lowest[j] else lowest[j]
            highest[j] = row[j] if row[j] > highest[j] else highest[j]
    return result


@kernel
def standardise(values: Floats, varies: Mask) -> tuple[Floats, Floats]:
    """Centre each column in place, and divide it by its deviation if it varies. Gives what was used."""
    samples, width = values.shape
    centres = np.zeros(width)
    spreads = np.zeros(width)
    for start in range(0, width, BLOCK):
        block = slice(start, start + BLOCK)
        centre = centres[block]
        spread = spreads[block]
        for i in range(samples):
            row = values[i, block]
            for j in range(len(row)):
                centre[j] += row[j]
        centre /= samples
        for i in range(samples):
            row = values[i, block]
            for j in range(len(row)):
                row[j] -= centre[j]
                spread[j] += row[j] * row[j]
        for j in range(len(spread)):
            spread[j] = np.sqrt(spread[j] / samples) if varies[start + j] else 1
        for i in range(samples):
            row = values[i, block]
            for j in range(len(row)):
                row[j] /= spread[j]
    return centres, spreads


@kernel
def centred_sums(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each centred column's sum of squares, and its products with the columns of `weights`.

    A constant column's are exactly 0, and those of a column with a gap are NaN.
    """
    samples, width = values.shape
    sums = np.zeros(width)
    squares = np.zeros(width)
    products = np.zeros((weights.shape[1], width))
    for start in range(0, width, BLOCK):
        block = slice(start, start + BLOCK)
        first = values[0, block]
        own_sums = sums[block]
        own_squares = squares[block]
        for i in range(samples):
            row = values[i, block]
            for j in range(len(row)):
                distance = row[j] - first[j]
                own_sums[j] += distance
                own_squares[j] += distance * distance
            for k in range(len(products)):
                weight = weights[i, k]
                if weight != 0:
                    product = products[k, block]
                    for j in range(len(row)):
                        product[j] += weight * (row[j] - first[j])
    for j in range(width):
        squares[j] -= sums[j] * sums[j] / samples
    for k in range(len(products)):
        mean_weight = weights[:, k].sum() / samples
        for j in range(width):
            products[k, j] -= mean_weight * sums[j]
    return squares, products
