"""New samples, read the way that a panel needs them. Every prediction and every test file comes this way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import pandas as pd

from fslib.dataset.dataset import Dataset, FollowUp
from fslib.dataset.layers import layer_of, own_name, qualified, whole_layer
from fslib.dataset.vocabulary import is_cycle
from fslib.errors import InputError, counted, listed
from fslib.evaluation.new_samples.layers import in_training_layers, needed_files
from fslib.evaluation.new_samples.placing import Adaptation
from fslib.evaluation.new_samples.prediction import Prediction, predict
from fslib.evaluation.overlap import unseen_rows
from fslib.findings import Changes, Finding, OpenQuestions, warning
from fslib.genes.matching import respellings
from fslib.reading.assemble import open_questions
from fslib.reading.choices import NONE
from fslib.reading.features.layers import CLINICAL, with_layers
from fslib.reading.opening import GUESS
from fslib.reading.outcomes.follow_up import follow_up_pairs, statuses_of
from fslib.reading.outcomes.statuses import named_among
from fslib.reading.read import StudyDesign, Table, assemble, load
from fslib.selection.panels.panel import Panel
from fslib.spec import CohortOptions, Spec

_KEPT_ROLES = ("outcome", "time", "patient", "covariate")


@dataclass(frozen=True)
class Training:
    """How the training samples were read, which new samples inherit. A lone model.json does not say."""

    reading: StudyDesign = field(default_factory=StudyDesign)
    roles: Mapping[str, str] = field(default_factory=dict)
    data: Dataset | None = None

    @classmethod
    def of(cls, data: Dataset, reading: StudyDesign) -> Self:
        return cls(reading.answered(data.settled), data.roles, data)


def predict_new(panel: Panel, training: Training, spec: Spec) -> Prediction:
    """Predict every sample of the Spec's table, and score those with an outcome."""
    if len(spec.data) != 1:
        raise InputError("Give one table of new samples at a time.")
    read = partial(
        load,
        labels=spec.labels,
        annotation=spec.annotation,
        known_features=[*panel.needed, *map(own_name, panel.needed if panel.layers else ())],
        target=spec.target or panel.target,
        **spec.opening.arguments,
    )
    files = [*spec.data, *spec.join]
    table = read(path=files)
    if spec.quantity is None and table.offers_instead(panel.quantity):
        table = read(path=files, quantity=panel.quantity)
    known = {name: layer.names for name, layer in panel.layers.items()}
    if fewer := needed_files(table, files, known, panel.needed):
        files, table = fewer, read(path=fewer)
    table = in_training_layers(table, files[0].name, known, panel.needed)
    reading = _inherited(training, table, spec.target or panel.target)
    if spec.group not in (None, reading.group):  # A rule belongs to the column that it was chosen for.
        reading = replace(reading, patient_rule=None)
    excluded = [name for name in reading.exclude if name not in map(table.find, spec.include)]
    reading = replace(reading, exclude=tuple(excluded)).answered(spec.reading.given)
    return _predicted(panel, table, reading, Adaptation(**spec.given_of(CohortOptions)), training.data)


def _predicted(
    panel: Panel, table: Table, reading: StudyDesign, adaptation: Adaptation, study: Dataset | None
) -> Prediction:
    if lacking := [name for name in panel.covariates if table.find(name) is None]:
        raise InputError(
            f"The panel also needs each patient's {listed(lacking)}. Add it as a column or a sample sheet."
        )
    text = reading.text or (panel.text and table.find(panel.text))
    reading = replace(reading, covariates=panel.covariates, batch=NONE, text=text)
    data = assemble(table, replace(reading, target=None, time=None, merge_classes=(), drop_classes=()))
    inputs = (*panel.features, *panel.covariates)
    levels = {inputs[j]: known for j, known in panel.encoder.categories.items()}
    data = _spelled_like(data, panel.covariates, levels)
    follow_up = panel.prognosis.follow_up if panel.prognosis else None
    with_outcome = _outcome_like(table, reading, panel.target, panel.kind.task, follow_up)
    labelled = assemble(table, with_outcome) if with_outcome else None
    findings = [finding for finding in data.findings if finding.warning]
    if labelled and study:
        labelled, about_patients = _new_patients(study, labelled)
        findings += [warning("prediction", remark=text) for text in about_patients]
    found = predict(panel, data, adaptation, labelled)
    about_events = [finding for finding in labelled.findings if finding.kind == "event"] if labelled else []
    return replace(found, findings=(*findings, *found.findings, *about_events))


def _new_patients(study: Dataset, labelled: Dataset) -> tuple[Dataset | None, list[str]]:
    """The samples that can be scored, if any, and a remark on the others."""
    rows = unseen_rows(study, labelled)
    if len(rows) == len(labelled.samples):
        return labelled, []
    count = len(labelled.samples) - len(rows)
    seen = f"{count:,} of the samples with an outcome are of the study's own patients"
    if len(rows) and labelled.kind.can_score(labelled.y[rows]):
        return labelled.take(rows), [f"{seen}, so they do not count in the performance."]
    return None, [f"{seen}, and too few others remain, so no performance is given."]


def _spelled_like(data: Dataset, names: Sequence[str], levels: Mapping[str, Sequence[str]]) -> Dataset:
    """The data with the covariates and their categories spelled as in training."""
    if data.covariates is None:
        return data
    covariates = data.covariates.set_axis(list(names), axis=1)
    for name in levels.keys() & set(names):
        usual = {level.casefold(): level for level in levels[name]}
        cells = set(covariates[name].dropna()) - set(levels[name])
        covariates[name] = covariates[name].replace({c: usual.get(str(c).casefold(), c) for c in cells})
    return replace(data, covariates=covariates)


def _outcome_like(
    table: Table, reading: StudyDesign, target: str, task: str, follow_up: FollowUp | None
) -> StudyDesign | None:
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
    event, competing = reading.positive, reading.competing

    def among(known: Sequence[str]) -> list[str]:
        return named_among(statuses, ",".join(known))

    if not event and among(follow_up.statuses) == statuses:
        event = ",".join(among(follow_up.events)) or None
        competing = competing or ",".join(among(follow_up.competing)) or NONE
    if follow_up.start and not reading.start and table.find(time) in table.date_columns:
        reading = replace(reading, start=table.find(follow_up.start))
    return replace(reading, target=column, task=None, positive=event, competing=competing, time=time)


def _inherited(training: Training, table: Table, target: str) -> StudyDesign:
    """Those of a study's choices that apply to another table too."""
    reading = training.reading
    group = reading.group if reading.group in (None, NONE) else table.find(reading.group)
    merged = dict(reading.merge_classes)
    classes = set(table.column(target)) if table.find(target) else set()
    no_features = [name for name, role in training.roles.items() if role not in _KEPT_ROLES]
    return StudyDesign(
        group=group,
        patient_rule=None if reading.group and not group else reading.patient_rule,
        covariates=reading.covariates,
        exclude=tuple(name for name in no_features if name in table.data.features and name != target),
        merge_classes={old: new for old, new in merged.items() if old in classes},
        drop_classes=tuple({merged.get(name, name) for name in classes}.intersection(reading.drop_classes)),
        missing_code=reading.missing_code,
        collapse=reading.collapse,
        ordered=reading.ordered,
        batch=NONE,
    )


def read_test_set(spec: Spec, data: Dataset, reading: StudyDesign) -> Dataset:
    """The Spec's test file, read like the study's `data`, which was made with `reading`."""
    assert spec.test is not None
    opening = replace(spec.opening, sheet=None, layout=spec.test_layout)
    if data.layers and is_cycle(opening.quantity):  # It was said of the study's first table, not the test's.
        opening = replace(opening, quantity=None)
    read = partial(
        load,
        labels=spec.test_labels or (None if data.cohorts else spec.labels),
        annotation=spec.annotation,
        known_features=data.own_names,
        target=data.target,
        **opening.arguments,
    )
    files = [spec.test, *spec.test_join]
    table = read(path=files)
    known = {name: members.names for name, members in data.members.items()}
    searched = [name for name in data.features if whole_layer(layer_of(name)) not in spec.never]
    if fewer := needed_files(table, files, known, searched):
        files, table = fewer, read(path=fewer)
    return as_test_set(table, reading, data, files[0].name)


def as_test_set(table: Table, reading: StudyDesign, data: Dataset, file: str) -> Dataset:
    """A second file, read like the study's `data`. Load the table with that data's own names of features."""
    known = {name: members.names for name, members in data.members.items()}
    table = in_training_layers(table, file, known, data.features)
    offered = table.data.features
    wanted = data.features
    if data.layers:  # Which layers it needs is known only once the panel is.
        offered = with_layers(table.data, table, set()).features
        present = {layer.name for layer in table.layers} | {CLINICAL}
        wanted = tuple(name for name in wanted if layer_of(name) in present) or wanted
    spelling = {offered[place]: name for name, place in respellings(wanted, offered).items()}
    clinical = [qualified(CLINICAL, name) if data.layers else name for name in table.clinical]
    missing = sorted(set(wanted) - {*offered, *spelling.values(), *clinical})
    if missing and not data.text:
        raise InputError(
            f"The test file lacks {counted(len(missing), 'feature')} that could be chosen: "
            f"{listed(missing)}. "
            "Leave them out of the study, or test the finished panel with Predict."
        )
    covariates = () if data.covariates is None else tuple(data.covariates.columns)
    if lacking := [name for name in covariates if table.find(name) is None]:
        raise InputError(
            f"The test file needs each patient's {listed(lacking)} too. Add it, or a sample sheet."
        )
    kept = _inherited(Training.of(data, reading), table, data.target)
    kept = replace(kept, covariates=covariates, text=data.text)
    with_outcome = _outcome_like(table, kept, data.target, data.task, data.follow_up)
    if with_outcome is None:
        needed = [name for name in (data.target, data.time_column) if name]
        raise InputError(
            f"The test file needs the outcome too: {listed(needed)}. Add it, or its sample sheet."
        )
    if questions := open_questions(table, with_outcome):
        # Their own answers would change how the study's table is read.
        raise OpenQuestions([replace(asked, answers=_for_test_file(asked)) for asked in questions])
    levels = {name: _levels(data.covariates, name) for name in covariates}
    test = _spelled_like(assemble(table, with_outcome), covariates, levels)
    if data.text:
        return test.in_order()
    test = replace(test, features=tuple(spelling.get(name, name) for name in test.features)).in_order()
    rows = {row.tobytes() for row in data.values} if test.features == data.features else set()
    if len(data.features) > 50 and (
        twice := [name for name, row in zip(test.samples, test.values, strict=True) if row.tobytes() in rows]
    ):
        raise InputError(
            f"The test file repeats samples of the study ({listed(twice)}), so they would not be untouched."
        )
    return test


def _for_test_file(asked: Finding) -> tuple[Changes, ...]:
    layouts = [answer["layout"] for answer in asked.answers if "layout" in answer] or [GUESS]
    return tuple({"test_layout": layout} for layout in layouts)


def _levels(covariates: pd.DataFrame, name: str) -> list[str]:
    return [cell for cell in covariates[name].unique() if isinstance(cell, str)]
