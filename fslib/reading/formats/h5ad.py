"""AnnData's .h5ad: X holds the measurements, obs the clinical columns and var the annotation."""

from pathlib import Path
from typing import Any

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.dataset.limits import check_shape
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.containers.files import read_by_library
from fslib.reading.containers.numerals import spell
from fslib.reading.formats.general import annotation_frame
from fslib.reading.platforms.adapter import choose_quantity
from fslib.reading.table import Column, Table, blank_missing, unique_names


def read_h5ad(path: Path, quantity: str | None) -> Table:
    """The matrix `quantity`: X, which is the default, raw, or one of the layers."""
    try:
        import h5py
    except ImportError:
        raise InputError(
            f"Reading {path.name} needs the h5ad extra. Install it with: python -m pip install h5py"
        ) from None
    with read_by_library(path, "an AnnData file"), h5py.File(path) as file:
        matrices = _matrices(file)
        if not matrices or "obs" not in file or "var" not in file or "_index" not in file["obs"].attrs:
            raise InputError(
                f"{path.name} is an HDF5 file without the X, obs and var that AnnData 0.7 and later write. "
                "Save it again with anndata, or export the table as CSV."
            )
        quantity = choose_quantity(path.name, list(matrices), quantity)
        place = matrices[quantity]
        values = _matrix(path.name, file[place])
        ids, clinical = _frame(file["obs"])
        # raw has its own genes, since it is kept from before any were filtered out.
        features, annotation = _frame(file["raw/var" if place == "raw/X" else "var"])
        if values.shape != (len(ids), len(features)) or not values.size:
            raise ValueError(f"{quantity} is empty, or does not match obs and var")
    if "feature_name" in annotation and "symbol" not in annotation:  # as CELLxGENE names the symbols
        annotation["symbol"] = annotation.pop("feature_name")
    data = Dataset(
        values,
        tuple(features),
        unique_names(ids, "row "),
        annotation=annotation_frame(annotation),
        quantity=quantity,
    )
    clinical = {name: blank_missing(cells) for name, cells in clinical.items()}
    table = Table(data, clinical=clinical, ids=ids, quantities=tuple(matrices))
    if len(matrices) == 1:
        return table
    others = [name for name in matrices if name != quantity]
    return table.with_findings(note("quantity", file=path.name, quantity=quantity, others=others))


def _matrices(file: Any) -> dict[str, str]:
    """Each matrix's name, and its place in the file."""
    places = {"X": "X", "raw": "raw/X"}
    for layer in file.get("layers", ()):
        place = f"layers/{layer}"
        places[place if layer in places else layer] = place
    return {name: place for name, place in places.items() if place in file}


def _matrix(name: str, node: Any) -> Floats:
    from scipy import sparse

    dense = hasattr(node, "dtype")
    shape = tuple(map(int, node.shape if dense else node.attrs["shape"]))
    check_shape(name, *shape)
    if dense:
        values = node.astype(float)[()]
    else:
        layout = {"csr_matrix": sparse.csr_array, "csc_matrix": sparse.csc_array}[node.attrs["encoding-type"]]
        matrix = layout((node["data"].astype(float)[()], node["indices"][()], node["indptr"][()]), shape)
        matrix.check_format()
        values = matrix.toarray(order="C")
    values[np.isinf(values)] = np.nan
    return values


def _frame(group: Any) -> tuple[Column, dict[str, list[str]]]:
    columns = {str(name): _cells(group[name]) for name in group.attrs["column-order"]}
    return _cells(group[group.attrs["_index"]]), columns


def _cells(node: Any) -> list[str]:
    if not hasattr(node, "dtype"):
        if "codes" in node:
            return _decoded(node["codes"], node["categories"])
        return np.where(node["mask"][()], "", np.array(_cells(node["values"]), object)).tolist()
    if "categories" in node.attrs:  # AnnData 0.7
        return _decoded(node, node.file[node.attrs["categories"]])
    if node.dtype.kind in "OS":
        return node.asstr()[()].tolist()
    if node.dtype.kind == "f":
        return spell(node[()])
    return list(map(str, node[()].tolist()))


def _decoded(codes: Any, categories: Any) -> list[str]:
    return np.array([*_cells(categories), ""], object)[codes[()]].tolist()
