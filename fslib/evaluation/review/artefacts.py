"""Whether the measuring explains the result: how much of everything a sample gave, and what it lacks."""

import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.checks.associations import p_of_each
from fslib.checks.totals import log_totals
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.normalisation import describe_normalisation
from fslib.dataset.preparing.preparation import check_preparation, fitting_normalisation, total_reads
from fslib.errors import InputError
from fslib.evaluation.review.answers import Answer, Remedy, Suspicion
from fslib.evaluation.review.associations import Suspect, what_remains
from fslib.evaluation.review.clinical_gaps import lopsided_gaps
from fslib.evaluation.review.evidence import Evidence
from fslib.evaluation.wording import metric_title, with_interval
from fslib.outcomes.records import Estimate
from fslib.rank.columns import filled, unit_columns

LEAST_FEATURES = 15  # with fewer, their average is no measure of the sample as a whole
PROBED_FEATURES = 2000
CLIP = 3.0  # standard deviations
MOST_FEATURES_FOLLOW = 0.7  # a real signal seldom moves this share of all features the same way
NEARLY_AS_GOOD = 0.7  # of the panel's lead over chance
GAPS_IN_MODEL = 5
FAR_FROM_ZERO = 100


@dataclass(frozen=True)
class _Total:
    name: str
    values: Floats  # samples × 1
    suspect: Suspect
    following: float | None = None  # the share of the features that move with it


def total_signal(evidence: Evidence) -> Answer:
    data = evidence.data
    others = evidence.prepared.usable.copy()
    # The features that could not be chosen say the most about the sample as a whole.
    if (evidence.analysis.recipe.only or data.layers) and not data.text:
        others = np.fmax.reduce(data.values) > np.fmin.reduce(data.values)
    others[[*evidence.analysis.selection.columns, *data.categories]] = False
    return _of_all_layers(
        {
            name: _total_in(evidence, name, layer, others & data.in_layer(name))
            for name, layer in data.each_layer()
        }
    )


def _of_all_layers(answers: Mapping[str, Answer]) -> Answer:
    """The gravest answer, with what was seen in each layer that has it, and all that is suspected."""
    if "" in answers:
        return answers[""]
    gravest = min(answers.values(), key=lambda one: ("warn", "pass", "not_checked").index(one.status))
    seen = [f'In "{name}": {one.message}' for name, one in answers.items() if one.status == gravest.status]
    suspicions = [one.suspicion for one in answers.values() if one.suspicion]
    terms = [one.terms for one in suspicions if one.terms is not None]
    suspicion = Suspicion(
        terms=np.hstack(terms) if terms else None,
        normalise={layer: method for one in suspicions for layer, method in one.normalise.items()},
        features=tuple(j for one in suspicions for j in one.features),
    )
    return replace(gravest, message=" ".join(seen), suspicion=suspicion if suspicions else None)


def _changes(evidence: Evidence, layers: Iterable[str], **steps: Any) -> dict[str, Any]:
    """For a remedy: the fields of the preparation that give these layers these steps."""
    preparation = evidence.analysis.recipe.preparation
    for layer in layers:
        preparation = preparation.changed(layer, **steps)
    return {"layers": preparation.layers} if preparation.layers else steps


def _total_in(evidence: Evidence, layer: str, data: Dataset, others: Mask) -> Answer:
    """The answer about one layer's totals.

    `data` is one layer, and `others` marks those of its features that make up the total.
    """
    if data.text or data.ordered or others.sum() < LEAST_FEATURES:
        return Answer("not_checked", "This table has too few measurements of one kind to have a total.")

    preparation = evidence.analysis.recipe.preparation.of(layer)
    totals = [_overall_level(evidence, np.flatnonzero(others))]
    if preparation.transform == "log_cpm":
        depth = np.log(np.maximum(total_reads(evidence.data, others), 1))[:, None]
        totals.append(_Total("sequencing depth", depth, evidence.scores.suspect(depth)))
    total = min(totals, key=lambda total: (not _is_broad(total), total.suspect.with_outcome.p))
    alone = evidence.alone(lambda train: total.values)
    seen = (
        f"Each sample's {total.name} alone, without the panel, gives {metric_title(alone)} "
        f"{with_interval(alone)}."
    )
    if preparation.normalise != "none":
        message = f"The samples were normalised by {describe_normalisation(preparation.normalise)}. {seen}"
        return Answer("pass", message, suspicion=_size_that_shows_through(evidence, data))
    if not total.suspect.with_outcome.is_clear:
        return Answer("pass", f"{seen} It does not clearly follow the outcome.")
    if not _is_broad(total):
        part = f"Only {total.following:.0%} of the other features shift with it, too few for a dilution."
        return Answer("pass", f"{seen} {part}")
    method = fitting_normalisation(data)
    suspicion = Suspicion(total.values)
    with suppress(InputError):  # raised if these samples cannot be normalised
        check_preparation(data, replace(preparation, normalise=method))
        suspicion = Suspicion(normalise={layer: method})
    if not (total.suspect.explains_much or _nears_panel(evidence, alone)):
        message = f"{seen} It follows the outcome, but the panel's signal lies mostly elsewhere."
        return Answer("pass", message, suspicion=suspicion)

    sentences = [seen]
    if total.following is not None:
        sentences.append(f"{total.following:.0%} of the other features shift the same way.")
    if total.suspect.explains_all:
        sentences.append(what_remains(total.suspect, "it"))
    advice = (
        "That may be dilution, depth or loading, or a disease that shifts everything. "
        "If the panel still works on normalised samples, it is more than the total."
    )
    option = f"--normalise {shlex.quote(f'{layer}={method}') if layer else method}"
    remedy = Remedy(
        "Normalise the samples", option, preparation=_changes(evidence, [layer], normalise=method)
    )
    return Answer("warn", " ".join(sentences), remedy, suspicion, advice)


def missingness(evidence: Evidence) -> Answer:
    usable = evidence.prepared.usable
    answer = _of_all_layers(
        {
            name: _gaps_in(evidence, np.flatnonzero(usable & evidence.data.in_layer(name)))
            for name in evidence.data.layer_names or ("",)
        }
    )
    clinical = lopsided_gaps(evidence)
    is_in_model = any(gap.in_model for gap in clinical)
    if answer.status == "warn" and not is_in_model:
        return answer
    message = " ".join([answer.message, *(gap.sentence for gap in clinical)])
    return replace(answer, status="warn" if is_in_model else answer.status, message=message)


def _gaps_in(evidence: Evidence, usable: Ints) -> Answer:
    gaps = _gaps(evidence.data, usable)
    gappy = gaps.any(axis=0)
    if not gappy.any():
        return Answer("pass", "No feature that could be chosen has a missing value.")

    indicators = gaps[:, gappy].astype(float)
    outcome = evidence.scores.outcome

    def telling_gaps(train: Ints) -> Floats:
        strength = ((unit_columns(outcome[train]).T @ unit_columns(indicators[train])) ** 2).sum(axis=0)
        best = np.argsort(-strength, kind="stable")[:GAPS_IN_MODEL]
        return np.column_stack([indicators.sum(axis=1), indicators[:, best]])

    alone = evidence.alone(telling_gaps)
    seen = (
        f"Which values are missing, without the values themselves, gives {metric_title(alone)} "
        f"{with_interval(alone)}."
    )
    if alone.low <= evidence.data.kind.chance:
        return Answer("pass", f"{seen} That is not clear of chance.")
    meaning = "The samples may have been handled differently, or a low value may simply go undetected."
    remedy = None
    if not gappy.all():
        changes = _changes(evidence, evidence.data.layer_names, max_missing=0.0)
        remedy = Remedy("Use only features without gaps", "--max-missing 0", preparation=changes)
    follows = p_of_each(indicators, outcome, np.ones((len(outcome), 1))) < 0.05
    suspicion = Suspicion(features=tuple(usable[gappy][follows].tolist()))
    return Answer("warn", seen, remedy, suspicion, meaning)


def _gaps(data: Dataset, columns: Ints) -> Mask:
    """The missing cells of these features. Among intensities in the thousands, a zero is a gap too."""
    if data.text:
        return np.zeros((1, 1), bool)
    probe = data.values[:, columns[:: len(columns) // PROBED_FEATURES + 1]]
    if (probe == 0).any() and np.fmin.reduce(probe[probe != 0], initial=np.inf) > FAR_FROM_ZERO:
        return (np.isnan(data.values) | (data.values == 0))[:, columns]
    return np.isnan(data.values)[:, columns] if data.missing else np.zeros((1, 1), bool)


def _size_that_shows_through(evidence: Evidence, data: Dataset) -> Suspicion | None:
    """Each sample's size before normalising, if the scores still follow it, as through undetected values."""
    size = np.nan_to_num(log_totals(data), posinf=0, neginf=0)[:, None]
    suspect = evidence.scores.suspect(size)
    return Suspicion(size) if suspect.with_outcome.is_clear and suspect.with_score.is_clear else None


def _overall_level(evidence: Evidence, columns: Ints) -> _Total:
    """The mean of the standardised features, which no single abundant one can rule as it can a sum."""
    probe = evidence.prepared.data.select(columns[:: len(columns) // PROBED_FEATURES + 1])
    standardised = (unit_columns(filled(probe)) * np.sqrt(len(probe.samples))).clip(-CLIP, CLIP)
    level = standardised.mean(axis=1, keepdims=True)
    outcome = unit_columns(evidence.scores.outcome)
    expected = outcome @ np.linalg.lstsq(outcome, level, rcond=1e-8)[0]
    following = float((expected[:, 0] @ standardised > 0).mean())
    return _Total("overall level (its total)", level, evidence.scores.suspect(level), following)


def _is_broad(total: _Total) -> bool:
    """Whether the sample as a whole follows the outcome, and not only a part of its features."""
    most_follow = total.following is None or total.following >= MOST_FEATURES_FOLLOW
    return total.suspect.with_outcome.is_clear and most_follow


def _nears_panel(evidence: Evidence, alone: Estimate) -> bool:
    chance = evidence.data.kind.chance
    return alone.value - chance >= NEARLY_AS_GOOD * (evidence.estimate.value - chance)
