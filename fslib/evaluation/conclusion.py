"""What a run may claim."""

from collections.abc import Sequence
from typing import Literal

from fslib.dataset.dataset import Dataset
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.review.answers import Item
from fslib.evaluation.review.checks import ARTEFACTS
from fslib.evaluation.signal import has_signal

Conclusion = Literal["signal", "no_signal", "explained_otherwise", "not_validated"]


def conclude(analysis: Analysis, data: Dataset, review: Sequence[Item]) -> Conclusion:
    if analysis.evidence is None:
        return "explained_otherwise" if data.withheld == "batch" else "not_validated"
    if not has_signal(analysis, data):
        return "no_signal"
    if any(item.explains for item in review):
        return "explained_otherwise"
    return "signal"


def withholds_estimate(review: Sequence[Item]) -> bool:
    """Whether the estimate measures how the samples were handled, and so is not given."""
    return any(item.explains and item.id in ARTEFACTS for item in review)
