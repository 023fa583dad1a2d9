"""Whether something simpler would do: the clinical columns, one marker, or the lasso."""

import shlex

from fslib.catalogue import METHODS, SEARCHES
from fslib.dataset.clinical import ClinicalColumn
from fslib.errors import counted, listed
from fslib.evaluation.baselines import TITLES, Baseline
from fslib.evaluation.review.answers import Answer, Remedy
from fslib.evaluation.review.associations import Association
from fslib.evaluation.review.evidence import Evidence
from fslib.evaluation.wording import metric_title, quoted, with_interval

MOST_OFFERED = 3  # as covariates
AS_GOOD = 0.01  # a marker that comes this near to the panel does as well


def added_value(evidence: Evidence) -> Answer:
    clinic = evidence.clinic
    if clinic is None:
        return Answer("not_checked", "There is no well-recorded clinical column to compare the panel with.")
    names = [column.name for column in clinic.columns]
    alone = clinic.baseline.estimate
    adds = clinic.gain.low > 0
    sentences = [
        f"Without the panel, {quoted(names)} {'gives' if len(names) == 1 else 'give'} {metric_title(alone)} "
        f"{with_interval(alone)}.",
        f"The panel adds {with_interval(clinic.gain)}, which {_against_zero(adds or clinic.gain.high < 0)}.",
    ]
    if gaps := sum(int((~column.known).sum()) for column in clinic.columns):
        sentences.append(
            f"The {counted(gaps, 'missing clinical value')} took the training median or commonest category."
        )
    chance = evidence.data.kind.chance
    telling = sorted(clinic.columns, key=lambda column: _with_outcome(evidence, column).p)
    if alone.low > chance:
        sentences.append(
            f'"{telling[0].name}" tells most. If a column helped to define the outcome, say so, '
            "because the comparison is then unfair to the panel."
        )
    message = " ".join(sentences)
    if adds:
        return Answer("pass", message)
    if max(alone.low, evidence.estimate.low) <= chance:
        return Answer(
            "not_checked", f"Neither the panel nor the clinical columns are clear of chance. {message}"
        )
    return Answer("warn", message, _as_covariates(evidence, telling[:MOST_OFFERED]))


def baseline(evidence: Evidence) -> Answer:
    analysis = evidence.analysis
    if not analysis.baselines:
        return Answer("not_checked", "The baselines were not computed.")
    found = {baseline.name: baseline for baseline in analysis.baselines}
    estimate = evidence.estimate
    opening = f"The panel's {metric_title(estimate)} is {estimate.value:.2f}."
    message = " ".join([opening, *_comparisons(list(found.values()))])
    if found["lasso"].difference.high < 0:
        choices = {
            "method": "lasso",
            **METHODS["lasso"].stages(evidence.data.task),
            "model": SEARCHES["lasso"].models[evidence.data.task],
            "grid": None,
            "tradeoff": None,
        }
        return Answer("warn", message, Remedy("Use the lasso", "--method lasso", recipe=choices))
    several = len(analysis.selection.columns) > 1
    has_signal = found["best_single"].estimate.low > evidence.data.kind.chance
    if several and has_signal and found["best_single"].difference.value < AS_GOOD:
        remedy = None
        if not analysis.recipe.force:
            remedy = Remedy("Use one marker", "--max-features 1", recipe={"max_features": 1})
        return Answer("warn", f"One marker does as well as the panel. {message}", remedy)
    return Answer("pass", message)


def _comparisons(baselines: list[Baseline]) -> list[str]:
    """A sentence for each standing, such as that they cannot be told from the panel."""
    sentences = []
    for standing in dict.fromkeys(baseline.standing for baseline in baselines):
        first, *others = (baseline for baseline in baselines if baseline.standing == standing)
        sentence = f"{TITLES[first.name]} ({first.estimate.value:.2f}) {standing}"
        if others:
            names = listed(f"{TITLES[other.name].lower()} ({other.estimate.value:.2f})" for other in others)
            sentence += f", and the same goes for {names}"
        sentences.append(f"{sentence}.")
    return sentences


def _against_zero(differs: bool) -> str:
    return "is distinguishable from zero" if differs else "cannot be told from zero"


def _as_covariates(evidence: Evidence, columns: list[ClinicalColumn]) -> Remedy | None:
    names = [column.name for column in columns if _with_outcome(evidence, column).is_clear]
    if not names or columns[0].declared:
        return None
    option = f"--covariates {shlex.quote(','.join(names))}"
    return Remedy(f"Choose a panel that adds to {quoted(names)}", option, reading={"covariates": names})


def _with_outcome(evidence: Evidence, column: ClinicalColumn) -> Association:
    scores = evidence.scores
    return scores.association(column.terms, scores.outcome, scores.design[:, :1])
