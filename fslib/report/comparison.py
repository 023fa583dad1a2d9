"""Methods side by side, if the data can support their scores."""

from collections.abc import Mapping

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.comparison import Comparison, compare
from fslib.report.result import Result
from fslib.report.review import reviewed_verdict
from fslib.report.verdict import why_withheld


def require_comparable(data: Dataset) -> None:
    if data.withheld:
        raise InputError(" ".join(["No method can be validated on these samples.", *why_withheld(data)]))


def compare_runs(analyses: Mapping[str, Analysis], data: Dataset, seconds: Mapping[str, float]) -> Comparison:
    """Raises InputError if the best method's own estimate would be withheld."""
    comparison = compare(analyses, data, seconds)
    best = Result(analyses[comparison.table["method"].iloc[0]], data)
    if best.is_withheld:
        raise InputError(f"The methods cannot be compared. {reviewed_verdict(best)}")
    return comparison
