"""Whether the study's design explains the result: its patients, its batches, or who the patients were."""

import shlex
from dataclasses import replace

import numpy as np

from fslib.arrays import Floats
from fslib.dataset import vocabulary as words
from fslib.dataset.clinical import ClinicalColumn, Role
from fslib.errors import counted, listed
from fslib.evaluation.review.across_batches import SuspectBatch, by_batches, suspect_batches
from fslib.evaluation.review.answers import Answer, Remedy, Status, Suspicion
from fslib.evaluation.review.associations import Suspect, what_remains
from fslib.evaluation.review.evidence import Evidence
from fslib.evaluation.signal import has_signal
from fslib.evaluation.wording import metric_title, p_value, quoted, with_interval
from fslib.outcomes.records import Estimate

REPEATS = ("repeated_patients", "duplicate_samples", "near_identical")
LEAST_FALL = 0.05  # across batches, for it to be a concern


def patients(evidence: Evidence) -> Answer:
    data = evidence.data
    repeats = [finding for finding in data.findings if finding.warning and finding.kind in REPEATS]
    if repeats:
        messages = dict.fromkeys(finding.shared_message for finding in repeats)
        return Answer(
            "fail",
            " ".join(messages),
            Remedy("Keep each patient's samples together", "", reading={"group": None}),
        )
    if data.ordered:
        return Answer("pass", "The rows are a time series, and neighbouring rows were kept together.")
    if data.patients and (count := len(set(data.patients))) < len(data.samples):
        kept = f"{counted(len(data.samples), 'sample')} come from {counted(count, 'patient')}"
        return Answer("pass", f"The {kept}, and each patient's samples stayed on one side of every split.")
    return Answer("pass", "No repeated identifier and no set of near-identical samples was found.")


def batch(evidence: Evidence) -> Answer:
    data = evidence.data
    if suspects := suspect_batches(evidence.scores):
        terms = [found.column.terms for found in suspects if found.suspect.is_worth_allowing_for]
        return replace(_undeclared_batch(evidence, suspects[0]), suspicion=_allowing_for(terms))
    if data.batches:
        return _declared_batches(evidence)
    if names := [column.label for column in evidence.columns(Role.BATCH)]:
        return Answer("pass", f"Neither the outcome nor the panel's score follows {quoted(names, 'or')}.")
    return Answer("not_checked", "No column names a site, plate or date, so none could be checked.")


def confounder(evidence: Evidence) -> Answer:
    answer = replace(_confounder(evidence), suspicion=_clinical_suspects(evidence))
    if outcomes := [column.label for column in evidence.columns(Role.OUTCOME)]:
        set_aside = (
            f"Outcomes, and what defined or followed one, were not tried as confounders: {quoted(outcomes)}."
        )
        return replace(answer, message=f"{answer.message} {set_aside}")
    return answer


def _clinical_suspects(evidence: Evidence) -> Suspicion | None:
    """The covariates, unless the features add to them, and the other columns that may confound.

    A column that is itself in the panel is no rival to it.
    """
    added = evidence.analysis.added_by_features
    chosen = {evidence.data.features[j] for j in evidence.analysis.selection.columns}
    columns = [column for column in evidence.columns(Role.CHARACTERISTIC) if column.name not in chosen]
    if added and added.low > 0:
        columns = [column for column in columns if not column.declared]
    return _allowing_for([column.terms for column in columns if _may_confound(evidence, column)])


def _may_confound(evidence: Evidence, column: ClinicalColumn) -> bool:
    """Another test of the same disease cannot. Its stage or grade does only if that leaves nothing at all."""
    suspect = evidence.scores.suspect(column.terms, declared=column.declared)
    if column.declared or words.matching([column.name], words.SUBGROUP):
        return suspect.is_worth_allowing_for
    if words.matching([column.name], words.RIVAL_TEST):
        return False
    if words.matching([column.name], words.SEVERITY):
        return suspect.explains_all
    return suspect.is_worth_allowing_for


def _allowing_for(terms: list[Floats]) -> Suspicion | None:
    return Suspicion(np.hstack(terms)) if terms else None


def _confounder(evidence: Evidence) -> Answer:
    columns = evidence.columns(Role.CHARACTERISTIC)
    if not columns:
        return Answer("not_checked", "No clinical column describes the patients. Add at least age and sex.")
    suspects = {column: evidence.scores.suspect(column.terms, declared=column.declared) for column in columns}
    following = [column for column in columns if suspects[column].with_outcome.is_clear]
    if not following:
        names = quoted([column.label for column in columns], "or")
        return Answer("pass", f"The outcome does not clearly follow {names}.")

    following.sort(key=lambda column: suspects[column].remaining)
    guilty = [column for column in following if _confounds(evidence, column, suspects[column])]
    if guilty:
        return _confounded(guilty, suspects[guilty[0]])
    names = quoted([column.label for column in following])
    worst = suspects[following[0]]
    if following[0].declared and worst.explains_all:
        return Answer("pass", f"The outcome follows {names}, but the panel adds to the covariates.")
    if not worst.adjusted.p < 0.05:
        return Answer("pass", f"The outcome follows {names}, but that does not explain the panel's score.")
    return Answer(
        "pass",
        f"The outcome follows {names}, but the panel's score still goes with the outcome among samples "
        f'alike in "{following[0].label}" ({p_value(worst.adjusted.p)}).',
    )


def _declared_batches(evidence: Evidence) -> Answer:
    estimate = evidence.estimate
    count = len(set(evidence.data.batches or ()))
    word = evidence.data.batch_noun
    seen = f"With each of the {counted(count, word)} left out in turn, the {metric_title(estimate)} is"
    message = f"{seen} {with_interval(estimate)}."
    if has_signal(evidence.analysis, evidence.data):
        return Answer("pass", message)
    scores = evidence.scores
    if scores.association(scores.batches, scores.outcome, scores.design[:, :1]).is_clear:
        return Answer("warn", f"{message} The outcome follows the {word}, and no signal holds beyond it.")
    return Answer("pass", f"{message} No {word} can have flattered that.")


def _undeclared_batch(evidence: Evidence, found: SuspectBatch) -> Answer:
    name = found.column.name
    label = found.column.label
    suspect = found.suspect
    links = {
        "is confounded with the outcome": suspect.with_outcome,
        "moves the panel's score": suspect.with_score,
    }
    clear = [f"{what} ({p_value(link.p)})" for what, link in links.items() if link.is_clear]
    sentences = [f'The batch "{label}" {listed(clear)}.']

    across = evidence.analysis.across_batches
    measured = across is not None and across.column == name
    falls = False
    advice = []
    if across and measured:
        usual = evidence.estimate
        falls = across.estimate.value < min(usual.low, usual.value - LEAST_FALL)
        how = "each" if across.parts == found.column.cells.nunique(dropna=False) else "several"
        sentences.append(
            f"With {how} of its levels left out in turn, the {metric_title(usual)} is "
            f"{with_interval(across.estimate)}."
        )
    if suspect.explains_much:
        sentences.append(what_remains(suspect, f'"{label}"'))
    elif across and measured and _holds(evidence, across.estimate):
        advice.append("So the panel seems to hold, but a referee will expect that second figure.")

    remedy = None
    if evidence.data.cohorts:
        sentences.append("Whole cohorts were left out, so batches within a cohort were not.")
    elif by_batches(evidence.analysis.recipe, evidence.data, found.column, None) is None:
        advice.append("Its levels cannot be left out in turn, so measure batches that mix the outcomes.")
    elif not found.column.divided_into_periods:
        remedy = Remedy(f'Validate across "{name}"', f"--batch {shlex.quote(name)}", reading={"batch": name})

    status: Status = "pass"
    if suspect.explains_all:
        status = "fail"
    elif suspect.with_outcome.is_clear or falls:
        status = "warn"
    elif not measured:
        status = "not_checked"
        advice.append("Whether the panel holds across it needs a rerun.")
    return Answer(status, " ".join(sentences), remedy, advice=" ".join(advice))


def _holds(evidence: Evidence, across: Estimate) -> bool:
    return across.low > evidence.data.kind.chance and across.value > evidence.estimate.value - LEAST_FALL


def _confounds(evidence: Evidence, column: ClinicalColumn, suspect: Suspect) -> bool:
    """The score is meant to follow a covariate, so that is a concern only if nothing else is left."""
    if column.declared:
        added = evidence.analysis.added_by_features
        return suspect.explains_all and not (added and added.low > 0)
    return suspect.explains_much


def _confounded(guilty: list[ClinicalColumn], suspect: Suspect) -> Answer:
    name = guilty[0].name
    label = guilty[0].label
    sentences = [
        f'The outcome follows "{label}" ({p_value(suspect.with_outcome.p)}).',
        what_remains(suspect, f'"{label}"'),
    ]
    if others := [column.label for column in guilty[1:]]:
        sentences.append(f"Much is also lost to {quoted(others)}.")
    status: Status = "fail" if suspect.explains_all else "warn"
    if guilty[0].declared:
        return Answer(status, " ".join(sentences))
    advice = "If the column defined the outcome or came after it, say so: it is then no confounder."
    remedy = Remedy(
        f'Adjust for "{name}"', f"--covariates {shlex.quote(name)}", reading={"covariates": [name]}
    )
    return Answer(status, " ".join(sentences), remedy, advice=advice)
