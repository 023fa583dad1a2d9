"""A new file, read the way that a saved panel needs it."""

from dataclasses import replace

from fslib.dataset.dataset import Dataset, FollowUp
from fslib.errors import InputError, counted, listed
from fslib.evaluation.new_samples.prediction import Adaptation, Prediction, predict
from fslib.reading.follow_up import follow_up_pairs, statuses_of
from fslib.reading.read import Reading, Table, assemble
from fslib.selection.panel import Panel


def predict_table(
    panel: Panel, table: Table, reading: Reading, adaptation: Adaptation | None = None
) -> Prediction:
    """Predict every sample, and score those with an outcome. Load the table with the panel's features."""
    if lacking := [name for name in panel.covariates if table.find(name) is None]:
        raise InputError(
            f"The panel also needs each patient's {listed(lacking)}. Add it as a column or a sample sheet."
        )
    text = reading.text or (panel.text and table.find(panel.text))
    reading = replace(reading, covariates=panel.covariates, batch=None, text=text)
    data = assemble(table, replace(reading, target=None, time=None, merge_classes=(), drop_classes=()))
    follow_up = panel.prognosis.follow_up if panel.prognosis else None
    with_outcome = _outcome_like(table, reading, panel.target, panel.kind.task, follow_up)
    labelled = assemble(table, with_outcome) if with_outcome else None
    found = predict(panel, data, adaptation, labelled)
    warnings = [finding.message for finding in data.findings if finding.warning]
    warnings += found.warnings
    about_events = [f.message for f in labelled.findings if f.kind == "event"] if labelled else []
    return replace(found, warnings=tuple(dict.fromkeys(warnings)), notes=(*found.notes, *about_events))


def _outcome_like(
    table: Table, reading: Reading, target: str, task: str, follow_up: FollowUp | None
) -> Reading | None:
    """The reading that finds a study's outcome in another table; None if that table lacks it."""
    column = table.resolve(reading.target) if reading.target else table.find(target)
    if column is None or not any(table.column(column)):
        return None
    if follow_up is None:
        return replace(reading, target=column, task=task, positive=None, time=None)
    paired = next((pair.time for pair in follow_up_pairs(table) if pair.status == column), None)
    time = reading.time or table.find(follow_up.time) or paired
    if time is None:
        return None
    # The study's event holds only if this table spells the statuses alike: 1 is censored where 2 is death.
    statuses = statuses_of(table, column)
    event = reading.positive
    if not event and set(statuses) <= set(follow_up.statuses):
        event = ",".join(status for status in statuses if status in follow_up.events) or None
    return replace(reading, target=column, task=None, positive=event, time=time)


def carried_over(reading: Reading, table: Table, target: str) -> Reading:
    """Those of a study's choices that apply to another table too."""
    classes = set(table.column(target)) if table.find(target) else set()
    return Reading(
        group=reading.group and table.find(reading.group),
        patient_rule=reading.patient_rule,
        covariates=reading.covariates,
        merge_classes={old: new for old, new in dict(reading.merge_classes).items() if old in classes},
        drop_classes=tuple(classes.intersection(reading.drop_classes)),
        missing_code=reading.missing_code,
        collapse=reading.collapse,
        ordered=reading.ordered,
    )


def as_test_set(table: Table, reading: Reading, data: Dataset) -> Dataset:
    """A second file, read like the study's `data`. Load the table with that data's features."""
    if not data.text and (missing := sorted(set(data.features) - {*table.data.features, *table.clinical})):
        raise InputError(
            f"The test file lacks {counted(len(missing), 'feature')} that could be chosen: "
            f"{listed(missing)}. "
            "Leave them out of the study, or test the finished panel with Predict."
        )
    kept = replace(carried_over(reading, table, data.target), text=data.text)
    with_outcome = _outcome_like(table, kept, data.target, data.task, data.follow_up)
    if with_outcome is None:
        needed = [name for name in (data.target, data.time_column) if name]
        raise InputError(
            f"The test file needs the outcome too: {listed(needed)}. Add it, or its sample sheet."
        )
    test = assemble(table, with_outcome).in_order()
    if data.text:
        return test
    known = {row.tobytes() for row in data.values} if test.features == data.features else set()
    if len(data.features) > 50 and (
        twice := [name for name, row in zip(test.samples, test.values, strict=True) if row.tobytes() in known]
    ):
        raise InputError(
            f"The test file repeats samples of the study ({listed(twice)}), so they would not be untouched."
        )
    return test
