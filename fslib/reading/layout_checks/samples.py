"""Is everything that was read as a sample really one?"""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Mask, has_decimals
from fslib.dataset import vocabulary
from fslib.findings import Finding, question
from fslib.reading.grid.numerals import is_counter, parse_numbers
from fslib.reading.layout_checks import words
from fslib.reading.layout_checks.features import holds_measurements
from fslib.reading.layout_checks.guess import AS_READ, Guess, at_the_edges
from fslib.reading.table import DATE, kept

_FAR_IN_SIZE = 1.3  # powers of ten
_SUMMARIES: tuple[Callable, ...] = (np.sum, np.mean, np.median, np.max, np.min)


def named_like_statistics(guess: Guess) -> Finding | None:
    """A question about samples with names such as "Protein Length" or "LOD".

    Words that most samples share, such as "Peak area", are no sign.
    """
    if guess.vouched_for.all():
        return None
    said = [words.quantity_words(name) for name in guess.names]
    numbered = Counter(found for found, name in zip(said, guess.names, strict=True) if words.has_digit(name))
    usual = (numbered or Counter(said)).most_common(1)[0][0]
    odd = [
        (found and found != usual) or words.is_only_quantity(name)
        for found, name in zip(said, guess.names, strict=True)
    ]
    doubted = np.array(odd, bool) & ~guess.vouched_for
    return _not_samples(guess, doubted, "statistic_as_sample")


def laboratory_controls(guess: Guess) -> Finding | None:
    """Blanks, standards and quality controls, which are run like samples."""
    named = vocabulary.matches(guess.names, words.LABORATORY_CONTROL)
    if named.mean() > 0.4:  # then the word names an arm of the study, or a folder
        return None
    return _not_samples(guess, named & ~guess.vouched_for, "control_as_sample")


def total_at_the_foot(guess: Guess) -> Finding | None:
    """Rows without names, of which the last starts with a word such as "Total"."""
    if guess.table.ids is not None:
        return None
    label = guess.grid.row(len(guess.grid.numbers) - 1)[0]
    if not vocabulary.matches([label], vocabulary.SUMMARY)[0]:
        return None
    last = np.arange(len(guess.rows)) == len(guess.rows) - 1
    return _not_samples(guess, last, "total_as_sample", label=label)


def unlike_the_rest(guess: Guess) -> Finding | None:
    """Values of another kind, under a name of another kind. A failed assay keeps its sample's name."""
    # The few features of a clinical table have different units, and say little about a row.
    fewest_features = 8 if guess.in_rows else 3
    if guess.table.ids is None or len(guess.names) < 2 or guess.vouched_for.all():
        return None
    oddities = {"text": _text_samples(guess)}
    if guess.values.shape[1] >= fewest_features:
        oddities |= _odd_values(guess)
    unlike = np.any(list(oddities.values()), axis=0)
    doubted = unlike & ~_named_like(guess, ~unlike) & ~guess.vouched_for
    reason = max(oddities, key=lambda reason: (oddities[reason] & doubted).sum())
    return _not_samples(guess, doubted, "unlike_samples", sign=reason)


def unnumbered_at_the_edge(guess: Guess) -> Finding | None:
    """A question about samples such as "Pool" or "WT" after S01 to S12.

    A group's mean looks like a sample in all but its name.
    """
    numbered = np.array([words.has_digit(name) for name in guess.names])
    if numbered.sum() < 6 or numbered.mean() < 0.7:
        return None
    doubted = at_the_edges(~numbered) & ~guess.vouched_for & (np.array(guess.names) != "")
    if numbered[1]:  # a lone first one is most often a control
        doubted[0] = False
    if guess.in_rows and guess.table.data.categories:  # a row of means leaves the categories blank
        categories = guess.table.data.values[:, list(guess.table.data.categories)]
        doubted &= np.isnan(categories[guess.rows]).all(axis=1)
    return _not_samples(guess, doubted, "unnumbered_samples")


def without_names(guess: Guess) -> Finding | None:
    """Merged cells and stepped headers leave blanks where names should be."""
    blank = np.array([not name for name in guess.names])
    if guess.table.ids is None or (guess.in_rows and blank.all()):
        return None
    return _not_samples(guess, blank & ~guess.vouched_for, "unnamed_samples")


def poorly_named(guess: Guess) -> Finding | None:
    """Names that are absent, mere numbers or all repeated."""
    names = guess.names
    if len(names) < 4 or guess.hints.samples.intersection(names):
        return None
    counted_off = not guess.in_rows and is_counter(parse_numbers(names))
    if (not any(names) or counted_off) and (better := _better_names(guess)):
        return question("sample_names.absent", AS_READ, file=guess.file, better=better)
    repeats = Counter(name for name in names if words.has_digit(name))
    repeated = [name for name, count in repeats.items() if count > 1]
    if len(repeated) < 3 or sum(repeats[name] for name in repeated) < 0.8 * len(names):
        return None
    if guess.vouched_for.any() or vocabulary.matching(list(guess.table.clinical), vocabulary.PATIENT):
        return None
    return question("sample_names.repeated", AS_READ, file=guess.file, examples=repeated[:1])


def taken_for_annotation(guess: Guess) -> Finding | None:
    """A sample whose cells are mostly words, such as "not found", would be lost in silence."""
    if guess.table.data.annotation is None:
        return None
    patterns = Counter(words.pattern_of(name) for name in guess.names if words.has_digit(name))
    lost = [
        name
        for name, cells in guess.table.data.annotation.iloc[:1000].items()
        if patterns[words.pattern_of(name)] > 1 or _is_sparse_sample(name, cells.tolist())
    ]
    if not lost:
        return None
    return question("sample_as_annotation", AS_READ, file=guess.file, names=lost)


def _not_samples(guess: Guess, doubted: Mask, name: str, **facts: str) -> Finding | None:
    """The question called `name`, if any sample is doubted."""
    if not (samples := kept(guess.samples, doubted)):
        return None
    names = list(filter(None, kept(guess.names, doubted)))
    facts |= {"file": guess.file, "samples_in": guess.table.samples_in}
    return question(name, {"drop_samples": samples}, AS_READ, samples=samples, names=names, **facts)


def _better_names(guess: Guess) -> str | None:
    """A line of short words that tells all the samples apart."""
    table = guess.table
    for heading in table.columns[:30]:
        cells = table.column(heading)[:1000]
        is_text = np.isnan(parse_numbers(cells)).all() and table.reason_left_out.get(heading) != DATE
        if is_text and len(set(cells)) == len(cells) and heading not in table.document_columns:
            return heading
    return None


def _is_sparse_sample(name: str, cells: list[str]) -> bool:
    mostly_words = np.isnan(parse_numbers(list(filter(None, cells)) or ["0"])).mean() > 0.5
    return words.has_digit(name) and bool(mostly_words) and holds_measurements(cells)


def _text_samples(guess: Guess) -> Mask:
    grid = guess.grid
    if guess.in_rows:
        wordy = np.flatnonzero(grid.text_rows)[:200]
        cells = {cell for i in wordy for cell in grid.row(i)[:50]}
    else:
        cells = {grid.header[j] for j in np.flatnonzero(grid.describing_columns)}
    without_numbers = np.isnan(guess.values).sum(axis=1) > guess.values.shape[1] / 2
    return np.array([name in cells for name in guess.names]) & without_numbers


def _odd_values(guess: Guess) -> dict[str, Mask]:
    """For each way to differ from the usual sample, the samples that do."""
    values = pd.DataFrame(guess.values)
    measured = values.where(values != 0).abs()
    enough = measured.count(axis=1) >= 3
    size = np.log10(measured.median(axis=1))
    decimals = has_decimals(guess.values).sum(axis=1)
    whole = (decimals == 0) & enough
    fractional = decimals > 0.5 * measured.count(axis=1)
    present = values.count(axis=1)
    varied = values.nunique(axis=1)
    negative = (values < 0).sum(axis=1) / present.clip(lower=1)
    oddities = {
        "empty": present < 0.1 * present.quantile(0.75),
        "constant": (varied <= varied.quantile(0.75) / 10) | ((varied == 1) & ((varied == 1).mean() <= 0.5)),
        "size": enough & ((size - size.median()).abs() > _FAR_IN_SIZE),
        "whole": whole & (fractional.sum() >= whole.sum()),
        "fractional": fractional & (whole.sum() > fractional.sum()),
        "negative": (negative > 0.2) & (negative.median() == 0),
        "summary": _summaries(guess.values),
        "uncorrelated": _uncorrelated(guess),
    }
    return {reason: np.asarray(found, bool) for reason, found in oddities.items()}


def _uncorrelated(guess: Guess) -> Mask:
    """A feature that is high in one sample is high in most, which is not so of its length or its mass."""
    ranks = guess.ranks
    if ranks.shape[1] < 20 or len(ranks) < 4:
        return np.zeros(len(ranks), bool)
    correlations = ranks @ ranks.T
    np.fill_diagonal(correlations, -1)
    with_others = np.quantile(correlations, 0.75, axis=1)
    usual = np.median(with_others)
    return (usual > 0.6) & (with_others < usual / 2)


def _summaries(values: Floats) -> Mask:
    """The samples near either end that could be computed from all those further in."""
    found = np.zeros(len(values), bool)
    complete = values[:, ~np.isnan(values).any(axis=0)]
    if len(values) < 5 or complete.shape[1] < 3:
        return found
    for order in (np.arange(len(values)), np.arange(len(values))[::-1]):
        for depth in range(min(3, len(values) - 4)):
            own = complete[order[depth]]
            others = complete[order[depth + 1 :]]
            tolerance = 0.005 * np.ptp(others, axis=0)
            summaries = (summarise(others, axis=0) for summarise in _SUMMARIES)
            matched = any((np.abs(own - summary) <= tolerance).all() for summary in summaries)
            found[order[depth]] |= matched and bool(tolerance.any())
    return found


def _named_like(guess: Guess, usual: Mask) -> Mask:
    """Which names are numbered as the usual samples' are. A few in the midst of them need be less alike."""
    patterns = set(map(words.pattern_of, kept(guess.names, usual)))
    repeats = Counter(guess.names)
    distinct = np.array([words.has_digit(name) and repeats[name] == 1 for name in guess.names])
    same_pattern = np.array([words.pattern_of(name) in patterns for name in guess.names])
    amid_the_others = ~at_the_edges(~usual) & (usual.mean() > 0.8)
    return distinct & (same_pattern | amid_the_others)
