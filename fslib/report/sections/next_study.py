"""How many patients would confirm the panel."""

from collections.abc import Sequence

from fslib.errors import listed
from fslib.evaluation.scoring.assessment import needed
from fslib.evaluation.wording import figure, metric_title
from fslib.report.blocks import Section
from fslib.report.kinds import wording_for
from fslib.report.result import Result

WIDTHS = (0.2, 0.1)


def next_study_section(result: Result, widths: Sequence[float] = WIDTHS) -> Section:
    """The section on the next study, which is empty unless there is a signal to confirm."""
    section = Section("The next study")
    assessment = result.assessment
    if assessment is None or result.conclusion != "signal" or result.recipe.picked:
        return section
    estimate = assessment.cohort.performance.metrics[result.data.kind.metric]
    wording = wording_for(result.data.task)
    sizes = [
        f"about {wording.recruits(count, result.model)} for a width of {width:g}"
        for width in widths
        if (count := needed(assessment, width))
    ]
    return section.say(
        f"If the {metric_title(estimate)} is again {figure(estimate.metric, estimate.value)} in a new "
        f"cohort, its 95% interval there will need {listed(sizes)}."
    )
