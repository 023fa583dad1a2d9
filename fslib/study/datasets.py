"""A Dataset on disk, so that a run does not depend on how a later version would read the file."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from scipy import sparse

from fslib.dataset.dataset import Cohorts, Dataset, FollowUp, Limits
from fslib.errors import InputError
from fslib.findings import Finding, worded
from fslib.serial import to_json
from fslib.study.storage import read, write, writing

Columns = dict[str, list[str | float | None]]


@dataclass(frozen=True)
class _Described:
    """All but the values."""

    features: tuple[str, ...]
    samples: tuple[str, ...]
    outcome: np.ndarray | None
    classes: tuple[str, ...]
    positive: str | None
    target: str
    categories: dict[int, tuple[str, ...]]
    groups: tuple[str, ...] | None
    batches: tuple[str, ...] | None
    covariates: Columns | None
    annotation: Columns | None
    findings: tuple[dict[str, Any], ...]
    ordered: bool
    text: str | None = None
    limits: dict[str, Limits] = field(default_factory=dict)
    identifiers: str | None = None
    feature_kind: str = "features"
    platform: str | None = None
    quantity: str | None = None
    follow_up: FollowUp | None = None
    cohorts: Cohorts | None = None
    clinical: Columns | None = None
    after_outcome: tuple[str, ...] = ()
    roles: dict[str, str] = field(default_factory=dict)
    settled: dict[str, str] = field(default_factory=dict)
    withheld: str = ""


def save_dataset(folder: Path, data: Dataset) -> None:
    """Under its digest. That leaves out the clinical columns, so the description is renewed if it differs."""
    path = folder / f"{data.digest}.json"
    record = {kept.name: getattr(data, kept.name) for kept in fields(_Described)}
    record |= {
        name: table.to_dict("list") for name, table in record.items() if isinstance(table, pd.DataFrame)
    }
    description = to_json(record)
    if not path.exists():
        with writing(path.with_suffix(".npz" if data.text else ".npy")) as file:
            (sparse.save_npz if data.text else np.save)(file, data.values)
    elif data.clinical is None or path.read_bytes() == description:
        return
    write(path, description)


def load_dataset(folder: Path, digest: str) -> Dataset:
    record = vars(read(folder / f"{digest}.json", _Described))
    record |= {name: pd.DataFrame(record[name]) for name in ("covariates", "annotation") if record[name]}
    record["findings"] = tuple(
        Finding(**found) if "id" in found else worded(**found) for found in record["findings"]
    )
    if record.get("clinical") is not None:
        record["clinical"] = pd.DataFrame(record["clinical"]).reindex(range(len(record["samples"])))
    try:
        if not record["text"]:
            return Dataset(np.load(folder / f"{digest}.npy", allow_pickle=False), **record)
        counts = sparse.csc_array(sparse.load_npz(folder / f"{digest}.npz"))  # which never unpickles
        counts.check_format()
        return Dataset(counts, **record)
    except (OSError, ValueError, EOFError, KeyError, BadZipFile) as error:
        raise InputError(
            "The saved measurements are missing or damaged, so they cannot be opened."
        ) from error
