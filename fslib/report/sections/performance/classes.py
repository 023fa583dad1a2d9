"""Classes: the ROC curve, the table of calls, and the likelihood ratios."""

import numpy as np

from fslib.evaluation.cohorts.left_out import across_cohorts
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.scoring.curves import precision_curve, roc_curve
from fslib.evaluation.wording import calls_behind, class_name, mean_count, with_ends, with_interval
from fslib.outcomes.intervals import likelihood_ratios
from fslib.outcomes.metrics import judged_classes
from fslib.report.blocks import Cited, Figure, Section, TextTable
from fslib.report.plots import BLACK, BLUE, ZERO_TO_ONE, Axis, Plot, Series, colour, guide

MOST_COLUMNS = 7  # classes that a table can set side by side


def add_to(section: Section, assessment: Assessment, where: str) -> None:
    performance = assessment.cohort.performance
    metrics = performance.metrics
    exhibits: list[TextTable | Figure] = [_calls_table(assessment, where)]
    if "auc" in metrics:
        exhibits.append(_roc_figure(assessment, where))
        section.extras.append(_precision_figure(assessment))
    if len(performance.classes) > 2 or not {"sensitivity", "specificity"} <= metrics.keys():
        assert performance.confusion is not None
        right = f"{mean_count(performance.confusion.trace())} of {mean_count(performance.confusion.sum())}"
        section.say(Cited(f"In {where}, the right class was called for {right} samples", exhibits))
        return
    threshold = f"In {where}, at the threshold of {assessment.panel.threshold:.3g}"
    if assessment.is_cross_validated:
        threshold = "With the threshold set anew in each training part"
    rates = [
        f"{name} was {with_interval(metrics[name])}: {calls_behind(performance, name)}"
        for name in ("sensitivity", "specificity")
    ]
    section.say(f"{threshold}, {rates[0]}.", Cited(f"The {rates[1]}", exhibits), *_ratios(assessment))


def _ratios(assessment: Assessment) -> list[str]:
    performance = assessment.cohort.performance
    control, case = map(class_name, performance.classes)
    ratios = likelihood_ratios(performance.metrics["sensitivity"], performance.metrics["specificity"])
    sentences = []
    for sign, called, ratio in (("positive", case, ratios.positive), ("negative", control, ratios.negative)):
        if np.isnan(ratio.value):
            sentences.append(f"No sample was called {called}, so there is no {sign} likelihood ratio.")
        else:
            ends = f"approximate 95% interval {_ratio(ratio.low)} to {_ratio(ratio.high)}"
            sentences.append(
                f"For a call of {called}, the {sign} likelihood ratio was {_ratio(ratio.value)} ({ends})."
            )
    return sentences


def _ratio(value: float) -> str:
    if np.isinf(value):
        return "infinity"
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def _in_order(assessment: Assessment) -> tuple[str, ...]:
    classes = assessment.cohort.performance.classes
    return assessment.panel.class_order if set(assessment.panel.class_order) == set(classes) else classes


def _calls_table(assessment: Assessment, where: str) -> TextTable:
    """True classes down the side, the positive one of two first."""
    modelled = assessment.cohort.performance.classes
    classes = modelled[::-1] if len(modelled) == 2 else _in_order(assessment)
    places = [modelled.index(name) for name in classes]
    assert assessment.cohort.performance.confusion is not None
    counts = assessment.cohort.performance.confusion[np.ix_(places, places)]
    note = ""
    if assessment.repeats > 1:
        note = f"Counts are means over the {assessment.repeats} repeats, so they need not be whole."
    headings = [f"Called {name}" for name in classes]
    shown = counts
    if len(classes) > MOST_COLUMNS:
        headings = ["Called rightly", "Called wrongly"]
        shown = np.c_[counts.diagonal(), counts.sum(axis=1) - counts.diagonal()]
    rows = [[name, *map(mean_count, [*row, row.sum()])] for name, row in zip(classes, shown, strict=True)]
    return TextTable(
        f"Calls against the true class, in {where}", ["True class", *headings, "Total"], rows, note
    )


def _roc_figure(assessment: Assessment, where: str) -> Figure:
    """Each AUC in the key is the area under its curve."""
    cohort = assessment.cohort
    classes = cohort.performance.classes
    metrics = cohort.performance.metrics
    is_binary = len(classes) == 2
    series = [guide("", [0, 1], [0, 1])]
    legend = [f"ROC curve in {where}, with the AUC and its 95% interval."]
    if assessment.is_cross_validated and assessment.data.cohorts:
        series += _each_cohort(assessment)
        legend.append("Each curve is that of one cohort, when it was left out.")
    else:
        for place, name in enumerate(() if is_binary else _in_order(assessment)):
            if curve := roc_curve(cohort.y, assessment.folds, classes.index(name)):
                series.append(Series(name, curve.x, curve.y, "dashes", colour(place)))
        mean = roc_curve(cohort.y, assessment.folds)
        assert mean
        series.append(
            Series(f"AUC {with_ends(metrics['auc'])}", mean.x, mean.y, "line", BLUE if is_binary else BLACK)
        )
        if len(cohort.folds) > 1:
            legend.append(f"It is averaged over the {len(cohort.folds)} held-out parts, as the AUC is.")
    across, up = "1 − specificity", "Sensitivity"
    if is_binary:
        across = f"1 − specificity (in {class_name(classes[0])})"
        up += f" ({class_name(classes[1])} found)"
        series.append(
            Series("", [1 - metrics["specificity"].value], [metrics["sensitivity"].value], "dots", BLACK)
        )
        legend.append("The dot marks the calls at the decision threshold.")
    else:
        legend.append("A solid curve is the mean over the classes, each against the rest.")
    plot = Plot("Held-out ROC curve", Axis(across, ZERO_TO_ONE), Axis(up, ZERO_TO_ONE), series)
    return Figure("roc", " ".join(legend), plot)


def _each_cohort(assessment: Assessment) -> list[Series]:
    curves = filter(None, (roc_curve(assessment.cohort.y, [fold]) for fold in assessment.folds))
    each = across_cohorts(assessment.data, assessment.folds).each
    return [
        Series(f"{one.cohort}: AUC {with_ends(one.estimate)}", curve.x, curve.y, "line", colour(number))
        for number, (one, curve) in enumerate(zip(each, curves, strict=True))
    ]


def _precision_figure(assessment: Assessment) -> Figure:
    cohort = assessment.cohort
    classes = cohort.performance.classes
    series = []
    for place, name in enumerate(_in_order(assessment)):
        if classes.index(name) in judged_classes(cohort.y, len(classes)):
            curve = precision_curve(cohort.y, cohort.folds, classes.index(name))
            series.append(
                Series(name, curve.x, curve.y, "line", BLUE if len(classes) == 2 else colour(place))
            )
    plot = Plot(
        "Precision and recall",
        Axis("Recall (sensitivity)", ZERO_TO_ONE),
        Axis("Precision", ZERO_TO_ONE),
        series,
    )
    return Figure(
        "precision", "Of the calls of a class, the share that is right, against the share of it found.", plot
    )
