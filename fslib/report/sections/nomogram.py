"""A linear model of one event as a nomogram: points for each input, and the probability for their total."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.special import logit

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.errors import spoken
from fslib.evaluation.wording import class_name
from fslib.models.saved import Linear
from fslib.report.blocks import Figure
from fslib.report.kinds.times import horizon_of
from fslib.report.plots import BLACK, BLUE, Axis, Plot, Series, round_ticks, rows_axis
from fslib.report.result import Result
from fslib.selection.panels.panel import Panel

MOST_INPUTS = 20
MOST_CODES = 4  # an input with no more numbers than this gets a tick for each
POINTS_PER_LETTER = 1.1
CHANCES = np.array([1, 2, *range(5, 100, 5), 98, 99]) / 100

Scale = list[tuple[float, str]]  # the place and the label of each tick


def nomogram(result: Result) -> Figure | None:
    """The nomogram, if the model is linear, short, and gives the probability of one event."""
    panel = result.model
    model = panel.members[0].model
    has_one_event = panel.prognosis or len(panel.classes) == 2
    is_short = len(panel.members) == 1 and len(panel.features) + len(panel.covariates) <= MOST_INPUTS
    if not (isinstance(model, Linear) and has_one_event and is_short):
        return None
    inputs = panel.inputs(result.evidence.data)
    scales = [_contributions(panel, model, inputs, j) for j in range(len(inputs.features))]
    least = [min(place for place, _ in scale) for scale in scales]
    spans = [max(place for place, _ in scale) - low for scale, low in zip(scales, least, strict=True)]
    if not max(spans) > 0:
        return None
    per_point = max(spans) / 100
    series = [_series(list(round_ticks(0, 100, 11).items()), 0, BLACK)]
    for j, (scale, low) in enumerate(zip(scales, least, strict=True)):
        points = [((place - low) / per_point, label) for place, label in scale]
        series.append(_series(points, len(series), BLUE, j in inputs.categories))
    # The last two scales are drawn so that the greatest total reaches the right edge.
    most = sum(spans) / per_point
    totals = [(100 * total / most, label) for total, label in round_ticks(0, most, 11).items()]
    series.append(_series([*totals, (100, "")], len(series), BLACK))
    event, scores = _scores_at_chances(panel)
    places = 100 * (scores - model.intercepts[0] - sum(least)) / sum(spans)
    chances = [(place, f"{chance:g}") for place, chance in zip(places, CHANCES, strict=True)]
    series.append(_series([tick for tick in chances if 0 <= tick[0] <= 100], len(series), BLACK))
    features = [result.brief_names[j] for j in result.analysis.selection.columns]
    names = ["Points", *features, *map(spoken, panel.covariates), "Total points", "Probability"]
    plot = Plot("Nomogram", Axis("", (-6, 106), {}), rows_axis(names), series, has_rows=True, is_wide=True)
    legend = (
        "Nomogram of the final model. Find each input on its line, and read its points straight above, on "
        f"the top line. Find their sum under “Total points”, and read the probability of {event} below it. "
        "Inputs are on the model's scale, and each line spans the values that the model met, within its "
        "limits."
    )
    return Figure("nomogram", legend, plot)


def _contributions(panel: Panel, model: Linear, inputs: Dataset, j: int) -> Scale:
    """What some values of one input add to the score."""
    member = list(panel.members[0].columns)
    own = panel.encoder.owners[member] == j
    ticks = _ticks(panel, model, inputs, j, int(np.argmax(own)))
    values = np.full((len(ticks), len(inputs.features)), np.nan)
    values[:, j] = list(ticks)
    X = panel.encoder.apply(replace(inputs, values=values))[:, member]
    if model.limits is not None:
        X = X.clip(*model.limits)
    return list(zip(X[:, own] @ model.weights[0, own], ticks.values(), strict=True))


def _ticks(panel: Panel, model: Linear, inputs: Dataset, j: int, place: int) -> Mapping[float, str]:
    """Values of one input with their labels. `place` is that of its first column in the model."""
    seen = np.unique(np.nan_to_num(inputs.values[:, j], nan=panel.encoder.fill[j]))
    if j in inputs.categories:
        return {code: inputs.categories[j][int(code)] for code in seen}
    if len(seen) <= MOST_CODES:
        return {value: f"{value:.3g}" for value in seen}
    column = panel.members[0].columns[place]
    ends = seen[[0, -1]]
    if panel.encoder.usual is not None:
        ends = ends.clip(*panel.encoder.usual[:, column])
    if model.limits is not None:
        ends = ends.clip(
            *model.limits[:, place] * panel.encoder.spread[column] + panel.encoder.centre[column]
        )
    return round_ticks(ends[0], ends[1], 9) | {end: f"{end:z.3g}" for end in ends}


def _scores_at_chances(panel: Panel) -> tuple[str, Floats]:
    """The event, and the score that gives it each of CHANCES."""
    if panel.prognosis is None:
        return class_name(panel.classes[1]), logit(CHANCES)
    risks = np.linspace(-15, 15, 3001)
    chances = panel.prognosis.baselines.chances(np.c_[risks, 0 * risks], panel.prognosis.horizon)[:, 0]
    average = ", at an average risk of competing events" if panel.prognosis.competing else ""
    return f"the event by {horizon_of(panel)}{average}", np.interp(CHANCES, chances, risks, np.nan, np.nan)


def _thinned(scale: Scale) -> Scale:
    """Of a number's ticks, those whose labels have room, and both ends."""
    ticks = sorted(scale)
    kept = ticks[:1]
    for tick in ticks[1:-1]:
        if _has_room(kept[-1], tick) and _has_room(tick, ticks[-1]):
            kept.append(tick)
    return kept + ticks[1:][-1:]


def _series(scale: Scale, row: int, colour: str, is_categorical: bool = False) -> Series:
    """Ticks that are still too close share one label."""
    ticks = sorted(scale) if is_categorical else _thinned(scale)
    labelled = ticks[:1]
    for place, label in ticks[1:]:
        if _has_room(labelled[-1], (place, label)):
            labelled.append((place, label))
        else:
            before, earlier = labelled.pop()
            labelled.append(((before + place) / 2, f"{earlier}{', ' if is_categorical else ' to '}{label}"))
    marks = {place: "" for place, _ in ticks} | dict(labelled)
    return Series("", list(marks), [row] * len(marks), "scale", colour, labels=list(marks.values()))


def _has_room(left: tuple[float, str], right: tuple[float, str]) -> bool:
    return right[0] - left[0] >= POINTS_PER_LETTER * (1 + (len(left[1]) + len(right[1])) / 2)
