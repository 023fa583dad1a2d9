"""The volcano plot of each feature alone, and the decision curve of the panel."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fslib.dataset.dataset import Dataset
from fslib.evaluation.gene_statistics import DISCOVERY_RATE
from fslib.outcomes.calibration import DecisionCurve
from fslib.report.figures.style import BLUE, GREY, ORANGE, canvas, guide, texts

MOST_POINTS = 4000
MOST_LABELS = 20
SMALLEST_P = 1e-300
# The first of these that the table has is drawn across.
ACROSS = {
    "log2_fold_change": "log2 fold change",
    "hazard_ratio": "Hazard ratio per standard deviation",
    "effect_size": "Effect size",
}


def volcano(data: Dataset, statistics: pd.DataFrame, labelled: Sequence[int] = ()) -> go.Figure:
    """Each point's `customdata` is its feature's position. Of many features, the dullest are thinned out.

    Args:
        data: For the features' labels.
        statistics: What `gene_statistics` gave.
        labelled: Positions of features to name on the plot, such as the panel's.
    """
    across = next(name for name in ACROSS if name in statistics)
    tested = statistics.dropna(subset=[across, "moderated_p"]).sort_values("moderated_p", kind="stable")
    rest = tested.iloc[MOST_POINTS // 2 :]
    drawn = pd.concat([tested.iloc[: MOST_POINTS // 2], rest.iloc[:: 1 + 2 * len(rest) // MOST_POINTS]])
    differs = drawn["moderated_fdr"] <= DISCOVERY_RATE
    passing = int((tested["moderated_fdr"] <= DISCOVERY_RATE).sum())
    figure = canvas(f"Volcano plot: {passing:,} of {len(tested):,} at 5% FDR", ACROSS[across], "−log10 p")

    def add(points: pd.DataFrame, name: str, **look: object) -> None:
        figure.add_scatter(
            x=points[across],
            y=-np.log10(points["moderated_p"].clip(lower=SMALLEST_P)),
            text=texts(data.labels[j] for j in points.index),
            customdata=points.index.tolist(),
            hovertemplate="%{text}<extra></extra>",
            name=name,
            unselected_marker_opacity=0.5,
            **look,
        )

    add(drawn[~differs], "FDR over 5%", mode="markers", marker={"color": GREY, "size": 5, "opacity": 0.5})
    add(drawn[differs], "FDR 5% or less", mode="markers", marker={"color": BLUE, "size": 6, "opacity": 0.7})
    named = tested[tested.index.isin(labelled[:MOST_LABELS])]
    if len(named):
        add(
            named,
            "panel",
            mode="markers+text",
            marker={"color": ORANGE, "size": 8},
            textposition="top center",
        )
    return figure.update_xaxes(type="log" if across == "hazard_ratio" else "linear")


def decision(curve: DecisionCurve) -> go.Figure:
    title = f"Decision curve, where {100 * curve.prevalence:.3g}% have the outcome"
    figure = canvas(title, "Probability from which one would act", "Net benefit")
    figure.add_scatter(x=curve.thresholds, y=curve.panel, name="by the panel", mode="lines", line_color=BLUE)
    figure.add_scatter(
        x=curve.thresholds, y=curve.everyone, name="on everyone", mode="lines", line_color=ORANGE
    )
    guide(figure, [0, 1], [0, 0], "on no one")
    figure.update_layout(legend_title_text="Acting")
    return figure.update_yaxes(range=[-0.15 * curve.prevalence, 1.1 * curve.prevalence])
