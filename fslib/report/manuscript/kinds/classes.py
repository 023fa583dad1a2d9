"""Classes: the ROC curve, the table of calls, and the likelihood ratios."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from sklearn.metrics import roc_curve

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import Dataset
from fslib.evaluation.performance import Cohort
from fslib.evaluation.wording import with_interval
from fslib.outcomes.likelihood_ratios import likelihood_ratios
from fslib.outcomes.records import Estimate
from fslib.report.kinds.classes import MOST_NAMED, class_name
from fslib.report.manuscript.draft import Draft, Figure, Table
from fslib.report.manuscript.figures.features import each_member
from fslib.report.manuscript.figures.printing import COLOURS, ORANGE, diagonal, dot_size, one_plot, short
from fslib.report.manuscript.wording import NO_VALUE, where_tested, with_ends
from fslib.report.methods.material import Material
from fslib.report.result import Result
from fslib.selection.panel import Panel

GUIDELINES = ("TRIPOD+AI", "STARD")
CALIBRATION_NOTES = ("These figures hold only where the classes are as common as they were in this study.",)
LIMITATIONS = (
    "If cases and controls were sampled separately, the probabilities and predictive values do not hold at "
    "the prevalence of a clinic.",
)
MOST_COLUMNS = 7  # classes that a table can set side by side
MOST_DOTS = 150  # of one class in a small plot
FALSE_ALARMS = np.linspace(0, 1, 501)
_DASHES = ("-", "--", "-.")


def purpose(panel: Panel) -> str:
    if len(panel.classes) == 2:
        return f"to distinguish {class_name(panel.classes[1])} from {class_name(panel.classes[0])}"
    return f"to distinguish {len(panel.classes)} classes"


def parts(data: Dataset) -> dict[str, Mask]:
    if len(data.model_classes) > MOST_COLUMNS:
        return {}
    # Table 1 has its own column called "All", which is also a leukaemia.
    headings = [f"“{name}”" if name.casefold() == "all" else name for name in data.model_classes]
    return {heading: data.truth == c for c, heading in enumerate(headings)}


def tally(y: np.ndarray, classes: Sequence[str]) -> str:
    counts = [f"{(y == c).sum():,} {class_name(name)}" for c, name in enumerate(classes)]
    if len(counts) > MOST_NAMED:
        return f"{len(counts)} classes"
    return ", ".join(counts)


def event(panel: Panel) -> str:
    if len(panel.classes) == 2:
        return class_name(panel.classes[1])
    return "each class against the rest (pooled)"


def measures_note(panel: Panel) -> str:
    note = "MCC is the Matthews correlation coefficient."
    if len(panel.classes) == 2:
        return f"The positive class is {class_name(panel.classes[1])}. {note}"
    return f"Except for accuracy, each measure sets a class against the rest, and is a mean over them. {note}"


def add_performance(draft: Draft, material: Material, cohort: Cohort) -> None:
    metrics = cohort.performance.metrics
    where = where_tested(material)
    sentences = []
    if "auc" in metrics:
        curves = "curve" if len(cohort.performance.classes) == 2 else "curve of each class"
        sentences.append(f"{draft.figure(_roc_figure(cohort, material))} shows the ROC {curves}.")
    sentences.append(f"{draft.table(_calls_table(cohort, where))} sets the calls against the true classes.")
    if material.panel.threshold is not None and {"sensitivity", "specificity"} <= metrics.keys():
        sentences += _at_threshold(material, metrics["sensitivity"], metrics["specificity"])
    draft.say(*sentences)


def panel_figure(result: Result) -> Figure | None:
    data = result.prepared.data
    names = [short(name, 14) for name in data.model_classes]
    is_crowded = len(names) * max(map(len, names)) > 18

    def plot(axes: Axes, values: Floats) -> None:
        rng = np.random.default_rng(0)
        by_class = [values[(data.truth == c) & ~np.isnan(values)] for c in range(len(names))]
        for c, own in enumerate(by_class):
            dots = rng.permutation(own)[:MOST_DOTS]
            across = c + rng.uniform(-0.2, 0.2, len(dots))
            axes.plot(
                across,
                dots,
                ".",
                color=COLOURS[c % len(COLOURS)],
                markersize=dot_size(len(values)),
                alpha=0.6,
            )
        axes.boxplot(
            by_class,
            positions=range(len(names)),
            widths=0.6,
            showfliers=False,
            medianprops={"color": "black"},
        )
        axes.set_xticks(range(len(names)), names, rotation=90 if is_crowded else 0)

    against = "by class. Boxes give the median and quartiles, and dots are samples"
    if max(data.class_counts.values()) > MOST_DOTS:
        against += f", at most {MOST_DOTS} of a class"
    return each_member(result, plot, f"{against}.")


def _at_threshold(material: Material, sensitivity: Estimate, specificity: Estimate) -> list[str]:
    threshold = f"At the threshold of {material.panel.threshold:.3g}"
    if material.analysis.test is None:
        threshold = "With the threshold set anew in each training part"
    sentences = [
        f"{threshold}, sensitivity was {with_interval(sensitivity)} and specificity "
        f"{with_interval(specificity)}."
    ]
    ratios = likelihood_ratios(sensitivity, specificity)
    for name, ratio in {"positive": ratios.positive, "negative": ratios.negative}.items():
        if np.isnan(ratio.value):
            sentences.append(f"No call was {name}, so there is no {name} likelihood ratio.")
        else:
            ends = f"approximate 95% interval {_ratio(ratio.low)} to {_ratio(ratio.high)}"
            sentences.append(f"The {name} likelihood ratio was {_ratio(ratio.value)} ({ends}).")
    return sentences


def _ratio(value: float) -> str:
    if np.isinf(value):
        return "infinity"
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def _calls_table(cohort: Cohort, where: str) -> Table:
    """True classes down the side, the positive one of two first."""
    classes = list(cohort.performance.classes)
    counts = cohort.performance.confusion
    assert counts is not None
    if len(classes) == 2:
        classes.reverse()
        counts = counts[::-1, ::-1]
    repeats = 1 + cohort.folds[-1].repeat
    note = f"Counts are means over the {repeats} repeats, so they need not be whole." if repeats > 1 else ""

    headings = [f"Called {name}" for name in classes]
    shown = counts
    if len(classes) > MOST_COLUMNS:
        headings = ["Called rightly", "Called wrongly"]
        shown = np.c_[counts.diagonal(), counts.sum(axis=1) - counts.diagonal()]
    rows = [[name, *map(_count, row), _count(row.sum())] for name, row in zip(classes, shown, strict=True)]
    return Table(f"Calls against the true class, in {where}", ["True class", *headings, "Total"], rows, note)


def _count(mean: float) -> str:
    return f"{mean:,.1f}".removesuffix(".0") if np.isfinite(mean) else NO_VALUE


def mean_roc(cohort: Cohort, positive: int, *, by_size: bool) -> Floats | None:
    """The sensitivity at each of `FALSE_ALARMS`, averaged over the folds as the AUC is."""
    curves = []
    weights = []
    for fold in cohort.folds:
        case = cohort.y[fold.rows] == positive
        if case.any() and not case.all():
            false_alarms, hits, _ = roc_curve(case, fold.predictions[:, positive])
            curves.append(np.interp(FALSE_ALARMS, false_alarms, hits))
            weights.append(len(fold.rows) if by_size else 1)
    return np.average(curves, axis=0, weights=weights) if curves else None


def _roc_figure(cohort: Cohort, material: Material) -> Figure:
    where = where_tested(material)
    by_size = bool(material.data.batches)
    classes = cohort.performance.classes
    metrics = cohort.performance.metrics
    is_binary = len(classes) == 2

    def draw() -> Canvas:
        key_rows = 0 if is_binary else (len(classes) + 1) // 2
        drawn, axes = one_plot("1 − specificity", "Sensitivity", 3.1 + 0.15 * key_rows)
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        diagonal(axes)
        lines = {}
        for c in [1] if is_binary else range(len(classes)):
            if (curve := mean_roc(cohort, c, by_size=by_size)) is not None:
                dashes = _DASHES[c // len(COLOURS) % len(_DASHES)]
                lines[c] = axes.plot(np.r_[0, FALSE_ALARMS], np.r_[0, curve], linestyle=dashes)[0]
        if is_binary:
            axes.plot(1 - metrics["specificity"].value, metrics["sensitivity"].value, "o", color=ORANGE)
        else:
            names = [short(classes[c], 20) for c in lines]
            drawn.legend(list(lines.values()), names, loc="outside lower center", ncols=2)
        axes.text(1, 0.02, f"AUC {with_ends(metrics['auc'])}", ha="right")
        return drawn

    subject = "ROC curve" if is_binary else "ROC curves of each class against the rest,"
    legend = f"{subject} in {where}, with the AUC and its 95% interval."
    if len(cohort.folds) > 1:
        legend += f" A curve is the mean over the {len(cohort.folds)} held-out parts."
    if is_binary:
        legend += " The dot marks the sensitivity and specificity at the decision threshold."
    return Figure("roc", legend, draw)
