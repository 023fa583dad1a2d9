"""Is this one table of samples by features, and the right way round?"""

from collections import Counter
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from fslib.arrays import Floats
from fslib.dataset import vocabulary
from fslib.findings import Finding, question
from fslib.reading.containers.header import is_comment
from fslib.reading.containers.raw import RawSheet, Row
from fslib.reading.formats.orientation import name_column
from fslib.reading.grid.cells import CellGrid
from fslib.reading.grid.numerals import are_numbers, is_counter
from fslib.reading.layout_checks import words
from fslib.reading.layout_checks.guess import AS_READ, Guess
from fslib.reading.table import Table

_WIDEST_LONG_TABLE = 150
_VARIANCE_OF_RANKS = 1 / 12  # when they run from 0 to 1
_ROWS_EXAMINED = 20_000
_MOST_VALUES_OFFERED = 3
_PERSON_OR_SAMPLE = f"{vocabulary.SAMPLE}|{vocabulary.PATIENT}"
_RUN = rf"{_PERSON_OR_SAMPLE}|(.*[^a-z])?(sample|run|file|replicate|experiment).{{0,10}}"
_FEATURE = (
    rf"{words.ABOUT_A_FEATURE}|(.*[^a-z])?(target|component|detector|marker|protein|peptide|gene).{{0,8}}"
)


@dataclass(frozen=True, eq=False)
class _Key:
    """A column whose values recur, and so could say whose measurement a row is, or of what."""

    heading: str
    codes: np.ndarray
    levels: int
    is_text: bool
    names_samples: bool
    names_features: bool
    names_occasions: bool


def long_table(guess: Guess) -> Finding | None:
    """A row for each measurement, with its sample and its feature beside it."""
    grid = guess.grid
    if len(grid.header) > _WIDEST_LONG_TABLE or len(grid.numbers) < 6 or _has_a_name_for_each_row(guess):
        return None
    keys = _recurring_columns(grid)
    value_columns = int((~grid.text_columns).sum())
    pairs = [pair for pair in permutations(keys, 2) if _cross(*pair, value_columns)]
    if not pairs:
        return None
    samples, features = max(pairs, key=lambda pair: pair[0].names_samples + pair[1].names_features)
    if guess.hints.samples_in == "rows" and value_columns > 3:
        return None
    named = [samples.heading, features.heading]
    answers = [{"long": [*named, value]} for value in _likely_values(grid, named)]
    return question("long_table", *answers, AS_READ, file=guess.file, columns=named)


def _likely_values(grid: CellGrid, taken: list[str]) -> list[str]:
    """The headings of the columns of numbers that vary most, as measurements do."""
    numbers = grid.numbers[:_ROWS_EXAMINED]
    variety = {
        heading: pd.Series(numbers[:, j]).nunique()
        for j, heading in enumerate(grid.header)
        if heading and heading not in taken and not grid.text_columns[j] and not is_counter(numbers[:, j])
    }
    return sorted(variety, key=lambda heading: -variety[heading])[:_MOST_VALUES_OFFERED]


def several_tables(guess: Guess) -> Finding | None:
    """One under another, side by side, or above the one that was read."""
    grid = guess.grid
    key = name_column(grid)
    names = list(filter(None, grid.column(key)[:_ROWS_EXAMINED]))
    again_below = grid.header_repeats > 0 and len(set(names)) < 0.9 * len(names)
    again_beside = any(
        grid.column(j) != grid.column(key)
        for j in np.flatnonzero(grid.text_columns)[:50]
        if j != key and grid.header[j] and grid.header[j] == grid.header[key]
    )
    numeric_rows_above = sum(
        are_numbers(row[:200]).sum() >= 3 for row in grid.preamble if not is_comment(row[0])
    )
    if again_below or again_beside or numeric_rows_above >= 3 or _header_amid_features(guess):
        return question("several_tables", AS_READ, file=guess.file)
    return None


def not_samples_by_features(guess: Guess) -> Finding | None:
    """A plate as it lies on the bench, or distances between samples."""
    across = guess.grid.header[1:]
    down = guess.grid.column(0)
    if down[:8] == list("ABCDEFGH") and across[:6] == list("123456"):
        return question("not_a_table.plate", AS_READ, file=guess.file)
    if len(down) == len(across) > 2 and down == across and guess.grid.text_columns[0]:
        return question("not_a_table.distances", AS_READ, file=guess.file)
    return None


def turned_round(guess: Guess) -> Finding | None:
    """Whether what was taken for the samples looks more like the features."""
    if guess.hints.samples_in or len(guess.hints.samples.intersection(guess.names)) > 1:
        return None
    if guess.in_rows:
        return _why_rows_are_features(guess)
    return _why_columns_are_features(guess)


def _which_way_round(guess: Guess, name: str, **facts: list[str]) -> Finding:
    """The question called `name`. Its first answer turns the table round."""
    ways = ("columns", "rows") if guess.in_rows else ("rows", "columns")
    answers = [{"samples_in": way} for way in ways]
    return question(name, *answers, AS_READ, file=guess.file, samples_in=guess.table.samples_in, **facts)


def _header_amid_features(guess: Guess) -> bool:
    """A row of distinct words, with a good many rows of numbers both above and below."""
    grid = guess.grid
    if guess.in_rows or grid.text_rows.mean() > 0.2:
        return False
    numeric_above = np.cumsum(~grid.text_rows)
    amid = grid.text_rows & (numeric_above >= 8) & (numeric_above <= numeric_above[-1] - 2)
    rows = [list(filter(None, grid.row(i)[:200])) for i in np.flatnonzero(amid)[:10]]
    return any(len(set(row)) > max(0.7 * len(row), 2) for row in rows)


def _why_rows_are_features(guess: Guess) -> Finding | None:
    grid = guess.grid
    files = vocabulary.matching(guess.features, words.RUN_FILE)
    if len(files) > 1:
        return _which_way_round(guess, "orientation.files_across", examples=files[:1])
    labelled = bool(guess.outcome_columns)
    headed = vocabulary.matches(grid.header[:50], f"{vocabulary.PATIENT}|[#_ ]*(sample|specimen).*").any()
    if guess.hints.target in grid.header or (headed and (labelled or guess.names_follow_a_pattern)):
        return None
    text_headings = [grid.header[j] for j in np.flatnonzero(grid.text_columns)[:100]]
    describing = [
        heading
        for heading in vocabulary.matching(text_headings, words.ABOUT_A_FEATURE)
        if len(set(grid.column(grid.header.index(heading)))) > min(10, len(grid.numbers) / 2)
    ]
    describing += vocabulary.matching(grid.header[:50], r"(row |average |precursor )?m/?z")
    describing += _places_in_the_genome(grid.header[:50])
    if describing and not headed:
        return _which_way_round(guess, "orientation.annotated", examples=describing[:2])
    plain = len(text_headings) <= 2 and (guess.table.ids is None or guess.names_follow_a_pattern)
    if labelled and plain:
        return None
    return _levels_vary_the_wrong_way(guess)


def _places_in_the_genome(header: list[str]) -> list[str]:
    """The headings of a chromosome and of a position on it, if there are both."""
    chromosomes = vocabulary.matching(header, "#?(chr|chrom|chromosome|seqnames?)")
    positions = vocabulary.matching(header, "(chrom)?start|pos|position")
    return chromosomes + positions if chromosomes and positions else []


def _why_columns_are_features(guess: Guess) -> Finding | None:
    heading = guess.grid.header[name_column(guess.grid)]
    if vocabulary.matches([heading], words.ABOUT_A_FEATURE)[0]:
        return None
    # A row called "Class" may sort metabolites as well as samples, so it settles nothing by itself.
    if guess.vouched_for.any() and (guess.names_follow_a_pattern or not _describes_people(guess.grid)):
        return None
    files = vocabulary.matching(guess.features, words.RUN_FILE)
    if len(files) > len(guess.features) / 2:
        return _which_way_round(guess, "orientation.files_down", examples=files[:1])
    return _levels_vary_the_wrong_way(guess)


def _describes_people(grid: CellGrid) -> bool:
    """Whether a column of text is headed like a sample's group."""
    text_headings = [grid.header[j] for j in np.flatnonzero(grid.describing_columns)[:100]]
    return bool(vocabulary.matching(text_headings, f"{words.PERSONAL}|sample.+"))


def _levels_vary_the_wrong_way(guess: Guess) -> Finding | None:
    """Features differ in their usual level far more than samples do."""
    if min(guess.values.shape) < 4:
        return None
    ranks = pd.Series(guess.values.ravel()).rank(pct=True).to_numpy().reshape(guess.values.shape)
    between_samples = pd.DataFrame(ranks).median(axis=1).var()
    between_features = pd.DataFrame(ranks).median(axis=0).quantile([0.25, 0.75]).diff().iloc[-1] ** 2
    if between_samples > 0.5 * _VARIANCE_OF_RANKS and between_samples > 5 * between_features:
        return _which_way_round(guess, "orientation.levels")
    if not guess.orientation_is_sure and not guess.names_follow_a_pattern and _ranked_alike(guess.values):
        return _which_way_round(guess, "orientation.ranks")
    return None


def _ranked_alike(values: Floats) -> bool:
    """Whether the columns agree on the order of the rows well beyond chance, by Kendall's W."""
    ranks = pd.DataFrame(values).rank(pct=True)
    agreement = ranks.mean(axis=1).var() / _VARIANCE_OF_RANKS
    return bool(agreement > 0.1 + 3 / values.shape[1])


def _has_a_name_for_each_row(guess: Guess) -> bool:
    """Whether each row has its own name, and so is a sample or a feature already."""
    grid = guess.grid
    heading = f"{vocabulary.FEATURE_HEADING}|{vocabulary.PATIENT}|[#_ ]*(sample|specimen)s?.?(id|name)?"
    for j in np.flatnonzero(vocabulary.matches(grid.header, heading))[:5]:
        cells = grid.column(j)
        if len(set(cells)) > 0.9 * len(cells):
            return True
    return False


def _recurring_columns(grid: CellGrid) -> list[_Key]:
    names_samples = vocabulary.matches(grid.header, _RUN)
    names_features = vocabulary.matches(grid.header, _FEATURE)
    names_occasions = vocabulary.matches(grid.header, words.OCCASION)
    candidates = grid.text_columns | names_samples | names_features | (np.arange(len(grid.header)) < 2)
    keys = []
    for j in np.flatnonzero(candidates)[:25]:
        if grid.text_columns[j]:
            cells = grid.column(j)
            if vocabulary.matches(cells[:50], vocabulary.DATE_OR_TIME).mean() > 0.5:
                continue
            codes, levels = pd.factorize(np.array(cells, object))
        else:
            codes, levels = pd.factorize(grid.numbers[:, j], use_na_sentinel=False)
        if 2 <= len(levels) <= 0.55 * len(codes):
            signs = grid.text_columns[j], names_samples[j], names_features[j], names_occasions[j]
            keys.append(_Key(grid.header[j], codes, len(levels), *map(bool, signs)))
    return keys


def _cross(samples: _Key, features: _Key, value_columns: int) -> bool:
    """Whether most samples meet most features, as patients also meet visits."""
    names_something_else = features.names_occasions or features.names_samples
    if names_something_else or not (features.is_text or features.names_features):
        return False
    _, repeats = np.unique(samples.codes * features.levels + features.codes, return_counts=True)
    filled = len(repeats) / (samples.levels * features.levels)
    if samples.names_samples and features.names_features and features.is_text:
        return len(repeats) >= 1.5 * max(samples.levels, features.levels)
    if samples.names_occasions and not samples.names_samples:
        return False
    usual_repeats, with_usual = Counter(repeats.tolist()).most_common(1)[0]
    repeats_by_chance = len(repeats) * filled / 2
    balanced = (
        (filled >= 0.7 or repeats_by_chance > 15)
        and usual_repeats <= 4
        and with_usual >= (1 - filled / 5) * len(repeats)
    )
    return (
        balanced and min(samples.levels, features.levels) > 2 and (value_columns <= 3 or features.levels > 6)
    )


def continued_on_other_sheets(table: Table, pages: list[RawSheet]) -> Finding | None:
    """A question if the table goes on, as with a sheet for each plate."""
    corners = {page.title: [row[:8] for row in page.head[:12]] for page in pages[:30]}
    own = corners.get(table.sheet, [])
    others = {name: rows for name, rows in corners.items() if name != table.sheet and _holds_numbers(rows)}
    if len(own) < 3:
        return None
    same_header = [name for name, rows in others.items() if rows[0] == own[0]]
    doubted = [name for name in same_header if _names_down(others[name]).isdisjoint(_names_down(own))]
    if table.samples_in == "columns":
        same_features = [name for name, rows in others.items() if _names_down(rows) == _names_down(own)]
        doubted += [name for name in same_features if _more_samples(own[0], others[name][0])]
    if len(same_header) >= 3 and min(table.data.values.shape) <= 3:
        doubted = same_header
    if not doubted:
        return None
    sheet = table.sheet
    return question(
        "other_sheets", {"sheet": sheet}, AS_READ, file=pages[0].file, sheet=sheet, others=doubted
    )


def _holds_numbers(rows: list[Row]) -> bool:
    cells = [cell for row in rows[1:] for cell in row[1:]]
    return len(rows) > 2 and bool(cells) and bool(are_numbers(cells).mean() > 0.5)


def _names_down(rows: list[Row]) -> set[str]:
    return {row[0] for row in rows[1:]} - {""}


def _more_samples(header: list[str], other: list[str]) -> bool:
    """Other headings, of which most are numbered as samples are and statistics are not."""
    numbered = sum(any(map(str.isdigit, name)) for name in other[1:])
    return set(header[1:]).isdisjoint(other[1:]) and numbered > 0.8 * len(other[1:])
