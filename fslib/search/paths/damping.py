"""Whitening some rows of a table Z, and their targets, for the covariance I + ZZ' / (share × all variance).

A factor with that share of the variance has its variance halved, and a weak one is hardly changed. Wide and
tall tables each have their own quickest way, and both give the same inner products.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, eigh, lapack

from fslib.arrays import Floats, Ints
from fslib.search.paths.screening import SHORTEST, ScaledColumns, lengths_of

ROUNDING = 1e-5  # more than single precision can add to the squared length of a column of length 1


class Regression(NamedTuple):
    table: ScaledColumns
    targets: Floats  # samples × targets


@dataclass(frozen=True)
class _Whitened(ScaledColumns):
    """The table `whitener @ values`, of which only the columns that a path needs are ever worked out.

    So its `lengths` are lower bounds.
    """

    whitener: Floats

    def take(self, columns: Ints) -> Floats:
        part = self.whitener @ self.values.take(columns, axis=1)
        return part / lengths_of(part)

    def reach(self, vectors: Floats) -> Floats:
        return super().reach(vectors @ self.whitener)


@dataclass(frozen=True)
class Damping:
    """Z is in single precision, and its columns have length 1 or 0. A share of 0 damps nothing."""

    Z: Floats
    share: float

    def within(self, rows: Ints, basis: Floats, Y: Floats) -> Regression:
        """These rows, less what an orthonormal basis of them explains. Y has lost that already."""
        basis = basis.astype(np.float32)
        Y = Y.astype(np.float32)
        if self.Z.shape[1] >= len(rows):
            return self._when_wide(rows, basis, Y)
        Z = without(basis, self.Z[rows])
        if self.share:
            Z, Y = self._when_tall(Z, Y)
        return Regression(ScaledColumns(Z, lengths_of(Z)), Y)

    @cached_property
    def _gram(self) -> Floats:
        """Every part of the rows finds its own within this one, which saves most of a search's time."""
        return self.Z @ self.Z.T

    def _when_wide(self, rows: Ints, basis: Floats, Y: Floats) -> Regression:
        inverse = np.eye(len(rows), dtype=np.float32)
        shrinks_by = 1.0  # the most that whitening divides any squared length by
        if self.share:
            gram = self._gram[rows][:, rows]
            gram -= basis @ (basis.T @ gram)
            gram -= (gram @ basis) @ basis.T
            gram /= self._halved_at(gram)
            shrinks_by += np.linalg.norm(gram @ gram.T) ** 0.5  # No eigenvalue is larger than this.
            root, _ = lapack.spotrf(gram + inverse, lower=True)
            inverse, _ = lapack.strtri(root, lower=True)
        whitener = np.zeros((len(rows), len(self.Z)), np.float32)
        whitener[:, rows] = inverse - (inverse @ basis) @ basis.T
        least = np.sqrt(self._squares_left(rows, basis) / shrinks_by).clip(SHORTEST)
        return Regression(_Whitened(self.Z, least, whitener), inverse @ Y)

    def _squares_left(self, rows: Ints, basis: Floats) -> Floats:
        """At most each column's sum of squares in these rows, beyond the basis."""
        spread = np.zeros((basis.shape[1], len(self.Z)), np.float32)
        spread[:, rows] = basis.T
        lost = np.vstack([spread @ self.Z, np.delete(self.Z, rows, axis=0)])
        return (1 - ROUNDING - np.einsum("ij,ij->j", lost, lost)).clip(0)

    def _when_tall(self, Z: Floats, Y: Floats) -> tuple[Floats, Floats]:
        """The damping, found from the smaller matrix Z'Z, which has the same factors."""
        gram = Z.T @ Z
        halved_at = self._halved_at(gram)
        variances, axes = eigh(gram / halved_at, driver="evd", check_finite=False)
        deviations = np.sqrt(1 + variances)
        removed = axes / (halved_at * deviations * (1 + deviations)) @ (axes.T @ (Z.T @ Y))
        return Z @ (axes / deviations @ axes.T), Y - Z @ removed

    def _halved_at(self, gram: Floats) -> float:
        return self.share * max(float(gram.trace()), 1)


def without(basis: Floats, Z: Floats) -> Floats:
    """What an orthonormal basis leaves of each column, at length 1. Z is overwritten."""
    basis = basis.astype(Z.dtype)
    # A second pass takes out the first one's rounding, which grows with the number of samples.
    for _ in range(2):
        Z = blas.sgemm(-1, Z.T @ basis, basis.T, 1, Z.T, overwrite_c=True).T
    Z /= lengths_of(Z)
    return Z
