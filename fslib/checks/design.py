"""Checks of a study's outcome, and of what goes with it."""

from fslib.checks.classes import check_classes
from fslib.checks.gaps import missing_by_class
from fslib.checks.mistyped import mistyped_outcome
from fslib.checks.totals import check_totals
from fslib.dataset.dataset import Dataset
from fslib.findings import Finding

# A survival time counts only by its rank, so a mistyped one does little harm.
_CHECKS_OF_OUTCOME = {"classification": [check_classes], "regression": [mistyped_outcome], "survival": []}


def check_design(data: Dataset) -> list[Finding]:
    if data.outcome is None:
        return []
    checks = [*_CHECKS_OF_OUTCOME[data.task], missing_by_class, check_totals]
    return [finding for check in checks for finding in check(data)]
