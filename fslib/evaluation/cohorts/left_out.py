"""How the panel did in each cohort when that cohort was left out, and on average."""

from dataclasses import dataclass, replace

from fslib.dataset.dataset import Dataset
from fslib.models.splitter import units
from fslib.outcomes.intervals import EXTERNAL
from fslib.outcomes.meta_analysis import Summary, summarise
from fslib.outcomes.records import Estimate, Folds, Predicted


@dataclass(frozen=True)
class LeftOut:
    cohort: str
    samples: int
    estimate: Estimate  # of the AUC, R² or C-index
    metrics: dict[str, Estimate]


@dataclass(frozen=True)
class AcrossCohorts:
    each: tuple[LeftOut, ...]
    summary: Summary | None  # from three cohorts on


def across_cohorts(data: Dataset, folds: Folds) -> AcrossCohorts:
    """Each fold holds one cohort. One fixed model predicted it, so its interval is the usual one."""
    tested = Predicted(data.truth, units(data), data.model_classes, folds, EXTERNAL)
    each = []
    for fold in folds:
        metrics = data.kind.performance(tested.only([replace(fold, whole_batch=False)])).metrics
        if data.batches and data.kind.metric in metrics:
            each.append(
                LeftOut(data.batches[fold.rows[0]], len(fold.rows), metrics[data.kind.metric], metrics)
            )
    summary = summarise([one.estimate for one in each], [one.samples for one in each])
    return AcrossCohorts(tuple(each), summary)
