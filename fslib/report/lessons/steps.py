"""Lessons that follow the ranking, the cutoff and a search on the demos."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from fslib.catalogue import MEASURES
from fslib.dataset.preparing.preparation import Preparation
from fslib.kernels.filters import cut_points
from fslib.models.scorer import CrossValidated, HeldOut
from fslib.models.splitter import inner_splits
from fslib.rank.ranking import Ranking, scaled
from fslib.report.figures import ranking as figures
from fslib.report.figures.samples import one_feature
from fslib.report.lessons import LessonAnswer, demo
from fslib.report.plots import GREY, ORANGE, Axis, Plot, Series, bars, colour
from fslib.search.problem import Scored
from fslib.search.tribrid import lcm_fitness, tribrid_steps
from fslib.selection.curve import WIDE, Curve, compute_curve
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import rank_features

CANDIDATES = 40


class LessonStep(NamedTuple):
    move: str
    reached: Scored  # with its LCM
    auc: float


@cache
def _ranking(key: str) -> Ranking:
    return rank_features(make_recipe(demo(key), "uefs"), demo(key))


def filters(place: int) -> LessonAnswer:
    """The leukaemia gene at this place in the ensemble, from its values to its score."""
    data = demo("golub")
    ranking = _ranking("golub")
    j = int(ranking.order[place - 1])
    rows = data.values[:, j].argsort()
    cuts = cut_points(data.values[rows, j], data.y[rows].astype(np.int64), len(data.classes))
    strip = one_feature(data, j, Preparation())
    lines = [Series("", [-0.5, len(data.classes) - 0.5], [cut, cut], "dashes", GREY) for cut in cuts]
    places = {name: 1 + int((scores > scores[j] + 1e-12).sum()) for name, scores in ranking.measures.items()}
    shares = [
        (f"{MEASURES[name].title}: {scores[j]:.2f}", scaled(scores)[j], colour(number))
        for number, (name, scores) in enumerate(ranking.measures.items())
    ]
    shares.append(("Ensemble", ranking.score[j], GREY))
    across = Axis("Scaled: 0 is the worst gene, 1 the best", (0, 1))
    five = bars("Five scores on one scale, and their mean", shares, across, "Measure and raw score")
    sentence = _levels_and_places(len(cuts), list(places.values()), place)
    return LessonAnswer(sentence, [replace(strip, series=[*strip.series, *lines]), replace(five, height=380)])


def _levels_and_places(cuts: int, places: list[int], in_ensemble: int) -> str:
    if not cuts:
        return "No cut separates the classes well enough, so it has one level and every filter gives it 0."
    lines = "line cuts" if cuts == 1 else "lines cut"
    levels = f"The dashed {lines} this gene into {cuts + 1} levels."
    if min(places) < max(places):
        placed = f"The filters place it from {min(places)} to {max(places)}"
    elif places[0] < in_ensemble:
        placed = f"Every filter puts it in a tie for place {places[0]}"
    else:
        placed = f"Every filter puts it at {places[0]}"
    return f"{levels} {placed}; the ensemble puts it at {in_ensemble}."


@cache
def leukaemia_curve() -> Curve:
    return compute_curve(make_recipe(demo("golub"), "uefs"), demo("golub"), overlays=True)


def cutoff(kept: int) -> LessonAnswer:
    """The lesson's answer for one cutoff. `kept` is one of the curve's sizes."""
    curve = leukaemia_curve()
    assert curve.ranked_once is not None
    at = curve.sizes.tolist().index(kept)
    everything = f"all {curve.sizes[0]:,} gives"
    if at == 0:
        accuracy = f"Keeping {everything} an accuracy of {curve.average[0]:.2f}."
    else:
        accuracy = (
            f"Keeping {kept:,} gives an accuracy of {curve.average[at]:.2f}, "
            f"and keeping {everything} {curve.average[0]:.2f}."
        )
    sentence = (
        f"{accuracy} Ranking once on all samples would claim {curve.ranked_once[:, at].mean():.2f}. "
        f"The fewest within one standard error of the best is {curve.suggested:,}, "
        f"but a search is given at least {WIDE}, so that it has a choice."
    )
    figure = figures.curve(curve, demo("golub"), kept)
    return LessonAnswer(sentence, [replace(figure, title="Accuracy against genes retained")])


@cache
def search_path(price: float) -> list[LessonStep]:
    """Each move with its AUC, among the Alzheimer's demo's best features. A path with a swap is preferred."""
    data = demo("ad_data")
    X = data.values[:, _candidates()]
    y = data.coded(data.model_classes)
    auc = CrossValidated(HeldOut(X, y, inner_splits(data, 5, 0), "naive_bayes", 0), "auc")
    fitness = lcm_fitness(auc, len(data.features), price)
    for start in range(CANDIDATES):
        moves = list(tribrid_steps(start, CANDIDATES, CANDIDATES, fitness))
        if any(move.name == "swap" for move in moves):
            break
    return [LessonStep(move.name, move.reached, float(auc([move.reached.features])[0])) for move in moves]


def search(price: float, step: int) -> LessonAnswer:
    """Up to this step, from 1. `price` is the AUC that a panel of twice the size must gain."""
    path = search_path(price)
    taken = path[:step]
    last = taken[-1]
    names = np.array(demo("ad_data").labels)[_candidates()]
    now = set(last.reached.features)
    before = set(taken[-2].reached.features) if step > 1 else set()
    came = ", ".join(names[sorted(now - before)])
    went = ", ".join(names[sorted(before - now)])
    told = {
        "start": f"Start with {came}.",
        "add": f"Add {came}, which helps most.",
        "swap": f"No addition pays, so a forward search would stop here. Swapping {went} for {came} escapes.",
        "drop": f"Drop {went}, which no longer earns its place.",
    }
    panel = ", ".join(names[list(last.reached.features)])
    sentence = f"{told[last.move]} The panel is now {panel}, with an AUC of {last.auc:.3f}."
    return LessonAnswer(sentence, [_path_figure(path, step)])


def _path_figure(path: list[LessonStep], step: int) -> Plot:
    """The axes fit the whole path, so that they stay still from step to step."""
    taken = path[:step]
    x = list(range(1, step + 1))
    moves = [f"{one.move} ({len(one.reached.features)})" for one in taken]
    series = [
        Series("AUC", x, [one.auc for one in taken], "path", labels=moves),
        Series("LCM", x, [one.reached.score for one in taken], "path", ORANGE),
    ]
    every_score = [one.auc for one in path] + [one.reached.score for one in path]
    across = Axis("Step", (0.5, len(path) + 0.5), {n: str(n) for n in range(1, len(path) + 1)})
    up = Axis("Score", (min(every_score) - 0.01, max(every_score) + 0.02))
    return Plot("The search so far", across, up, series, is_wide=True)


def _candidates() -> list[int]:
    return [j for j in _ranking("ad_data").order.tolist() if j not in demo("ad_data").categories][:CANDIDATES]
