"""A saved panel applied to new samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd

from fslib.arrays import Ints
from fslib.catalogue.entry import OUTCOME_NAMES
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import in_layer
from fslib.errors import InputError, LackingLayers, listed
from fslib.evaluation.cohorts.alignment import with_absent_microbes
from fslib.evaluation.new_samples.answers import Stated, at_prevalence, predictions_table, recalibrated
from fslib.evaluation.new_samples.assumptions import (
    check_references,
    scale_remark,
    stray_warnings,
    unlike_mix,
)
from fslib.evaluation.new_samples.checks import check_inputs, check_scale, in_training_unit, trained_on
from fslib.evaluation.new_samples.other_platform import follow
from fslib.evaluation.new_samples.placing import Adaptation, Placing, all_together, place
from fslib.evaluation.new_samples.validations import Validation, panel_digest
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.scoring.performance import HeldOutPredictions, performance, tested_on
from fslib.findings import Finding, note, warning
from fslib.outcomes.intervals import EXTERNAL
from fslib.outcomes.kind import Kind
from fslib.outcomes.records import Performance
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.panel_layers import each_layer

# The metrics that any scale leaves true.
OF_THE_ORDER = ("auc", "ordinal_concordance", "c_index", "uno_c", "auc_at_horizon", "correlation")


@dataclass(frozen=True)
class Prediction:
    table: pd.DataFrame  # a row for each sample
    findings: tuple[Finding, ...]
    assessment: Assessment | None  # of the samples whose outcome is known
    placing: Placing
    scale: str  # what was found about the samples' scale, if that is no warning
    applied: str  # what was done about the scale, in a few words

    @property
    def is_withheld(self) -> bool:
        """Whether there are only scores."""
        return self.placing.is_withheld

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
        only_order = self.placing.has_only_order
        calibration = None if only_order else self.assessment.calibration
        return Validation(
            name, panel_digest(panel), cohort.y, cohort.performance, calibration, self.applied, only_order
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
    placing = all_together(panel, {name: layer.placing for name, layer in layers.items()})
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
    if trained := trained_on(panel, data, placed):
        findings.append(warning("trained_on", samples=trained, total=len(data.samples)))
    findings += [layer.about_scale for layer in layers.values() if layer.mark]
    findings += stray_warnings(placing)

    rows = np.arange(len(data.samples))
    own = Stated(tested_on(placed.panel, placed.data, rows, panel.classes, "This cohort"), panel)
    stated = at_prevalence(own, adaptation.prevalence)
    assessment = None
    left_out = [*adaptation.reference_samples, *trained]
    if scored := known and _taken(known, np.flatnonzero(~np.isin(known.samples, left_out))):
        assessment = _scored(stated, _rows_of(scored, data), scored, placing.has_only_order)
    mark = applied = "; ".join(f"{name} {one.mark}".strip() for name, one in layers.items() if one.mark)
    if adaptation.recalibrate:
        if known is None:
            raise InputError(f'Recalibration needs some known outcomes. Give them as "{panel.target}".')
        corrected = recalibrated(own, _rows_of(known, data), known.coded(panel.classes))
        stated = at_prevalence(corrected, adaptation.prevalence)
        findings.append(note("recalibrated", count=len(known.samples)))
        mark = f"{mark}; recalibrated" if mark else "recalibrated"
    if not placing.is_withheld:
        findings += _meaning(stated, adaptation, np.where(placing.untrusted, "", data.samples).tolist())
    table = predictions_table(placing, own.tested, stated)
    if mark:
        table["alignment"] = mark
    unmarked = [one.about_scale for one in layers.values() if not one.mark]
    scale = " ".join(finding.message for finding in unmarked if finding.facts["remark"])
    return Prediction(table, tuple(findings), assessment, placing, scale, applied)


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
    about_scale: Finding
    mark: str  # if that is a warning


def _placed(name: str, panel: Panel, data: Dataset, adaptation: Adaptation) -> _PlacedLayer:
    with in_layer(name):
        data, zeros = with_absent_microbes(panel, data.layer(name) if name else data)
        panel, renamed = follow(panel, data)
        placing = place(panel, data, adaptation)
    warnings = [*renamed, *check_scale(panel, data, placing.placed)]
    findings = [warning("prediction", remark=text).in_layer(name) for text in warnings]
    findings += [note("prediction", remark=text).in_layer(name) for text in zeros]
    remark, mark = scale_remark(panel, placing, adaptation)
    kind = "prediction.aligned" if placing.placed.done == "cohort" else "prediction"
    return _PlacedLayer(panel, data, placing, findings, warning(kind, remark=remark).in_layer(name), mark)


def _meaning(stated: Stated, adaptation: Adaptation, samples: list[str]) -> Iterator[Finding]:
    """What the figures are, and why a sample can be called one class while another is more probable."""
    tested, panel = stated
    if prognosis := panel.prognosis:
        facts = {"horizon": prognosis.horizon, "unit": prognosis.follow_up.unit}
        yield note("prediction.horizon", **facts, competing=tested.predictions.shape[1] > 2)
    if len(panel.classes) == 2:
        is_given = adaptation.prevalence is not None or adaptation.recalibrate
        yield note("prediction.share", case=panel.classes[1], share=panel.shares[1], is_given=is_given)
    elif panel.classes and not adaptation.recalibrate:
        yield note("prediction.mix", shares=dict(zip(panel.classes, panel.shares, strict=True)))
    if panel.classes:
        is_odd = tested.called != tested.predictions.argmax(axis=1)
        if odd := list(filter(None, compress(samples, is_odd))):
            yield note("unexpected_calls", samples=odd, case=panel.classes[1], threshold=panel.threshold)


def _taken(data: Dataset, rows: Ints) -> Dataset | None:
    return data.take(rows) if len(rows) else None


def _rows_of(part: Dataset, data: Dataset) -> Ints:
    row = {name: i for i, name in enumerate(data.samples)}
    return np.array([row[name] for name in part.samples])


def _scored(stated: Stated, rows: Ints, known: Dataset, only_order: bool) -> Assessment:
    everyone, panel = stated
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


def known_outcomes(data: Dataset, kind: Kind, classes: tuple[str, ...]) -> Ints:
    """The samples whose outcome a panel of this kind and these classes can be judged on."""
    if data.kind is not kind:
        return np.arange(0)
    unknown = [data.classes.index(name) for name in data.class_counts if name not in classes]
    return np.flatnonzero(~np.isin(data.y, unknown)) if unknown else np.arange(len(data.samples))


def _outcome_warnings(panel: Panel, data: Dataset) -> list[str]:
    known = listed(panel.classes) or OUTCOME_NAMES[panel.kind.task]
    if unknown := [name for name in data.class_counts if name not in panel.classes]:
        return [
            f"The panel knows nothing of the class {listed(unknown)}, so those samples do not count in its "
            f"performance. It was trained on {known}."
        ]
    if data.kind is not panel.kind:
        return [
            f'"{data.target}" holds numbers, but the panel was trained on {known}, '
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
