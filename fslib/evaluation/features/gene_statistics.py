"""What can be said of each gene alone: direction, effect, false discovery rate, and stand-ins."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import layer_of
from fslib.dataset.preparing.encoder import Encoder, with_covariates
from fslib.dataset.preparing.preparation import Preparation
from fslib.errors import spoken
from fslib.models.splitter import one_outcome_per_unit, units
from fslib.outcomes.each_feature.discoveries import benjamini_hochberg
from fslib.outcomes.each_feature.linear import Design
from fslib.rank.columns import filled, unit_columns
from fslib.selection.stages import Prepared

STAND_IN_R = 0.8
MOST_STAND_INS = 5
MOST_WITH_STAND_INS = 100
MOST_WITH_RATIOS = 200
DISCOVERY_RATE = 0.05
_CELLS = 800_000  # worked on at a time, so that the intermediate tables fit the processor's cache
_COLUMNS = ["direction", "effect_size", "difference", "statistic", "p_value"]


@dataclass(frozen=True)
class _Comparison:
    """The rows to compare, and what the comparison allows for.

    A patient with one outcome counts once, by their mean. Otherwise samples are compared within patients.
    Batches and covariates are always allowed for.
    """

    y: np.ndarray
    design: Design
    patient: Ints | None  # of each sample, if a patient's samples are averaged

    @classmethod
    def of(cls, data: Dataset) -> Self:
        unit = units(data)
        batches = pd.Series(data.batches or [""] * len(data.samples))
        covariates = _covariate_terms(data)
        if not one_outcome_per_unit(data):
            batch_terms = pd.get_dummies(batches, drop_first=True, dtype=float).to_numpy(float)
            return cls(data.truth, Design(unit, np.hstack([covariates, batch_terms])), None)
        if not data.groups:
            return cls(data.truth, Design(pd.factorize(batches)[0], covariates), None)
        batches = batches.groupby(unit).agg(lambda names: str(sorted(set(names))))
        design = Design(pd.factorize(batches)[0], _means(covariates, unit))
        first_rows = np.unique(unit, return_index=True)[1]
        return cls(data.truth[first_rows], design, unit)

    def rows(self, values: Floats) -> Floats:
        return values if self.patient is None else _means(values, self.patient)


def gene_statistics(prepared: Prepared, preparation: Preparation) -> pd.DataFrame:
    """A row for each feature. There is one test, and Benjamini and Hochberg's FDR among the usable features.

    Directions and effects are those of abundance, so an earlier Ct is higher.

    Args:
        prepared: The transformed data.
        preparation: How they were transformed. After a logarithm a difference is a fold change, and for
            counts the moderated variance follows a trend in the mean.
    """
    data = prepared.data
    tables = []
    for name, layer in data.each_layer():
        columns = np.flatnonzero(data.in_layer(name))
        tables.append(_tests(layer, prepared.usable[columns], preparation.of(name)).set_axis(columns))
    table = pd.concat(tables).sort_index()
    table["fdr"] = benjamini_hochberg(table["p_value"].to_numpy(float))
    return table.assign(moderated_fdr=table["fdr"])


def _tests(data: Dataset, usable: Mask, preparation: Preparation) -> pd.DataFrame:
    """Those of one layer, whose features lend each other their variances."""
    logged = preparation.gives_logarithms or (data.falls_with_abundance and not data.beside_cycles)
    trend = preparation.transform == "log_cpm"
    comparison = _Comparison.of(data)

    def tested(values: Floats) -> pd.DataFrame:
        rows = comparison.rows(values)
        table = data.kind.test_features(
            rows, comparison.y, comparison.design, data.model_classes, spoken(data.target)
        )
        return _with_trends(table, rows, comparison.y, data) if data.class_order else table

    blocks = data.blocks(cells=_CELLS // max(1, len(data.class_counts)))
    tests = pd.concat([tested(block.values * block.abundance_signs) for block in blocks], ignore_index=True)
    for j, names in data.categories.items():
        column = data.values[:, [j]]
        indicators = np.where(np.isnan(column), np.nan, column == np.arange(max(1, len(names))))
        tests.loc[j] = _most_telling(tested(indicators), names)

    table = tests[_COLUMNS].rename(columns={"difference": data.kind.difference_name(logged)})
    measured = usable.copy()
    measured[list(data.categories)] = False
    moderated = data.kind.moderate(tests[measured], trend)
    # A category has no variance to moderate, and a feature that was set aside is not tested.
    table.loc[~usable, ["statistic", "p_value"]] = np.nan
    table.update(moderated.rename(columns={"moderated_t": "statistic", "moderated_p": "p_value"}))
    return table.assign(fdr=np.nan).join(moderated)


def _with_trends(table: pd.DataFrame, rows: Floats, y: Ints, data: Dataset) -> pd.DataFrame:
    """Says of a feature that it rises or falls with ordered classes, if its mean does so at every step."""
    means = pd.DataFrame(rows).groupby(np.array(data.model_classes)[y]).mean()
    steps = np.diff(means.reindex(list(data.shown_classes)).to_numpy(), axis=0)
    direction = table["direction"]
    for verb, is_steady in {"rises": (steps > 0).all(axis=0), "falls": (steps < 0).all(axis=0)}.items():
        trend = f"{verb} with {spoken(data.target)}; " + table["direction"]
        direction = direction.mask(is_steady & (table["direction"] != ""), trend)
    return table.assign(direction=direction)


def differing(table: pd.DataFrame) -> pd.Series:
    """Whether each feature of `gene_statistics` passes a false discovery rate of 5%."""
    return table["fdr"] <= DISCOVERY_RATE


def panel_ratios(prepared: Prepared, columns: Ints) -> pd.DataFrame:
    """For these features, any ratios that cost too much to give for all: with two classes, odds ratios."""
    data = prepared.data
    comparison = _Comparison.of(data)
    part = data.select(columns[:MOST_WITH_RATIOS])
    values = part.values * part.abundance_signs
    values[:, list(part.categories)] = np.nan
    ratios = data.kind.costly_ratios(comparison.rows(values), comparison.y, comparison.design)
    return pd.DataFrame(ratios).reindex(range(len(columns)))


def stand_ins(prepared: Prepared, columns: Ints) -> list[list[tuple[int, float]]]:
    """For each of the first of these features, the others that correlate with it most closely."""

    def unit(part: Dataset) -> Floats:
        X = unit_columns(filled(part))
        X[:, list(part.categories)] = 0
        return X

    data = prepared.data
    first = columns[:MOST_WITH_STAND_INS]
    chosen = unit(data.select(first)).T
    correlations = np.hstack([chosen @ unit(block) for block in data.blocks(cells=_CELLS // 2)])
    found = []
    for j, r in zip(first, correlations, strict=True):
        r *= prepared.usable
        r[j] = 0
        if data.layers:  # Another assay's feature is no substitute.
            r *= data.in_layer(layer_of(data.features[j]))
        close = np.flatnonzero(np.abs(r) >= STAND_IN_R)
        closest = close[np.argsort(-np.abs(r[close]))[:MOST_STAND_INS]]
        found.append([(int(k), float(r[k])) for k in closest])
    return found + [[]] * (len(columns) - len(first))


def _covariate_terms(data: Dataset) -> Floats:
    """The covariates as the models take them: a gap is the median or the commonest category."""
    if data.covariates is None:
        return np.empty((len(data.samples), 0))
    return Encoder.learn(with_covariates(data.select(np.empty(0, int))), Preparation())[1]


def _means(values: Floats, patient: Ints) -> Floats:
    return pd.DataFrame(values).groupby(patient).mean().to_numpy(float)


def _most_telling(levels: pd.DataFrame, names: tuple[str, ...]) -> pd.Series:
    """The row of a categorical feature's strongest category, with Bonferroni's correction for choosing it."""
    best = int(levels["statistic"].abs().round(9)[::-1].idxmax())
    row = levels.loc[best].copy()
    if len(names) > 2:
        row["p_value"] = min(1, row["p_value"] * len(names))
    if row["direction"]:
        row["direction"] = f"{names[best]}: {row['direction']}"
    row["difference"] = np.nan
    return row
