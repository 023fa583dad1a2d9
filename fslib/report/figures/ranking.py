"""The ranking, and the curve that cuts it."""

import numpy as np
import pandas as pd

from fslib.catalogue import MEASURES, METRICS, MODELS
from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import noun
from fslib.errors import counted
from fslib.rank.ranking import Ranking, scaled
from fslib.report.plots import BLUE, GREY, Axis, Plot, Series, colour, guide, overlaps, rows_axis
from fslib.report.sentences.prose import capitalised
from fslib.selection.curve import Curve

TOP = 15


def shares(data: Dataset, ranking: Ranking) -> Plot:
    top = ranking.order[:TOP]
    series = []
    for number, (name, scores) in enumerate(ranking.measures.items()):
        part = scaled(scores)[top] / len(ranking.measures)
        series.append(Series(MEASURES[name].title, part, np.arange(len(top)), "bars", colour(number)))
    down = rows_axis([data.labels[j] for j in top], capitalised(noun(data)))
    return Plot("Each filter's share in the score", Axis("Score, scaled from 0 to 1"), down, series, True)


def agreement(data: Dataset, ranking: Ranking) -> Plot:
    """How far the measures agree, by overlap at the top, since most genes tie at the bottom."""
    count = max(1, min(50, len(ranking.order) // 4))
    place = ranking.order.argsort()
    tops = [set(np.lexsort((place, -scores))[:count]) for scores in ranking.measures.values()]
    names = [MEASURES[name].title for name in ranking.measures]
    title = f"{capitalised(noun(data))}s shared among each filter's top {count}"
    return overlaps(title, "Filter", names, [[len(a & b) for b in tops] for a in tops])


def curve(
    found: Curve,
    data: Dataset,
    kept: int,
    overlays: bool = True,
    training: bool = False,
    each_model: bool = True,
) -> Plot:
    x = found.sizes.tolist()
    series = []
    if each_model:
        for number, (name, scores) in enumerate(zip(found.models, found.scores.mean(axis=0), strict=True), 1):
            series.append(Series(MODELS[name].title, x, scores, "path", colour(number), keys=x, size=1))
    if overlays and found.ranked_once is not None:
        series.append(Series("ranked once (optimistic)", x, found.ranked_once.mean(axis=0), "dashes", GREY))
    if training and found.training is not None:
        series.append(Series("training set (optimistic)", x, found.training.mean(axis=0), "dash-dots", GREY))
    guessing = "always guess the majority" if found.metric == "accuracy" else "guessing"
    series.append(guide(guessing, [x[-1], x[0]], [found.chance, found.chance]))
    low, high = found.average - found.error, found.average + found.error
    if kept:
        heights = np.concatenate([low, high, *(one.y for one in series)])
        series.append(Series("", [kept, kept], [np.nanmin(heights), np.nanmax(heights)]))
    name = f"average of {counted(len(found.models), 'model')} ± 1 SE"
    hover = [f"{size:,} retained" for size in x]
    series.append(Series(name, x, found.average, "path", BLUE, low, high, hover=hover, keys=x, size=3))
    across = f"{capitalised(noun(data))}s retained{' (log scale)' if found.wide else ''}"
    up = Axis(capitalised(METRICS[found.metric].title))
    return Plot("Click a point to set the cutoff", Axis(across, is_log=found.wide), up, series, is_wide=True)


def several_curves(table: pd.DataFrame) -> Plot:
    """A figure of the curves from `average_curves`."""
    series = []
    for number, (name, rows) in enumerate(table[table["model"] == "average"].groupby("dataset", sort=False)):
        shade, width = (GREY, 4) if name == "average" else (colour(number), 2)
        series.append(Series(name, rows["percent"], rows["score"], "path", shade, size=width))
    up = Axis(capitalised(METRICS[table["metric"].iloc[0]].title))
    return Plot("The curve over several datasets", Axis("Features retained (%)"), up, series, is_wide=True)
