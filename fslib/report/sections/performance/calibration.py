"""Whether the predictions can be taken at face value, and whether acting on them would help."""

import math

from fslib.evaluation.scoring import curves, risk_groups
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.wording import calibration_sentences, class_name
from fslib.outcomes.intervals import predictive_values
from fslib.report.blocks import Cited, Figure, Pointer, Section
from fslib.report.kinds import wording_for
from fslib.report.kinds.times import curve_name
from fslib.report.plots import BLUE, GREEN, ORANGE, ZERO_TO_ONE, Axis, Plot, Series, guide
from fslib.selection.panels.panel import Panel


def calibration_section(assessment: Assessment, where: str) -> Section:
    section = Section("Calibration")
    if assessment.calibration is None:
        return section.say("The held-out samples were too alike for calibration to be estimated.")
    first, *others = calibration_sentences(assessment.calibration)
    section.say(
        f"In {where}, t{first[1:]}", *others, wording_for(assessment.panel.kind.task).CALIBRATION_NOTE
    )
    if figure := _calibration_figure(assessment, where):
        compared = (
            f"The predicted probability of {_event(assessment.panel)} was set against what was observed"
        )
        decision = decision_figure(assessment, where)
        benefit = (
            Pointer("A decision curve gives the net benefit of acting on it", [decision]) if decision else ""
        )
        section.say(Pointer(compared, [figure]), benefit)
    return section


def use_at_prevalence(assessment: Assessment, where: str, prevalence: float) -> Section:
    """What two classes' calls are worth where this share are cases."""
    metrics = assessment.cohort.performance.metrics
    control, case = map(class_name, assessment.panel.classes)
    values = predictive_values(metrics["sensitivity"].value, metrics["specificity"].value, prevalence)
    calls = {
        f"{case} would be right (PPV)": values.positive,
        f"{control} would be right (NPV)": values.negative,
    }
    shares = [f"{share:.0%} of the calls of {call}" for call, share in calls.items() if not math.isnan(share)]
    sentence = f"Where {100 * prevalence:.3g}% are {case}, {', and '.join(shares)}"
    return Section("").say(Cited(sentence, [decision_figure(assessment, where, prevalence)]))


def decision_figure(assessment: Assessment, where: str, prevalence: float | None = None) -> Figure | None:
    """The decision curve at this share with the outcome, or else at the study's own."""
    curve = assessment.net_benefit(assessment.cohort.folds, prevalence)
    if curve is None:
        return None
    model = "By the panel with the covariates" if assessment.panel.covariates else "By the panel"
    series = [Series(model, curve.thresholds, curve.panel, "line", BLUE)]
    alternatives = "on everyone or on no one"
    if clinical := assessment.net_benefit(assessment.clinical_folds, prevalence):
        series.append(Series("By the clinical model", clinical.thresholds, clinical.panel, "line", GREEN))
        alternatives = f"by the clinical model, {alternatives}"
    series += [
        Series("On everyone", curve.thresholds, curve.everyone, "dashes", ORANGE),
        guide("On no one", [0, 1], [0, 0]),
    ]
    up = Axis("Net benefit", (-0.15 * curve.prevalence, 1.1 * curve.prevalence))
    legend = (
        f"Decision curve in {where}: the net benefit of acting when the predicted probability of "
        f"{_event(assessment.panel)} reaches a threshold, against acting {alternatives}. It holds where "
        f"{100 * curve.prevalence:.3g}% have that outcome."
    )
    return Figure(
        "decision-curve", legend, Plot("Decision curve", Axis("Threshold probability", (0, 1)), up, series)
    )


def _calibration_figure(assessment: Assessment, where: str) -> Figure | None:
    if prognosis := assessment.panel.prognosis:
        groups = risk_groups.calibration_groups(assessment, prognosis.horizon)
        observed = f"Observed share ({curve_name(assessment.cohort.y)})"
    else:
        groups = curves.calibration_groups(assessment)
        observed = "Observed share"
    if groups is None:
        return None
    series = [
        guide("", [0, 1], [0, 1]),
        Series("", groups.x, groups.y, "dots", BLUE, groups.low, groups.high),
    ]
    plot = Plot(
        "Calibration", Axis("Predicted probability", ZERO_TO_ONE), Axis(observed, ZERO_TO_ONE), series
    )
    predictions = "The first repeat's predictions" if assessment.repeats > 1 else "The predictions"
    legend = (
        f"Calibration of the predicted probability of {_event(assessment.panel)}, in {where}. {predictions} "
        "were sorted into groups of equal size. Bars are 95% intervals, and perfect calibration lies on the "
        "dotted line."
    )
    return Figure("calibration", legend, plot)


def _event(panel: Panel) -> str:
    return wording_for(panel.kind.task).event(panel)
