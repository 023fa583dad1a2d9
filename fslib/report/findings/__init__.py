"""The words for each finding, and for its answers. Nothing here imports a numerical library."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from fslib.findings import Changes, Finding
from fslib.report.findings import (
    classes,
    cohorts,
    design,
    files,
    layouts,
    measurements,
    outcome,
    platforms,
    runs,
)
from fslib.report.findings.answers import answer_label
from fslib.report.findings.templates import Wording, filled

__all__ = ["answer_label", "as_keywords", "message", "unnamed_message", "with_answers"]

WORDINGS: dict[str, Wording] = {
    name: wording
    for topic in (classes, cohorts, design, files, layouts, measurements, outcome, platforms, runs)
    for name, wording in topic.WORDINGS.items()
}
MOST_ASKED = 3
SAMPLE_FACTS = ("sample", "samples", "members", "sets")  # the facts that hold the names of samples


def message(finding: Finding) -> str:
    """A finding whose only record is its sentence, as in a stored study, has that as its `text`."""
    facts = dict(finding.facts)
    where = f'In "{facts.pop("cohort")}": ' if "cohort" in facts else ""
    return where + (facts.get("text") or filled(WORDINGS[finding.id], facts))


def unnamed_message(finding: Finding) -> str:
    """The message for a file that goes to other people. Each sample's name is left out."""
    numbers: dict[str, str] = {}

    def hidden(fact: Any, is_sample: bool) -> Any:
        if isinstance(fact, dict):
            return {key: hidden(value, is_sample or key in keys) for key, value in fact.items()}
        if isinstance(fact, list | tuple):
            return [hidden(value, is_sample) for value in fact]
        if is_sample and isinstance(fact, str):
            return numbers.setdefault(fact, f"[name {len(numbers) + 1}]")
        return fact

    keys = ("samples",) if finding.kind == "platform" else SAMPLE_FACTS  # there, "sample" is a heading
    return message(replace(finding, facts=hidden(finding.facts, False)))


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
