"""A saved panel applied to new samples."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fslib.arrays import Ints
from fslib.catalogue.entry import OUTCOME_NAMES
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import in_layer
from fslib.dataset.vocabulary import is_cycle
from fslib.errors import InputError, LackingLayers, listed
from fslib.evaluation.cohorts.alignment import OnScale, with_absent_microbes
from fslib.evaluation.new_samples.answers import at_prevalence, predictions_table, shifted
from fslib.evaluation.new_samples.assumptions import (
    ScaleRemark,
    check_references,
    scale_remark,
    stray_warnings,
    unlike_mix,
)
from fslib.evaluation.new_samples.checks import (
    check_inputs,
    check_scale,
    scale_advice,
    training_rows,
)
from fslib.evaluation.new_samples.other_platform import follow
from fslib.evaluation.new_samples.placing import Adaptation, Placing, joined, place
from fslib.evaluation.new_samples.time_units import in_training_unit
from fslib.evaluation.new_samples.validations import Validation, panel_digest
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.scoring.performance import HeldOutPredictions, performance, tested_on
from fslib.findings import Finding, note, warning
from fslib.outcomes.intervals import EXTERNAL
from fslib.outcomes.kind import Kind
from fslib.outcomes.records import FoldPredictions, Performance
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.panel_layers import each_layer

# The metrics that any scale leaves true.
OF_THE_ORDER = ("auc", "ordinal_concordance", "c_index", "uno_c", "auc_at_horizon", "correlation")


@dataclass(frozen=True)
class Prediction:
    table: pd.DataFrame  # a row for each sample
    findings: tuple[Finding, ...]
    assessment: Assessment | None  # of the samples whose outcome is known
    placed: OnScale
    scale: str = ""  # what was found about the samples' scale, if that is no warning
    is_withheld: bool = False  # there are only scores
    has_only_order: bool = False  # in the performance
    applied: str = ""  # what was done about the scale, in a few words

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(finding.message for finding in self.findings if finding.warning))

    @property
    def notes(self) -> tuple[str, ...]:
        """The remarks on how to read the table."""
        return tuple(finding.message for finding in self.findings if not finding.warning)

    @property
    def cohort(self) -> HeldOutPredictions | None:
        return self.assessment.cohort if self.assessment else None

    def validation(self, panel: Panel, name: str) -> Validation | None:
        """The record for the panel's run, if any outcome was known."""
        if self.assessment is None:
            return None
        cohort = self.assessment.cohort
        calibration = None if self.has_only_order else self.assessment.calibration
        return Validation(
            name,
            panel_digest(panel),
            cohort.y,
            cohort.performance,
            calibration,
            self.applied,
            self.has_only_order,
        )


def predict(
    panel: Panel, data: Dataset, adaptation: Adaptation | None = None, labelled: Dataset | None = None
) -> Prediction:
    """Predict every sample, and score those with a known outcome.

    Args:
        panel: A saved panel.
        data: The new samples, with or without outcomes.
        adaptation: By default, samples on another scale get only scores.
        labelled: If only some of them have an outcome, those samples.
    """
    adaptation = adaptation or Adaptation()
    _require_layers(panel, data)
    labelled, about_times = in_training_unit(panel.prognosis, _spelled_as(panel.classes, labelled or data))
    known = None
    if labelled.outcome is not None:
        check_references(panel, labelled, adaptation.reference_samples)
        known = _taken(labelled, known_outcomes(labelled, panel.kind, panel.classes))
    layers = {name: _placed(name, part, data, adaptation) for name, part in each_layer(panel).items()}
    placing = joined(panel, {name: layer.placing for name, layer in layers.items()})
    placed = placing.placed
    if not panel.layers:
        panel, data = layers[""].panel, layers[""].data
    warnings = [*check_inputs(placed.panel, placed.data), *about_times]
    if labelled.outcome is not None:
        warnings += _outcome_warnings(panel, labelled)
    if known and placed.done == "cohort" and not (adaptation.recalibrate or placing.is_withheld):
        warnings += unlike_mix(panel, known, placing.mix)
    findings = [finding for layer in layers.values() for finding in layer.findings]
    findings += [warning("prediction", remark=text) for text in warnings]
    if trained := _trained_on(panel, data, placed):
        findings.append(warning("trained_on", samples=trained, total=len(data.samples)))
    findings += [layer.about_scale for layer in layers.values() if layer.remark.warning]
    findings += stray_warnings(placing)

    everyone = tested_on(
        placed.panel, placed.data, np.arange(len(data.samples)), panel.classes, "This cohort"
    )
    stated = _stated(panel, everyone, replace(adaptation, recalibrate=False), known, data)
    assessment = None
    left_out = [*adaptation.reference_samples, *trained]
    if scored := known and _taken(known, np.flatnonzero(~np.isin(known.samples, left_out))):
        assessment = _scored(stated, _rows_of(scored, data), scored, placing.has_only_order)
    marks = {name: layer.remark.mark for name, layer in layers.items() if layer.remark.mark}
    mark = applied = "; ".join(f"{name} {mark}".strip() for name, mark in marks.items())
    if adaptation.recalibrate:
        stated = _stated(panel, everyone, adaptation, known, data)
        findings.append(note("recalibrated", count=len(known.samples) if known else 0))
        mark = f"{mark}; recalibrated" if mark else "recalibrated"
    if not placing.is_withheld:
        findings += _meaning(stated, adaptation, np.where(placing.untrusted, "", data.samples).tolist())
    table = predictions_table(placing, everyone, stated.tested, stated.share)
    if mark:
        table["alignment"] = mark
    unremarkable = [layer for layer in layers.values() if layer.remark.text and not layer.remark.warning]
    scale = " ".join(layer.about_scale.message for layer in unremarkable)
    return Prediction(
        table,
        tuple(findings),
        assessment,
        placed,
        scale,
        placing.is_withheld,
        placing.has_only_order,
        applied,
    )


def _require_layers(panel: Panel, data: Dataset) -> None:
    if lacking := [name for name in each_layer(panel) if name and name not in data.layer_names]:
        raise LackingLayers(
            f"The panel uses {listed(lacking)}, and no file was recognised as that layer. Add its file or "
            "sample sheet, or head its columns as layer:name. Or else select again without it, and report "
            "the result as a different panel.",
            tuple(name for name in panel.layers if name not in data.layer_names),
        )


@dataclass(frozen=True)
class _PlacedLayer:
    """One table of the new samples, on the scale of the panel's features in it."""

    panel: Panel  # under that table's names
    data: Dataset
    placing: Placing
    findings: list[Finding]
    remark: ScaleRemark
    about_scale: Finding  # the remark


def _placed(name: str, panel: Panel, data: Dataset, adaptation: Adaptation) -> _PlacedLayer:
    with in_layer(name):
        data, zeros = with_absent_microbes(panel, data.layer(name) if name else data)
        followed = follow(panel, data)
        panel = followed.panel
        placing = place(panel, data, adaptation)
    warnings = [*followed.notes, *_other_quantity(panel, data), *_checks(panel, data, placing.placed)]
    findings = [warning("prediction", remark=text) for text in warnings]
    findings += [note("prediction", remark=text) for text in zeros]
    remark = scale_remark(panel, placing, adaptation) or ScaleRemark("")
    kind = "prediction.aligned" if placing.placed.done == "cohort" else "prediction"
    about_scale = warning(kind, remark=remark.text).in_layer(name)
    return _PlacedLayer(panel, data, placing, [one.in_layer(name) for one in findings], remark, about_scale)


class _Stated(NamedTuple):
    tested: FoldPredictions
    panel: Panel  # with the threshold that gives those calls
    share: float | None  # of cases, for which two classes' probabilities hold


def _stated(
    panel: Panel, everyone: FoldPredictions, adaptation: Adaptation, known: Dataset | None, data: Dataset
) -> _Stated:
    """The panel's answers, recalibrated and moved to another prevalence if that was asked for."""
    if adaptation.recalibrate:
        if known is None:
            raise InputError(f'Recalibration needs some known outcomes. Give them as "{panel.target}".')
        y = known.coded(panel.classes)
        everyone = panel.kind.recalibrated(everyone, _rows_of(known, data), y)
        if len(panel.classes) == 2:
            panel = replace(panel, shares=(1 - y.mean(), y.mean()), threshold=y.mean())
    if len(panel.classes) != 2:
        return _Stated(everyone, panel, None)
    share, prevalence = panel.shares[1], adaptation.prevalence
    if prevalence is None:
        return _Stated(everyone, panel, share)
    threshold = float(shifted(min(panel.threshold or share, 1), share, prevalence))
    return _Stated(
        at_prevalence(everyone, share, prevalence), replace(panel, threshold=threshold), prevalence
    )


def _meaning(stated: _Stated, adaptation: Adaptation, samples: list[str]) -> Iterator[Finding]:
    """What the figures are, and why a sample can be called one class while another is more probable."""
    panel, tested = stated.panel, stated.tested
    if prognosis := panel.prognosis:
        facts = {"horizon": prognosis.horizon, "unit": prognosis.follow_up.unit}
        yield note("prediction.horizon", **facts, competing=tested.predictions.shape[1] > 2)
    if stated.share is not None:
        is_given = adaptation.prevalence is not None or adaptation.recalibrate
        yield note("prediction.share", case=panel.classes[1], share=stated.share, is_given=is_given)
    elif panel.classes and not adaptation.recalibrate:
        yield note("prediction.mix", shares=dict(zip(panel.classes, panel.shares, strict=True)))
    if panel.classes:
        odd = [
            samples[i]
            for i in np.flatnonzero(tested.called != tested.predictions.argmax(axis=1))
            if samples[i]
        ]
        if odd:
            yield note("unexpected_calls", samples=odd, case=panel.classes[1], threshold=panel.threshold)


def _checks(panel: Panel, data: Dataset, placed: OnScale) -> list[str]:
    warnings = check_scale(placed.panel, placed.data)
    if placed.done in ("cohort", "references") and not (panel.scale and panel.scale.aligned):
        with suppress(InputError):  # Aligning hides a slip, so look before it too.
            for advice in scale_advice(panel, data):
                warnings.append(f"{advice}.")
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


def _scored(stated: _Stated, rows: Ints, known: Dataset, only_order: bool) -> Assessment:
    everyone, panel, _ = stated
    known = replace(known, class_order=panel.class_order)
    fold = replace(
        everyone,
        rows=np.arange(len(rows)),
        predictions=everyone.predictions[rows],
        called=None if everyone.called is None else everyone.called[rows],
        features_risk=None if everyone.features_risk is None else everyone.features_risk[rows],
    )
    measured = performance(known, panel.classes, [fold], EXTERNAL)
    if only_order:
        metrics = {name: one for name, one in measured.metrics.items() if name in OF_THE_ORDER}
        measured = Performance(metrics, measured.classes, None)
    cohort = HeldOutPredictions(known.samples, known.coded(panel.classes), (fold,), measured)
    return Assessment(cohort, known, panel, clinical=known.covariates)


def _other_quantity(panel: Panel, data: Dataset) -> list[str]:
    if panel.ratios:
        return []
    if not panel.quantity or not data.quantity or panel.quantity.casefold() == data.quantity.casefold():
        return []
    if data.falls_with_abundance and is_cycle(panel.quantity):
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
