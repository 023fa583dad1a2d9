"""The gene sets that are over-represented."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fslib.evaluation.features.biology import Enrichment
from fslib.genes.enrichment import LEVEL
from fslib.report.figures.style import BLUE, GREY, canvas, text, texts
from fslib.report.sentences.biology import leading_sets

LONGEST_TITLE = 70
LARGEST_DOT = 22  # pixels


def dot_plot(found: Enrichment) -> go.Figure:
    sets = leading_sets(found).reset_index(drop=True)
    figure = canvas(
        "Over-represented gene sets; a larger dot holds more of the listed genes",
        "Times as many genes as chance would give",
        "Gene set",
        height=170 + 24 * len(sets),
        wide=True,
    )
    firm = sets["shuffled_p"] <= LEVEL
    looks: dict[str, tuple[pd.DataFrame, dict[str, object]]] = {
        "Beyond shuffled outcomes": (sets[firm], {"color": BLUE}),
        "By the usual test only": (sets[~firm], {"color": GREY, "symbol": "circle-open", "line_width": 2}),
    }
    for name, (rows, marker) in looks.items():
        if rows.empty:
            continue
        hovers = [
            f"{text(row.set)}<br>{row.overlap} of its {row.set_size} genes; FDR {row.fdr:.1e}<br>"
            f"In the panel: {text(row.panel_genes) or 'none'}"
            for row in rows.itertuples()
        ]
        sizes = np.maximum(6, LARGEST_DOT * np.sqrt(rows["overlap"] / sets["overlap"].max()))
        figure.add_scatter(
            x=rows["fold_enrichment"],
            y=rows.index,
            name=name,
            mode="markers",
            marker=marker | {"size": sizes},
            hovertext=hovers,
            hoverinfo="text",
        )
    titles = texts(_shortened(title) for title in sets["title"])
    figure.update_yaxes(tickvals=list(sets.index), ticktext=titles, range=[len(sets), -1], zeroline=False)
    figure.update_xaxes(rangemode="tozero")
    return figure.update_layout(showlegend=True, legend_itemsizing="constant")


def _shortened(title: str) -> str:
    return title if len(title) <= LONGEST_TITLE else f"{title[: LONGEST_TITLE - 1]}…"
