"""MetaPhlAn's profile of each sample, and LEfSe's input."""

import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.dataset.feature_kinds import TAXON
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.adapters.adapter import Extract
from fslib.reading.adapters.pages import Report, stepped
from fslib.reading.adapters.sample_files import SampleFormat, SampleTable, without_comments
from fslib.reading.containers.raw import HEAD_ROWS, RawSheet, Row
from fslib.reading.grid.numerals import are_words
from fslib.reading.table import Column, Table

METAPHLAN = "MetaPhlAn"
_CLADE = r"[kd]__.*"
_RANKS = "sgfocp"  # from the species up


class _Profile(SampleFormat):
    """A line for each clade that was found. From version 3, the abundance follows NCBI's identifiers."""

    def recognises(self, head: list[Row]) -> bool:
        rows = without_comments(head)[:-1] or without_comments(head)  # The last may be cut.
        is_marked = any(re.match("#(SampleID|clade_name|mpa_v)", row[0]) for row in head if row)
        is_one_sample = all(len(row) == 2 for row in rows) or any("relative_abundance" in row for row in head)
        return is_marked and is_one_sample and bool(words.matching([row[0] for row in rows], _CLADE))

    def table(self, file: str, text: str) -> SampleTable:
        rows = [line.split("\t") for line in text.splitlines() if line.strip()]
        header = next((row for row in rows if "relative_abundance" in row), None)
        place = header.index("relative_abundance") if header else 1
        clades = [row for row in rows if not row[0].startswith("#")]
        if any(len(row) <= place for row in clades):
            raise InputError(f"{file} is damaged or cut short. Copy it again, or leave it out.")
        columns = [words.arrow([row[j].strip() for row in clades]) for j in (0, place)]
        return SampleTable(["clade", "relative abundance"], columns)

    def finished(self, extract: Extract) -> Extract:
        """Each rank adds up to the whole, so only one is kept."""
        for rank in _RANKS:
            is_of_rank = words.matches(extract.grid.header, rf"(.*[|])?{rank}__[^|]*")
            if is_of_rank.any():
                return extract.without_features(~is_of_rank, "other_ranks")
        return extract


def with_absent_taxa(table: Table, known_features: frozenset[str]) -> Table:
    """A new patient's profile does not list the panel's species that they lack."""
    data = table.data
    absent = words.matching(sorted(known_features - set(data.features)), _CLADE)
    if data.platform != METAPHLAN or not absent:
        return table
    values = np.pad(data.values, ((0, 0), (0, len(absent))))
    table = table.with_data(values=values, features=(*data.features, *absent))
    return table.with_findings(note("platform.absent_taxa", names=absent))


def _is_lefse(page: RawSheet) -> bool:
    """Whether this is LEfSe's input, whose classes, details and names stand above the taxa."""
    rows = [row for row in page.head if any(row)]
    if len(rows) < 3 or len(rows[0]) < 5 or not all(rows[0][:-1]):
        return False
    classes = rows[0][1:]
    if len(set(classes)) > len(classes) / 2 or not _is_wordy(classes):
        return False
    taxa = [row[0] for row in rows[_count_details(rows) :]]
    return bool(taxa) and words.matches(taxa, TAXON).mean() >= 0.3


def _read_lefse(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    page = recognised[0]
    rows: Iterator[Row] = (row for row in page.stream() if any(row))
    first = list(islice(rows, HEAD_ROWS))
    count = _count_details(first)
    measured = [j for j, cell in enumerate(first[0]) if j and cell]
    header = ["taxon", *[""] * len(first[0])]
    block = stepped(page.file, [*first[:count], header], chain(first[count:], rows), measured)
    clinical = dict(block.above)
    distinct = [name for name, cells in clinical.items() if len(set(cells)) == len(cells)]
    naming = words.matching(distinct, words.IDENTIFIER) or [n for n in distinct if _is_wordy(clinical[n])]
    return Extract(
        block.grid.flipped(list(block.left["taxon"])),
        clinical.pop(naming[0]) if naming else None,
        source=note("platform.taxa", details=count),
        clinical=clinical,
        target=first[0][0],
        sheet=page.title,
    )


def _count_details(rows: list[Row]) -> int:
    """The rows about the samples end with the last that holds words or is named like an identifier."""
    named = words.matches([row[0] for row in rows], words.IDENTIFIER)
    return max((i + 1 for i, row in enumerate(rows) if named[i] or _is_wordy(row[1:])), default=0)


def _is_wordy(cells: Column) -> bool:
    return 2 * are_words(cells[:49]).sum() > len(cells[:49])


ADAPTERS = (
    _Profile(
        name=METAPHLAN,
        kind="microbes",
        feature="clade",
        quantities={"relative abundance": "relative abundance"},
        absent_is_zero=True,
    ),
    Report(name="LEfSe", kind="microbes", recognises=_is_lefse, read=_read_lefse, samples_in="columns"),
)
