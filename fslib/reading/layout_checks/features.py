"""Is everything that was read as a feature really one, and rightly named?"""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from fslib.arrays import Floats, has_decimals
from fslib.dataset import vocabulary
from fslib.findings import Finding, question
from fslib.reading.grid.numerals import are_numbers, is_counter, parse_numbers
from fslib.reading.layout_checks import words
from fslib.reading.layout_checks.guess import AS_READ, Guess, about_columns
from fslib.reading.table import FREE_TEXT, feature_text, kept
from fslib.reading.values import carries_time_unit

_DECORATED_NUMBER = (
    r"[<>≤≥~*=(\[ ]*-?\d+([.,]\d+(e[-+]?\d+)?( ?[^\d.,].{0,14})?| ?[mµμunp]?(g|mol|m|u|iu)/\w+)"
)


def poorly_named(guess: Guess) -> Finding | None:
    """Blanks, repeats or row numbers, where another row or column has the names."""
    names = guess.table.data.features[:5000]
    if len(names) < 3:
        return None
    better = _better_names(guess)
    blank = vocabulary.matches(names, r"unnamed \d+").mean()
    facts = {"file": guess.file, "better": better}
    if blank >= 0.3 and (better or blank < 1 or guess.in_rows):
        return question("feature_names.blank", AS_READ, **facts)
    if len(set(names)) <= 0.55 * len(names):
        commonest = max(names[:200], key=names[:200].count)
        return question("feature_names.repeated", AS_READ, examples=[commonest], **facts)
    if better and _are_mere_numbers(guess, names):
        return question("feature_names.numbers", AS_READ, examples=names[:2], **facts)
    return None


def numbers_read_as_text(guess: Guess) -> Finding | None:
    """Numbers with units or marks, or outnumbered by a word such as "absent"."""
    table = guess.table
    columns = {name: table.clinical[name] for name, why in table.reason_left_out.items() if why == FREE_TEXT}
    columns |= {
        table.data.features[j]: feature_text(table.data, j) for j in list(table.data.categories)[:100]
    }
    doubted = [name for name, cells in list(columns.items())[:200] if holds_measurements(cells[:1000])]
    doubted = [name for name in doubted if not carries_time_unit(columns[name])]  # "40.1 months" is read
    if not doubted:
        return None
    cells = list(filter(None, columns[doubted[0]][:1000]))
    return _not_features(guess, doubted, "numbers_as_text", examples=kept(cells, ~are_numbers(cells))[:1])


def headings_among_features(guess: Guess) -> Finding | None:
    """Lines of text that belong to the header, or that say which quantity each line holds."""
    data = guess.table.data
    if len(data.categories) > len(data.features) / 2:  # a table of genotypes or of answers
        return None
    levels = {data.features[j]: found for j, found in list(data.categories.items())[:100]}
    unexplained = [name for name in levels if not vocabulary.matches([name], words.ROLES)[0]]
    doubted = [name for name, found in levels.items() if _names_quantities(found)]
    constant = [name for name in unexplained if len(levels[name]) == 1]
    if guess.in_rows and len(constant) > 2 and len(data.samples) > 5:
        doubted += constant
    if not guess.in_rows and (constant or len(unexplained) > 2):
        doubted += unexplained
    doubted = list(dict.fromkeys(doubted))
    if not doubted:
        return None
    return _not_features(guess, doubted, "headings_as_features", examples=levels[doubted[0]][:2])


def attributes_above(guess: Guess) -> Finding | None:
    """Rows of codes, such as lane and position, at the top of a table whose other rows are measurements."""
    data = guess.table.data
    if guess.in_rows or len(data.samples) < 4 or not guess.values.size:
        return None
    if np.mean([_is_coded(values) for values in guess.values.T[:100]]) > 0.3:  # as low counts are
        return None
    leading = takewhile(lambda j: _is_coded(data.values[:, j]), range(min(len(data.features), 50)))
    doubted = [
        data.features[j] for j in leading if not vocabulary.matches([data.features[j]], words.PERSONAL)[0]
    ]
    beside_text = bool(data.categories or guess.table.reason_left_out)
    if len(doubted) < 2 or not beside_text:
        return None
    return _not_features(guess, doubted, "attributes_as_features")


def settings_before(guess: Guess) -> Finding | None:
    """Columns before the first measurement that never vary, as an instrument's settings do not."""
    data = guess.table.data
    if not guess.in_rows or len(data.samples) < 6 or len(data.features) < 10:
        return None
    if len(data.categories) > len(data.features) / 4:  # a clinical table
        return None
    leading = takewhile(lambda j: _is_coded(data.values[:, j]), range(min(len(data.features), 30)))
    constant = [j for j in leading if len(np.unique(data.values[:, j])) == 1]
    # A gene or a microbe that was never seen is all zeros, or all blanks.
    filled = [j for j in constant if j in data.categories or abs(data.values[0, j]) > 0]
    doubted = [data.features[j] for j in constant if not words.has_digit(data.features[j])]
    if len(doubted) < 2 or not filled or len(constant) > 2 * len(filled) or guess.vouched_for.any():
        return None
    return _not_features(guess, doubted, "settings_as_features")


def total_among_features(guess: Guess) -> Finding | None:
    """A feature at either end that is the sum of all the others, or a last row that is named like one."""
    data = guess.table.data
    if len(data.features) < 5 or len(data.samples) < 3:
        return None
    first_samples = np.nan_to_num(data.values[:20], posinf=0, neginf=0)
    halves = first_samples.sum(axis=1) / 2
    doubted = [data.features[j] for j in (0, -1) if halves.all() and np.allclose(first_samples[:, j], halves)]
    if not guess.in_rows and len(data.features) > 20:
        # A short name, such as MAX or CPM, may be a gene.
        doubted += [name for name in data.features[-3:] if words.is_only_quantity(name) and len(name) > 4]
    return _not_features(guess, list(dict.fromkeys(doubted)), "total_as_feature")


def bookkeeping(guess: Guess) -> Finding | None:
    """A well or a dilution factor can predict the outcome, and is no finding."""
    return _not_features(guess, vocabulary.matching(guess.features, words.BOOKKEEPING), "bookkeeping")


def _not_features(guess: Guess, doubted: list[str], name: str, **facts: Sequence[str]) -> Finding | None:
    """The question called `name`, if any feature is doubted."""
    if not doubted:
        return None
    return question(name, *about_columns(doubted), file=guess.file, names=doubted, **facts)


def _is_coded(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return not has_decimals(known).any() and len(np.unique(known)) <= max(len(known) / 2, 3)


def _better_names(guess: Guess) -> str | None:
    """The annotation that tells the features apart."""
    annotation = guess.table.data.annotation
    if annotation is None:
        return None
    for heading in annotation:
        cells = annotation[heading].iloc[:5000].tolist()
        if len(set(cells)) > 0.6 * len(cells) and np.isnan(parse_numbers(cells)).mean() > 0.8:
            return str(heading)
    return None


def _are_mere_numbers(guess: Guess, names: Sequence[str]) -> bool:
    """Entrez and probe identifiers are numbers too, but they are large, whole and never count the rows."""
    numbers = parse_numbers(names)
    if np.isnan(numbers).mean() > 0.2:
        return False
    annotation = guess.table.data.annotation
    has_symbols = annotation is not None and "symbol" in annotation
    identified = has_symbols or vocabulary.matches(guess.grid.header[:1], vocabulary.FEATURE_HEADING)[0]
    return not identified or bool(has_decimals(numbers).any()) or (is_counter(numbers) and numbers[0] <= 1)


def holds_measurements(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if not filled:
        return False
    numeric = are_numbers(filled) | vocabulary.matches(filled, _DECORATED_NUMBER)
    spelled = np.array(filled, object)
    numbers = list(set(spelled[numeric]))
    other_words = set(spelled[~numeric])
    has_decimals = vocabulary.matches(numbers, r".*\d[.,]\d.*").sum() >= 2
    if has_decimals:
        return len(other_words) <= 3 and len(numbers) >= 0.5 * min(numeric.sum(), 20)
    return len(numbers) >= 8 and len(other_words) <= 2


def _names_quantities(levels: Sequence[str]) -> bool:
    """Whether these are quantities such as Area and Height. One alone may be a class, as SD is."""
    return (
        len(levels) > 1 and sum(bool(words.quantity_words(level)) for level in levels[:50]) > len(levels) / 2
    )
