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
from fslib.checks.totals import with_findings_under
from fslib.dataset.dataset import Cohorts, CohortScale, Dataset
from fslib.dataset.feature_kinds import NOUNS
from fslib.dataset.preparing import sizes
from fslib.dataset.preparing.learnt import prepared_alone
from fslib.dataset.preparing.preparation import Preparation, check_preparation, usable_features
from fslib.dataset.preparing.scales import (
    LEAST_TO_ALIGN,
    Moments,
    check_alignment,
    on_another_scale,
    standardised,
)
from fslib.errors import InputError, counted, listed
from fslib.findings import Finding, OpenQuestions, note, warning
from fslib.reading.cohorts.features import holds_abundances, shared_features, with_zeros
from fslib.reading.cohorts.outcomes import joint_outcome, target_finding
from fslib.reading.cohorts.shared_samples import (
    PROBED_FEATURES,
    Twins,
    equal_rows,
    find_twins,
    shared_out,
    twins_finding,
)
from fslib.reading.features.layers import as_one_table

NOTES_WORTH_KEEPING = (
    "sample_sheet",
    "left_out",
    "chosen",
    "repeated_patients",
    "duplicate_samples",
    "near_identical",
)


@dataclass(frozen=True, eq=False)
class OwnCohort:
    """One cohort as its own files give it, and how its values are to be prepared."""

    name: str
    data: Dataset
    preparation: Preparation

    def prepared(self, columns: Ints) -> Dataset:
        return prepared_alone(self.data, self.preparation, columns)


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
    own = {cohort.name: cohort.data for cohort in cohorts}
    outcome, about_outcome = joint_outcome(own, positive)
    abundances = all(map(holds_abundances, own.values()))
    if abundances:
        cohorts = _with_every_microbe(cohorts)
    names, columns = shared_features({cohort.name: cohort.data for cohort in cohorts})

    scales = tuple(_scale_of(one, columns[one.name], len(own[one.name].features)) for one in cohorts)
    same_steps = len({(scale.transform, scale.normalise) for scale in scales}) == 1
    differ = not same_steps or _scales_differ(cohorts, columns, scales, abundances)
    aligned = align == "cohort" or (align == "auto" and differ)
    record = Cohorts(names.features, scales, aligned, prepared=aligned or not same_steps)

    step = len(names.features) // PROBED_FEATURES + 1
    profiles = {cohort.name: cohort.prepared(columns[cohort.name][::step]).values for cohort in cohorts}
    _refuse_copies(profiles)
    twins = find_twins(own, profiles)
    findings = [_features_finding(record, NOUNS[names.feature_kind], abundances)]
    findings += _alignment_findings(record, align, differ)
    findings += [twins_finding(own, twins)] if twins else []
    findings += [*about_outcome, target_finding(own)]
    findings += [finding for cohort in cohorts for finding in _own_findings(cohort)]

    samples = _sample_names(own)
    batches = tuple(name for name, data in own.items() for _ in data.samples)
    first = cohorts[0].data
    stacked = Dataset(
        values=np.empty((len(samples), 0)),
        features=names.features,
        categories=names.categories,
        annotation=names.annotation,
        feature_kind=names.feature_kind,
        identifiers=names.identifiers,
        samples=samples,
        target=first.target,
        groups=_groups(own, samples, batches, twins),
        batches=batches,
        covariates=_stacked_columns([data.covariates for data in own.values()]),
        clinical=_stacked_columns([data.clinical for data in own.values()]),
        after_outcome=tuple(dict.fromkeys(name for data in own.values() for name in data.after_outcome)),
        findings=tuple(sorted(findings, key=lambda finding: not finding.warning)),
        cohorts=record,
        quantity=first.quantity if first.falls_with_abundance else None,
        beside_cycles=first.beside_cycles,
        roles={name: role for data in own.values() for name, role in data.roles.items()},
        withheld=max(data.withheld for data in own.values()),
        **outcome,
    )
    order = np.array(sorted(range(len(samples)), key=samples.__getitem__))
    values = _stacked_values(cohorts, columns, record, names, order.argsort())
    pooled = replace(stacked.take(order), values=values)
    return shared_out(pooled) if twins else pooled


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


def _check_cohorts(cohorts: Sequence[OwnCohort]) -> None:
    for name, count in Counter(cohort.name for cohort in cohorts).items():
        if count > 1:
            raise InputError(f'Two cohorts are called "{name}". Give each once, in files of different names.')
    frames = {cohort.name: cohort.data.covariates for cohort in cohorts}
    covariates = {name: () if frame is None else tuple(sorted(frame)) for name, frame in frames.items()}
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


def _sample_names(cohorts: Mapping[str, Dataset]) -> tuple[str, ...]:
    """The pooled samples' names: as in the files, unless a name is in two cohorts."""
    names = tuple(sample for data in cohorts.values() for sample in data.samples)
    if len(set(names)) == len(names):
        return names
    return tuple(f"{name}:{sample}" for name, data in cohorts.items() for sample in data.samples)


def _scale_of(cohort: OwnCohort, columns: Ints, own_features: int) -> CohortScale:
    moments = Moments.of(cohort.prepared(columns).values)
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
    cohorts: Sequence[OwnCohort], shared: Mapping[str, Ints], scales: Sequence[CohortScale], abundances: bool
) -> bool:
    moments = [Moments(scale.mean, scale.deviation, scale.samples) for scale in scales]
    relative = abundances and cohorts[0].preparation.evens_out_samples
    if relative:
        # Log-ratios of rare microbes mostly show a cohort's depth, so the common ones' shares are compared.
        tables = (cohort.data.values[:, shared[cohort.name]] for cohort in cohorts)
        shares = [values / np.maximum(sizes.totals(values), 1e-300)[:, None] for values in tables]
        common = np.flatnonzero(np.mean(np.vstack(shares) > 0, axis=0) >= 0.5)
        moments = [Moments.of(values[:, common]) for values in shares]
    return any(on_another_scale(one, other, relative) for one, other in combinations(moments, 2))


def _stacked_values(
    cohorts: Sequence[OwnCohort], shared: Mapping[str, Ints], record: Cohorts, names: Dataset, places: Ints
) -> Floats:
    """Each cohort is written straight to its `places`, so that the whole table is never copied."""
    values = np.empty((len(places), len(names.features)))
    usable_somewhere = np.zeros(len(names.features), bool)
    start = 0
    for cohort in cohorts:
        columns = shared[cohort.name]
        part = cohort.prepared(columns) if record.prepared else cohort.data.select(columns)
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
    cohorts: Mapping[str, Dataset], samples: tuple[str, ...], batches: tuple[str, ...], twins: Sequence[Twins]
) -> tuple[str, ...] | None:
    """A cohort's patients are its own, except that a shared sample is one patient in both."""
    if not twins and not any(data.groups for data in cohorts.values()):
        return None
    groups = np.array(samples, object)
    starts = {name: batches.index(name) for name in cohorts}
    for name, data in cohorts.items():
        for row, group in enumerate(data.groups or (), starts[name]):
            groups[row] = f"{name}:{group}"
    for first, row, second, other in twins:
        groups[groups == groups[starts[second] + other]] = groups[starts[first] + row]
    return tuple(groups)


def _refuse_copies(profiles: Mapping[str, Floats]) -> None:
    for first, second in combinations(profiles, 2):
        count = len(equal_rows(profiles[first], profiles[second]))
        if count > 0.9 * min(len(profiles[first]), len(profiles[second])):
            raise InputError(
                f'The cohorts "{first}" and "{second}" share {counted(count, "sample")} with the same '
                "profiles, so neither can test the other. Leave one of them out."
            )


def _features_finding(record: Cohorts, noun: str, abundances: bool) -> Finding:
    own = {scale.name: scale.own_features for scale in record.scales}
    shared = len(record.features)
    if abundances:
        return note("shared_features.abundances", shared=shared, noun=noun, own=own)
    level = warning if shared < 0.1 * min(own.values()) else note
    return level("shared_features", shared=shared, noun=noun, own=own)


def _alignment_findings(record: Cohorts, align: str, differ: bool) -> Iterator[Finding]:
    level = warning if differ and not record.aligned else note
    yield level("alignment.pooled", differ=differ, aligned=record.aligned, asked=align != "auto")
    steps = {scale.name: (scale.transform, scale.normalise) for scale in record.scales}
    steps = {name: own for name, own in steps.items() if own != ("none", "none")}
    if record.prepared and steps:
        yield note("alignment.prepared", steps=steps)
    small = [scale.name for scale in record.scales if scale.samples < LEAST_TO_ALIGN]
    if record.aligned and small:
        yield warning("alignment.rough", least=LEAST_TO_ALIGN, names=small)


def _own_findings(cohort: OwnCohort) -> list[Finding]:
    """What was found in one cohort, less the notes that would only be repeated for each.

    Whole cohorts are left out in turn, so a cohort's own batches are not.
    """
    return [
        replace(finding, facts=finding.facts | {"cohort": cohort.name})
        for finding in with_findings_under(cohort.data, cohort.preparation).findings
        if (finding.warning or finding.kind in NOTES_WORTH_KEEPING) and finding.id != "batch_confounded"
    ]
