"""Every further cohort in which the finished panel was tried, and how large the next must be."""

from collections.abc import Sequence

from fslib.errors import listed
from fslib.evaluation.new_samples.validations import Validation
from fslib.evaluation.review.use import each_validation
from fslib.evaluation.scoring.assessment import needed, outcomes_only
from fslib.evaluation.scoring.performance import HeldOutPredictions
from fslib.evaluation.wording import figure, metric_title, with_calls, with_ends
from fslib.report.blocks import Cited, Section, TextTable
from fslib.report.result import Result
from fslib.report.sentences.prose import INTERVALS, NO_VALUE, capitalised

WIDTHS = (0.2, 0.1)


def validations_section(result: Result) -> Section:
    section = Section("Further cohorts")
    if not result.validations:
        return section
    columns = [_column(one, result) for one in result.validations]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [[name, *(column.get(name, NO_VALUE) for column in columns)] for name in names]
    headings = ["", *(one.name for one in result.validations)]
    note = (
        f"{INTERVALS} Any recalibration came after these figures. Samples of the study's own patients do "
        "not count."
    )
    table = TextTable("The final model in further cohorts", headings, rows, note)
    return section.say(Cited(each_validation(result.validations, result.model), [table]))


def _column(validation: Validation, result: Result) -> dict[str, str]:
    performance = validation.performance
    outcomes = outcomes_only(
        HeldOutPredictions(("",) * len(validation.y), validation.y, (), performance), result.data
    )
    cells = {
        "Samples": f"{len(validation.y):,} ({result.wording.summary(outcomes)})",
        "Values": capitalised(validation.applied or "as measured"),
    }
    rates = map(performance.metrics.get, ["sensitivity", "specificity"])
    for estimate in filter(None, [validation.estimate(result.model), *rates]):
        cells[capitalised(metric_title(estimate))] = with_calls(estimate, performance)
    if calibration := validation.calibration:
        cells["Calibration slope"] = with_ends(calibration.slope)
        cells["Calibration intercept"] = with_ends(calibration.intercept)
    return cells


def next_study_section(result: Result, widths: Sequence[float] = WIDTHS) -> Section:
    """The section on the next study, which is empty unless there is a signal to confirm."""
    section = Section("The next study")
    assessment = result.assessment
    if assessment is None or result.conclusion != "signal" or result.recipe.picked:
        return section
    estimate = assessment.cohort.performance.metrics[result.data.kind.metric]
    sizes = [
        f"about {result.wording.recruits(count, result.model)} for a width of {width:g}"
        for width in widths
        if (count := needed(assessment, width))
    ]
    return section.say(
        f"If the {metric_title(estimate)} is again {figure(estimate.metric, estimate.value)} in a new "
        f"cohort, its 95% interval there will need {listed(sizes)}."
    )
