"""How firm the result is: against chance, for its size, from fold to fold, and from run to run."""

import math

from fslib.errors import counted
from fslib.evaluation.analysis import ABOVE_CHANCE
from fslib.evaluation.review.answers import NOT_VALIDATED, Answer, Remedy
from fslib.evaluation.review.evidence import Evidence
from fslib.evaluation.signal import has_signal, is_too_small, what_limits
from fslib.evaluation.wording import metric_title, with_interval

PERMUTATIONS = 99
SHUFFLES = 2
WANTED_WIDTH = 0.4  # of the distance from chance to a perfect score, so 0.2 for an AUC
WORTH_RECRUITING = 1.5  # times the samples that the study has, from which the lack of them is a concern
STEADY = 0.5


def signal(evidence: Evidence) -> Answer:
    analysis = evidence.analysis
    if analysis.estimate is None:
        return NOT_VALIDATED
    seen = f"The {metric_title(analysis.estimate)} is {with_interval(analysis.estimate)}"
    clear = has_signal(analysis, evidence.data)
    message = f"{seen}, which is clear of chance." if clear else f"{seen}, so chance is not ruled out."
    if clear and round(analysis.estimate.low, 2) == evidence.data.kind.chance:
        message = f"{seen}, which is only just clear of chance."
    average = analysis.cohorts.summary.average if analysis.cohorts and analysis.cohorts.summary else None
    if clear and average and not analysis.test and average.low <= evidence.data.kind.chance:
        message = f"{seen} for the average cohort. In each cohort on its own, it is clear of chance."
    test = analysis.permutations
    if test is None:
        remedy = Remedy(
            f"Test against {PERMUTATIONS} shuffles (slow)",
            f"--permutations {PERMUTATIONS}",
            recipe={"permutations": PERMUTATIONS, "validate": True},
        )
        if clear:
            return Answer("pass", message)
        return Answer("fail", message, remedy)
    message += f" Against {counted(len(test.scores), 'run')} on shuffled outcomes, p = {test.p:.3g}."
    was_matched = test.p > max(0.05, 1.5 / (len(test.scores) + 1))
    if clear:
        return Answer("warn" if was_matched else "pass", message)
    return Answer("warn" if test.p <= 0.05 else "fail", message)


def sample_size(evidence: Evidence) -> Answer:
    data = evidence.data
    kind = data.kind
    have = what_limits(data)
    if is_too_small(evidence.analysis, data):
        return Answer("fail", f"With {have}, the study can show differences but cannot validate a model.")
    cohort = evidence.analysis.evidence
    if cohort is None:
        return NOT_VALIDATED
    estimate = cohort.performance.metrics[kind.metric]
    width = estimate.high - estimate.low
    wanted = WANTED_WIDTH * (1 - kind.chance)
    seen = f"The interval of the {metric_title(estimate)} is {width:.2f} wide"
    size = len(data.samples)
    is_across_cohorts = bool(data.cohorts) and not evidence.analysis.test
    if evidence.analysis.test:
        size = len(cohort.samples)
        have = f"a test set of {counted(size, 'sample')}"
    elif is_across_cohorts:
        have = counted(len(set(data.batches or ())), "cohort")
    message = f"{seen}, from {have}."
    if (width / wanted) ** 2 < WORTH_RECRUITING:
        return Answer("pass", message)
    if is_across_cohorts:
        return Answer(
            "warn", message, advice="It allows for how cohorts differ, so more of them would narrow it."
        )
    needed = 10 * math.ceil(size * (width / wanted) ** 2 / 10)
    return Answer(
        "warn", f"{message} About {needed:,} samples like these, not {size:,}, would narrow it to {wanted:g}."
    )


def stability(evidence: Evidence) -> Answer:
    found = evidence.analysis.stability
    chance = evidence.analysis.shuffled_stability
    if found is None:
        return Answer("not_checked", "You named the whole panel, so nothing was chosen.")
    remedy = None
    if chance is None:
        seen = f"The stability was {found:z.2f}, where 1 means the same panel every time."
        remedy = Remedy("Compare with shuffled outcomes", "", recipe={"shuffles": SHUFFLES})
    else:
        seen = f"The stability was {found:z.2f}, against {chance:z.2f} on shuffled outcomes."
    chance = chance or 0.0
    if found < chance + ABOVE_CHANCE and evidence.analysis.is_always_rechosen:
        return Answer(
            "warn", f"{seen} Every repeat chose this panel again, whatever it chose besides.", remedy
        )
    if found < chance + ABOVE_CHANCE:
        return Answer("warn", seen, remedy, advice="Another cohort would give a different list.")
    if (found - chance) / (1 - chance) < STEADY:
        return Answer("warn", seen, remedy, advice="This is one of several possible panels.")
    return Answer("pass", f"{seen} Mostly the same panel was chosen each time.", remedy)


def choices(evidence: Evidence) -> Answer:
    analysis = evidence.analysis
    others = evidence.other_runs
    if analysis.recipe.picked:
        message = "These settings were picked after seeing their scores, so the estimate is optimistic."
        return Answer("warn", message)
    if others is None:
        message = "A run outside a study has no record of other runs. If you tried several, report them all."
        return Answer("not_checked", message)
    if not others:
        return Answer("pass", "This is the study's only validated run for this outcome.")
    if analysis.evidence is None:
        return NOT_VALIDATED
    own = analysis.evidence.performance.metrics[evidence.data.kind.metric]
    seen = (
        f"The study has {len(others) + 1} validated runs for this outcome, reruns included, whose "
        f"{metric_title(own)} goes from {min(own.value, *others):.2f} to {max(own.value, *others):.2f}."
    )
    if round(own.value, 2) >= round(max(others), 2) and round(own.value, 2) > round(min(others), 2):
        advice = "This is the highest, so its figure is optimistic if you chose it for that. Report them all."
        return Answer("warn", seen, advice=advice)
    return Answer("pass", f"{seen} This one does not outscore the rest. Report them all.")
