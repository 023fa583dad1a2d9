"""Figures and names as a sentence gives them."""

from collections.abc import Sequence

from fslib.catalogue import METRICS
from fslib.errors import listed
from fslib.outcomes.records import Calibration, Estimate, Performance

SMALLEST_P = 0.001


def with_interval(estimate: Estimate) -> str:
    """An estimate in words, such as ``0.81 (95% interval 0.62 to 0.94)``."""
    return f"{figure(estimate.metric, estimate.value)} (95% interval {ends(estimate)})"


def stated(estimate: Estimate) -> str:
    """A clause such as ``the AUC was 0.81 (95% interval 0.62 to 0.94)``."""
    return f"the {metric_title(estimate)} was {with_interval(estimate)}"


def with_ends(estimate: Estimate) -> str:
    """An estimate such as ``0.81 (0.62 to 0.94)``, for a table whose note names the interval."""
    return f"{figure(estimate.metric, estimate.value)} ({ends(estimate)})"


def against_chance(estimate: Estimate, chance: float) -> str:
    """A clause to follow it, unless it is clear of chance."""
    if estimate.high < chance:
        return ", which is worse than chance"
    return "" if estimate.low > chance else ", which is not clear of chance"


def ends(estimate: Estimate) -> str:
    return " to ".join(_end(estimate.metric, value) for value in (estimate.low, estimate.high))


def _end(metric: str, value: float) -> str:
    """One that would round to 0.00 gets a digit more, which shows on which side of zero it lies."""
    shown = figure(metric, value)
    return f"{value:.1g}" if shown == "0.00" and abs(value) >= 1e-4 else shown


def figure(metric: str, value: float) -> str:
    return METRICS[metric].shown(value) if metric in METRICS else f"{value:z.2f}"


def metric_title(estimate: Estimate) -> str:
    return METRICS[estimate.metric].title


def p_value(p: float) -> str:
    return f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p = {p:.2g}"


def class_name(name: str) -> str:
    """Quoted where it would otherwise read as a number or a stray letter."""
    return name if len(name) > 2 and name[0].isalpha() else f"“{name}”"


def mean_count(count: float) -> str:
    """A count that was averaged over repeats, and so need not be whole."""
    return f"{count:,.1f}".removesuffix(".0")


def calls_behind(performance: Performance, metric: str) -> str:
    """The counts behind a share of one of two classes, such as ``active found, 11 of 13``, or nothing."""
    if performance.confusion is None or len(performance.classes) != 2:
        return ""
    control, case = map(class_name, performance.classes)
    (cleared, false_alarms), (missed, found) = performance.confusion
    shares = {
        "sensitivity": (f"{case} found", found, missed),
        "recall": (f"{case} found", found, missed),
        "specificity": (f"{control} cleared", cleared, false_alarms),
        "precision": (f"calls of {case} right", found, false_alarms),
    }
    if metric not in shares:
        return ""
    what, right, wrong = shares[metric]
    return f"{what}, {mean_count(right)} of {mean_count(right + wrong)}"


def with_calls(estimate: Estimate, performance: Performance) -> str:
    """A table's cell, such as ``0.85 (0.58 to 0.96): active found, 11 of 13``."""
    return ": ".join(filter(None, [with_ends(estimate), calls_behind(performance, estimate.metric)]))


def calibration_fault(found: Calibration) -> str:
    """What is clearly wrong with the predictions, if anything is."""
    faults = {
        "did not clearly follow the outcome": found.slope.low <= 0 and found.slope.high < 1,
        "were too extreme": found.slope.high < 1,
        "were too cautious": found.slope.low > 1,
        "ran too low": found.intercept.low > 0,
        "ran too high": found.intercept.high < 0,
    }
    return next((fault for fault, holds in faults.items() if holds), "")


def calibration_sentences(found: Calibration) -> list[str]:
    sentences = [
        f"The calibration slope was {with_interval(found.slope)} and the intercept "
        f"{with_interval(found.intercept)}; the ideal values are 1 and 0."
    ]
    if fault := calibration_fault(found):
        sentences.append(f"The predictions thus {fault}.")
    if found.brier is not None:
        sentences.append(
            f"The Brier score was {found.brier:.3f}, against {found.brier_by_chance:.3f} for giving everyone "
            "the same probability."
        )
    return sentences


def quoted(names: Sequence[str], conjunction: str = "and") -> str:
    """A list such as ``"age", "sex" and "stage"``, or the first few and a count of the rest."""
    return listed((f'"{name}"' for name in names), conjunction=conjunction)
