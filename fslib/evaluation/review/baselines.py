"""Whether something simpler would do: the clinical columns, one marker, or the lasso."""

import shlex

from fslib.catalogue import METHODS, SEARCHES
from fslib.dataset.clinical import ClinicalColumn
from fslib.dataset.feature_kinds import noun
from fslib.evaluation.baselines import standings
from fslib.evaluation.review.answers import Answer, Remedy
from fslib.evaluation.review.associations import Association
from fslib.evaluation.review.evidence import Evidence
from fslib.evaluation.wording import figure, metric_title, quoted

MOST_OFFERED = 3  # as covariates
AS_GOOD = 0.01  # a marker that comes this near to the panel does as well


def added_value(evidence: Evidence) -> Answer:
    clinic = evidence.clinic
    if clinic is None:
        return Answer("not_checked", "There is no well-recorded clinical column to compare the panel with.")
    alone = clinic.baseline.estimate
    sentences = clinic.sentences
    chance = evidence.data.kind.chance
    if max(alone.low, evidence.estimate.low) <= chance:
        opening = "Neither the panel nor the clinical model is clear of chance."
        return Answer("not_checked", " ".join([opening, *sentences]))
    if alone.low <= chance and clinic.gain.low > 0:
        opening = "Beating so weak a clinical model shows little."
        advice = "Add what the clinic uses to judge this outcome."
        return Answer("not_checked", " ".join([opening, *sentences]), advice=advice)
    telling = sorted(clinic.columns, key=lambda column: _with_outcome(evidence, column).p)
    advice = ""
    if alone.low > chance:
        advice = (
            f'"{telling[0].label}" tells most. If a column helped to define the outcome, say so, '
            "because the comparison is then unfair to the panel."
        )
    if clinic.gain.low > 0:
        return Answer("pass", " ".join(sentences), advice=advice)
    remedy = _as_covariates(evidence, telling[:MOST_OFFERED])
    return Answer("warn", " ".join(sentences), remedy, advice=advice)


def baseline(evidence: Evidence) -> Answer:
    analysis = evidence.analysis
    if not analysis.baselines:
        return Answer("not_checked", "The baselines were not computed.")
    found = {baseline.name: baseline for baseline in analysis.baselines}
    estimate = evidence.estimate
    opening = (
        f"The panel's cross-validated {metric_title(estimate)} is {figure(estimate.metric, estimate.value)}."
    )
    message = " ".join([opening, *standings(analysis.baselines, noun(evidence.data))])
    if found["lasso"].difference.high < 0:
        return Answer("warn", message, _use_the_lasso(evidence.data.task))
    if any(baseline.difference.high < 0 for baseline in analysis.baselines):
        return Answer("warn", message, advice="So a better model exists than this panel.")
    single = found["best_single"]
    if len(analysis.selection.columns) == 1 or single.difference.low > 0:
        return Answer("pass", message)
    if single.estimate.low > evidence.data.kind.chance and single.difference.value < AS_GOOD:
        remedy = Remedy("Use one marker", "--max-features 1", recipe={"max_features": 1})
        one = "One marker" if evidence.data.covariates is None else "With the covariates, one marker"
        return Answer("warn", f"{one} does as well. {message}", None if analysis.recipe.force else remedy)
    return Answer("not_checked", f"These samples cannot settle it. {message}")


def _use_the_lasso(task: str) -> Remedy:
    choices = {
        "method": "lasso",
        **METHODS["lasso"].stages(task),
        "model": SEARCHES["lasso"].models[task],
        "grid": None,
        "tradeoff": None,
    }
    return Remedy("Use the lasso", "--method lasso", recipe=choices)


def _as_covariates(evidence: Evidence, columns: list[ClinicalColumn]) -> Remedy | None:
    names = [column.name for column in columns if _with_outcome(evidence, column).is_clear]
    if not names or columns[0].declared:
        return None
    option = f"--covariates {shlex.quote(','.join(names))}"
    return Remedy(f"Choose a panel that adds to {quoted(names)}", option, reading={"covariates": names})


def _with_outcome(evidence: Evidence, column: ClinicalColumn) -> Association:
    scores = evidence.scores
    return scores.association(column.terms, scores.outcome, scores.design[:, :1])
