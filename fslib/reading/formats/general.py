"""The general reader: which cells are names, annotation, clinical columns and measurements."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from fslib.arrays import Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.findings import note, warning
from fslib.reading.formats.non_features import is_fractional, reasons_left_out
from fslib.reading.formats.odd_cells import OddCells
from fslib.reading.formats.orientation import Hints, name_column, orient
from fslib.reading.grid.cells import CellGrid, part
from fslib.reading.layout_checks import Guess, questions_about
from fslib.reading.table import Column, Table, are_sentences, blank_missing, kept, offered, unique_names

NO_NAMES = -1  # in place of the column that names the features
_LONGEST_TITLE = 200  # characters in the name of a sample


def lay_out(grid: CellGrid, hints: Hints) -> Table:
    """The general reader's best guess, with its questions."""
    samples_in, is_sure = orient(grid, hints)
    table = _samples_in_rows(grid, hints) if samples_in == "rows" else samples_in_columns(grid, hints)
    if is_sure:
        table = table.with_findings(note("orientation", file=grid.name, samples_in=samples_in))
    else:
        table = table.with_findings(warning("orientation.guessed", file=grid.name, samples_in=samples_in))
    questions = (*questions_about(Guess(grid, table, hints, is_sure)), *table.questions)
    return replace(table, flippable=True, questions=questions)


def _samples_in_rows(grid: CellGrid, hints: Hints) -> Table:
    key = _id_column(grid, hints)
    ids = None if key is None else grid.column(key)
    described = _rows_about_features(grid)
    names = ids or [""] * len(described)
    annotation = {names[i] or "note": grid.row(i) for i in np.flatnonzero(described).tolist()}
    table = table_of_rows(grid, ids, annotation, hints, ~described, np.arange(len(grid.header)) != key)
    if key is None:
        return table
    return table.with_clinical_first({grid.header[key] or "sample": table.ids or ()})


def samples_in_columns(
    grid: CellGrid, hints: Hints, *, key: int | None = None, samples: Mask | None = None
) -> Table:
    """A format that knows them gives the `key` column of feature names and the columns that are `samples`."""
    if key is None:
        key = _feature_name_column(grid, hints)
    if samples is None:
        samples = _sample_columns(grid, key, hints)
    described = [j for j in np.flatnonzero(~samples).tolist() if j != key and (j or grid.header[j])]
    annotation = {grid.header[j] or f"column {j + 1}": grid.column(j) for j in described[:50]}
    names = [""] * len(grid.numbers) if key == NO_NAMES else grid.column(key)
    table = table_of_rows(grid.flipped(names), grid.header, annotation, hints, rows=samples)
    return replace(table, samples_in="columns")


def _rows_about_features(grid: CellGrid) -> Mask:
    """A few rows of text under the header, such as units."""
    height = len(grid.numbers)
    mostly_numeric = (~grid.text_columns).sum() > max(grid.text_columns.sum(), 2)
    if height <= 3 or not mostly_numeric:
        return np.zeros(height, bool)
    return grid.text_rows & (np.arange(height) < 3)


def _sample_columns(grid: CellGrid, key: int, hints: Hints) -> Mask:
    listed_in_sheet = np.array([name in hints.samples for name in grid.header])
    samples = ~words.matches(grid.header, words.ANNOTATION) | listed_in_sheet
    if key != NO_NAMES:
        samples[key] = False
        samples[0] &= not words.matches(grid.header[:1], words.ROW_NUMBER)[0]
    holds_genotypes = (samples & ~grid.text_columns).sum() <= 0.2 * samples.sum()
    if holds_genotypes:
        return samples
    return samples & ~grid.describing_columns


def annotation_frame(columns: Mapping[str, Column]) -> pd.DataFrame | None:
    """Text columns about the features, with the symbol and the description under those names."""
    if not columns:
        return None
    frame = pd.DataFrame({name: blank_missing(cells) for name, cells in columns.items()}, dtype="str")
    frame = frame.loc[:, (frame != "").any()]
    for role, patterns in (("symbol", [".*symbols?", words.SYMBOL]), ("description", [words.DESCRIPTION])):
        found = [name for pattern in patterns for name in words.matching(list(frame), pattern)]
        if found and role not in frame:
            frame = frame.rename(columns={found[0]: role})
            if found[0] == "gene_assignment":  # Affymetrix: accession // symbol // description // ...
                frame[role] = frame[role].str.split(" // ").str[1].fillna("")
    if not frame.shape[1]:
        return None
    return frame


def table_of_rows(
    grid: CellGrid,
    ids: Column | None,
    annotation: Mapping[str, Column],
    hints: Hints,
    rows: Mask | None = None,
    columns: Mask | None = None,
) -> Table:
    """The table of a grid that has a row for each sample. `ids` and `annotation` span the whole grid."""
    grid = grid.keep(rows, columns)
    if not grid.numbers.size:
        raise InputError(
            f"{grid.name} has no measurements beside its names. Check that it is the right file, "
            "and that commas, semicolons or tabs separate its columns."
        )
    ids = ids and kept(ids, rows)
    samples = unique_names(ids or [""] * len(grid.numbers), "row ")
    reasons = {j: why for j, why in reasons_left_out(grid).items() if grid.header[j] not in hints.features}
    features = np.ones(len(grid.header), bool)
    features[list(reasons)] = False
    names = [name or f"unnamed {j + 1}" for j, name in enumerate(grid.header)]
    odd_cells = OddCells(grid, features)
    data = _measurements(replace(grid, header=names), features, samples, odd_cells)
    places = np.flatnonzero(features)
    described = {k: kept(kept(v, columns), features) for k, v in annotation.items()}
    findings = [finding for finding in grid.findings if finding.level != "question"]
    findings += odd_cells.findings(samples)
    if repeated := [sample for sample, count in Counter(ids).items() if count > 1 and sample]:
        findings.append(warning("repeated_ids", file=grid.name, samples=repeated))
    if annotation:
        findings.append(note("annotation.in_table", file=grid.name, names=list(annotation)))
    titles = unique_names([names[j] for j in reasons], "")
    return Table(
        replace(data, annotation=annotation_frame(described), findings=tuple(findings)),
        clinical={title: blank_missing(grid.column(j)) for title, j in zip(titles, reasons, strict=True)},
        reason_left_out={title: why for title, why in zip(titles, reasons.values(), strict=True) if why},
        features_as_text={data.features[j]: blank_missing(grid.column(places[j])) for j in offered(data)},
        ids=ids,
        questions=tuple(finding for finding in grid.findings if finding.level == "question"),
    )


def _measurements(grid: CellGrid, features: Mask, samples: tuple[str, ...], odd_cells: OddCells) -> Dataset:
    is_edited = len(odd_cells.places) or grid.text_columns[features].any()
    measured = part(grid.numbers, np.ones(len(samples), bool), features)
    values = np.array(measured, order="C", copy=True if is_edited else None)
    odd_cells.write_into(values, features)
    places = np.flatnonzero(features)
    categories = {}
    for k in np.flatnonzero(grid.text_columns[features]).tolist():
        levels, codes = np.unique(np.array(["", *blank_missing(grid.column(places[k]))]), return_inverse=True)
        values[:, k] = np.where(codes[1:] == 0, np.nan, codes[1:] - 1)
        categories[k] = tuple(levels[1:].tolist())
    return Dataset(values, tuple(kept(grid.header, features)), samples, categories=categories)


def _feature_name_column(grid: CellGrid, hints: Hints) -> int:
    """The column that names the features, or NO_NAMES if the first is already a sample."""
    j = name_column(grid)
    sample = grid.header[j] in hints.samples or re.search(r"\d", grid.header[j])
    unnamed = sample and not grid.text_columns[j] and not words.matches([grid.header[j]], words.ROW_NUMBER)[0]
    if unnamed:
        return NO_NAMES
    return j


def _id_column(grid: CellGrid, hints: Hints) -> int | None:
    """The column that best names the samples: one without repeats, and not a mere count of the rows."""
    named = np.flatnonzero(words.matches(grid.header, words.IDENTIFIER))[:20].tolist()
    ranked = []
    for j in dict.fromkeys([*named, name_column(grid)]):
        name = grid.header[j]
        cells = grid.column(j)
        if name in hints.features or name == hints.target or (not name and j > 0):
            continue
        if is_fractional(grid, j) and (j > 0 or not words.matches([name], words.SAMPLE)[0]):
            continue
        distinct = len(set(cells)) / len(cells)
        if j not in named:
            in_sheet = len(hints.samples.intersection(cells)) > len(cells) / 2 and distinct == 1
            dated = words.matches(cells, words.DATE_OR_TIME).mean() > 0.5
            outcome = words.matches([name], f"{words.OUTCOME}|{words.LIKELY_OUTCOME}")[0]
            if not in_sheet and (not grid.text_columns[j] or distinct < 0.7 or dated or outcome):
                continue
            if not in_sheet and _are_documents(cells, len(grid.header)):
                continue
        counter = words.matches([name], words.ROW_NUMBER)[0] and not grid.text_columns[j]
        ranked.append((distinct < 0.7, counter, not words.matches([name], words.SAMPLE)[0], -distinct, j))
    if not ranked:
        return None
    return min(ranked)[-1]


def _are_documents(cells: Column, columns: int) -> bool:
    """Sentences may be the titles of samples, unless they are long or there is nothing else to analyse."""
    is_long = np.median([len(cell) for cell in cells]) > _LONGEST_TITLE
    only_beside_the_outcome = columns <= 2
    return are_sentences(cells) and bool(is_long or only_beside_the_outcome)
