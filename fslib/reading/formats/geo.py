"""What GEO says of each sample, in a series matrix or a SOFT file."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from fslib.reading.table import Column, blank_missing

Attributes = Sequence[tuple[str, str]]  # one sample's lines: each label, without "!Sample_", and its cell

_NEXT_PAIR = re.compile(r"\s*[;,|]\s*(?=[^\W\d][^:;,|=]{0,60}[:=])")
_PAIR = re.compile(r"([^:=]+)[:=](.*)", re.DOTALL)
_EXTENSIONS = re.compile(r"(?i)([.](txt|tsv|csv|tab|cel|counts?|gz))+$")
_NAMING_LINES = ("title", "description", "source_name", "supplementary_file", "relation")


def is_series_matrix(head: list[str]) -> bool:
    return any(line.startswith(("!Series_title", "!Sample_geo_accession")) for line in head)


def series_samples(head: list[str]) -> list[Attributes]:
    """The attributes of each sample of a series matrix."""
    lines = list(csv.reader((line for line in head if line.startswith("!Sample_")), delimiter="\t"))
    count = max((len(line) - 1 for line in lines if line[0] == "!Sample_geo_accession"), default=0)
    whole = [line for line in lines if len(line) > count]
    return [[(line[0].removeprefix("!Sample_"), line[i]) for line in whole] for i in range(1, count + 1)]


def characteristics(samples: Sequence[Attributes]) -> dict[str, Column]:
    """A column for each. Every cell has its own key, since GEO does not line them up."""
    columns: dict[str, list[str]] = {}
    for i, attributes in enumerate(samples):
        for label, cell in attributes:
            for name, value in _named_values(label, cell):
                if name and value:
                    column = columns.setdefault(name, [""] * len(samples))
                    column[i] = "; ".join(filter(None, [column[i], value]))
    return {name: blank_missing(cells) for name, cells in columns.items()}


def other_names(samples: Sequence[Attributes]) -> dict[str, Column]:
    """Each line, or part of one, by which the authors' own table of counts might know the samples."""
    columns: dict[str, list[str]] = {}
    for i, attributes in enumerate(samples):
        turns: Counter[str] = Counter()
        for label, cell in attributes:
            if not label.startswith(_NAMING_LINES):
                continue
            turns[label] += 1
            for part, name in _names_in(cell).items():
                title = f"{label} {turns[label]}{part}"
                columns.setdefault(title, [""] * len(samples))[i] = name.strip()
    return dict(columns)


def _names_in(cell: str) -> dict[str, str]:
    names = {"": cell}
    if "://" in cell:
        file = _EXTENSIONS.sub("", re.split("[/=]", cell)[-1])
        names[", file"] = re.sub(r"^GSM\d+_", "", file)
    elif ":" in cell:
        names[", value"] = cell.rpartition(":")[2]
    if bracketed := re.search(r"[(\[]([^(\[]+)[)\]]$", cell):
        names[", in brackets"] = bracketed[1]
    return names


def _named_values(label: str, cell: str) -> Iterator[tuple[str, str]]:
    if not label.startswith(("characteristics", "title", "source_name", "geo_accession")):
        return
    pairs = [_PAIR.fullmatch(part) for part in _NEXT_PAIR.split(cell.rstrip(";"))]
    if len(pairs) < 2 or not all(pairs):
        pairs = [re.fullmatch("([^:]*):(.*)", cell, re.DOTALL)]
    if not label.startswith("characteristics") or not all(pairs):
        yield label.removesuffix("_ch1"), cell
        return
    channel = " (channel 2)" if label.endswith("ch2") else ""
    for pair in filter(None, pairs):
        yield pair[1].strip() + channel, pair[2].strip()
