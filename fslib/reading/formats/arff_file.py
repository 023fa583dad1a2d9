"""WEKA's ARFF, dense or sparse. Its attributes and their categories are taken as declared."""

import re
from collections.abc import Iterator
from dataclasses import replace

import arff
import numpy as np

from fslib.arrays import has_decimals
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.dataset.limits import MAX_PARSED_BYTES, check_shape, check_size
from fslib.errors import InputError
from fslib.findings import warning
from fslib.reading.containers.files import Text
from fslib.reading.table import IDENTIFIER, Table, feature_text, offered, unique_names


def is_arff(head: list[str]) -> bool:
    first = next((line for line in head if line.strip() and not line.lstrip().startswith("%")), "")
    return first.lstrip().lower().startswith("@relation")


def read_arff(text: Text, head: list[str]) -> Table:
    check_size(text.name, text.size, MAX_PARSED_BYTES)
    lines = [_declaration(line) if line.lstrip().startswith("@") else line for line in (*head, *text.stream)]
    height = sum(line.lstrip()[:1] not in "@%" for line in lines)
    check_shape(text.name, height, sum(line.startswith("@") for line in lines) - 2)
    attributes, values, strings = _decode(text.name, lines, height)
    names = tuple(name for name, _ in attributes)
    categories = {j: tuple(kind) for j, (_, kind) in enumerate(attributes) if isinstance(kind, list)}
    for j, cells in strings.items():
        categories[j] = tuple(sorted(set(cells) - {None}))
        codes = {level: code for code, level in enumerate(categories[j])}
        values[:, j] = [codes.get(cell, np.nan) for cell in cells]
    data = Dataset(values, names, unique_names([""] * len(values), "row "), categories=categories)
    target = next(iter(words.matching(names, "class")), names[-1])
    table = Table(
        data,
        features_as_text={
            names[j]: feature_text(data, j) for j in sorted({*offered(data), names.index(target)})
        },
        declared={names[j]: levels for j, levels in categories.items()},
        is_arff=True,
        stated_target=target,
    )
    return _without_identifiers(table)


def _without_identifiers(table: Table) -> Table:
    """A serial number or a patient's name is left out. Other attributes of many categories are only named."""
    data = table.data
    names = data.features
    named = [
        j
        for j in np.flatnonzero(words.matches(names, words.IDENTIFIER)).tolist()
        if len(np.unique(data.values[:, j])) > 3 and not has_decimals(data.values[:, j]).any()
    ]
    people = words.matches(names, f"{words.PATIENT}|{words.SAMPLE}")
    plain = [j for j in named if (people[j] or j not in data.categories) and names[j] != table.stated_target]
    many = [j for j, levels in data.categories.items() if len(levels) > max(0.5 * len(data.samples), 10)]
    if suspects := [names[j] for j in dict.fromkeys([*named, *many]) if j not in plain]:
        table = table.with_findings(warning("identifier.arff", {"exclude": suspects}, names=suspects))
    if not plain:
        return table
    left_out = {names[j]: feature_text(data, j) for j in plain}
    return replace(
        table,
        data=table.data.select(np.delete(np.arange(len(names)), plain)),
        clinical=left_out,
        reason_left_out=dict.fromkeys(left_out, IDENTIFIER),
        features_as_text={
            name: cells for name, cells in table.features_as_text.items() if name not in left_out
        },
    )


def _declaration(line: str) -> str:
    """Unlike WEKA, liac-arff refuses dates and a tab after the keyword, and truncates an "integer"."""
    line = re.sub(r"(?i)\sinteger\s*$", " numeric", line)
    line = re.sub(r"^\s*(@\w+)\s+(?=\S)", r"\1 ", line)
    return re.sub(r"""(?i)^(@attribute ('[^']*'|"[^"]*"|\S+))\s+date\b.*""", r"\1 string", line)


def _decode(name: str, lines: list[str], height: int) -> tuple[list, np.ndarray, dict[int, list]]:
    """The attributes, the numeric and nominal values, and the cells of each string attribute."""
    read = 0

    def counting() -> Iterator[str]:
        nonlocal read
        for read, line in enumerate(lines, 1):  # noqa: B007
            yield line

    try:
        content = arff.load(counting(), encode_nominal=True, return_type=arff.DENSE_GEN)
        attributes = content["attributes"]
        strings: dict[int, list] = {j: [] for j, (_, kind) in enumerate(attributes) if kind == "STRING"}
        values = np.empty((height, len(attributes)))
        count = 0
        for count, row in enumerate(content["data"], 1):
            for j, cells in strings.items():
                cells.append(row[j])
                row[j] = None
            values[count - 1] = row
    except (arff.ArffException, ValueError, IndexError, TypeError, OverflowError) as error:
        raise InputError(
            f"In {name}, line {read} is not valid ARFF: it is incomplete, or does not agree with the "
            f'declared attributes. Mend that line: "{lines[read - 1].strip()[:60]}".'
        ) from error
    if not count or not attributes:
        raise InputError(f"{name} declares its attributes but has no data. Check that it is complete.")
    values[np.isinf(values)] = np.nan
    return attributes, values[:count], strings
