"""A user's table of what each feature costs."""

import re
from pathlib import Path

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, listed
from fslib.reading.containers.delimited import read_delimited, read_head
from fslib.reading.containers.files import kind_of, open_text
from fslib.reading.containers.workbooks import Workbook
from fslib.reading.grid.numerals import parse_numbers


def read_prices(path: Path, data: Dataset) -> dict[str, float]:
    """A column of feature names, and one column of numbers or one called cost or price.

    A name without its layer prices that feature in every layer, unless the full name is there too.
    """
    features = data.features
    if excel := kind_of(path) == "excel":
        grid = Workbook(path).cells(None, verbatim=True)
    else:
        with open_text(path) as text:
            grid = read_delimited(text, read_head(text), sheet=True)
    known = {*features, *data.own_names}
    columns = [[title, *grid.as_written(j)] for j, title in enumerate(grid.header)]
    names = max(columns, key=lambda cells: len(known.intersection(cells)))
    rows = [i for i, name in enumerate(names) if name in known]
    if not rows:
        raise InputError(f"{path.name} names none of the features, such as {listed(features, 3)}.")
    others = [cells for cells in columns if cells is not names]
    others = [
        cells for cells in others if any(word in cells[0].casefold() for word in ("cost", "price"))
    ] or others
    if len(others) != 1:
        raise InputError(f'{path.name} needs a column of feature names, and one column called "cost".')
    prices: dict[str, float] = {}
    cells = [others[0][i] for i in rows]
    for mark in "," if excel else ",.":  # a workbook's own numbers are spelled with a decimal point
        unclear = [cell for cell in cells if re.fullmatch(rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}", cell)]
        if unclear and not any(re.fullmatch(rf"\d*[{mark}]\d+", cell) for cell in {*cells} - {*unclear}):
            raise InputError(
                f'In {path.name}, the "{mark}" in {unclear[0]} may mark thousands or decimals. '
                f"Write {unclear[0].replace(mark, '')} or {unclear[0]}0."
            )
    for i, cell, price in zip(
        rows, cells, parse_numbers([cell.replace(",", ".") for cell in cells]).tolist(), strict=True
    ):
        if np.isnan(price):
            raise InputError(f'In {path.name}, the cost of "{names[i]}" is "{cell}". Write a plain number.')
        if prices.setdefault(names[i], price) != price:
            raise InputError(f'{path.name} gives "{names[i]}" two different costs. Keep one.')
    pairs = zip(features, data.own_names, strict=True)
    return {name: prices[key] for name, own in pairs for key in (own, name) if key in prices}
