"""Checks of the study's design: its classes, patients and batches."""

from collections.abc import Mapping, Sequence

from fslib.checks.classes import check_classes
from fslib.checks.confounding import confounded_batches, missing_by_class
from fslib.checks.mistyped import mistyped_outcome
from fslib.checks.replicates import check_replicates
from fslib.checks.totals import check_totals
from fslib.dataset.dataset import Dataset
from fslib.findings import Finding

# A survival time counts only by its rank, so a mistyped one does little harm.
_CHECKS_OF_OUTCOME = {"classification": [check_classes], "regression": [mistyped_outcome], "survival": []}


def check_design(data: Dataset, columns: Mapping[str, Sequence[str]]) -> tuple[Finding, ...]:
    """What is doubtful about who was measured, and where.

    Args:
        data: The samples, with or without an outcome.
        columns: The clinical columns, which might hold patients, batches or follow-up times.
    """
    findings = [*check_replicates(data, columns)]
    if data.outcome is not None:
        for check in _CHECKS_OF_OUTCOME[data.task]:
            findings += check(data)
        findings += confounded_batches(data, columns)
        findings += missing_by_class(data)
        findings += check_totals(data)
    return tuple(findings)
