"""What the reader could not settle. A question stops everything but a look at the best guess."""

from dataclasses import replace

from fslib.findings import Finding
from fslib.reading.table import Table


def doubted_samples(question: Finding) -> set[str]:
    """The samples whose leaving out would answer the question."""
    return {name for answer in question.answers for name in answer.get("drop_samples", ())}


def doubted_columns(question: Finding) -> set[str]:
    """The columns that answer the question once each has a role."""
    return {name for answer in question.answers for name in answer.get("exclude", ())}


def is_answered(question: Finding, unused_samples: set[str], with_role: set[str | None]) -> bool:
    samples = doubted_samples(question)
    columns = doubted_columns(question)
    return bool(samples and samples <= unused_samples) or bool(columns and columns <= with_role)


def with_questions_as_warnings(table: Table) -> Table:
    """The table with warnings in place of its questions, for doubts that a layout overrules, but that should
    stay in sight.
    """
    warnings = [replace(question, level="warning", answers=()) for question in table.questions]
    return replace(table.with_findings(*warnings), questions=())
