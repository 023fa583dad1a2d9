"""Which findings could account for an estimate, and so must be read beside it."""

from fslib.dataset.dataset import Dataset
from fslib.findings import Finding

_LEAKS = {"duplicate_samples", "near_identical", "repeated_patients", "other_labels", "shared_samples"}
_CONFOUNDERS = {"batch_confounded", "missing_by_class", "totals"}
_MISTAKES = {"mistyped_cell", "mistyped_outcome", "missing_code", "censored", "time_unit"}


def doubts(data: Dataset) -> list[Finding]:
    """The warnings about `data` that could make its estimate too high, or too low."""
    return [finding for finding in data.findings if finding.warning and _bears_on_estimate(finding, data)]


def _bears_on_estimate(finding: Finding, data: Dataset) -> bool:
    if finding.kind == "batch_confounded" and data.batches:
        return False  # leaving each batch out has dealt with it
    if finding.kind == "outcome_copy":
        return bool(finding.answers)  # a copy that has been left out needs no remedy, and does no harm
    return finding.kind in _LEAKS | _CONFOUNDERS | _MISTAKES
