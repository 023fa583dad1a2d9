"""Cohorts stacked into one Dataset, on one scale.

A cohort is prepared and aligned from its own measurements alone. So that can be done once, here, and the
cohort is still untouched when validation leaves it out.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Cohorts, CohortScale, Dataset
from fslib.dataset.feature_kinds import NOUNS
from fslib.dataset.preparing import sizes
from fslib.dataset.preparing.learnt import prepared_alone
from fslib.dataset.preparing.preparation import Preparation, check_preparation, usable_features
from fslib.dataset.preparing.scales import Moments, check_alignment, on_another_scale, standardised
from fslib.errors import InputError, counted, listed
from fslib.findings import OpenQuestions
from fslib.reading.cohorts.features import SharedFeatures, holds_abundances, shared_features, with_zeros
from fslib.reading.cohorts.findings import (
    alignment_findings,
    features_finding,
    own_findings,
    target_finding,
    twin_findings,
)
from fslib.reading.cohorts.outcomes import joint_outcome
from fslib.reading.cohorts.shared_samples import PROBED_FEATURES, Twins, equal_rows, find_twins, shared_out
from fslib.reading.features.layers import as_one_table


@dataclass(frozen=True, eq=False)
class OwnCohort:
    """One cohort as its own files give it, and how its values are to be prepared."""

    name: str
    data: Dataset
    preparation: Preparation


def pool_cohorts(cohorts: Sequence[OwnCohort], align: str = "auto", positive: str | None = None) -> Dataset:
    """One Dataset in name order, whose batches are the cohorts. Their order does not matter.

    Args:
        cohorts: Two or more, each with an outcome.
        align: "cohort" standardises each feature within each cohort, "none" does not, and "auto" does so
            if the cohorts' scales differ.
        positive: Of two classes, the one to detect.
    """
    check_alignment(align)
    cohorts = sorted(map(_as_one_table, cohorts), key=lambda cohort: cohort.name)
    _check_cohorts(cohorts)
    outcome = joint_outcome(_by_name(cohorts), positive)
    abundances = all(holds_abundances(cohort.data) for cohort in cohorts)
    own_counts = [len(cohort.data.features) for cohort in cohorts]
    if abundances:
        cohorts = _with_every_microbe(cohorts)
    shared = shared_features(_by_name(cohorts))

    names = _names_of(cohorts, shared)
    samples = _sample_names(cohorts)
    order = np.array(sorted(range(len(samples)), key=samples.__getitem__))
    scales = tuple(
        _scale_of(cohort, shared, count) for cohort, count in zip(cohorts, own_counts, strict=True)
    )
    same_steps = len({(scale.transform, scale.normalise) for scale in scales}) == 1
    differ = not same_steps or _scales_differ(cohorts, shared, scales, abundances)
    aligned = align == "cohort" or (align == "auto" and differ)
    record = Cohorts(names.features, scales, aligned, prepared=aligned or not same_steps)

    profiles = {cohort.name: _probe(cohort, shared) for cohort in cohorts}
    twins = find_twins(_by_name(cohorts), profiles)
    _refuse_copies(profiles)
    findings = [
        features_finding(record, NOUNS[names.feature_kind], abundances),
        *alignment_findings(record, align, differ),
        *twin_findings(_by_name(cohorts), twins),
        *outcome.findings,
        target_finding(_by_name(cohorts)),
    ]
    for cohort in cohorts:
        findings += own_findings(cohort.name, cohort.data, cohort.preparation)
    first = cohorts[0].data
    stacked = Dataset(
        values=np.empty((len(samples), 0)),
        features=(),
        samples=samples,
        target=first.target,
        groups=_groups(cohorts, samples, twins),
        batches=tuple(cohort.name for cohort in cohorts for _ in cohort.data.samples),
        covariates=_stacked_columns([cohort.data.covariates for cohort in cohorts]),
        clinical=_stacked_columns([cohort.data.clinical for cohort in cohorts]),
        after_outcome=tuple(dict.fromkeys(name for cohort in cohorts for name in cohort.data.after_outcome)),
        findings=tuple(sorted(findings, key=lambda finding: not finding.warning)),
        cohorts=record,
        quantity=first.quantity if first.falls_with_abundance else None,
        beside_cycles=first.beside_cycles,
        roles={name: role for cohort in cohorts for name, role in cohort.data.roles.items()},
        withheld=max(cohort.data.withheld for cohort in cohorts),
        **outcome.fields,
    )
    pooled = replace(
        stacked.take(order),
        values=_stacked_values(cohorts, shared, record, names, order.argsort()),
        features=names.features,
        categories=names.categories,
        annotation=names.annotation,
        feature_kind=names.feature_kind,
        class_order=_class_order(cohorts),
        identifiers=names.identifiers,
    )
    return shared_out(pooled) if twins else pooled


def _by_name(cohorts: Sequence[OwnCohort]) -> dict[str, Dataset]:
    return {cohort.name: cohort.data for cohort in cohorts}


def _as_one_table(cohort: OwnCohort) -> OwnCohort:
    """Cohorts are matched by gene, so a cohort's layers can only be pooled as the parts of one assay."""
    if not cohort.data.layers:
        return cohort
    steps = {cohort.preparation.of(name) for name in cohort.data.layer_names}
    if len(steps) > 1:
        raise InputError(
            f'The cohort "{cohort.name}" has layers that are prepared differently: '
            f"{listed(cohort.data.layer_names)}. Cohorts can share only one assay, so give each that table."
        )
    return replace(cohort, data=as_one_table(cohort.data), preparation=steps.pop())


def _class_order(cohorts: Sequence[OwnCohort]) -> tuple[str, ...]:
    """That of a cohort which has every class."""
    classes = {name for cohort in cohorts for name in cohort.data.class_counts}
    return next((one.data.class_order for one in cohorts if set(one.data.class_order) == classes), ())


def _check_cohorts(cohorts: Sequence[OwnCohort]) -> None:
    for name, count in Counter(cohort.name for cohort in cohorts).items():
        if count > 1:
            raise InputError(f'Two cohorts are called "{name}". Give each once, in files of different names.')
    covariates = {cohort.name: _covariate_names(cohort.data) for cohort in cohorts}
    if len(set(covariates.values())) > 1:
        each = "; ".join(f'"{name}" has {listed(names) or "none"}' for name, names in covariates.items())
        raise InputError(f"The cohorts need the same covariates, under the same names: {each}.")
    cycles = [cohort.name for cohort in cohorts if cohort.data.falls_with_abundance]
    if 0 < len(cycles) < len(cohorts):
        raise InputError(
            f"The values of {listed(cycles)} are Ct, which falls as a gene rises, and the other cohorts' are "
            'not known to be. If they are, give the quantity "Ct". Otherwise save the Ct as 40 − Ct.'
        )
    for cohort in cohorts:
        with in_cohort(cohort.name):
            if cohort.data.text or cohort.data.ordered:
                raise InputError("Documents and time series cannot be cohorts. Analyse each on its own.")
            cohort.data.y  # noqa: B018  (refuses a table without an outcome)
            check_preparation(cohort.data, cohort.preparation)


def _covariate_names(data: Dataset) -> tuple[str, ...]:
    return () if data.covariates is None else tuple(sorted(data.covariates.columns))


@contextmanager
def in_cohort(name: str) -> Iterator[None]:
    """Adds the cohort's name to any refusal or question."""
    try:
        yield
    except OpenQuestions as error:
        questions = [replace(asked, facts=asked.facts | {"cohort": name}) for asked in error.questions]
        raise OpenQuestions(questions) from error
    except InputError as error:
        raise InputError(f'In the cohort "{name}": {error}') from error


def _with_every_microbe(cohorts: Sequence[OwnCohort]) -> list[OwnCohort]:
    """Tables that have no name in common are left alone, since they must be naming things differently."""
    if not set.intersection(*(set(cohort.data.features) for cohort in cohorts)):
        return list(cohorts)
    names = tuple(
        name
        for cohort in cohorts
        for j, name in enumerate(cohort.data.features)
        if j not in cohort.data.categories
    )
    return [replace(cohort, data=with_zeros(cohort.data, names)) for cohort in cohorts]


def _names_of(cohorts: Sequence[OwnCohort], shared: SharedFeatures) -> Dataset:
    """The shared features without any sample. Each has the categories of all the cohorts."""
    parts = {
        cohort.name: cohort.data.take(np.arange(0)).select(shared.columns[cohort.name]) for cohort in cohorts
    }
    names = parts[shared.named_by]
    categories = {
        j: tuple(sorted({level for part in parts.values() for level in part.categories[j]}))
        for j in names.categories
    }
    return replace(names, categories=categories)


def _sample_names(cohorts: Sequence[OwnCohort]) -> tuple[str, ...]:
    """The pooled samples' names: as in the files, unless a name is in two cohorts."""
    names = tuple(sample for cohort in cohorts for sample in cohort.data.samples)
    if len(set(names)) == len(names):
        return names
    return tuple(f"{cohort.name}:{sample}" for cohort in cohorts for sample in cohort.data.samples)


def _prepared(cohort: OwnCohort, columns: Ints) -> Dataset:
    return prepared_alone(cohort.data, cohort.preparation, columns)


def _probe(cohort: OwnCohort, shared: SharedFeatures) -> Floats:
    columns = shared.columns[cohort.name]
    return _prepared(cohort, columns[:: len(columns) // PROBED_FEATURES + 1]).values


def _scale_of(cohort: OwnCohort, shared: SharedFeatures, own_features: int) -> CohortScale:
    moments = Moments.of(_prepared(cohort, shared.columns[cohort.name]).values)
    return CohortScale(
        name=cohort.name,
        samples=moments.samples,
        own_features=own_features,
        transform=cohort.preparation.transform,
        normalise=cohort.preparation.normalise,
        min_detected=cohort.preparation.min_detected,
        mean=moments.mean,
        deviation=moments.deviation,
    )


def _scales_differ(
    cohorts: Sequence[OwnCohort], shared: SharedFeatures, scales: Sequence[CohortScale], abundances: bool
) -> bool:
    moments = [Moments(scale.mean, scale.deviation, scale.samples) for scale in scales]
    relative = abundances and cohorts[0].preparation.evens_out_samples
    if relative:
        # Log-ratios of rare microbes mostly show a cohort's depth, so the common ones' shares are compared.
        shares = [_shares(cohort.data.values[:, shared.columns[cohort.name]]) for cohort in cohorts]
        common = np.flatnonzero(np.mean(np.vstack(shares) > 0, axis=0) >= 0.5)
        moments = [Moments.of(values[:, common]) for values in shares]
    return any(on_another_scale(one, other, relative) for one, other in combinations(moments, 2))


def _shares(values: Floats) -> Floats:
    return values / np.maximum(sizes.totals(values), 1e-300)[:, None]


def _stacked_values(
    cohorts: Sequence[OwnCohort], shared: SharedFeatures, record: Cohorts, names: Dataset, places: Ints
) -> Floats:
    """Each cohort is written straight to its `places`, so that the whole table is never copied."""
    values = np.empty((len(places), len(names.features)))
    usable_somewhere = np.zeros(len(names.features), bool)
    start = 0
    for cohort in cohorts:
        columns = shared.columns[cohort.name]
        part = _prepared(cohort, columns) if record.prepared else cohort.data.select(columns)
        if record.aligned:
            part = standardised(part)
        rows = places[start : start + len(part.samples)]
        values[rows] = part.values
        for j, levels in part.categories.items():
            codes = np.array([*map(names.categories[j].index, levels), np.nan])
            values[rows, j] = codes[np.nan_to_num(part.values[:, j], nan=-1).astype(int)]
        usable_somewhere |= usable_features(cohort.data, cohort.preparation)[columns]
        start += len(rows)
    if record.prepared:  # Once prepared, a feature no longer shows that it was too seldom detected.
        values[:, ~usable_somewhere] = 0
    return values


def _stacked_columns(tables: Sequence[pd.DataFrame | None]) -> pd.DataFrame | None:
    """A column that holds numbers in one cohort and text in another becomes text."""
    given = [table for table in tables if table is not None]
    if len(given) < len(tables):
        return None
    stacked = pd.concat(given, ignore_index=True)
    for name in stacked.columns[stacked.dtypes == "object"]:
        cells = [f"{cell:g}" if isinstance(cell, float) else cell for cell in stacked[name]]
        stacked[name] = pd.Series(cells, dtype="str").where(stacked[name].notna())
    return stacked


def _groups(
    cohorts: Sequence[OwnCohort], samples: tuple[str, ...], twins: Sequence[Twins]
) -> tuple[str, ...] | None:
    """A cohort's patients are its own, except that a shared sample is one patient in both."""
    if not twins and not any(cohort.data.groups for cohort in cohorts):
        return None
    groups = np.array(samples, object)
    starts = {}
    start = 0
    for cohort in cohorts:
        starts[cohort.name] = start
        for row, group in enumerate(cohort.data.groups or (), start):
            groups[row] = f"{cohort.name}:{group}"
        start += len(cohort.data.samples)
    for pair in twins:
        second = groups[starts[pair.second_cohort] + pair.second_row]
        groups[groups == second] = groups[starts[pair.first_cohort] + pair.first_row]
    return tuple(groups)


def _refuse_copies(profiles: Mapping[str, Floats]) -> None:
    for first, second in combinations(profiles, 2):
        count = len(equal_rows(profiles[first], profiles[second]))
        if count > 0.9 * min(len(profiles[first]), len(profiles[second])):
            raise InputError(
                f'The cohorts "{first}" and "{second}" share {counted(count, "sample")} with the same '
                "profiles, so neither can test the other. Leave one of them out."
            )
