"""A saved panel applied to new samples."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fslib.arrays import Ints
from fslib.catalogue.entry import OUTCOME_NAMES
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, listed
from fslib.evaluation.assessment import Assessment
from fslib.evaluation.cohorts.alignment import OnScale, put_on_scale, with_absent_microbes
from fslib.evaluation.cohorts.assumptions import scale_remark, unlike_mix
from fslib.evaluation.new_samples.checks import (
    check_new_samples,
    scale_advice,
    training_rows,
)
from fslib.evaluation.new_samples.other_platform import follow
from fslib.evaluation.new_samples.time_units import in_training_unit
from fslib.evaluation.performance import Cohort, performance, tested_on
from fslib.findings import Finding, note, warning
from fslib.outcomes.intervals import EXTERNAL
from fslib.outcomes.kind import Kind
from fslib.outcomes.records import Tested
from fslib.selection.panel import Panel


@dataclass(frozen=True)
class Prediction:
    table: pd.DataFrame  # a row for each sample
    findings: tuple[Finding, ...]
    assessment: Assessment | None  # of the samples whose outcome is known
    placed: OnScale
    scale: str = ""  # what was found about the samples' scale, if that is no warning

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(finding.message for finding in self.findings if finding.warning))

    @property
    def notes(self) -> tuple[str, ...]:
        """On how to read the table."""
        return tuple(finding.message for finding in self.findings if not finding.warning)

    @property
    def cohort(self) -> Cohort | None:
        return self.assessment.cohort if self.assessment else None


@dataclass(frozen=True)
class Adaptation:
    """How a panel is fitted to a new cohort's scale. `put_on_scale` explains the first two."""

    align: str = "auto"
    reference_samples: tuple[str, ...] = ()
    recalibrate: bool = False  # on the samples whose outcome is known


def predict(
    panel: Panel, data: Dataset, adaptation: Adaptation | None = None, labelled: Dataset | None = None
) -> Prediction:
    """Predict every sample, and score those with a known outcome.

    Args:
        panel: A saved panel.
        data: The new samples, with or without outcomes.
        adaptation: By default they are aligned if they are on another scale, and not recalibrated.
        labelled: If only some of them have an outcome, those samples.
    """
    adaptation = adaptation or Adaptation()
    references = adaptation.reference_samples
    data, zeros = with_absent_microbes(panel, data)
    followed = follow(panel, data)
    panel = followed.panel
    placed = put_on_scale(panel, data, adaptation.align, references)
    remark = scale_remark(panel, placed, adaptation.align, len(set(references)))
    warnings = [*followed.notes, *_other_quantity(panel, data), *_checks(panel, data, placed)]
    findings = []
    if trained := _trained_on(panel, data, placed):
        findings.append(warning("trained_on", samples=trained, total=len(data.samples)))
    if remark and remark.warning:
        findings.append(
            warning("prediction.aligned" if placed.done == "cohort" else "prediction", remark=remark.text)
        )
    everyone = tested_on(
        placed.panel, placed.data, np.arange(len(data.samples)), panel.classes, "This cohort"
    )
    labelled = _spelled_as(panel.classes, labelled or data)
    labelled, about_times = in_training_unit(panel.prognosis, labelled)
    warnings += about_times
    known = None
    if labelled.outcome is not None:
        warnings += _outcome_warnings(panel, labelled)
        known = _taken(labelled, known_outcomes(labelled, panel.kind, panel.classes))
    if known and placed.done == "cohort" and not adaptation.recalibrate:
        warnings += unlike_mix(panel, known)
    scored = known and _taken(known, np.flatnonzero(~np.isin(known.samples, [*references, *trained])))
    assessment = _scored(panel, everyone, _rows_of(scored, data), scored) if scored else None
    mark = remark.mark if remark else ""
    if adaptation.recalibrate:
        if known is None:
            raise InputError(f'Recalibration needs some known outcomes. Give them as "{panel.target}".')
        everyone = panel.kind.recalibrated(everyone, _rows_of(known, data), known.coded(panel.classes))
        findings.append(note("recalibrated", count=len(known.samples)))
        mark = f"{mark}; recalibrated" if mark else "recalibrated"
    else:
        findings += _unexpected_calls(panel, everyone, data.samples)
    table = pd.DataFrame({"sample": data.samples, **panel.kind.prediction_columns(everyone, panel.classes)})
    if mark:
        table["alignment"] = mark
    said = [warning("prediction", remark=text) for text in warnings]
    said += [note("prediction", remark=text) for text in zeros]
    scale = remark.text if remark and not remark.warning else ""
    return Prediction(table, (*said, *findings), assessment, placed, scale)


def _checks(panel: Panel, data: Dataset, placed: OnScale) -> list[str]:
    warnings = check_new_samples(placed.panel, placed.data)
    if placed.done in ("cohort", "references") and not (panel.scale and panel.scale.aligned):
        with suppress(InputError):  # Aligning hides a slip, so look before it too.
            for advice in scale_advice(panel, data):
                warnings.append(f"{advice}; until then, the predictions rest on an alignment.")
    return list(dict.fromkeys(warnings))


def _trained_on(panel: Panel, data: Dataset, placed: OnScale) -> list[str]:
    """The training samples among these, which aligning may hide or reveal."""
    rows = training_rows(placed.panel, placed.data)
    with suppress(InputError):
        rows = rows or training_rows(panel, data)
    return [data.samples[row] for row in rows]


def _taken(data: Dataset, rows: Ints) -> Dataset | None:
    return data.take(rows) if len(rows) else None


def _rows_of(part: Dataset, data: Dataset) -> Ints:
    row = {name: i for i, name in enumerate(data.samples)}
    return np.array([row[name] for name in part.samples])


def _scored(panel: Panel, everyone: Tested, rows: Ints, known: Dataset) -> Assessment:
    fold = replace(
        everyone,
        rows=np.arange(len(rows)),
        predictions=everyone.predictions[rows],
        called=None if everyone.called is None else everyone.called[rows],
        features_risk=None if everyone.features_risk is None else everyone.features_risk[rows],
    )
    measured = performance(known, panel.classes, [fold], EXTERNAL)
    cohort = Cohort(known.samples, known.coded(panel.classes), (fold,), measured)
    return Assessment(cohort, known, panel, clinical=known.covariates)


def _other_quantity(panel: Panel, data: Dataset) -> list[str]:
    if not panel.quantity or not data.quantity or panel.quantity.casefold() == data.quantity.casefold():
        return []
    return [
        f'The panel was trained on "{panel.quantity}", but these samples were read as "{data.quantity}". '
        "Unless those are the same thing, the predictions are not valid: read the quantity "
        f'"{panel.quantity}".'
    ]


def known_outcomes(data: Dataset, kind: Kind, classes: tuple[str, ...]) -> Ints:
    """The samples whose outcome a panel of this kind and these classes can be judged on."""
    if data.kind is not kind:
        return np.arange(0)
    unknown = [data.classes.index(name) for name in data.class_counts if name not in classes]
    return np.flatnonzero(~np.isin(data.y, unknown)) if unknown else np.arange(len(data.samples))


def _unexpected_calls(panel: Panel, tested: Tested, samples: tuple[str, ...]) -> Iterator[Finding]:
    """Why a sample can be called one class while another has the largest probability."""
    if panel.classes and len(rows := np.flatnonzero(tested.called != tested.predictions.argmax(axis=1))):
        named = [samples[i] for i in rows]
        yield note("unexpected_calls", samples=named, case=panel.classes[1], threshold=panel.threshold)


def _outcome_warnings(panel: Panel, data: Dataset) -> list[str]:
    trained_on = listed(panel.classes) or OUTCOME_NAMES[panel.kind.task]
    if unknown := [name for name in data.class_counts if name not in panel.classes]:
        return [
            f"The panel knows nothing of the class {listed(unknown)}, so those samples do not count in its "
            f"performance. It was trained on {trained_on}."
        ]
    if data.kind is not panel.kind:
        return [
            f'"{data.target}" holds numbers, but the panel was trained on {trained_on}, '
            "so its performance was not measured."
        ]
    return []


def _spelled_as(classes: tuple[str, ...], data: Dataset) -> Dataset:
    """Healthy and healthy are one class, unless capitals are all that tells two classes apart."""
    usual = {name.casefold(): name for name in classes}
    names = {name: usual.get(name.casefold(), name) for name in data.classes}
    if not names or len(usual) < len(classes) or len(set(names.values())) < len(names):
        return data
    return replace(data, classes=tuple(names.values()), positive=names.get(data.positive or ""))
