"""How large a new cohort must be, to confirm a finished panel with an interval of some width."""

from fslib.evaluation.scoring.assessment import Assessment
from fslib.models.splitter import units

LEAST = 10


def needed(assessment: Assessment, width: float) -> int | None:
    """Patients in each class, events, or patients, if the panel does as well there."""
    cohort = assessment.cohort
    estimate = cohort.performance.metrics.get(cohort.kind.metric)
    if estimate is None:
        return None
    return max(
        LEAST, cohort.kind.needed(cohort.y, units(assessment.data), cohort.folds, estimate.value, width)
    )
