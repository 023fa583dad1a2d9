"""Do the features at either end belong with those between? Instruments put their own records there.

A table that has an outcome was put together by someone, who chose its columns, so it is not asked this.
"""

import re

import numpy as np

from fslib.arrays import Mask, has_decimals
from fslib.dataset import vocabulary
from fslib.findings import Finding, question
from fslib.reading.layout_checks import words
from fslib.reading.layout_checks.guess import Guess, about_columns, at_the_edges, near_the_edges

_FEWEST_FEATURES = 6
_FEWEST_SAMPLES = 6
_WORDS = r"\D*[a-z]{3}\D*"  # where a gene's symbol has capitals or digits
_ABOUT_A_PERSON = "|".join(
    [
        words.ROLES,
        vocabulary.SUBGROUP,
        vocabulary.PATIENT_TRAIT,
        vocabulary.FOLLOW_UP,
        r"(.*[^a-z])?(bmi|height|weight|status|event)([^a-z].*)?",
    ]
)


def set_apart(guess: Guess) -> Finding | None:
    """A question about odd columns at an edge, such as 0/1 tags or "Mapping quality" beside counts."""
    data = guess.table.data
    # An instrument names its samples and reports numbers, as a sensor's log or a questionnaire need not.
    like_an_export = guess.table.ids is not None and len(data.categories) <= len(data.features) / 4
    if guess.outcome_columns or not like_an_export or len(data.features) < _FEWEST_FEATURES:
        return None
    count = len(guess.features)
    inner = ~near_the_edges(count, min(count // 3, 30))
    signs = {
        "technical_name": _named_technically(guess.features, inner),
        "other_name": _outside_the_family(guess.features, inner),
        "other_numbers": _of_another_kind(guess, inner),
    }
    doubted = np.any(list(signs.values()), axis=0)
    if not doubted.any():
        return None
    names = tuple(guess.features[j] for j in np.flatnonzero(doubted))
    seen = [sign for sign, found in signs.items() if found.any()]
    return question("records_as_features", *about_columns(names), file=guess.file, names=names, signs=seen)


def _named_technically(names: list[str], inner: Mask) -> Mask:
    """A word that many features share, or that may be a gene's symbol, is no sign."""
    may_be_a_gene = vocabulary.matches(names, r"[a-z]{1,4}|\S*\d\S*")
    technical = vocabulary.matches(names, words.STANDARD)
    for j in np.flatnonzero(~may_be_a_gene):
        technical[j] |= words.is_technical(names[j])
    if technical[inner].mean() > 0.2:
        return np.zeros_like(technical)
    return technical & ~inner


def _outside_the_family(names: list[str], inner: Mask) -> Mask:
    """Ordinary words beside a block whose names are all built alike, as ASV1 and ASV2 are."""
    is_wordy = np.array([bool(re.fullmatch(_WORDS, name)) for name in names])
    is_wordy &= ~vocabulary.matches(names, _ABOUT_A_PERSON)
    parts = [words.BREAK.split(name) for name in names]
    patterns = list(map(words.pattern_of, names))
    for traits in np.array([patterns, [part[0] for part in parts], [part[-1] for part in parts]], object):
        usual = traits[inner][0]
        if inner.sum() >= 5 and (traits[inner] == usual).all():
            found = at_the_edges(traits != usual) & is_wordy
            if found.sum() >= 2:  # a lone one may be the outcome
                return found
    return np.zeros(len(names), bool)


def _of_another_kind(guess: Guess, inner: Mask) -> Mask:
    """Whole numbers beside a block of decimals, or decimals beside a block of counts."""
    values = guess.table.data.values[np.ix_(guess.rows, guess.columns)]
    nothing = np.zeros(len(guess.features), bool)
    is_text = np.isin(guess.columns, list(guess.table.data.categories))
    informative = (np.isfinite(values) & (values != 0)).any(axis=0) & ~is_text
    fractional = has_decimals(values).sum(axis=0) > 0
    block = informative & inner
    if len(values) < _FEWEST_SAMPLES or block.sum() < 4:
        return nothing
    if fractional[block].all():
        unlike = ~fractional
        fewest = 2  # a lone one may be the outcome
    elif not fractional[block].any():
        unlike = fractional
        fewest = 1
    else:
        return nothing
    about_a_person = vocabulary.matches(guess.features, _ABOUT_A_PERSON)
    numbered = np.array([words.has_digit(name) for name in guess.features])
    found = at_the_edges(unlike | ~informative | about_a_person) & informative & ~about_a_person & ~numbered
    if found.sum() < fewest:
        return nothing
    return found
