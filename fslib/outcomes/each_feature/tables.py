"""A row for each feature: its direction, effect size, difference, signed statistic and p-value."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr

from fslib.arrays import Floats, Ints, Mask
from fslib.outcomes.each_feature.linear import Design, LinearFits, fit_linear, gap_patterns
from fslib.outcomes.each_feature.moderation import moderated_tests
from fslib.outcomes.logistic import fit_logistic
from fslib.outcomes.survival.cox import RiskSets
from fslib.outcomes.survival.follow_up import events

# The columns that a linear model's table also has, for `moderate_linear` to use.
MODERATION_INPUTS = ["mean_square", "terms", "variance", "freedom", "average"]
LEAST_EVENTS = 2
LEAST_IN_A_BLOCK = 10  # a level for each block overstates an odds ratio if the blocks are small, as pairs are


def compare_classes(values: Floats, y: Ints, design: Design, classes: Sequence[str]) -> pd.DataFrame:
    """Analysis of variance, with Cohen's d of the positive or the most distinct class against the rest."""
    indicators = np.eye(len(classes))[y]
    fits = fit_linear(values, indicators[:, 1:], design)
    candidates = np.array([1]) if len(classes) == 2 else np.arange(len(classes))
    member = indicators[:, candidates].T

    seen = ~np.isnan(fits.adjusted)
    count = seen.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        centred = np.where(seen, fits.adjusted - np.nansum(fits.adjusted, axis=0) / count, 0)
        total = (centred**2).sum(axis=0)
        sizes = member @ seen
        sums = member @ centred
        differences = sums / sizes + sums / (count - sizes)
        within = np.maximum(total - sums * differences, 1e-12 * total)
        effects = differences / np.sqrt(within / np.maximum(fits.freedom + fits.terms - 1, 1))

    best = np.abs(np.nan_to_num(effects)).argmax(axis=0)
    every = np.arange(len(count))
    effect = effects[best, every]
    names = np.array(classes, object)[candidates[best]]
    direction = _direction(effect, "higher in " + names, "lower in " + names)
    return _linear_table(values, fits, direction, effect, differences[best, every])


def regress_on_number(values: Floats, y: Floats, design: Design, target: str) -> pd.DataFrame:
    """A straight line, with Pearson's r, which is partial if the design allows for anything."""
    fits = fit_linear(values, y[:, None], design)
    slope = np.where(fits.terms > 0, fits.slopes[:, 0], np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        effect = np.sign(slope) * np.sqrt(fits.explained / (fits.explained + fits.residual))
    direction = _direction(effect, f"rises with {target}", f"falls with {target}")
    return _linear_table(values, fits, direction, effect, slope)


def score_hazards(values: Floats, y: Floats, design: Design) -> pd.DataFrame:
    """Cox's score test, and the hazard ratio per standard deviation, stratified by the blocks."""
    stratified = np.column_stack([y[:, :2], design.blocks])
    z = np.zeros(values.shape[1])
    log_ratio = np.full(values.shape[1], np.nan)
    patterns, pattern_of = gap_patterns(~np.isnan(values))
    for number, rows in enumerate(patterns.T):
        if events(y[rows]).sum() < LEAST_EVENTS:
            continue
        columns = np.flatnonzero(pattern_of == number)
        measured = values[np.ix_(rows, columns)]
        risk_sets = RiskSets(stratified[rows])
        z[columns] = risk_sets.score_tests(measured, design.covariates[rows])
        log_ratio[columns] = risk_sets.log_hazard_ratios(measured, design.covariates[rows])
    log_ratio[z == 0] = np.nan
    return pd.DataFrame(
        {
            "direction": _direction(log_ratio, "more of it, higher risk", "more of it, lower risk"),
            "effect_size": log_ratio,
            "difference": np.exp(log_ratio),
            "statistic": z,
            "p_value": 2 * ndtr(-np.abs(z)),
        }
    )


def hazard_ratio_limits(values: Floats, y: Floats, design: Design) -> dict[str, Floats]:
    """The 95% Wald interval of each hazard ratio that `score_hazards` gives."""
    stratified = np.column_stack([y[:, :2], design.blocks])
    limits = np.full((values.shape[1], 2), np.nan)
    for j, column in enumerate(values.T):
        rows = ~np.isnan(column)
        if events(y[rows]).sum() >= LEAST_EVENTS and np.ptp(column[rows]) > 0:
            risk_sets = RiskSets(stratified[rows])
            limits[j] = np.exp(risk_sets.log_hazard_limits(column[rows], design.covariates[rows]))
    return {"hazard_ratio_low": limits[:, 0], "hazard_ratio_high": limits[:, 1]}


def odds_ratios(values: Floats, case: Mask, design: Design) -> Floats:
    """For each feature, per standard deviation, in a model of it, the covariates and any large blocks."""
    blocks = np.eye(design.blocks.max() + 1)[design.blocks]
    if len(blocks) < LEAST_IN_A_BLOCK * blocks.shape[1]:
        blocks = np.ones((len(blocks), 1))
    ratios = np.full(values.shape[1], np.nan)
    for j, column in enumerate(values.T):
        seen = ~np.isnan(column)
        if len(np.unique(column[seen])) < 2 or len(np.unique(case[seen])) < 2:
            continue
        standardised = (column[seen] - column[seen].mean()) / column[seen].std()
        X = np.column_stack([standardised, design.covariates[seen], blocks[seen]])
        ratios[j] = np.exp(fit_logistic(X, case[seen].astype(float)).weights[0])
    return ratios


def moderate_linear(table: pd.DataFrame, trend: bool) -> pd.DataFrame:
    """The moderated t and its p-value. For several classes, t is the signed root of the moderated F."""
    inputs = {name: table[name].to_numpy(float) for name in MODERATION_INPUTS}
    average = inputs.pop("average")
    f, p = moderated_tests(**inputs, average=average if trend else None)
    sign = np.sign(table["effect_size"].fillna(0))
    moderated = pd.DataFrame({"moderated_t": sign * np.sqrt(f), "moderated_p": p})
    if (table["terms"] > 1).any():
        moderated.insert(1, "moderated_f", f)
    return moderated


def _linear_table(
    values: Floats, fits: LinearFits, direction: np.ndarray, effect: Floats, difference: Floats
) -> pd.DataFrame:
    with np.errstate(divide="ignore", invalid="ignore"):
        return pd.DataFrame(
            {
                "direction": direction,
                "effect_size": effect,
                "difference": difference,
                "statistic": np.sign(np.nan_to_num(effect)) * np.sqrt(fits.f),
                "p_value": fits.p,
                "mean_square": np.where(fits.terms > 0, fits.explained / fits.terms, np.nan),
                "terms": fits.terms,
                "variance": fits.residual / fits.freedom,
                "freedom": fits.freedom,
                "average": np.nansum(values, axis=0) / (~np.isnan(values)).sum(axis=0),
            }
        )


def _direction(effect: Floats, rising: object, falling: object) -> np.ndarray:
    direction = np.where(effect > 0, np.array(rising, object), np.array(falling, object))
    return np.where(np.abs(effect) > 1e-12, direction, "")
