"""A Dataset on disk, so that a run does not depend on how a later version would read the file."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from scipy import sparse

from fslib import migration
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.serial import FORMAT, from_json, to_json
from fslib.study.saving.storage import opening, read, write, writing

_Columns = dict[str, list[str | float | None]]
_TABLES = ("covariates", "annotation", "clinical")


def save_dataset(folder: Path, data: Dataset) -> None:
    """Save it under its digest, which ignores clinical columns. So a description that differs is renewed."""
    path = folder / f"{data.digest}.json"
    record = {field.name: getattr(data, field.name) for field in fields(data) if field.name != "values"}
    record |= {name: record[name].to_dict("list") for name in _TABLES if record[name] is not None}
    description = to_json(record | {"format": FORMAT})
    if not path.exists():
        with writing(path.with_suffix(".npz" if data.text else ".npy")) as file:
            (sparse.save_npz if data.text else np.save)(file, data.values)
    elif data.clinical is None or path.read_bytes() == description:
        return
    write(path, description)


def load_dataset(folder: Path, digest: str) -> Dataset:
    path = folder / f"{digest}.json"
    record = read(path, dict[str, Any], migration.dataset)
    columns = {name: record.pop(name, None) for name in _TABLES}
    with opening(path):
        data = from_json(to_json(record | {"values": []}), Dataset)
        cells = from_json(to_json(columns), dict[str, _Columns | None])
        tables: dict[str, Any] = {
            name: pd.DataFrame(cells[name]) for name in _TABLES if cells[name] is not None
        }
    if "clinical" in tables:  # Without a column it would have no rows either.
        tables["clinical"] = tables["clinical"].reindex(range(len(data.samples)))
    return replace(data, values=_values(path, is_sparse=bool(data.text)), **tables)


def _values(path: Path, is_sparse: bool) -> np.ndarray:
    try:
        if not is_sparse:
            return np.load(path.with_suffix(".npy"), allow_pickle=False)
        counts = sparse.csc_array(sparse.load_npz(path.with_suffix(".npz")))  # which never unpickles
        counts.check_format()
        return counts
    except (OSError, ValueError, EOFError, KeyError, BadZipFile) as error:
        raise InputError(
            "The saved measurements are missing or damaged, so they cannot be opened."
        ) from error
