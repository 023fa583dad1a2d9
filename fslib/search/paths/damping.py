"""Whitening a table Z and its targets for the covariance I + ZZ' / (share × all the variance).

A factor with that share of the variance has its variance halved, and a weak one is hardly changed. Wide and
tall tables each have their own quickest way, and both give the same inner products.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, eigh, lapack

from fslib.arrays import Floats
from fslib.search.paths.screening import Columns

SHORTEST = 1e-5  # of a column of length 1, a remainder that is shorter than this is rounding


class Regression(NamedTuple):
    table: Columns
    targets: Floats  # samples × targets


def damped(Z: Floats, Y: Floats, share: float) -> Regression:
    """Z and Y are in single precision. Z's columns have length 1 or 0, and may be overwritten."""
    samples, width = Z.shape
    if width >= samples:
        return _when_wide(Z, Y, share)
    return _when_tall(Z, Y, share)


def lengths_of(Z: Floats) -> Floats:
    """Infinite for a column that is 0, so that dividing by them leaves it 0."""
    lengths = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    return np.where(lengths > SHORTEST, lengths, np.inf)


def _when_wide(Z: Floats, Y: Floats, share: float) -> Regression:
    root, _ = lapack.spotrf(_covariance(Z @ Z.T, share).T, lower=True, overwrite_a=True)
    whitener, _ = lapack.strtri(root, lower=True, overwrite_c=True)
    # This is whitener @ Z, in place and without the products of the triangle's zeros.
    Z = blas.strmm(1, whitener, Z.T, side=1, lower=True, trans_a=True, overwrite_b=True).T
    return Regression(Columns(Z, lengths_of(Z)), whitener @ Y)


def _when_tall(Z: Floats, Y: Floats, share: float) -> Regression:
    """The damping, found from the smaller matrix Z'Z, which has the same factors."""
    gram = Z.T @ Z
    halved_at = _halved_at(gram, share)
    variances, axes = eigh(_covariance(gram, share), driver="evd", check_finite=False)
    deviations = np.sqrt(variances)
    whitened = Z @ (axes / deviations @ axes.T)
    removed = axes / (halved_at * deviations * (1 + deviations)) @ (axes.T @ (Z.T @ Y))
    return Regression(Columns(whitened, lengths_of(whitened)), Y - Z @ removed)


def _halved_at(gram: Floats, share: float) -> float:
    return share * max(float(gram.trace()), 1)


def _covariance(gram: Floats, share: float) -> Floats:
    """The covariance to whiten for. `gram` is overwritten."""
    gram /= _halved_at(gram, share)
    gram.flat[:: len(gram) + 1] += 1
    return gram
