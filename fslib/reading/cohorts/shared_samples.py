"""Samples that are in two cohorts. Equal names may mean nothing, so the profiles must agree with them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from fslib.arrays import Floats, grouped, has_decimals
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.scales import Moments
from fslib.findings import Finding, note, warning

PROBED_FEATURES = 1000
LEAST_FEATURES = 30  # with fewer, unrelated samples often correlate closely
LEAST_DISTINCT_VALUES = 4  # for equal rows to be no coincidence
LEAST_CORRELATION = 0.5
CLEAR = 0.5  # the distance to the twin, as a share of that to the next most similar sample
LIKELY = 0.9  # the same, between cohorts that plainly share patients
LEAST_SHARED = 5  # samples that are this much nearer to each other than to any other, for that to be plain
MOST_SHARED = 2 / 3  # of a cohort's samples, for the rest to be enough to train on
_WORLDWIDE = r"(tcga[-.]\w\w[-.]\w{4}|gsm\d+|[sed]rr\d+|gtex[-.]\w+)"  # a name that no other patient has


class Twins(NamedTuple):
    first_cohort: str
    first_row: int
    second_cohort: str
    second_row: int


def find_twins(cohorts: Mapping[str, Dataset], profiles: Mapping[str, Floats]) -> list[Twins]:
    """The pairs of samples that are one patient's. `profiles` has prepared values of the same features."""
    names = {name: [data.samples, *filter(None, [data.groups])] for name, data in cohorts.items()}
    patients = {name: np.array(own[-1]) for name, own in names.items()}
    found = []
    for first, second in combinations(profiles, 2):
        correlations = _patterns(profiles[first]) @ _patterns(profiles[second]).T
        pairs = set()
        for ours, theirs in product(names[first], names[second]):
            pairs |= _namesakes(ours, theirs, correlations)
        if profiles[first].shape[1] >= LEAST_FEATURES:
            are_named = len(pairs) >= LEAST_SHARED
            pairs |= _closest_rows(correlations, patients[first], patients[second], are_named)
        pairs |= equal_rows(profiles[first], profiles[second])
        found += [Twins(first, row, second, other) for row, other in sorted(pairs)]
    return found


def twins_finding(cohorts: Mapping[str, Dataset], twins: Sequence[Twins]) -> Finding:
    names = {name: data.samples for name, data in cohorts.items()}
    sets = [(names[first][row], names[second][other]) for first, row, second, other in twins]
    return warning("shared_samples", sets=sets, cohorts=[(first, second) for first, _, second, _ in twins])


def shared_out(pooled: Dataset) -> Dataset:
    """The pooled data, with shared patients dealt out where that is needed.

    If leaving a cohort out would leave little to train on, each patient stays in only one cohort.
    """
    rows = pd.DataFrame({"patient": pooled.groups, "cohort": pooled.batches})
    cohorts_of = rows.groupby("patient")["cohort"].unique()
    is_shared = rows["patient"].map(cohorts_of.map(len)) > 1
    if is_shared.groupby(rows["cohort"]).mean().max() <= MOST_SHARED:
        return pooled
    by_outcome = np.lexsort(np.atleast_2d(pooled.y.T))
    dealt = rows["patient"][by_outcome][is_shared.to_numpy()[by_outcome]].unique()
    home = {name: own[turn % len(own)] for turn, (name, own) in enumerate(cohorts_of[dealt].items())}
    kept = np.flatnonzero(~is_shared | (rows["patient"].map(home) == rows["cohort"]))
    said = note("shared_samples.dealt", patients=len(home), left_out=len(rows) - len(kept))
    others = [finding for finding in pooled.findings if finding.kind != said.kind]
    return replace(pooled.take(kept), findings=(*others, said))


def _namesakes(ours: Sequence[str], theirs: Sequence[str], correlations: Floats) -> set[tuple[int, int]]:
    """Samples of one name, if it is a barcode or if such samples are more alike than others."""
    rows = grouped((_patient(name), row) for row, name in enumerate(ours))
    pairs = {(row, other) for other, name in enumerate(theirs) for row in rows.get(_patient(name), ())}
    if not pairs:
        return pairs
    alike = np.mean([correlations[pair] for pair in pairs]) / max(correlations.std(), 1e-12)
    # Files that are sorted by class and numbered alike give namesakes something in common, but not the most.
    nearest = np.mean([(row, correlations[row].argmax()) in pairs for row in {row for row, _ in pairs}])
    if alike > 1.5 and nearest > 0.3 and alike * np.sqrt(len(pairs)) > 4:
        return pairs
    return {(row, other) for row, other in pairs if re.match(_WORLDWIDE, ours[row].casefold())}


def _patient(name: str) -> str:
    barcode = re.match(_WORLDWIDE, name.casefold())
    return re.sub(r"[\W_]", "", barcode[0] if barcode else name.casefold())


def equal_rows(first: Floats, second: Floats) -> set[tuple[int, int]]:
    rows = {
        row.tobytes(): i
        for i, row in enumerate(first)
        if len(np.unique(row[~np.isnan(row)])) >= LEAST_DISTINCT_VALUES and has_decimals(row).any()
    }
    return {(rows[row.tobytes()], k) for k, row in enumerate(second) if row.tobytes() in rows}


def _closest_rows(
    correlations: Floats, ours: np.ndarray, theirs: np.ndarray, are_named: bool
) -> set[tuple[int, int]]:
    """One patient who was measured twice has other values, but the same pattern.

    `ours` and `theirs` are each sample's patient within its cohort, whose replicates are no rivals.
    Where names have told the shared patients already, only a clear twin is added.
    """
    distances = 1 - correlations
    ratios = {}
    for row, nearest in enumerate(distances.argmin(axis=1).tolist()):
        strangers = distances[row, theirs != theirs[nearest]], distances[ours != ours[row], nearest]
        others = np.concatenate(strangers)
        ratios[row, nearest] = distances[row, nearest] / max(others.min(initial=1), 1e-12)
    if not are_named and sum(ratio < np.mean([CLEAR, LIKELY]) for ratio in ratios.values()) >= LEAST_SHARED:
        return {pair for pair, ratio in ratios.items() if ratio < LIKELY}
    return {
        pair for pair, ratio in ratios.items() if ratio < CLEAR and correlations[pair] > LEAST_CORRELATION
    }


def _patterns(values: Floats) -> Floats:
    """Rows whose products are correlations. Clipping keeps one rare feature from making two samples alike."""
    patterns = np.nan_to_num(Moments.of(values).standardise(values)).clip(-2.5, 2.5)
    patterns -= patterns.mean(axis=1, keepdims=True)
    return patterns / np.maximum(np.linalg.norm(patterns, axis=1, keepdims=True), 1e-12)
