"""The wording for classes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fslib.dataset.dataset import Dataset
from fslib.errors import listed, spoken
from fslib.evaluation.wording import class_name
from fslib.report.kinds import Cite, moderated_test

if TYPE_CHECKING:
    from fslib.evaluation.analysis import Analysis
    from fslib.selection.panels.panel import Panel

VERB = "tell"
MODEL = "classifier"
POOLING_NOTES = ()
LIMITATION = (
    "If cases and controls were sampled separately, the probabilities and predictive values do not hold at "
    "the prevalence of a clinic."
)
CALIBRATION_NOTE = (
    "Probabilities and their calibration hold only where the classes are as common as in this study."
)
GUIDELINES = ("TRIPOD+AI", "STARD")
MOST_NAMED = 12


def summary(data: Dataset) -> str:
    sizes = sorted(data.class_counts.items(), key=lambda item: -item[1])
    sizes = [(name, data.class_counts[name]) for name in data.shown_classes] if data.class_order else sizes
    named = ", ".join(f"{count:,} {class_name(name)}" for name, count in sizes[:MOST_NAMED])
    return f"{named} …" if len(sizes) > MOST_NAMED else named


def headline(data: Dataset) -> str:
    if not data.positive:
        return summary(data).removesuffix(" …")
    other, case = (f"{class_name(name)} ({data.class_counts[name]:,})" for name in data.model_classes)
    return f"{case} against {other}"


def characteristics(data: Dataset) -> dict[str, pd.Series]:
    return {"outcome": pd.Series(np.array(data.classes)[data.y])}


def event(panel: Panel) -> str:
    return class_name(panel.classes[1]) if len(panel.classes) == 2 else "each class against the rest (pooled)"


def predicted(data: Dataset) -> str:
    classes = data.model_classes
    if len(classes) == 2:
        return f"{class_name(classes[1])} from {class_name(classes[0])}"
    return f"the {len(classes)} classes apart"


def purpose(panel: Panel) -> str:
    if len(panel.classes) == 2:
        return f"to distinguish {class_name(panel.classes[1])} from {class_name(panel.classes[0])}"
    return f"to distinguish {len(panel.classes)} classes"


def recruits(count: int, panel: Panel) -> str:
    if len(panel.classes) == 2:
        return f"{count:,} cases and {count:,} controls"
    return f"{count:,} patients in each class"


def file_columns(data: Dataset) -> dict[str, Any]:
    return {data.target: np.array(data.classes)[data.y]}


def score_names(panel: Panel) -> list[str]:
    if len(panel.classes) == 2:
        return ["score"]
    return [f"score for {name}" for name in panel.classes]


def formula_ending(panel: Panel) -> list[str]:
    if panel.threshold is None:
        shares = (f"{name} {share:.6g}" for name, share in zip(panel.classes, panel.shares, strict=True))
        return [
            "probability of a class = exp(its score) / the sum of exp(score) over the classes",
            f"call the class with the highest probability / share, where the shares are: {', '.join(shares)}",
        ]
    return [
        f"probability of {panel.classes[1]} = 1 / (1 + exp(-score))",
        f"call {panel.classes[1]} if that is {panel.threshold:.6g} or more, and otherwise {panel.classes[0]}",
    ]


def outcome(panel: Panel) -> str:
    names = [class_name(name) for name in panel.shown_classes]
    if len(names) == 2:
        return f'The outcome was "{spoken(panel.target)}": {names[1]}, taken as positive, against {names[0]}.'
    classes = f"{len(names)} {'ordered ' if panel.class_order else ''}classes"
    return f'The outcome was "{spoken(panel.target)}", with {classes}: {listed(names, MOST_NAMED)}.'


def selection(analysis: Analysis) -> list[str]:
    return []


def measures(analysis: Analysis, cite: Cite) -> list[str]:
    sentence = "Discrimination was measured by the area under the ROC curve (AUC)"
    if len(analysis.selection.panel.classes) > 2:
        sentence += ", as the mean over the classes of each against the rest"
    if analysis.selection.panel.class_order:
        sentence += (
            ", and by the concordance over ordered pairs: the share of pairs from different classes that the "
            "expected place in the order, from the predicted probabilities, put the right way round"
        )
    if analysis.nested is None or analysis.cohorts:
        return [f"{sentence}."]
    return [
        f"{sentence}.",
        "In cross-validation it was averaged over the folds, and the calls of all folds were pooled.",
    ]


def feature_test(analysis: Analysis, cite: Cite) -> str:
    statistic = "t" if len(analysis.selection.panel.classes) == 2 else "F"
    return moderated_test(statistic, analysis, cite)


def methods(analysis: Analysis) -> list[str]:
    panel = analysis.selection.panel
    threshold = panel.threshold
    if threshold is None:
        return [
            "Each sample was called the class whose probability was highest relative to that class's share "
            "of the training samples."
        ]
    wanted = analysis.recipe.sensitivity
    positive = class_name(panel.classes[1])
    if not wanted and threshold == panel.shares[1]:
        return [f"Its decision threshold, {threshold:.3g}, was the share of {positive} in training."]
    aim = "maximise sensitivity plus specificity"
    if wanted:
        aim = f"reach a sensitivity of {wanted:g} for {positive}"
    return [f"Its decision threshold, {threshold:.3g}, was set on inner folds to {aim}."]
