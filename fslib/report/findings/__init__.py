"""The words for each finding, and for its answers. Nothing here imports a numerical library."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from fslib.errors import spoken
from fslib.findings import Changes, Finding
from fslib.report.findings import cohorts, design, files, layouts, measurements, outcome, platforms, runs
from fslib.report.findings.answers import answer_label
from fslib.report.findings.templates import BLANK, Wording, filled

__all__ = ["answer_label", "as_keywords", "message", "shared_message", "with_answers"]

WORDINGS: dict[str, Wording] = {
    name: wording
    for topic in (cohorts, design, files, layouts, measurements, outcome, platforms, runs)
    for name, wording in topic.WORDINGS.items()
}
MOST_ASKED = 3
# The facts that hold the names of samples: in any finding, and in particular ones.
_NAMING = ("sample", "samples", "members", "sets")
_NAMING_IN = {
    "dates.order": ("example",),
    "encoding": ("example",),
    "footnote": ("cells",),
    "layout.leaves_out": ("names",),
    "passed_over": ("names",),
    "platform.columns": ("example",),
    "platform.files": ("file",),
    "platform.pivoted": (),  # Its "sample" is a heading.
    "platform.samples_left_out": ("names",),
    "platform.uneven_files": ("files",),
}
# Of the findings that are stored as a sentence, those that can name no sample.
_NAMELESS = {
    *("alignment", "cohort_mix", "collapsed", "constant", "event", "event_codings", "genes", "left_out"),
    *("missing_by_class", "missing_cells", "missing_code", "needs_log", "orientation", "outcome"),
    *("outcome_names", "positive", "repeated_genes", "shared_features", "time_unit", "totals"),
    *("batch_confounded", "censored", "ordered", "other_labels", "outcome_copy", "unequal_classes"),
}


def message(finding: Finding) -> str:
    """A finding whose only record is its sentence, as in a stored study, has that as its `text`."""
    facts = dict(finding.facts)
    where = f'In "{facts.pop("cohort")}": ' if "cohort" in facts else ""
    where += f'In "{facts.pop("layer")}": ' if "layer" in facts else ""
    return where + (facts.get("text") or filled(WORDINGS[finding.id], facts))


def shared_message(finding: Finding) -> str:
    """The message for a file that goes to other people. Each sample's name is left out."""
    if "text" in finding.facts and finding.kind not in _NAMELESS:
        return (
            f"A {finding.level} on “{spoken(finding.kind)}” is not repeated here, since it may name samples."
        )
    return message(replace(finding, facts=without_names(finding.facts, _NAMING_IN.get(finding.id, _NAMING))))


def without_names(record: dict[str, Any], naming: Sequence[str]) -> dict[str, Any]:
    """The record with a numbered blank for each text that stands, however deep, under one of these keys."""
    blanks: dict[str, str] = {}

    def hidden(fact: Any, is_name: bool) -> Any:
        if isinstance(fact, dict):
            return {key: hidden(value, is_name or key in naming) for key, value in fact.items()}
        if isinstance(fact, list | tuple):
            return [hidden(value, is_name) for value in fact]
        if is_name and isinstance(fact, str):
            return blanks.setdefault(fact, BLANK.format(len(blanks) + 1))
        return fact

    return hidden(record, False)


def with_answers(findings: Sequence[Finding], spell: Callable[[Changes], str]) -> str:
    """The first few findings, each with its answers. `spell` writes an answer as the client takes it."""
    sentences = []
    for finding in findings[:MOST_ASKED]:
        sentences.append(message(finding))
        sentences += [f"{answer_label(answer)}: {spell(answer)}." for answer in finding.answers]
    return " ".join(dict.fromkeys(sentences))


def as_keywords(questions: Sequence[Finding]) -> str:
    """The questions, with their answers as Python's keywords."""
    return with_answers(questions, _keywords)


def _keywords(answer: Changes) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in answer.items())
