"""The review: each question, the function that answers it, and what the run may then claim."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from fslib.dataset.dataset import Dataset
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.review import artefacts, baselines, design, strength, use
from fslib.evaluation.review.answers import NOT_VALIDATED, Answer, Item
from fslib.evaluation.review.evidence import Evidence
from fslib.evaluation.review.explanations import explaining
from fslib.evaluation.signal import has_signal, is_too_small
from fslib.findings import Finding

Conclusion = Literal["signal", "no_signal", "explained_otherwise", "not_validated"]
ACCOUNTS = "follows the outcome, and once all such things are allowed for, the panel shows nothing clear."

# These checks find faults of measurement, which make the estimate false. A clinical confounder leaves it
# true as a prediction, and takes away only the claim that the features matter.
ARTEFACTS = ("batch", "total_signal", "missingness")
WITHHELD = Answer("not_checked", "The held-out scores measure how the samples were handled.")
_WITHOUT_FIGURES = ("patients", "total_signal", "missingness", "confounder", "stability")


@dataclass(frozen=True)
class Check:
    question: str
    answer: Callable[[Evidence], Answer]
    needs_folds: bool = True
    needs_power: bool = True  # it would pass a tiny study whatever the truth
    suspect: str = ""  # what it suspects, for a check that passed until the suspects were taken together
    findings: tuple[str, ...] = ()  # the kinds of warning that ask the same of the data before the run


CHECKS = {
    "signal": Check("Is it better than chance?", strength.signal, needs_folds=False),
    "sample_size": Check("Were there enough patients?", strength.sample_size, needs_folds=False),
    "patients": Check(
        "Is one person on both sides of a split?",
        design.patients,
        needs_folds=False,
        needs_power=False,
        findings=design.REPEATS,
    ),
    "batch": Check("Does it hold at another site, plate or date?", design.batch, suspect="A batch"),
    "total_signal": Check(
        "Is it depth, dilution or loading?",
        artefacts.total_signal,
        suspect="The samples' overall level",
        findings=("totals",),
    ),
    "missingness": Check(
        "Is it which values are missing?",
        artefacts.missingness,
        suspect="Which values are missing",
        findings=("missing_by_class",),
    ),
    "confounder": Check(
        "Is it age, sex or another clinical column?", design.confounder, suspect="A clinical column"
    ),
    "added_value": Check("Does it add to what the clinic knows?", baselines.added_value),
    "baseline": Check("Would one marker do as well, or another model better?", baselines.baseline),
    "stability": Check("Would another cohort give the same panel?", strength.stability),
    "calibration": Check("Can the predictions be taken at face value?", use.calibration, needs_folds=False),
    "subgroups": Check("Does it work for both sexes, at all ages and sites?", use.subgroups),
    "threshold": Check("Was the wanted sensitivity reached?", use.threshold, needs_folds=False),
    "choices": Check(
        "Was the winner picked from many runs?", strength.choices, needs_folds=False, needs_power=False
    ),
    "external": Check("Has it been tried on another cohort?", use.external, needs_folds=False),
}

# The gravest first: what can make the estimate false, then what makes the panel less useful.
GRAVITY = (
    "signal",
    "patients",
    "batch",
    "total_signal",
    "missingness",
    "confounder",
    "external",
    "choices",
    "threshold",
    "added_value",
    "baseline",
    "subgroups",
    "sample_size",
    "stability",
    "calibration",
)


def review(evidence: Evidence) -> tuple[Item, ...]:
    """An item for each of `CHECKS`, in their order."""
    too_small = is_too_small(evidence.analysis, evidence.data)
    answers = {}
    for name, check in CHECKS.items():
        is_answerable = evidence.analysis.nested is not None or not check.needs_folds
        answer = check.answer(evidence) if is_answerable else NOT_VALIDATED
        if too_small and check.needs_power and answer.status == "pass":
            answer = Answer("not_checked", f"There are too few samples to judge. {answer.message}")
        warned = [found for found in evidence.data.findings if found.warning and found.kind in check.findings]
        if warned and answer.status == "not_checked":
            answer = Answer("warn", warned[0].shared_message)
        answers[name] = answer
    explained = explaining(evidence, answers) if has_signal(evidence.analysis, evidence.data) else []
    if set(explained) & set(ARTEFACTS):
        answers |= {name: WITHHELD for name in answers if name not in (*explained, *_WITHOUT_FIGURES)}
    return tuple(_item(name, answer, name in explained) for name, answer in answers.items())


def _item(name: str, answer: Answer, explains: bool) -> Item:
    if explains and answer.status == "pass":
        answer = replace(answer, status="warn", message=f"{CHECKS[name].suspect} {ACCOUNTS}")
    return Item(
        name, CHECKS[name].question, answer.status, answer.message, answer.advice, answer.remedy, explains
    )


def is_reviewed(finding: Finding) -> bool:
    """Whether it is a warning that one of the checks takes further, and so stands for."""
    return finding.warning and any(finding.kind in check.findings for check in CHECKS.values())


def concerns(items: Iterable[Item]) -> list[Item]:
    """What explains the result, the failures and then the warnings, each from the gravest down."""
    found = [item for item in items if item.is_concern]
    return sorted(found, key=lambda item: (not item.explains, item.status != "fail", GRAVITY.index(item.id)))


def conclude(analysis: Analysis, data: Dataset, items: Sequence[Item]) -> Conclusion:
    """What the run may claim."""
    if analysis.evidence is None:
        return "explained_otherwise" if data.withheld == "batch" else "not_validated"
    if not has_signal(analysis, data):
        return "no_signal"
    if any(item.explains for item in items):
        return "explained_otherwise"
    return "signal"


def withholds_estimate(items: Sequence[Item]) -> bool:
    """Whether the estimate measures how the samples were handled, and so is not given."""
    return any(item.explains and item.id in ARTEFACTS for item in items)
