"""How lists are typed on the command line."""

import csv


def names(text: str) -> tuple[str, ...]:
    """Separated by commas. A name that holds one goes in double quotes."""
    cells = next(csv.reader([text], skipinitialspace=True), [])
    return tuple(cell.strip() for cell in cells if cell.strip())


def numbers(text: str) -> tuple[float, ...]:
    return tuple(float(name) for name in names(text))


def pairs(text: str) -> dict[str, str]:
    return dict(pair.rsplit("=", 1) for pair in names(text))
