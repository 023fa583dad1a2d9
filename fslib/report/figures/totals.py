"""Each sample's total, before and after normalisation."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing import sizes
from fslib.dataset.preparing.learnt import prepared_alone
from fslib.dataset.preparing.normalisation import holds_logarithms, numeric_features
from fslib.dataset.preparing.preparation import Preparation, shares_one_unit
from fslib.report.figures.kinds import drawing_for
from fslib.report.figures.samples import MOST_POINTS, one_feature, thinned
from fslib.report.figures.style import texts

_MOST_VALUES = 10_000_000


def totals_figures(data: Dataset, preparation: Preparation) -> list[go.Figure]:
    """The totals as measured and, if the preparation evens them out, afterwards. None for mixed units."""
    if data.layers:
        return [
            figure.update_layout(title_text=f"{figure.layout.title.text}: {texts([name])[0]}")
            for name, layer in data.each_layer()
            for figure in totals_figures(layer, preparation.of(name))
        ]
    if data.outcome is None or not (shares_one_unit(data) or preparation.normalise != "none") or data.text:
        return []
    data = thinned(data, min(MOST_POINTS, max(50, _MOST_VALUES // len(data.features))))
    logarithms = preparation.transform == "none" and holds_logarithms(data)
    levels = {"as measured": _levels(data, logarithms)}
    if preparation.evens_out_samples:
        levels["after normalisation"] = _levels(_normalised(data, preparation, logarithms), logarithms)
    figures = []
    for when, values in levels.items():
        if logarithms:
            figures.append(_by_outcome(data, values, f"Each sample's mean, {when}", "Mean value"))
        else:
            relative = values / np.nanmedian(values)
            figures.append(
                _by_outcome(data, relative, f"Each sample's total, {when}", "Total / median total")
            )
    if not logarithms:
        _share_log_axis(figures)
    return figures


def _by_outcome(data: Dataset, values: Floats, title: str, axis: str) -> go.Figure:
    one = replace(data, values=values[:, None], features=(title,), categories={}, annotation=None, limits={})
    one = drawing_for(data.task).with_plain_outcome(one)
    return one_feature(one, 0, Preparation()).update_yaxes(title=axis)


def _levels(data: Dataset, logarithms: bool) -> Floats:
    if logarithms:
        return sizes.row_means(data.values, numeric_features(data))
    return sizes.positive(sizes.totals(data.values, numeric_features(data)))


def _normalised(data: Dataset, preparation: Preparation, logarithms: bool) -> Dataset:
    """The data with the normalisation kept, and any logarithm that the preparation took undone."""
    prepared = prepared_alone(data, preparation)
    if logarithms or not preparation.gives_logarithms:
        return prepared
    added = 0 if preparation.normalise == "clr" else 1
    return replace(prepared, values=np.exp2(prepared.values) - added)


def _share_log_axis(figures: list[go.Figure]) -> None:
    """One range for both, or totals that are equal but for rounding would look as spread out as before."""
    shown = np.log10(np.concatenate([trace.y for figure in figures for trace in figure.data]))
    ends = [np.fmin.reduce(shown, initial=0) - 0.1, np.fmax.reduce(shown, initial=0) + 0.1]
    for figure in figures:
        figure.update_yaxes(type="log", range=ends, dtick="D2", tickformat="~g")
