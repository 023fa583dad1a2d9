"""What the review and the run's circumstances mean for a result, in the words that every form of it uses."""

from itertools import compress

import numpy as np

from fslib.dataset.layers import layer_of
from fslib.errors import listed
from fslib.evaluation.wording import metric_title, stated, with_interval
from fslib.findings import Finding
from fslib.report.result import Result

STATUS_WORDS = {"fail": "Failed", "warn": "Concern", "pass": "Passed", "not_checked": "Not checked"}
OUT_OF_DATE = "Out of date: an earlier step has changed since this run. Search again for current results."

# The checks of what, other than biology, could account for an estimate.
FLAWS = {
    "patients": "repeated patients",
    "batch": "a batch effect",
    "total_signal": "the samples' totals",
    "missingness": "missing values that follow the outcome",
    "confounder": "a confounder",
}

# What each of the review's concerns means for a paper.
MEANINGS = {
    "signal": "The panel was not firmly shown to do better than chance.",
    "sample_size": "The study was small for its purpose.",
    "patients": "One person may have had samples on both sides of a split, which flatters the estimate.",
    "batch": "The result may partly reflect where or when the samples were measured.",
    "total_signal": "The result may reflect dilution, depth or loading, or a disease that shifts everything.",
    "missingness": "Which values were missing was itself related to the outcome.",
    "confounder": "A clinical characteristic may account for much of the result.",
    "added_value": "The panel was not shown to add to the clinical information.",
    "baseline": "Another model did as well as the panel, or better.",
    "stability": "Another cohort may well give a different panel.",
    "calibration": "The predictions cannot be quoted to a patient as they are.",
    "subgroups": "Performance was uneven between subgroups.",
    "threshold": "The intended sensitivity was not reached.",
    "choices": "This analysis was one of several, so its estimate may be optimistic.",
    "external": "The panel was not confirmed in every cohort that tested it.",
}

WHY_WITHHELD = {
    "prefiltered": "The candidates had been picked by this outcome, on these same samples.",
    "mistyped_outcome": "One outcome lay so far from the others that it would have decided the estimate.",
    "batch": "The outcome could not be told from the batch.",
}

_PARTS = {
    "baselines": "the baselines",
    "allowed": "baselines without the features that were kept out",
    "clinical": "the checks of clinical columns",
    "dependence": "the allowance for unequal batches and drift, without which the interval is too narrow",
}
_MISTAKES = ("other_labels", "mistyped_cell", "mistyped_outcome", "missing_code", "censored", "time_unit")


def not_computed(result: Result) -> str:
    """A sentence on what this run lacks and a new one would have. Empty if it lacks nothing."""
    parts = [_PARTS[name] for name in result.analysis.not_computed]
    return f"Not computed in this run: {listed(parts)}." if parts else ""


def explanations(result: Result) -> str:
    """What accounts for the result as well as the panel does. Blank if nothing does."""
    return listed(FLAWS[item.id] for item in result.review if item.explains)


def mistakes(result: Result) -> list[Finding]:
    """The warnings about the data that could move the estimate, and that no check of the review takes up."""
    return [found for found in result.data.findings if found.warning and found.kind in _MISTAKES]


def alignment_sentences(result: Result) -> list[str]:
    """What was done to a test set's scale, and what it gave without that."""
    alignment = result.reported.alignment
    if alignment is None:
        return []
    if alignment.like:
        return [
            f'The test set was standardised with the means and deviations of the cohort "{alignment.like}".'
        ]
    what = "test set"
    if result.model.layers and alignment.rescaling:
        moved = compress(result.model.features, ~np.isnan(alignment.rescaling.own.mean))
        what = f"test set's {listed(dict.fromkeys(map(layer_of, moved)))}"
    sentences = [
        f"The {what} was on another scale, so each {result.noun} was first standardised within it, without "
        "its outcomes, and given the training mean and deviation."
    ]
    if unaligned := alignment.unaligned:
        sentences.append(f"On the values as measured, {stated(unaligned)}.")
    return sentences


def before_and_after(result: Result) -> str:
    """What a remedy did to the estimate and to the panel. Empty unless the run came from one."""
    if result.remedy is None:
        return ""
    before = result.remedy.before
    sentences = [f"Remedy: {result.remedy.label}."]
    if before.estimate and result.estimate:
        sentences.append(
            f"The {metric_title(result.estimate)} was {with_interval(before.estimate)} before, and is "
            f"{with_interval(result.estimate)} after."
        )
    if result.estimate and (added := result.analysis.added_by_features):
        sentences.append(f"That includes the covariates, to which the panel adds {with_interval(added)}.")
    earlier, later = (set(one.model.features) for one in (before, result))
    sentences.append(
        f"The panel kept {len(earlier & later)} of its {len(earlier)}, and now has {len(later)}."
    )
    return " ".join(sentences)
