"""The data files of R, SPSS and Stata. Their libraries parse them, and run nothing that is in them."""

import re
import subprocess
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fslib.dataset.class_order import declared_orders
from fslib.dataset.limits import MAX_PARSED_BYTES, MAX_SIDE, MAX_VALUES, check_shape, check_size
from fslib.errors import InputError, listed
from fslib.reading.containers import labelled_files
from fslib.reading.containers.files import decompressed, empty_file, first_bytes, read_by_library
from fslib.reading.grid.cells import Block, CellGrid, build_grid

_SIGNATURES = {
    "R": rb"RD[XA]\d\r?\n|X\n\x00\x00\x00[\x02\x03]|A\r?\n[23]\r?\n\d{6}\r?\n",
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00",
}
_BLOCK_CELLS = 10**7
_DEEPEST = 3  # lists within lists, in an R file


def statistical_program(path: Path) -> str | None:
    """The program whose file this is, if any: ``R``, ``SPSS`` or ``Stata``."""
    start = first_bytes(path, 20)
    return next((program for program, signature in _SIGNATURES.items() if re.match(signature, start)), None)


def read_statistical(
    path: Path, program: str, table: str | None, *, verbatim: bool = False, other: bool = False
) -> CellGrid:
    """The file's table. Of several, the one named, or the largest; with `other`, the largest besides that."""
    if program != "R":
        return _grid(path.name, _read_labelled(path, program), verbatim)
    frames = _read_r(path)
    if not frames:
        raise InputError(
            f"{path.name} holds no data frame, and no matrix with names. In R, save the table itself: "
            'for example saveRDS(as.matrix(assay(x)), "table.rds").'
        )
    if table is not None and table not in frames:
        raise InputError(f'{path.name} has no table "{table}". Choose from: {listed(frames, 20)}.')
    by_size = sorted(frames, key=lambda name: -frames[name].size)
    table = table or by_size[0]
    if len(frames) == 1:
        return _grid(path.name, frames[table], verbatim)
    if other:
        table = next(name for name in by_size if name != table)
    return replace(_grid(path.name, frames[table], verbatim), sheets=tuple(frames), sheet=table)


def _read_labelled(path: Path, program: str) -> pd.DataFrame:
    size = path.stat().st_size
    check_size(path.name, size, MAX_PARSED_BYTES)
    arguments = [labelled_files.__file__, program, str(path), str(MAX_SIDE), str(MAX_VALUES)]
    with read_by_library(path, f"a data file of {program}"):
        # With -P, the script's neighbours cannot shadow the libraries that it imports.
        done = subprocess.run(
            [sys.executable, "-P", *arguments], capture_output=True, timeout=60 + size / 10**6
        )
        if done.returncode == labelled_files.TOO_LARGE:
            check_shape(path.name, *map(int, done.stdout.split()))
        if done.returncode:
            last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise ValueError(last_line.rpartition("Error: ")[2] or "it crashed the library that reads it")
        return pa.ipc.open_stream(done.stdout).read_pandas()


def _read_r(path: Path) -> dict[str, pd.DataFrame]:
    import rdata

    with read_by_library(path, "an R data file"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of each class that the library has no constructor for
        with decompressed(path) as file:
            content = file.read(MAX_PARSED_BYTES + 1)
        check_size(path.name, len(content), MAX_PARSED_BYTES)
        is_workspace = content.startswith(b"RD")
        parsed = rdata.parser.parse_data(
            content, extension=".rda" if is_workspace else ".rds", altrep_constructor_dict=_bounded(path.name)
        )
        del content
        converter = rdata.conversion.SimpleConverter(
            {**rdata.conversion.DEFAULT_CLASS_MAP, "data.frame": _r_frame, "Date": _r_dates},
            default_encoding=parsed.extra.encoding or "utf-8",
        )
        objects = _r_workspace(parsed.object, converter) if is_workspace else {"": parsed.object}
        frames: dict[str, pd.DataFrame] = {}
        for name, stored in objects.items():
            # The library cannot convert every function or model that lies about in a workspace.
            with suppress(AssertionError, NotImplementedError):
                frames.update(_r_tables(converter.convert(stored), name, 0))
        return frames


def _bounded(file: str) -> dict[bytes, Any]:
    """R stores 1:n in a few bytes. These are the library's ways to spell that out, with n checked first."""
    import rdata

    total = 0

    def checked(construct: Any, state: Any) -> Any:
        nonlocal total
        length = int(state.value[0])
        total += length
        check_shape(file, length, 1)
        check_size(file, 8 * total, MAX_PARSED_BYTES)
        return construct(state)

    usual = rdata.parser.DEFAULT_ALTREP_MAP
    return {**usual, **{name: partial(checked, usual[name]) for name in usual if name.startswith(b"compact")}}


def _r_workspace(link: Any, converter: Any) -> dict[str, Any]:
    """A workspace is a chain, each link of which has a name, an object and the next link."""
    objects = {}
    while link.tag is not None:
        name = str(converter.convert(link.tag))
        objects[name], link = link.value
    return objects


def _r_frame(columns: Any, attributes: Mapping[str, Any]) -> pd.DataFrame:
    import rdata

    names = pd.Index(attributes["names"])
    if names.has_duplicates:  # the library would keep only the last of them
        raise InputError(
            f'An R data frame in this file has several columns called "{names[names.duplicated()][0]}". '
            "In R, give it names(x) <- make.unique(names(x)), and save it again."
        )
    return rdata.conversion.dataframe_constructor(columns, attributes)


def _r_dates(days: Any, attributes: Mapping[str, Any]) -> Any:
    return pd.to_datetime(np.ma.filled(days.astype(float), np.nan), unit="D").array


def _is_table(found: Any) -> bool:
    return isinstance(found, pd.DataFrame) or (hasattr(found, "coords") and found.ndim == 2)


def _r_tables(found: Any, name: str, depth: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """Data frames and named matrices, also inside lists such as a DGEList, and inside an ExpressionSet."""
    if _is_table(found):
        frame = found if isinstance(found, pd.DataFrame) else found.to_pandas()
        if frame.size and not pd.api.types.is_integer_dtype(frame.columns):
            yield name or "the table", frame
        return
    if isinstance(found, SimpleNamespace) and hasattr(found, "assayData"):
        found = {**found.assayData, "pData": found.phenoData.data}
    if isinstance(found, Mapping) and depth < _DEEPEST:
        for key, part in found.items():
            yield from _r_tables(part, f"{name}${key}".lstrip("$"), depth + 1)


def _grid(file: str, frame: pd.DataFrame, verbatim: bool) -> CellGrid:
    check_shape(file, *frame.shape)
    if not frame.size:
        raise empty_file(file)
    header = [str(name).strip() for name in frame.columns]
    columns = [column for _, column in frame.items()]
    if not _only_counts(frame.index):
        header.insert(0, "")
        columns.insert(0, frame.index.to_series())
    step = max(_BLOCK_CELLS // len(header), 1)
    blocks = (
        Block([_as_text(column.iloc[top : top + step]) for column in columns], "F")
        for top in range(0, len(frame), step)
    )
    grid = build_grid(file, header, blocks, height=len(frame), decimal=".", verbatim=verbatim)
    return replace(grid, orders=declared_orders(frame))


def _only_counts(names: pd.Index) -> bool:
    """Rows without names are numbered in order. Any other whole numbers are names, such as Entrez's."""
    if not pd.api.types.is_integer_dtype(names):
        return False
    return any(np.array_equal(names, np.arange(len(names)) + first) for first in (0, 1))


def _as_text(column: pd.Series) -> pa.Array:
    if not pd.api.types.is_numeric_dtype(column):
        cells = ["" if pd.isna(cell) else str(cell).removesuffix(" 00:00:00") for cell in column]
        return pa.array(cells, pa.string())
    return pa.array(column, from_pandas=True).cast(pa.string()).fill_null("")
