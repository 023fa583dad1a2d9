"""The review, the baselines and the calibration, as tables and sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from fslib.errors import listed
from fslib.evaluation.baselines import TITLES, Baseline
from fslib.evaluation.review.answers import Item
from fslib.evaluation.review.design import REPEATS
from fslib.evaluation.review.probes import probes_of_unknown_genes
from fslib.evaluation.signal import is_too_small
from fslib.evaluation.wording import metric_title, with_interval
from fslib.outcomes.records import Calibration
from fslib.report.result import Result
from fslib.report.verdict import explained_verdict, verdict

STATUS_WORDS = {"fail": "Failed", "warn": "Concern", "pass": "Passed", "not_checked": "Not checked"}
STUDY_MIX = (
    "Probabilities, their calibration and the decision curve hold only where the classes are as common as "
    "in this study. If cases and controls were picked, that is not so in the clinic."
)
BASELINES_NOTE = (
    "Each baseline ran on the panel's own folds, with the same covariates. The panel's lead is its score "
    "less the baseline's, with a paired interval."
)
OVERSTATED = (
    "Effect sizes, ratios and p-values describe each feature alone, in all the samples. The panel's features "
    "were picked for being extreme, so their effects are overstated."
)
_PARTS = {
    "baselines": "the baselines",
    "clinical": "the checks of clinical columns",
    "dependence": "the allowance for unequal batches and drift, without which the interval is too narrow",
}
_BASELINE_COLUMNS = ["baseline", "value", "low", "high", "difference", "difference_low", "difference_high"]


@dataclass(frozen=True)
class Flaw:
    name: str
    findings: tuple[str, ...] = ()  # the kinds of warning about the data that its check follows up


FLAWS = {
    "patients": Flaw("repeated patients", REPEATS),
    "batch": Flaw("a batch effect"),
    "total_signal": Flaw("the samples' totals", ("totals",)),
    "missingness": Flaw("missing values that follow the outcome", ("missing_by_class",)),
    "confounder": Flaw("a confounder"),
}


def not_computed(result: Result) -> str:
    """A sentence on what this run lacks and a new one would have. Empty if it lacks nothing."""
    parts = [_PARTS[name] for name in result.analysis.not_computed]
    return f"Not computed in this run: {listed(parts)}." if parts else ""


def main_concern(result: Result) -> Item | None:
    """The gravest concern that the verdict does not state itself."""
    analysis = result.analysis
    stated = {"signal", "stability", "threshold"}
    if analysis.added_by_features:
        stated.add("added_value")
    if analysis.recipe.picked:
        stated.add("choices")
    if is_too_small(analysis, result.data):
        stated.add("sample_size")
    return next((item for item in result.concerns if item.id not in stated), None)


def may_be_false(result: Result) -> bool:
    """Whether the review found something other than biology that could account for the estimate."""
    return any(item.id in FLAWS for item in result.concerns)


def explanations(result: Result) -> str:
    """What accounts for the result as well as the panel does. Blank if nothing does."""
    return listed(FLAWS[item.id].name for item in result.review if item.explains)


def concern_sentences(result: Result) -> str:
    """The main concern, and the names of any other flaws."""
    main = main_concern(result)
    if main is None:
        return ""
    sentences = f"Main concern: {main.message}"
    if others := [FLAWS[item.id].name for item in result.concerns if item.id in FLAWS and item is not main]:
        sentences += f" The review also warns of {listed(others)}."
    adds_nothing = any(item.id == "added_value" and item is not main for item in result.concerns)
    if adds_nothing and not result.analysis.added_by_features:
        sentences += " The panel was not shown to add to the clinical columns."
    return sentences


def verdict_before_concern(result: Result) -> str:
    """The verdict, less the warnings about the data that `concern_sentences` takes further."""
    raised = [FLAWS[item.id] for item in result.concerns if item.id in FLAWS]
    covered = {kind for flaw in raised for kind in flaw.findings}
    findings = tuple(finding for finding in result.data.findings if finding.kind not in covered)
    data = replace(result.data, findings=findings)
    if by := explanations(result):
        return explained_verdict(result.analysis, data, by, result.is_withheld)
    sentences = verdict(result.analysis, data)
    return f"{sentences} {probes_of_unknown_genes(result.evidence)}".strip()


def reviewed_verdict(result: Result) -> str:
    return f"{verdict_before_concern(result)} {concern_sentences(result)}".strip()


def review_records(items: Sequence[Item]) -> list[dict[str, str]]:
    """As ``result.json`` has them."""
    return [{"id": item.id, "status": item.status, "message": item.message} for item in items]


def review_lines(result: Result) -> list[str]:
    """For a terminal: each concern with its remedy, and then only the names of the other checks."""
    lines = ["Review:"]
    for item in result.concerns:
        said_above = item is main_concern(result)
        line = f"  {STATUS_WORDS[item.status]}, {item.id}: {'see above.' if said_above else item.message}"
        if item.remedy and item.remedy.option:
            line += f" Remedy: {item.remedy.option}"
        lines.append(line)
    for status in ("pass", "not_checked"):
        if names := [item.id for item in result.review if item.status == status]:
            lines.append(f"  {STATUS_WORDS[status]}: {', '.join(names)}.")
    return lines


def baselines_table(baselines: Sequence[Baseline]) -> pd.DataFrame:
    """As ``baselines.csv`` has them. The difference is the panel's score less the baseline's."""
    rows = []
    for baseline in baselines:
        own = baseline.estimate
        gap = baseline.difference
        rows.append([baseline.name, own.value, own.low, own.high, gap.value, gap.low, gap.high])
    return pd.DataFrame(rows, columns=_BASELINE_COLUMNS)


def baselines_in_words(baselines: Sequence[Baseline]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Baseline": TITLES[baseline.name],
            metric_title(baseline.estimate): with_interval(baseline.estimate),
            "The panel's lead": with_interval(baseline.difference),
            "The baseline": baseline.standing,
        }
        for baseline in baselines
    )


def review_table(result: Result) -> pd.DataFrame:
    """The concerns first."""
    rest = [item for item in result.review if not item.is_concern]
    rest.sort(key=lambda item: item.status != "pass")
    rows = [(item.question, STATUS_WORDS[item.status], item.message) for item in (*result.concerns, *rest)]
    return pd.DataFrame(rows, columns=["Question", "Status", "Answer"])


def calibration_table(calibration: Calibration) -> pd.DataFrame:
    rows = [
        (
            "Calibration slope",
            with_interval(calibration.slope),
            "Ideally 1. Less: too extreme. More: too cautious.",
        ),
        (
            "Calibration intercept",
            with_interval(calibration.intercept),
            "Ideally 0. More: predictions too low.",
        ),
    ]
    if calibration.brier is not None:
        meaning = (
            f"Mean squared error of the probabilities. A guess scores {calibration.brier_by_chance:.3f}."
        )
        rows.append(("Brier score", f"{calibration.brier:.3f}", meaning))
    return pd.DataFrame(rows, columns=["Measure", "Held-out value", "Meaning"])


def before_and_after(before: Result, after: Result) -> str:
    """What a remedy did to the estimate and to the panel."""
    earlier, later = (set(result.panel["feature"]) for result in (before, after))
    kept = f"The panel kept {len(earlier & later)} of its {len(earlier)} members, and now has {len(later)}."
    old = before.estimate
    new = after.estimate
    if old is None or new is None:
        return kept
    change = f"The {metric_title(new)} was {with_interval(old)} before, and is {with_interval(new)} after."
    if added := after.analysis.added_by_features:
        change += f" That includes the covariates, to which the panel adds {with_interval(added)}."
    return f"{change} {kept}"
