"""Whether the panel is fit for use: its predictions, its threshold, every kind of patient, another cohort."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from fslib.arrays import Mask
from fslib.checks.associations import SIGNIFICANT
from fslib.dataset import vocabulary as words
from fslib.dataset.clinical import ClinicalColumn, Role
from fslib.errors import counted
from fslib.evaluation.cohorts.left_out import AcrossCohorts
from fslib.evaluation.new_samples.validations import Validation
from fslib.evaluation.review.answers import NOT_VALIDATED, Answer
from fslib.evaluation.review.evidence import Evidence
from fslib.evaluation.scoring.paired import resampled_weights
from fslib.evaluation.signal import has_signal
from fslib.evaluation.wording import (
    against_chance,
    calibration_fault,
    calibration_sentences,
    calls_behind,
    metric_title,
    quoted,
    with_interval,
)
from fslib.models.splitter import units
from fslib.selection.panels.panel import Panel

TOLERABLE_ERROR = 0.1  # the mean distance between a probability and its recalibrated value
NEAR_SLOPE = 0.8  # from this to its inverse, a calibration slope is near enough to 1
LEAST_IN_SUBGROUP = 15
LEAST_SCARCE = 5  # of its smallest class or its events
MOST_SUBGROUPS = 24
RESAMPLES = 100
LEAST_SHORTFALL = 0.1


@dataclass(frozen=True)
class _Subgroup:
    column: str
    name: str
    value: float
    rest: float  # the score among all the other samples
    p: float  # that it falls this far short of them by chance


def calibration(evidence: Evidence) -> Answer:
    if evidence.assessment is None:
        return NOT_VALIDATED
    found = evidence.assessment.calibration
    if found is None:
        return Answer("not_checked", "The held-out samples are too alike to draw a calibration line through.")
    seen = " ".join(calibration_sentences(found))
    mix = " These figures hold only for this study's mix of classes." if evidence.data.class_counts else ""
    is_near = NEAR_SLOPE <= found.slope.value <= 1 / NEAR_SLOPE
    if calibration_fault(found) and (found.error > TOLERABLE_ERROR or not is_near):
        advice = "Recalibrate them before quoting one to a patient."
        if found.slope.low <= 0 and found.slope.high < 1:
            advice = "So quote none to a patient."
        return Answer("warn", seen, advice=advice + mix)
    if not is_near:
        return Answer("not_checked", f"These samples cannot settle it. {seen}", advice=mix.strip())
    return Answer("pass", seen, advice=f"The predictions lie close to what was observed.{mix}")


def subgroups(evidence: Evidence) -> Answer:
    described = evidence.columns(Role.CHARACTERISTIC)
    columns = [column for column in described if words.matches([column.name], words.SUBGROUP)[0]]
    columns += evidence.columns(Role.BATCH)
    parts = [(column, name, members) for column in columns for name, members in _parts(column).items()]
    large = [part for part in parts if _can_judge(evidence, part[2]) and _can_judge(evidence, ~part[2])]
    scored = [_scored(evidence, *part) for part in large[:MOST_SUBGROUPS]]
    scored = [subgroup for subgroup in scored if np.isfinite(subgroup.p)]
    if not scored:
        return Answer("not_checked", "No column gives sex, age or site with enough samples in each part.")

    title = metric_title(evidence.estimate)
    short = [s for s in scored if s.p < SIGNIFICANT * 5 / len(scored) and s.rest - s.value >= LEAST_SHORTFALL]
    if short:
        worst = min(short, key=lambda subgroup: subgroup.p)
        return Answer(
            "warn",
            f'The panel does worse where "{worst.column}" is {worst.name}: the {title} is '
            f"{worst.value:.2f} there, and {worst.rest:.2f} in the other samples.",
        )
    lowest = min(scored, key=lambda subgroup: subgroup.value)
    names = quoted(list(dict.fromkeys(subgroup.column for subgroup in scored)))
    return Answer(
        "pass",
        f"Across {names}, the {title} goes from {lowest.value:.2f} "
        f'(where "{lowest.column}" is {lowest.name}) '
        f"to {max(subgroup.value for subgroup in scored):.2f}. No part is clearly worse than the rest.",
    )


def threshold(evidence: Evidence) -> Answer:
    wanted = evidence.analysis.recipe.sensitivity
    cohort = evidence.analysis.evidence
    if wanted is None:
        return Answer("not_checked", "No sensitivity was asked for.")
    if cohort is None or "sensitivity" not in cohort.performance.metrics:
        return NOT_VALIDATED
    reached = cohort.performance.metrics["sensitivity"]
    message = (
        f"A sensitivity of {wanted:g} was asked for, and held-out samples gave {with_interval(reached)}: "
        f"{calls_behind(cohort.performance, 'sensitivity')}."
    )
    if round(reached.value, 2) >= round(wanted, 2):
        return Answer("pass", message)
    return Answer("fail" if reached.high < wanted else "warn", message)


def external(evidence: Evidence) -> Answer:
    own = _own_cohorts(evidence)
    if not evidence.validations:
        return own
    panel = evidence.analysis.selection.panel
    message = f"{each_validation(evidence.validations, panel)}."
    if own.status != "not_checked":
        message = f"{own.message} {message}"
    if own.status in ("warn", "fail") or not all(
        one.is_clear_of_chance(panel) for one in evidence.validations if one.estimate(panel)
    ):
        return Answer("warn", message)
    is_judged = own.status == "pass" or any(one.estimate(panel) for one in evidence.validations)
    return Answer("pass" if is_judged else "not_checked", message)


def each_validation(validations: Sequence[Validation], panel: Panel) -> str:
    """A sentence, without its full stop, that leaves none of them out."""
    parts = []
    for one in validations:
        where = f'in "{one.name}" ({", ".join(filter(None, [counted(len(one.y), "sample"), one.applied]))})'
        if (estimate := one.estimate(panel)) is None:
            parts.append(f"{where} the outcome did not vary")
        else:
            doubt = against_chance(estimate, panel.kind.chance)
            parts.append(f"{where} the {metric_title(estimate)} was {with_interval(estimate)}{doubt}")
    return f"The finished panel was tried on further samples: {'; '.join(parts)}"


def _own_cohorts(evidence: Evidence) -> Answer:
    analysis = evidence.analysis
    if analysis.cohorts and (analysis.test is None or analysis.recipe.test_share):
        return _left_out_cohorts(evidence, analysis.cohorts)
    if analysis.test is None or analysis.estimate is None or analysis.recipe.test_share:
        return Answer(
            "not_checked", "This run has no second cohort.", advice="Try the panel on one with Predict."
        )
    message = (
        f"In {len(analysis.test.samples):,} samples from a separate file, the "
        f"{metric_title(analysis.estimate)} is {with_interval(analysis.estimate)}"
    )
    if has_signal(analysis, evidence.data):
        return Answer("pass", f"{message}.")
    return Answer("warn", f"{message}, which is not clear of chance.")


def _left_out_cohorts(evidence: Evidence, across: AcrossCohorts) -> Answer:
    opening = f"Each of {len(across.each)} cohorts tested a panel that was chosen without it"
    unclear = [one.cohort for one in across.each if one.estimate.low <= evidence.data.kind.chance]
    if unclear:
        return Answer("warn", f"{opening}. The result is not clear of chance in {quoted(unclear)}.")
    return Answer("pass", f"{opening}, and in each the result is clear of chance.")


def _parts(column: ClinicalColumn) -> dict[str, Mask]:
    cells = column.cells
    if column.is_numeric and cells.nunique() > 2:
        middle = cells.median()
        return {
            f"up to {middle:g}": (cells <= middle).to_numpy(),
            f"over {middle:g}": (cells > middle).to_numpy(),
        }
    form = "{:g}" if column.is_numeric else "{}"
    return {form.format(level): (cells == level).to_numpy() for level in sorted(cells.dropna().unique())}


def _can_judge(evidence: Evidence, members: Mask) -> bool:
    data = evidence.data
    y = data.truth[members]
    if members.sum() < LEAST_IN_SUBGROUP or not data.kind.can_score(y):
        return False
    return data.kind.scarcest(y, units(data)[members], data.model_classes).units >= LEAST_SCARCE


def _scored(evidence: Evidence, column: ClinicalColumn, name: str, members: Mask) -> _Subgroup:
    """The first row of weights is the study itself, and the others resample its patients."""
    data = evidence.data
    weights = np.vstack([np.ones(len(members)), resampled_weights(units(data), RESAMPLES)])
    both = np.vstack([weights * members, weights * ~members])
    inside, outside = np.split(data.kind.weighted_scores(data.truth, evidence.cohort.folds, both), 2)
    # Perfect scores do not vary under resampling, though more samples would show mistakes.
    error = np.hypot(np.std(inside[1:] - outside[1:]), 1 / min(members.sum(), (~members).sum()))
    p = ndtr((inside[0] - outside[0]) / error)
    return _Subgroup(column.label, name, float(inside[0]), float(outside[0]), float(p))
