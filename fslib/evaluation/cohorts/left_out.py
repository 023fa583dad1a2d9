"""How the panel did in each cohort when that cohort was left out, and on average."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.models.splitter import units
from fslib.outcomes.intervals import EXTERNAL
from fslib.outcomes.meta_analysis import Summary, summarise
from fslib.outcomes.records import Estimate, FoldPredictions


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


def across_cohorts(data: Dataset, folds: Sequence[FoldPredictions]) -> AcrossCohorts:
    """Each fold holds one cohort. One fixed model predicted it, so its interval is the usual one."""
    unit = units(data)
    each = []
    for fold in folds:
        alone = replace(fold, rows=np.arange(len(fold.rows)), whole_batch=False)
        y = data.truth[fold.rows]
        metrics = data.kind.performance(y, unit[fold.rows], data.model_classes, [alone], EXTERNAL).metrics
        if data.batches and data.kind.metric in metrics:
            each.append(LeftOut(data.batches[fold.rows[0]], len(y), metrics[data.kind.metric], metrics))
    summary = summarise([one.estimate for one in each], [one.samples for one in each])
    return AcrossCohorts(tuple(each), summary)
