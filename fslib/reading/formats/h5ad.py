"""AnnData and its .h5ad files: X holds the measurements, obs the clinical columns and var the annotation."""

import warnings
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fslib.arrays import Floats
from fslib.dataset.class_order import declared_orders
from fslib.dataset.dataset import Dataset
from fslib.dataset.limits import check_shape
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.adapters.adapter import choose_quantity
from fslib.reading.containers.files import read_by_library
from fslib.reading.formats.general import annotation_frame
from fslib.reading.grid.numerals import spell
from fslib.reading.table import Table, blank_missing, unique_names


def read_h5ad(path: Path, quantity: str | None) -> Table:
    import anndata

    with read_by_library(path, "an AnnData file"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of repeated names and of early formats, both of which are read
        stored = anndata.read_h5ad(path, backed="r")  # X stays on disk until its size has been checked
        with closing(stored.file):
            return from_anndata(stored, path.name, quantity)


def from_anndata(adata: Any, name: str, quantity: str | None) -> Table:
    """The table of the matrix `quantity`: X, which is the default, raw, or one of the layers."""
    matrices = _matrices(adata)
    if not matrices or 0 in adata.shape:
        raise InputError(f"{name} holds no measurements, in X or in a layer.")
    quantity = choose_quantity(name, list(matrices), quantity)
    # raw has its own genes, since it is kept from before any were filtered out.
    var = adata.raw.var if quantity == "raw" else adata.var
    annotation = {str(title): _cells(column) for title, column in var.items()}
    if "feature_name" in annotation and "symbol" not in annotation:  # as CELLxGENE names the symbols
        annotation["symbol"] = annotation.pop("feature_name")
    ids = _cells(adata.obs_names)
    data = Dataset(
        _values(name, matrices[quantity], (len(ids), len(var))),
        tuple(_cells(var.index)),
        unique_names(ids, "row "),
        annotation=annotation_frame(annotation),
        quantity=quantity,
    )
    clinical = {str(title): blank_missing(_cells(column)) for title, column in adata.obs.items()}
    table = Table(
        data, clinical=clinical, ids=ids, quantities=tuple(matrices), orders=declared_orders(adata.obs)
    )
    if len(matrices) == 1:
        return table
    others = [other for other in matrices if other != quantity]
    return table.with_findings(note("quantity", file=name, quantity=quantity, others=others))


def _matrices(adata: Any) -> dict[str, Any]:
    lacks_x = adata.isbacked and "X" not in adata.file
    matrices = {"X": None if lacks_x else adata.X, "raw": None if adata.raw is None else adata.raw.X}
    for layer in filter(None, adata.layers):
        matrices[f"layers/{layer}" if layer in matrices else layer] = adata.layers[layer]
    return {name: matrix for name, matrix in matrices.items() if matrix is not None}


def _values(name: str, matrix: Any, shape: tuple[int, int]) -> Floats:
    from scipy import sparse

    check_shape(name, *map(int, matrix.shape))
    if tuple(matrix.shape) != shape:
        raise InputError(f"The measurements of {name} do not match its obs and var. Save it again.")
    if hasattr(matrix, "to_memory"):  # as a sparse one on disk has
        matrix = matrix.to_memory()
    if sparse.issparse(matrix):
        matrix.check_format()  # SciPy trusts the positions, and a wrong one would end the program.
        matrix = matrix.toarray()
    values = np.array(matrix, float, order="C")
    values[np.isinf(values)] = np.nan
    return values


def _cells(column: pd.Series | pd.Index) -> list[str]:
    if column.dtype.kind == "f":
        return spell(column.to_numpy(na_value=np.nan))
    return ["" if pd.isna(cell) else str(cell) for cell in column]
