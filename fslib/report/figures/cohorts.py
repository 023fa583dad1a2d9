"""Several cohorts, before and after they are put on one scale."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import Preparation
from fslib.report.figures.samples import principal_components

PROBED_FEATURES = 2000


def before_and_after(data: Dataset, preparation: Preparation) -> list[go.Figure]:
    """The PCA by cohort: before alignment, and after it if there was any."""
    assert data.cohorts is not None
    if not data.cohorts.aligned:
        return [_titled(data, preparation, "The cohorts, not aligned (PCA)")]
    columns = np.arange(0, len(data.features), len(data.features) // PROBED_FEATURES + 1)
    after = data.select(columns)
    values = after.values.copy()
    for scale in data.cohorts.scales:
        rows = np.array(data.batches) == scale.name
        values[rows] = values[rows] * scale.deviation[columns] + scale.mean[columns]
    before = replace(after, values=values, categories={})
    return [
        _titled(before, preparation, "Before alignment (PCA)"),
        _titled(after, preparation, "After alignment (PCA)"),
    ]


def _titled(data: Dataset, preparation: Preparation, title: str) -> go.Figure:
    return principal_components(data, preparation, by_batch=True).update_layout(title_text=title)
