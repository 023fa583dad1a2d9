"""Programs that write one file for each sample, and the joining of those files into a table."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

import numpy as np
import pyarrow as pa
import pyarrow.csv

from fslib.arrays import Floats, Ints
from fslib.dataset import vocabulary as words
from fslib.dataset.limits import check_shape
from fslib.errors import InputError
from fslib.findings import note, warning
from fslib.reading.adapters.adapter import Adapter, Extract, choose_quantity, find_column, first_distinct
from fslib.reading.containers.files import open_text
from fslib.reading.containers.raw import Row, corner_of, fitted, has_headings
from fslib.reading.grid.cells import CellGrid
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.table import Column, kept

# The rows in which htseq-count and STAR tally the reads that went to no gene. Old htseq-count had no "__".
TALLIES = (
    "(__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    "|N_(unmapped|multimapping|noFeature|ambiguous)"
)
_EXTENSIONS = (
    r"(?i)([._]?ReadsPerGene|\.(genes|isoforms)|\.(out|tab|txt|tsv|csv|sf|rcc|results|counts?|htseq|gz))+$"
)


@dataclass(frozen=True)
class SampleTable:
    header: Row
    columns: list[pa.Array]
    details: Mapping[str, str] = field(default_factory=dict)  # about the sample


@dataclass(frozen=True, kw_only=True)
class SampleFormat(Adapter):
    """One program's file for a sample."""

    feature: str  # the heading of the feature names
    quantities: Mapping[str, str]  # each quantity, the usual one first, and its heading
    signature: tuple[str, ...] = ()  # further headings that must be there
    annotation: tuple[str, ...] = ()
    stands_alone: bool = True  # one such file is recognisable without others beside it
    absent_is_zero: bool = False  # a file lists only the features that were found

    def recognises(self, head: list[Row]) -> bool:
        rows = without_comments(head)
        usual = next(iter(self.quantities.values()))
        return bool(rows) and has_headings(rows[0], self.feature, usual, *self.signature)

    def table(self, file: str, text: str) -> SampleTable:
        columns = text_columns(file, text)
        return SampleTable([column[0].as_py().strip() for column in columns], [c[1:] for c in columns])

    def finished(self, extract: Extract) -> Extract:
        return extract.without_features(words.matches(extract.grid.header, TALLIES), "tallies")

    def read(
        self, names: Sequence[str], paths: Iterable[Path], quantity: str | None, encoding: str | None
    ) -> Extract:
        """A sample for each file. Features are matched by name, so the files may order them differently.

        names: of the files, with their folders if they came in an archive.
        """
        quantity = choose_quantity(names[0], list(self.quantities), quantity)
        joined = JoinedSamples(names[0], len(names))
        details = []
        annotation: dict[str, list[str]] = {}
        for file, path in zip(names, paths, strict=True):
            with open_text(path, encoding) as text:
                table = self.table(file, text.stream.read())
            key = find_column(table.header, self.feature)
            value = find_column(table.header, self.quantities[quantity])
            if key is None or value is None or not len(table.columns[key]):
                raise InputError(f'{file} has no values of "{quantity}". Leave it out, or copy it again.')
            joined.add(table.columns[key], _numbers(file, table.columns[key], table.columns[value]))
            details.append(table.details)
            if not annotation:
                described = [j for j, name in enumerate(table.header) if name in self.annotation]
                annotation = {table.header[j]: table.columns[j].to_pylist() for j in described}
        grid = joined.grid(0 if self.absent_is_zero else np.nan)
        clinical = {key: [found.get(key, "") for found in details] for key in details[0]}
        classes = _folder_classes(names)
        extract = Extract(
            replace(grid, name=names[0] if len(names) == 1 else "The set of files"),
            _sample_names(names),
            source=note("platform.files", count=len(names)),
            quantity=quantity,
            quantities=tuple(self.quantities),
            annotation={name: fitted(cells, len(grid.header)) for name, cells in annotation.items()},
            clinical={**clinical, **classes, "full name": [PurePosixPath(name).name for name in names]},
        )
        short = kept(names, np.array(joined.counts) < len(grid.header))
        if short and not self.absent_is_zero:
            uneven = warning("platform.uneven_files", files=short, features=len(grid.header))
            extract = extract.with_findings(uneven)
        return self.finished(extract)


class JoinedSamples:
    """Gathers samples one at a time."""

    def __init__(self, file: str, expected: int = 1) -> None:
        self.file = file
        self.expected = expected
        self.counts: list[int] = []  # of the features that each sample has
        self._features: dict[tuple[str, int], int] = {}  # a repeated name is told apart by its turn
        self._samples: list[tuple[Ints, Floats]] = []
        self._last_names = pa.array([], pa.string())
        self._last_places = np.empty(0, int)

    def add(self, names: pa.Array, values: Floats) -> None:
        if not names.equals(self._last_names):
            turns: Counter[str] = Counter()
            places = []
            for name in map(str.strip, names.to_pylist()):
                turns[name] += 1
                places.append(self._features.setdefault((name, turns[name]), len(self._features)))
            self._last_names = names
            self._last_places = np.array(places, int)
        check_shape(self.file, max(self.expected, len(self._samples) + 1), len(self._features))
        self._samples.append((self._last_places, values))
        self.counts.append(len(values))

    def grid(self, absent: float = np.nan) -> CellGrid:
        """The joined samples as a grid. `absent` stands for a feature that a sample lacks."""
        numbers = np.full((len(self._samples), len(self._features)), absent, float)
        for i, (places, values) in enumerate(self._samples):
            numbers[i, places] = values
        nowhere = np.empty(0, int)
        return CellGrid(
            self.file, [name for name, _ in self._features], numbers, nowhere, nowhere, words.arrow([])
        )


def without_comments(head: list[Row]) -> list[Row]:
    """The filled rows, less the blank cells at their ends."""
    rows = [row for row in head if any(row) and not row[0].startswith("#")]
    return [row[: max(j for j, cell in enumerate(row, 1) if cell)] for row in rows]


def text_columns(file: str, text: str, separator: str | None = None) -> list[pa.Array]:
    """A plain table's columns, header and all."""
    text = re.sub(r"\A(\s*#.*)*\s*?(?=^[^\n])", "", text, flags=re.MULTILINE)
    first_line = text.partition("\n")[0]
    separator = separator or next((mark for mark in "\t;," if mark in first_line), " ")
    names = [str(j) for j in range(len(corner_of([first_line.replace(separator, "\t")])[0]))]
    try:
        table = pyarrow.csv.read_csv(
            io.BytesIO(text.rstrip("\n").encode() + b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid as error:
        raise InputError(
            f"{file} is damaged or cut short ({str(error)[:150]}). Copy it again, or leave it out."
        ) from error
    if not table.num_rows:
        raise InputError(f"{file} is empty. Copy it again, or leave it out.")
    return [column.combine_chunks() for column in table.columns]


def _numbers(file: str, names: pa.Array, cells: pa.Array) -> Floats:
    numbers = parse_numbers(cells)
    unread = np.flatnonzero(np.isnan(numbers))
    odd = unread[~words.matches(cells.take(unread), words.MISSING)]
    if odd.size:
        raise InputError(
            f'In {file}, {names[odd[0]].as_py()} has "{cells[odd[0]].as_py()[:40]}" in place of a number. '
            "Mend that line, or leave the file out."
        )
    return numbers


def _sample_names(files: Sequence[str]) -> list[str]:
    """The files' names; or, where every sample's file has one name, as quant.sf does, their folders'."""
    paths = [PurePosixPath(file) for file in files]
    stems = [re.sub(_EXTENSIONS, "", path.name) for path in paths]
    folders = [path.parent.name for path in paths]
    both = [f"{folder}/{stem}".lstrip("/") for folder, stem in zip(folders, stems, strict=True)]
    return first_distinct(stems, folders, both) or list(files)


def _folder_classes(files: Sequence[str]) -> dict[str, Column]:
    """A class for each file: its topmost folder that not all share, if several files are in each."""
    folders = [PurePosixPath(file).parent.parts for file in files]
    depth = len(os.path.commonprefix(folders))  # noqa: RUF071  (of tuples)
    classes = [parts[depth] if len(parts) > depth else "" for parts in folders]
    if all(classes) and 2 <= len(set(classes)) <= len(classes) / 2:
        return {"class": classes}
    return {}
