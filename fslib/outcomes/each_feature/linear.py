"""A linear model of each feature: on the outcome, the covariates, and a level for each block of samples."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from fslib.arrays import Floats, Ints, Mask

# A standardised term with a smaller sum of squares than this repeats the other terms.
NEGLIGIBLE = 1e-7


@dataclass(frozen=True)
class Design:
    """What a test allows for: samples are compared only within their block, and at equal covariates."""

    blocks: Ints  # numbered from 0
    covariates: Floats  # samples × columns, without gaps


@dataclass(frozen=True)
class LinearFits:
    """One entry for each feature."""

    slopes: Floats  # features × terms of the outcome
    explained: Floats  # the sum of squares that the outcome adds
    terms: Floats  # how many terms of the outcome could be estimated
    residual: Floats  # the sum of squares that is left
    freedom: Floats
    adjusted: Floats  # samples × features: the values less what the blocks and covariates account for

    @property
    def f(self) -> Floats:
        """0 for a feature that cannot be tested."""
        testable = (self.terms > 0) & (self.freedom > 0) & (self.explained > 0)
        residual = np.maximum(self.residual, 1e-12 * self.explained)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(testable, (self.explained / self.terms) / (residual / self.freedom), 0)

    @property
    def p(self) -> Floats:
        return np.where(self.f > 0, special.fdtrc(self.terms, self.freedom, self.f), 1)


def fit_linear(values: Floats, outcome: Floats, design: Design) -> LinearFits:
    """Least squares for every feature at once, each on the samples in which it was measured.

    values: samples × features, with NaN for missing.
    outcome: samples × terms, such as an indicator for each class but one.
    """
    seen = ~np.isnan(values)
    columns = np.hstack([outcome, design.covariates])
    spread = np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), np.inf)
    columns = (columns - columns.mean(axis=0)) / spread
    member = _membership(design.blocks)
    sizes = member @ seen.astype(float)

    def within_blocks(table: Floats) -> Floats:
        table = np.where(seen, table, 0)
        means = member @ table / np.maximum(sizes, 1)
        return seen * (table - means[design.blocks])

    # Subtracting the lowest value makes a constant feature exactly 0.
    centred = within_blocks(values - np.fmin.reduce(values))
    moments = centred.T @ columns
    patterns, pattern_of = gap_patterns(seen)
    grams = _grams(columns, patterns.astype(float), member)

    count = outcome.shape[1]
    full = _solve(grams, pattern_of, moments)
    reduced = _solve(grams[:, count:, count:], pattern_of, moments[:, count:])
    terms = full.rank - reduced.rank
    residuals = centred - within_blocks(columns @ full.weights.T)
    adjusted = residuals + columns[:, :count] @ full.weights[:, :count].T
    return LinearFits(
        slopes=full.weights[:, :count] / spread[:count],
        explained=np.maximum(full.explained - reduced.explained, 0),
        terms=terms,
        residual=(residuals**2).sum(axis=0),
        freedom=seen.sum(axis=0) - (sizes > 0).sum(axis=0) - full.rank,
        adjusted=np.where(seen & (terms > 0), adjusted, np.nan),
    )


@dataclass(frozen=True)
class _Solution:
    weights: Floats
    explained: Floats
    rank: Floats


def _solve(grams: Floats, pattern_of: Ints, moments: Floats) -> _Solution:
    lengths, axes = np.linalg.eigh(grams)
    kept = lengths > NEGLIGIBLE
    inverses = (axes / np.where(kept, lengths, np.inf)[:, None, :]) @ axes.mT
    if len(inverses) == 1:
        weights = moments @ inverses[0]
    else:
        weights = np.einsum("jab,jb->ja", inverses[pattern_of], moments)
    return _Solution(weights, (weights * moments).sum(axis=1), kept.sum(axis=1)[pattern_of].astype(float))


def gap_patterns(seen: Mask) -> tuple[Mask, Ints]:
    """The distinct columns of `seen`, and which of them each feature has. Those alike share their work."""
    packed = np.ascontiguousarray(np.packbits(seen, axis=0).T)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, pattern_of = np.unique(keys, return_index=True, return_inverse=True)
    return seen[:, first], pattern_of


def _membership(blocks: Ints) -> sparse.csr_array:
    """blocks × samples."""
    return sparse.csr_array((np.ones(len(blocks)), (blocks, np.arange(len(blocks)))))


def _grams(columns: Floats, patterns: Floats, member: sparse.csr_array) -> Floats:
    """patterns × columns × columns: the sums of products about each block's means."""
    products = np.stack([patterns.T @ (columns * column[:, None]) for column in columns.T], axis=1)
    sums = np.stack([member @ (patterns * column[:, None]) for column in columns.T])
    sums = (sums / np.sqrt(np.maximum(member @ patterns, 1))).transpose(2, 0, 1)
    return products - sums @ sums.mT
