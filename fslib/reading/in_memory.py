"""Tables that Python hands over in place of a file."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fslib.errors import InputError
from fslib.options import OptionType, one_file


@dataclass(frozen=True, eq=False)
class InMemory:
    """A DataFrame or an AnnData, with a name to stand where a file's name would."""

    name: str
    content: Any

    def __post_init__(self) -> None:
        if not self.is_anndata and self.content.columns.nlevels > 1:
            raise InputError("The DataFrame has several levels of column names. Give each column one name.")

    def __repr__(self) -> str:
        return f"<{self.name}>"

    @property
    def is_anndata(self) -> bool:
        return _is_a(self.content, "anndata", "AnnData")

    @property
    def names_rows(self) -> bool:
        """Whether a DataFrame's index does more than count its rows."""
        index = self.content.index
        return not (index.names == [None] and index.dtype.kind in "iu")


Input = Path | InMemory


def as_input(given: Any, name: str | None = None) -> Input:
    if isinstance(given, InMemory):
        return given
    if isinstance(given, str | os.PathLike):
        return Path(given)
    if _is_a(given, "pandas", "Series"):
        return InMemory(name or "Series", given.to_frame(given.name or "class"))
    if _is_table(given):
        return InMemory(name or type(given).__name__, given)
    raise TypeError


def as_inputs(given: Any) -> tuple[Input, ...]:
    """One table or several. Those of a dict take its keys as their names, and others are numbered."""
    if isinstance(given, Mapping):
        if not all(map(_is_table, given.values())):
            raise TypeError
        return tuple(InMemory(str(name), table) for name, table in given.items())
    if (
        isinstance(given, str | os.PathLike | InMemory)
        or _is_table(given)
        or _is_a(given, "pandas", "Series")
    ):
        return (as_input(given),)
    return tuple(as_input(one, f"table {number}") for number, one in enumerate(given, 1))


def _is_table(given: Any) -> bool:
    return _is_a(given, "pandas", "DataFrame") or _is_a(given, "anndata", "AnnData")


def _is_a(given: Any, library: str, kind: str) -> bool:
    """Whether this is one of a library's objects. If the library is not loaded yet, nothing is."""
    return library in sys.modules and isinstance(given, getattr(sys.modules[library], kind))


TABLE = OptionType("a path, a pandas DataFrame or an AnnData", as_input, str, "FILE")
TABLES = OptionType(f"{TABLE.wanted}, or a list of those", as_inputs, one_file, "FILE", ())


@contextmanager
def as_file(source: Input) -> Iterator[Path]:
    """A DataFrame becomes a private, short-lived CSV file, so that it is read exactly as that file is."""
    if isinstance(source, Path):
        yield source
        return
    if source.is_anndata:
        raise InputError("An AnnData can only hold the measurements. Give its obs or its var here.")
    with TemporaryDirectory(prefix="fslib-") as folder:
        path = Path(folder, re.sub(r"[^\w -]|^$", "_", source.name[:60]))
        source.content.to_csv(path, index=source.names_rows)
        yield path
