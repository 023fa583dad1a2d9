"""Several cohorts: their scales, the panel in each, and its features in each."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from fslib.catalogue import METRICS
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import Preparation
from fslib.evaluation.cohorts.effects import CohortEffects
from fslib.evaluation.cohorts.left_out import AcrossCohorts
from fslib.evaluation.wording import figure as shown
from fslib.outcomes.records import Estimate
from fslib.report.figures.samples import principal_components
from fslib.report.figures.style import BLUE, DIVERGING, GREY, ORANGE, canvas, text, texts, ticks
from fslib.report.overview import noun
from fslib.report.result import Result

MOST_EFFECTS = 30
PROBED_FEATURES = 2000


def figures(result: Result) -> list[go.Figure]:
    """None for a single cohort."""
    found = []
    if (across := result.reported.cohorts) and across.each:
        found.append(forest(across, result.data.kind.chance))
    if (effects := result.cohort_effects) and effects.features:
        found.append(effects_by_cohort(effects, noun(result.data)))
    return found


def forest(across: AcrossCohorts, chance: float) -> go.Figure:
    """Each left-out cohort with its interval, then the average and the prediction for the next one."""
    metric = across.each[0].estimate.metric
    rows = len(across.each) + 2
    figure = canvas(
        "In each cohort that was left out", METRICS[metric].title, "", height=max(300, 120 + 36 * rows)
    )
    for one in across.each:
        _add_interval(figure, f"{one.cohort} (n = {one.samples:,})", one.estimate, BLUE, "square")
    if summary := across.summary:
        _add_interval(figure, "Average cohort", summary.average, ORANGE, "diamond")
        _add_interval(figure, "Next cohort", summary.next_cohort, GREY, "line-ns")
    figure.add_vline(chance, line={"color": GREY, "dash": "dot"})
    figure.update_layout(showlegend=False)
    figure.update_xaxes(zeroline=False)
    return figure.update_yaxes(type="category", autorange="reversed", dtick=1, showgrid=False)


def _add_interval(figure: go.Figure, name: str, estimate: Estimate, colour: str, symbol: str) -> None:
    value, low, high = (shown(estimate.metric, x) for x in (estimate.value, estimate.low, estimate.high))
    arms = {"array": [estimate.high - estimate.value], "arrayminus": [estimate.value - estimate.low]}
    figure.add_scatter(
        x=[estimate.value],
        y=[text(name)],
        error_x={"color": colour, **arms},
        mode="markers",
        marker={"color": colour, "symbol": symbol, "size": 12},
        hovertext=f"{value} ({low} to {high})",
        hoverinfo="text",
    )


def effects_by_cohort(effects: CohortEffects, word: str) -> go.Figure:
    cells = effects.effects[:MOST_EFFECTS]
    labels = [
        f"{feature} (changes direction)" if cohorts else feature
        for feature, cohorts in zip(effects.features, effects.opposite, strict=True)
    ]
    figure = canvas(
        f"Each {word}'s effect size in each cohort", "", "", height=max(300, 130 + 24 * len(cells))
    )
    figure.add_heatmap(
        z=cells,
        x=texts(effects.cohorts),
        y=ticks(labels[:MOST_EFFECTS]),
        colorscale=DIVERGING,
        zmid=0,
        showscale=False,
        texttemplate="%{z:.2f}",
        name="",
    )
    return figure.update_xaxes(type="category").update_yaxes(type="category", autorange="reversed", dtick=1)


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
