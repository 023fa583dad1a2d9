"""Which findings could account for an estimate, and so must be read beside it."""

from fslib.dataset.dataset import Dataset
from fslib.findings import Finding

_LEAKS = {"duplicate_samples", "near_identical", "repeated_patients", "other_labels"}
_CONFOUNDERS = {"missing_by_class", "totals"}
_MISTAKES = {"mistyped_cell", "mistyped_outcome", "missing_code", "censored", "time_unit"}


def doubts(data: Dataset) -> list[Finding]:
    """The warnings about `data` that could make its estimate too high, or too low."""
    kinds = _LEAKS | _CONFOUNDERS | _MISTAKES
    return [finding for finding in data.findings if finding.warning and finding.kind in kinds]
