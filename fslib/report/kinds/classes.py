"""Classes, in words and plots."""

from __future__ import annotations

from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.errors import listed, spoken
from fslib.evaluation.wording import class_name
from fslib.outcomes.classes import LEAST_PROBABILITY
from fslib.outcomes.intervals import DRAWS
from fslib.report.kinds import CLIPPED, SCORE_INTERVAL, Cite, Wording, moderated_test
from fslib.report.plots import Axis, Plot, Series, bars, by_group, colour

if TYPE_CHECKING:
    from fslib.evaluation.analysis import Analysis
    from fslib.selection.panels.panel import Panel

MOST_NAMED = 12


class ClassesWording(Wording):
    VERB = "tell"
    MODEL = "classifier"
    LIMITATION = (
        "If cases and controls were sampled separately, the probabilities and predictive values do not hold "
        "at the prevalence of a clinic."
    )
    CALIBRATION_NOTE = (
        "Probabilities and their calibration hold only where the classes are as common as in this study."
    )
    GUIDELINES = ("TRIPOD+AI", "STARD")
    PATH_TARGET = "y is 1 for the positive class and 0 for the other"
    LOSS = f"its log loss, with no probability taken as less than {LEAST_PROBABILITY:g}"
    PENALTY = f"{CLIPPED}. The intercept is not penalised."

    def summary(self, data: Dataset) -> str:
        sizes = sorted(data.class_counts.items(), key=lambda item: -item[1])
        sizes = (
            [(name, data.class_counts[name]) for name in data.shown_classes] if data.class_order else sizes
        )
        named = ", ".join(f"{count:,} {class_name(name)}" for name, count in sizes[:MOST_NAMED])
        return f"{named} …" if len(sizes) > MOST_NAMED else named

    def headline(self, data: Dataset) -> str:
        if not data.positive:
            return self.summary(data).removesuffix(" …")
        other, case = (f"{class_name(name)} ({data.class_counts[name]:,})" for name in data.model_classes)
        return f"{case} against {other}"

    def characteristics(self, data: Dataset) -> dict[str, pd.Series]:
        return {"outcome": pd.Series(np.array(data.classes)[data.y])}

    def event(self, panel: Panel) -> str:
        return (
            class_name(panel.classes[1])
            if len(panel.classes) == 2
            else "each class against the rest (pooled)"
        )

    def predicted(self, data: Dataset) -> str:
        classes = data.model_classes
        if len(classes) == 2:
            return f"{class_name(classes[1])} from {class_name(classes[0])}"
        return f"the {len(classes)} classes apart"

    def purpose(self, panel: Panel) -> str:
        if len(panel.classes) == 2:
            return f"to distinguish {class_name(panel.classes[1])} from {class_name(panel.classes[0])}"
        return f"to distinguish {len(panel.classes)} classes"

    def recruits(self, count: int, panel: Panel) -> str:
        if len(panel.classes) == 2:
            return f"{count:,} cases and {count:,} controls"
        return f"{count:,} patients in each class"

    def file_columns(self, data: Dataset) -> dict[str, Any]:
        return {data.target: np.array(data.classes)[data.y]}

    def score_names(self, panel: Panel) -> list[str]:
        if len(panel.classes) == 2:
            return ["score"]
        return [f"score for {name}" for name in panel.classes]

    def formula_ending(self, panel: Panel) -> list[str]:
        if panel.threshold is None:
            shares = (f"{name} {share:.6g}" for name, share in zip(panel.classes, panel.shares, strict=True))
            return [
                "probability of a class = exp(its score) / the sum of exp(score) over the classes",
                "call the class with the highest probability / share, where the shares are: "
                f"{', '.join(shares)}",
            ]
        return [
            f"probability of {panel.classes[1]} = 1 / (1 + exp(-score))",
            f"call {panel.classes[1]} if that is {panel.threshold:.6g} or more, and otherwise "
            f"{panel.classes[0]}",
        ]

    def outcome(self, panel: Panel) -> str:
        names = [class_name(name) for name in panel.shown_classes]
        opening = f'The outcome was "{spoken(panel.target)}"'
        if len(names) == 2:
            return f"{opening}: {names[1]}, taken as positive, against {names[0]}."
        classes = f"{len(names)} {'ordered ' if panel.class_order else ''}classes"
        return f"{opening}, with {classes}: {listed(names, MOST_NAMED)}."

    def measures(self, analysis: Analysis, cite: Cite) -> list[str]:
        sentence = "Discrimination was measured by the area under the ROC curve (AUC)"
        if len(analysis.selection.panel.classes) > 2:
            sentence += ", as the mean over the classes of each against the rest"
        if analysis.selection.panel.class_order:
            sentence += (
                ", and by the concordance over ordered pairs: the share of pairs from different classes that "
                "the expected place in the order, from the predicted probabilities, put the right way round"
            )
        if analysis.nested is None or analysis.cohorts:
            return [f"{sentence}."]
        return [
            f"{sentence}.",
            "In cross-validation it was averaged over the folds, and the calls of all folds were pooled.",
        ]

    def intervals(self, panel: Panel) -> list[str]:
        several = " With K classes, V is the mean over each against the rest, times 2 / K."
        return [
            SCORE_INTERVAL + (several if len(panel.classes) > 2 else ""),
            f"The limits of a measure of calls are quantiles of {DRAWS:,} draws of the table of calls. Each "
            "of its K rows is drawn from a Dirichlet distribution, whose parameters are its counts of "
            "patients divided by f², plus 1 / K on the diagonal and 1 / (K(K − 1)) elsewhere.",
        ]

    def feature_test(self, analysis: Analysis, cite: Cite) -> str:
        statistic = "t" if len(analysis.selection.panel.classes) == 2 else "F"
        return moderated_test(statistic, analysis, cite)

    def methods(self, analysis: Analysis) -> list[str]:
        panel = analysis.selection.panel
        threshold = panel.threshold
        if threshold is None:
            return [
                "Each sample was called the class whose probability was highest relative to that class's "
                "share of the training samples."
            ]
        wanted = analysis.recipe.sensitivity
        positive = class_name(panel.classes[1])
        if not wanted and threshold == panel.shares[1]:
            return [f"Its decision threshold, {threshold:.3g}, was the share of {positive} in training."]
        aim = "maximise sensitivity plus specificity"
        if wanted:
            aim = f"reach a sensitivity of {wanted:g} for {positive}"
        return [f"Its decision threshold, {threshold:.3g}, was set on inner folds to {aim}."]

    def outcome_plot(self, data: Dataset) -> Plot:
        rows = [(name, data.class_counts[name], colour(c)) for c, name in enumerate(data.shown_classes)]
        return bars("Class balance", rows, Axis("Samples"), "Class")

    def sample_dots(self, data: Dataset, x: Floats, y: Floats) -> list[Series]:
        return by_group(x, y, data.samples, {name: data.coded([name]) == 0 for name in data.shown_classes})

    def values_plot(self, data: Dataset, values: Floats, title: str, up: Axis) -> Plot:
        classes = data.shown_classes
        places = data.coded(classes)
        series = []
        for c in np.unique(places):
            rows = places == c
            samples = list(compress(data.samples, rows))
            series.append(Series("", places[rows], values[rows], "box", colour(c), hover=samples))
        across = Axis(spoken(data.target), (-0.5, len(classes) - 0.5), dict(enumerate(classes)))
        return Plot(title, across, up, series)


WORDING = ClassesWording()
