"""A lesson on why a ratio of two genes can be read in one patient, and a single gene cannot."""

import numpy as np

from fslib.report.lessons import Answer
from fslib.report.plots import Axis, Plot, Series, colour, guide
from fslib.report.render.screen import to_plotly

PATIENTS = 40  # in each class
FLIP = 1.5  # by which A leads B in a case, and B leads A in a control, in log2


def ratios(level: float, offset: float) -> Answer:
    """A new laboratory reads every gene `level` higher, and gene A a further `offset` higher than gene B."""
    rng = np.random.default_rng(0)
    case = np.arange(2 * PATIENTS) % 2 == 1
    loading = rng.normal(level, 0.5, len(case))
    half = np.where(case, FLIP, -FLIP) / 2
    a = 8 + half + loading + offset + rng.normal(0, 0.4, len(case))
    b = 8 - half + loading + rng.normal(0, 0.4, len(case))
    span = [min(a.min(), b.min(), 7), max(a.max(), b.max())]
    dots = [
        Series(name, b[case == c], a[case == c], "dots", colour(c))
        for c, name in enumerate(["control", "case"])
    ]
    rules = {"Gene A above the old threshold": [8, 8], "Gene A above gene B": span}
    return Answer(
        f"In the new laboratory, gene A alone calls {np.mean((a > 8) == case):.0%} of the patients "
        f"correctly. Its ratio to gene B calls {np.mean((a > b) == case):.0%}.",
        [
            to_plotly(
                Plot(title, Axis("Gene B (log2)"), Axis("Gene A (log2)"), [*dots, guide("", span, line)])
            )
            for title, line in rules.items()
        ],
    )
