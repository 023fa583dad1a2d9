"""What a result means, in under 50 words that a clinician could repeat, and what must stand beside that."""

from dataclasses import dataclass

from fslib.errors import counted, listed, spoken
from fslib.evaluation.cohorts.left_out import LeftOut
from fslib.evaluation.features.gene_statistics import differing
from fslib.evaluation.review.answers import Item
from fslib.evaluation.signal import what_limits
from fslib.evaluation.wording import figure, metric_title, with_ends, with_interval
from fslib.report.result import Result
from fslib.report.sections.estimate import MOST_COHORTS_NAMED
from fslib.report.sections.layers import from_layers, needless_layers
from fslib.report.sections.panel import firmness
from fslib.report.sections.sizes import fewer_sentence
from fslib.report.sentences.choices import choice_caveats, is_untouched
from fslib.report.sentences.prose import verb, with_article
from fslib.report.sentences.review import (
    FLAWS,
    OUT_OF_DATE,
    WHY_WITHHELD,
    alignment_sentences,
    before_and_after,
    explanations,
    mistakes,
    not_computed,
)

MOST_WORDS = 49

# Concerns that would change what the user does. With a grave one, the verdict is no good news.
_GRAVE = (*FLAWS, "external", "threshold", "added_value")
_MILD = ("choices", "baseline", "subgroups")
_WITHHELD_FOR = ("prefiltered.yes", "batch_confounded.inseparable", "recipe.unsafe")


@dataclass(frozen=True)
class _Detail:
    """How much of a result a verdict spells out."""

    firmness: bool
    intervals: bool  # of each cohort
    names: bool  # of classes, cohorts and covariates


def lead(result: Result, *, named: bool = False) -> list[str]:
    """What every form of a result opens with. Samples are `named` only on the user's own screen."""
    outdated = OUT_OF_DATE if result.is_outdated else ""
    parts = [
        outdated,
        verdict(result),
        concern(result, named=named),
        before_and_after(result),
        not_computed(result),
    ]
    return list(filter(None, parts))


def verdict(result: Result) -> str:
    """The verdict, which follows the conclusion. It does without names that would make it long."""
    write = {
        "signal": _signal,
        "no_signal": _no_signal,
        "explained_otherwise": _explained,
        "not_validated": _not_validated,
    }[result.conclusion]
    if result.is_too_small and result.conclusion != "explained_otherwise":
        write = _too_small
    for detail in (_Detail(*(place >= dropped for place in range(3))) for dropped in range(4)):
        text = " ".join(filter(None, write(result, detail)))
        if len(text.split()) <= MOST_WORDS:
            break
    return text


def concern(result: Result, *, named: bool = False) -> str:
    """The gravest thing that the verdict leaves unsaid, if it would change what the user does."""
    if grave := _grave_concerns(result, named):
        return grave[0]
    kinds = set(_MILD) - ({"baseline"} if result.model.ratios else set())  # No baseline suits one patient.
    mild = [_worded(item) for item in result.concerns if item.id in kinds and not result.recipe.picked]
    if result.conclusion != "signal":
        return next(iter(result.analysis.notes), "")
    cheaper = filter(None, [needless_layers(result), fewer_sentence(result)])
    return next(iter([*choice_caveats(result), *result.analysis.notes, *mild, *cheaper]), "")


def is_good_news(result: Result) -> bool:
    """Whether the verdict may be shown in green."""
    added = result.analysis.added_by_features
    if result.recipe.picked or result.is_outdated or (added and added.low <= 0):
        return False
    return result.conclusion == "signal" and not _grave_concerns(result)


def _grave_concerns(result: Result, named: bool = False) -> list[str]:
    analysis = result.analysis
    has_signal = result.conclusion == "signal"
    relevant = set(_GRAVE if has_signal else FLAWS)
    if analysis.added_by_features:  # The verdict itself says what they add.
        relevant.discard("added_value")
    items = [item for item in result.concerns if item.id in relevant]
    found = [
        one.shared_message
        for one in result.data.findings
        if one.id in _WITHHELD_FOR and not analysis.evidence
    ]
    found += [_worded(item) for item in items if item.id in FLAWS]
    found += [f"Warning: {one.message if named else one.shared_message}" for one in mistakes(result)]
    found.append(" ".join(alignment_sentences(result)))
    found += [_worded(item) for item in items if item.id not in FLAWS]
    if has_signal and analysis.is_as_unstable_as_chance and not analysis.is_always_rechosen:
        found.append(
            f"The {result.noun}s recurred little or no more often than by chance: do not rely on this list."
        )
    return list(filter(None, found))


def _worded(item: Item) -> str:
    return f"Main concern: {item.message}"


def _signal(result: Result, detail: _Detail) -> list[str]:
    size = len(result.columns)
    if result.recipe.picked:
        return [
            f"{_subject(result, detail)} {verb('have', size)} an optimistic {_score(result)} "
            f"{_where(result)}.",
            "The settings were picked after seeing scores on these same samples, so only new samples can "
            "confirm it.",
        ]
    wording = result.wording
    claim = f"{verb(wording.VERB, size)} {wording.predicted(result.data)}"
    if not detail.names:
        claim = f"{verb('predict', size)} the outcome"
    firm = firmness(result) if detail.firmness and not result.model.ratios else ""
    return [f"{_subject(result, detail)} {claim}.", firm, _performance(result, detail), _added(result)]


def _no_signal(result: Result, detail: _Detail) -> list[str]:
    seen = f"The {_score(result)} {_where(result)} is not clear of chance."
    if result.is_unconfirmed:
        nested = result.evidence.estimate
        promise = (
            f"Cross-validation gave {figure(nested.metric, nested.value)}, so test the panel on more "
            "patients."
        )
        return ["No reliable signal was found in testing.", seen, promise]
    if _cohorts(result):
        seen = _performance(result, detail)
    elif result.recipe.picked:
        seen = f"Even an optimistic {_score(result)} is not clear of chance."
    return ["No reliable signal was found.", seen, "There may be none, or too few samples to show it."]


def _explained(result: Result, detail: _Detail) -> list[str]:
    by = explanations(result) or "the batch"
    claim = f"No signal can be claimed for these {result.noun}s: {by} can account for the result."
    if result.estimate is None:
        return [claim, "No estimate is given, since it would measure how the samples were handled."]
    return [claim, f"That includes the {_score(result)}."]


def _not_validated(result: Result, detail: _Detail) -> list[str]:
    size = len(result.columns)
    return [
        f"{_subject(result, detail)} {verb('were', size)} not validated, so nothing is known about new "
        "samples.",
        WHY_WITHHELD.get(result.data.withheld, ""),
    ]


def _too_small(result: Result, detail: _Detail) -> list[str]:
    model = with_article(result.wording.MODEL)
    limit = f"With {what_limits(result.data)}, this" if detail.names else "This"
    opening = f"{limit} study is too small to validate {model}."
    count = int(differing(result.genes).sum())
    if not count or result.data.withheld:
        unproven = (
            "The panel was not validated." if result.estimate is None else "No reliable signal was found."
        )
        return [opening, unproven]
    passing = f"{counted(count, result.noun)} {verb('pass', count)} a false discovery rate of 5%"
    return [opening, f"It can show differences: {passing}. Report those, not the panel."]


def _subject(result: Result, detail: _Detail) -> str:
    size = len(result.columns)
    noun = "feature" if result.data.genes.count(result.columns) < size else result.noun
    subject = f"This {noun}" if size == 1 else f"These {counted(size, noun)}"
    if result.data.layers and detail.names:
        subject += f" ({from_layers(result)})"
    if covariates := result.model.covariates:
        subject += f", with {listed(map(spoken, covariates), 4) if detail.names else 'the covariates'},"
    return subject


def _score(result: Result) -> str:
    assert result.estimate
    return f"{metric_title(result.estimate)} of {with_interval(result.estimate)}"


def _cohorts(result: Result) -> tuple[LeftOut, ...]:
    """Those that the verdict rests on."""
    analysis = result.analysis
    return analysis.cohorts.each if analysis.cohorts and not analysis.test else ()


def _performance(result: Result, detail: _Detail) -> str:
    each = _cohorts(result)
    if result.analysis.test:
        return f"The model reached {with_article(_score(result))} {_where(result)}."
    if not each:
        return f"Expect {with_article(_score(result))} {_where(result)}."
    metric = each[0].estimate.metric
    title = metric_title(each[0].estimate)
    values = [figure(metric, one.estimate.value) for one in each]
    clear = sum(one.estimate.low > result.data.kind.chance for one in each)
    tally = "each" if clear == len(each) else f"{clear or 'none'} of them"
    if len(each) > MOST_COHORTS_NAMED:
        return (
            f"Over {len(each)} cohorts left out in turn, {tally} clear of chance, the average was "
            f"{with_article(_score(result))}."
        )
    if detail.intervals:
        gave = listed(f'{with_ends(one.estimate)} in "{one.cohort}"' for one in each)
        return f"In cohorts left out in turn, the {title} (95% interval) was {gave}."
    if detail.names:
        values = [f'{value} in "{one.cohort}"' for value, one in zip(values, each, strict=True)]
    return f"In cohorts left out in turn, the {title} was {listed(values)}, {tally} clear of chance."


def _where(result: Result) -> str:
    analysis = result.analysis
    if analysis.test:
        sample = "untouched sample" if is_untouched(result) and not analysis.alignment else "sample"
        test_set = "rescaled test set" if analysis.alignment else "test set"
        return f"in a {test_set} of {counted(len(analysis.test.samples), sample)}"
    if result.recipe.picked or result.conclusion != "signal":
        return "in cross-validation"
    if result.data.batches:
        return f"in a new {result.data.batch_noun}"
    return "in other stretches of the series" if result.data.ordered else "in new samples like these"


def _added(result: Result) -> str:
    added = result.analysis.added_by_features
    if added is None:
        return ""
    gain = f"To the covariates the panel adds {figure(added.metric, added.value)}"
    return f"{gain}." if added.low > 0 else f"{gain}, which could be nothing."
