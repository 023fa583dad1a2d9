"""Every further cohort in which the finished panel was tried."""

from fslib.evaluation.new_samples.validations import Validation
from fslib.evaluation.review.use import each_validation
from fslib.evaluation.scoring.assessment import outcomes_only
from fslib.evaluation.scoring.performance import HeldOutPredictions
from fslib.evaluation.wording import calls_behind, metric_title, with_ends
from fslib.report.blocks import Cited, Section, TextTable
from fslib.report.kinds import wording_for
from fslib.report.result import Result
from fslib.report.sentences.names import capitalised
from fslib.report.sentences.prose import INTERVALS, NO_VALUE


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
    return section.say(
        Cited(
            each_validation(result.validations, result.model),
            [TextTable("The final model in further cohorts", headings, rows, note)],
        )
    )


def _column(validation: Validation, result: Result) -> dict[str, str]:
    performance = validation.performance
    outcomes = outcomes_only(
        HeldOutPredictions(("",) * len(validation.y), validation.y, (), performance), result.data
    )
    cells = {
        "Samples": f"{len(validation.y):,} ({wording_for(outcomes.task).summary(outcomes)})",
        "Values": capitalised(validation.applied or "as measured"),
    }
    for estimate in filter(
        None,
        [validation.estimate(result.model), *map(performance.metrics.get, ["sensitivity", "specificity"])],
    ):
        shown = [with_ends(estimate), calls_behind(performance, estimate.metric)]
        cells[capitalised(metric_title(estimate))] = ": ".join(filter(None, shown))
    if calibration := validation.calibration:
        cells["Calibration slope"] = with_ends(calibration.slope)
        cells["Calibration intercept"] = with_ends(calibration.intercept)
    return cells
