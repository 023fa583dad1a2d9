"""How large a new cohort must be, to confirm a finished panel with an interval of some width."""

from bisect import bisect_left
from math import ceil

import numpy as np

from fslib.evaluation.assessment import Assessment
from fslib.models.splitter import units
from fslib.outcomes.follow_up import comparable, events
from fslib.outcomes.intervals import EXTERNAL, auc_interval
from fslib.outcomes.times import equivalent_class_size

LARGEST = 100_000
LEAST = 10


def needed(assessment: Assessment, width: float) -> int | None:
    """Patients in each class, events, or patients, if the panel does as well there."""
    cohort = assessment.cohort
    estimate = cohort.performance.metrics.get(cohort.kind.metric)
    if estimate is None:
        return None
    unit = units(assessment.data)
    if cohort.kind.task == "regression":
        own = cohort.kind.performance(cohort.y, unit, (), assessment.cohort.folds, EXTERNAL).metrics["r2"]
        # The interval is 1 - (1 - R²) exp(± h), and h falls with the root of the patients.
        half = np.log((1 - own.low) / (1 - own.high)) / 2 if own.high < 1 else 0
        wanted = np.arcsinh(width / (2 * max(1 - estimate.value, 1e-9)))
        return max(LEAST, ceil(assessment.independent * (half / wanted) ** 2))
    classes = len(assessment.panel.classes)

    def is_enough(size: int) -> bool:
        sizes = [(size, (classes - 1) * size)] * classes if classes > 2 else [(size, size)]
        interval = auc_interval(estimate.value, sizes, EXTERNAL)
        return interval.high - interval.low <= width

    size = bisect_left(range(LARGEST), True, lo=1, key=is_enough)
    if not classes:
        with_event = len(np.unique(unit[events(cohort.y)]))
        size = ceil(size * with_event / equivalent_class_size(comparable(cohort.y), unit))
    return max(LEAST, size)
