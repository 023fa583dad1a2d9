"""A user's files of genes: a plain list, another platform's table, or gene sets."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, listed
from fslib.genes.finding import find
from fslib.genes.matching import match_features
from fslib.genes.recognition import Genes, recognise
from fslib.genes.sets import GeneSet, parse_gmt
from fslib.reading.containers.files import kind_of, open_text
from fslib.reading.read import load
from fslib.reading.sample_sheets.sheets import read_sheet

LARGEST_LIST = 2_000_000  # bytes; a larger file is first taken for a table of measurements
MOST_LIST_COLUMNS = 30


def read_gene_sets(paths: Sequence[Path]) -> tuple[GeneSet, ...]:
    """The sets of these GMT files."""
    sets: list[GeneSet] = []
    for path in paths:
        if kind_of(path) != "text":
            raise InputError(f"{path.name} is not a GMT file, which is text with tabs between its cells.")
        sets += parse_gmt(_whole_text(path), path.name)
    return tuple(sets)


def features_in_set(gene_set: GeneSet, data: Dataset) -> tuple[str, ...]:
    """The features that measure a member of a user's set."""
    places = {j for found in find(gene_set.genes, data.genes).values() for j in found}
    if not places:
        raise InputError(
            f'None of the members of "{gene_set.name}", such as {listed(gene_set.genes[:3])}, is in the data.'
        )
    return _names(places, data)


def features_in_file(path: Path, data: Dataset) -> tuple[str, ...]:
    """The features of `data` that a file names too, under the same name or as the same gene.

    path: a list of genes, a table with a column of them, or another platform's measurements.
    """
    best: set[int] = set()
    for offered in _readings(path):
        matches = match_features(data.genes, offered)
        places = {j for j, match in enumerate(matches) if match.places}
        # A list may mix kinds of name, as people type them. Bare numbers are more often ranks or counts.
        if len(offered.features) < len(data.features) or offered.species is None:
            typed = [name for name in offered.features if re.search(r"[^\d.,\s-]", name)]
            places.update(j for found in find(typed, data.genes).values() for j in found)
        best = max(best, places, key=len)
    if not best:
        raise InputError(
            f"{path.name} names none of the features, such as {listed(data.labels[:3])}, nor their genes. "
            "Give a list with one gene a line, or a table whose features are named by gene."
        )
    return _names(best, data)


def _readings(path: Path) -> Iterator[Genes]:
    """Each series of names in the file that could be its genes."""
    is_text = kind_of(path) == "text"
    small = path.stat().st_size <= LARGEST_LIST
    if is_text and small:
        lines = _whole_text(path).strip().splitlines()
        if len(lines) == 1 or not any("\t" in line or "," in line for line in lines):
            words = re.split(r"[\t,;\n]+" if len(lines) > 1 else r"[\s,;]+", "\n".join(lines))
            yield recognise([word.strip(' "') for word in words])
            return
    with suppress(InputError):  # a list has no measurements
        table = load(path)
        yield table.data.genes
        if len(table.data.features) > MOST_LIST_COLUMNS and (table.data.genes.species or not small):
            return
    columns = read_sheet(path, Path(), None).columns
    for heading in list(columns)[:MOST_LIST_COLUMNS]:
        identifiers = "entrez" if "entrez" in heading.casefold() else None
        yield recognise([heading, *columns[heading]], identifiers=identifiers)


def _whole_text(path: Path) -> str:
    with open_text(path) as text:
        return text.stream.read()


def _names(places: set[int], data: Dataset) -> tuple[str, ...]:
    return tuple(dict.fromkeys(data.features[j] for j in sorted(places)))
