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
    findings = [finding for check in _CHECKS_OF_OUTCOME[data.task] for finding in check(data)]
    for name, layer in data.each_layer():
        findings += [finding.in_layer(name) for finding in (*missing_by_class(layer), *check_totals(layer))]
    return findings
