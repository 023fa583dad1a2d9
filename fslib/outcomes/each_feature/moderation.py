"""Variances shrunk towards what the other features show (Smyth 2004), as in limma's ``eBayes``."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from fslib.arrays import Floats

# A variance of zero has no logarithm, so it counts as this share of the median variance.
LEAST_VARIANCE = 1e-5
# The trend gains a degree of freedom at each of these numbers of features.
TREND_STEPS = (3, 6, 30)
MOST_STEPS = 50


@dataclass(frozen=True)
class Prior:
    variance: Floats
    freedom: float


def moderated_tests(
    mean_square: Floats, terms: Floats, variance: Floats, freedom: Floats, average: Floats | None = None
) -> tuple[Floats, Floats]:
    """Each feature's moderated F and its p-value. For one term, F is the square of the moderated t.

    mean_square: the sum of squares that the outcome explains, for each of its terms.
    terms: the number of those terms.
    variance, freedom: the residual variance and its degrees of freedom, which may be 0.
    average: each feature's mean, if the variance is to follow a trend in it, as that of counts does.
    """
    variance = np.where(freedom > 0, variance, 0)
    prior = fit_prior(variance, freedom, average)
    total_freedom = freedom + prior.freedom
    with np.errstate(divide="ignore", invalid="ignore"):
        if np.isinf(prior.freedom):
            shrunk = prior.variance
        else:
            shrunk = (freedom * variance + prior.freedom * prior.variance) / total_freedom
        f = mean_square / shrunk
    # limma caps the degrees of freedom of t at those of all the features together, but not those of F.
    ceiling = np.where(terms == 1, freedom.sum(), 1e10)
    return f, special.fdtrc(terms, np.minimum(total_freedom, ceiling), f)


def fit_prior(variance: Floats, freedom: Floats, average: Floats | None) -> Prior:
    """The scaled F distribution whose logarithm has the mean and the variance of these log variances."""
    known = freedom > 0
    if known.sum() < 2:
        return Prior(variance, 0.0)
    floored = np.maximum(variance[known], LEAST_VARIANCE * (np.median(variance[known]) or 1))
    half = freedom[known] / 2
    logs = np.log(floored) - special.digamma(half) + np.log(half)

    basis: Floats = np.ones((len(variance), 1))
    if average is not None:
        basis = _natural_spline(average, average[known])
    weights, _, rank, _ = np.linalg.lstsq(basis[known], logs)
    centre = basis @ weights
    scatter = ((logs - centre[known]) ** 2).sum() / (len(logs) - rank)

    excess = scatter - special.polygamma(1, half).mean()
    if excess > 0:
        prior_half = _inverse_trigamma(excess)
        return Prior(np.exp(centre + special.digamma(prior_half) - np.log(prior_half)), 2 * prior_half)
    if rank == 1:
        return Prior(np.full(len(variance), floored.mean()), np.inf)
    return Prior(np.exp(centre), np.inf)


def _natural_spline(x: Floats, sample: Floats) -> Floats:
    """A basis of natural cubic splines at `x`, with knots at evenly spaced quantiles of `sample`."""
    size = 1 + sum(len(sample) >= step for step in TREND_STEPS)
    size = min(size, len(np.unique(sample)))
    knots = np.unique(np.quantile(sample, np.linspace(0, 1, size)))
    if len(knots) < 2:
        return np.ones((len(x), 1))
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, bends[:, :-1] - bends[:, -1:]])


def _inverse_trigamma(value: float) -> float:
    """By Newton's method, as in limma's ``trigammaInverse``."""
    root = 0.5 + 1 / value
    for _ in range(MOST_STEPS):
        trigamma = special.polygamma(1, root)
        step = trigamma * (1 - trigamma / value) / special.polygamma(2, root)
        root += step
        if -step < 1e-10 * root:
            break
    return float(root)
