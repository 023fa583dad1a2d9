"""Names that share a stem and differ by a prefix or a suffix, as "S1 Area" and "S1 Height" do."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.vocabulary import is_cycle
from fslib.findings import Changes, Finding, question
from fslib.reading.layout_checks import words
from fslib.reading.layout_checks.guess import AS_READ, Guess

_REPLICATE = r"(?i)(r|rep|replicate|bio|br)?[\W_]*\d+|\w"
_MOST_AFFIXES = 20
_MOST_OFFERED = 6
_BARE = "value"  # the name of the family that has no affix, as S01 beside S01.detP


@dataclass(frozen=True)
class _Pair:
    """Two families with the same stems. The positions of their members are in step."""

    affixes: tuple[str, str]
    stems: list[str]
    first: list[int]
    second: list[int]


def several_quantities(guess: Guess) -> Finding | None:
    """Pairs such as P1_tumour and P1_normal are samples too, so the words and the values both have a say."""
    if guess.table.ids is None or guess.vouched_for.all():
        return None
    for pair in _pairs(guess.samples):
        vouched = guess.vouched_for[pair.first].any() and guess.vouched_for[pair.second].any()
        if not vouched and (_named_like_quantities(pair) or _differ_in_kind(guess, pair)):
            example = [guess.samples[pair.first[0]], guess.samples[pair.second[0]]]
            return question("several_quantities.samples", *_answers(guess), file=guess.file, examples=example)
    return None


def quality_beside_each_feature(guess: Guess) -> Finding | None:
    """A question about paired columns, such as "IL6 Conc" beside "IL6 %CV"."""
    for pair in _pairs(guess.features):
        throughout = len(pair.stems) >= len(guess.features) / 12
        about_quality = any(words.is_about_quality(affix) for affix in pair.affixes)
        said = {words.quantity_words(affix) for affix in pair.affixes}
        peak = said == {frozenset(["area"]), frozenset(["height"])}
        if throughout and (about_quality or peak):
            example = [guess.features[pair.first[0]], guess.features[pair.second[0]]]
            return question(
                "several_quantities.features", *_answers(guess), file=guess.file, examples=example
            )
    return None


def quantities_in(headings: Sequence[str]) -> dict[str, dict[int, str]]:
    """Each family of these headings, with the position and the stem of each member."""
    options = [_with_the_same_stems(families) for families in _families(headings)]
    return max(options, key=_merit)


def _merit(found: dict[str, dict[int, str]]) -> tuple[bool, int]:
    return any(map(_names_a_quantity, found)), max(map(len, found.values()), default=0)


def _with_the_same_stems(families: dict[str, dict[str, int]]) -> dict[str, dict[int, str]]:
    """The likeliest family, and the others that have its stems."""
    affixes = [affix for affix in families if affix and len(families[affix]) > 1]
    affixes.sort(key=lambda affix: (not _names_a_quantity(affix), -len(families[affix])))
    for affix in affixes[:_MOST_AFFIXES]:
        stems = families[affix].keys()
        found = {}
        for other, members in families.items():
            if len(shared := stems & members.keys()) >= 0.8 * len(stems):
                found[other or _BARE] = {members[stem]: stem for stem in (members if other else shared)}
        if len(found) > 1:
            return found
    return {}


def _names_a_quantity(affix: str) -> bool:
    return bool(words.quantity_words(affix) or words.is_about_quality(affix) or is_cycle(affix))


def _answers(guess: Guess) -> list[Changes]:
    """Those that only rate the measurements, such as p-values, come last."""
    offered = sorted(quantities_in(guess.grid.header), key=words.is_about_quality)
    return [*({"quantity": name} for name in offered[:_MOST_OFFERED]), AS_READ]


def _pairs(names: Sequence[str]) -> Iterator[_Pair]:
    for families in _families(names):
        largest = sorted(families, key=lambda affix: -len(families[affix]))[:_MOST_AFFIXES]
        for one, other in combinations(largest, 2):
            stems = [stem for stem in families[one] if stem in families[other]]
            if len(stems) >= max(2, 0.8 * len(families[other]), len(names) / 50):
                first = [families[one][stem] for stem in stems]
                second = [families[other][stem] for stem in stems]
                yield _Pair((one, other), stems, first, second)


def _families(names: Sequence[str]) -> list[dict[str, dict[str, int]]]:
    """By suffix, then by prefix: each affix's stems, and where each stands. A bare name has a blank affix."""
    by_suffix: dict[str, dict[str, int]] = defaultdict(dict)
    by_prefix: dict[str, dict[str, int]] = defaultdict(dict)
    for position, name in enumerate(names):
        by_suffix[""][name] = position
        by_prefix[""][name] = position
        for gap in words.BREAK.finditer(name[:200]):
            before = name[: gap.start()]
            after = name[gap.end() :]
            if before and after:
                by_suffix[after][before] = position
                by_prefix[before][after] = position
    return [by_suffix, by_prefix]


def _named_like_quantities(pair: _Pair) -> bool:
    one, other = pair.affixes
    if words.quantity_words(one) - {"sd"} != words.quantity_words(other) - {"sd"}:
        return True
    if len(pair.stems) < 3 or any(re.fullmatch(_REPLICATE, stem) for stem in pair.stems):
        return False
    if not all(words.has_digit(stem) for stem in pair.stems):
        return False
    differing = set(words.parts_of(one)) ^ set(words.parts_of(other))
    return bool(differing) and not any(re.fullmatch(words.CONDITION, word) for word in differing)


def _differ_in_kind(guess: Guess, pair: _Pair) -> bool:
    if guess.values.shape[1] < 5 or any(re.fullmatch(_REPLICATE, stem) for stem in pair.stems):
        return False
    if len(set(map(words.outline_of, pair.affixes))) == 1 and words.has_digit(pair.affixes[0]):
        return False  # the affixes are numbered, so they name patients or visits
    if _distance(guess.values[pair.first], guess.values[pair.second]) > 0.5:
        return True
    if guess.values.shape[1] < 20:
        return False
    first = guess.ranks[pair.first]
    second = guess.ranks[pair.second]
    same_stem = _correlation(first, second)
    same_affix = max(_correlation(ranks, np.roll(ranks, 1, axis=0)) for ranks in (first, second))
    unrelated = same_affix > 0.6 and same_stem < same_affix / 3
    one_computed_from_the_other = same_stem > 0.9999 and same_affix < 0.999
    return unrelated or one_computed_from_the_other


def _correlation(ranks: Floats, other_ranks: Floats) -> float:
    return float(np.median((ranks * other_ranks).sum(axis=1)))


def _distance(one: Floats, other: Floats) -> float:
    """Kolmogorov and Smirnov's: 0 for values that are spread alike, and 1 for ones that never overlap."""
    one = np.sort(one[~np.isnan(one)])
    other = np.sort(other[~np.isnan(other)])
    if not len(one) or not len(other):
        return float(len(one) != len(other))
    both = np.concatenate([one, other])
    shares = [np.searchsorted(values, both, side="right") / len(values) for values in (one, other)]
    return float(np.abs(shares[0] - shares[1]).max())
