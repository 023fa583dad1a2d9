"""A study in five lines: what a referee would ask first."""

from fslib.dataset import vocabulary as words
from fslib.dataset.clinical import clinical_columns
from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import layer_noun, noun
from fslib.dataset.preparing.preparation import Preparation
from fslib.errors import counted, listed, spoken
from fslib.report.kinds import wording_for
from fslib.report.sections.participants import samples_left_out
from fslib.report.sentences.preparation import describe_preparation

TOPICS = ("Samples", "Outcome", "Measured", "Allowed for", "Set aside")
MOST_NAMED = 4
_COLUMNS_SET_ASIDE = {
    "identifier": "identifying column",
    "after_outcome": "follow-up column",
    "unused": "unused column",
}
_MARKED_BY_EXPORT = {"platform.samples_left_out": "sample", "platform.features_left_out": "feature"}


def study_lines(data: Dataset, preparation: Preparation) -> dict[str, str]:
    """What follows each of `TOPICS`."""
    lines = (_samples(data), _outcome(data), _measured(data, preparation), _allowed(data), _set_aside(data))
    return dict(zip(TOPICS, lines, strict=True))


def _samples(data: Dataset) -> str:
    count = f"{len(data.samples):,}"
    if data.cohorts:
        count += f" in {len(data.cohorts.scales)} cohorts"
    if data.ordered:
        return f"{count}, in the order of time. Whole stretches are tested together."
    patients = len(set(data.patients or data.samples))
    if patients < len(data.samples):
        return f"{count} from {counted(patients, 'patient')}. Each patient's samples stay together."
    return f"{count} documents." if data.text else f"{count}, each taken as a different patient."


def _outcome(data: Dataset) -> str:
    if data.outcome is None:
        return "not known yet."
    return f"{wording_for(data.task).headline(data)}."


def _measured(data: Dataset, preparation: Preparation, kind: str = "") -> str:
    if data.layers:
        return " ".join(
            f"{name}: {_measured(layer, preparation.of(name), layer_noun(name, layer))}"
            for name, layer in data.each_layer()
        )
    measured = counted(len(data.features), kind or noun(data))
    if data.quantity:
        measured += f" ({data.quantity})"
    if data.cohorts and data.cohorts.aligned:
        return f"{measured} that the cohorts share, put on one scale."
    if data.cohorts and data.cohorts.prepared:
        return f"{measured} that the cohorts share, each prepared in its own way."
    steps = describe_preparation(preparation)
    if preparation.transform != "none" and preparation.normalise != "clr":
        return f"{measured}, taken as {steps}."
    return f"{measured}, {'taken as they are' if preparation.normalise == 'none' else steps}."


def _allowed(data: Dataset) -> str:
    allowed = [] if data.covariates is None else list(map(spoken, data.covariates))
    if data.batches:
        allowed.append(f"the {data.batch_noun} (each is left out in turn)")
    others = [
        column.label
        for column in clinical_columns(data)
        if not column.declared and column.describes_patient and column.name not in data.features
    ]
    offered = f" The files also have {listed(others, MOST_NAMED)}." if others else ""
    return f"{listed(allowed) or 'nothing'}.{offered}"


def _set_aside(data: Dataset) -> str:
    parts = [f"{counted(count, 'sample')} ({why})" for why, count in samples_left_out(data).items()]
    for kind, what in _MARKED_BY_EXPORT.items():
        if count := sum(len(finding.facts["names"]) for finding in data.findings if finding.id == kind):
            parts.append(f"{counted(count, what)} that the export marks")
    for role, what in _COLUMNS_SET_ASIDE.items():
        columns = [name for name, its_role in data.roles.items() if its_role == role]
        naming = words.matching(columns, f"{words.SAMPLE}|{words.ROW_NUMBER}")  # These name the samples.
        if names := [name for name in columns if name not in naming]:
            parts.append(f"{counted(len(names), what)} ({listed(names, 3)})")
    left_out = [
        name for one in data.findings if one.id == "left_out" for name in one.facts.get("columns", ())
    ]
    if names := [name for name in left_out if data.roles.get(name) == "clinical"]:
        parts.append(f"{counted(len(names), 'clinical column')} ({listed(names, 3)})")
    return f"{'; '.join(parts) or 'nothing'}."
