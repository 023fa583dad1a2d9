"""The panel in every sample. It names them, so it is for the user's own screen."""

import numpy as np

from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.preparation import Preparation
from fslib.report.figures.samples import thinned
from fslib.report.plots import Axis, Plot, Series, colour
from fslib.report.result import Result
from fslib.report.sentences.prose import capitalised

MOST_ROWS = 40
MOST_SAMPLES = 400


def heat_map(result: Result) -> Plot:
    columns = result.columns[:MOST_ROWS]
    data = result.prepared.data.select(np.array(columns, int))
    by_outcome = np.argsort(data.kind.as_number(data.truth), kind="stable")
    data = thinned(data.take(by_outcome), MOST_SAMPLES)
    X = Encoder.learn(data, Preparation(encode="ordinal"))[1] * data.abundance_signs
    x, y = map(np.arange, X.shape)
    series = [Series("SD from the mean", x, y, "heat", hover=data.samples, shades=X.T.round(2))]
    for number, name in enumerate(result.data.shown_classes):
        if len(rows := np.flatnonzero(data.coded([name]) == 0)):
            series.append(
                Series(name, [rows[0] - 0.5, rows[-1] + 0.5], [-1, -1], "line", colour(number), size=6)
            )
    across = Axis("Samples, in order of outcome", (-0.5, len(x) - 0.5), {})
    names = dict(enumerate(result.data.labels[j] for j in columns))
    down = Axis(capitalised(result.noun), (len(y) - 0.5, -1.5), names)
    return Plot("The panel in every sample", across, down, series, True, True, height=190 + 20 * len(y))
