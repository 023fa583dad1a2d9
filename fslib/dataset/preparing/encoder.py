"""Features as a model takes them: no gaps, categories as numbers, one scale."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.dataset import Dataset, encode_frame
from fslib.dataset.preparing.outliers import winsorise, winsorise_own
from fslib.dataset.preparing.preparation import LEAST_RANGE, Preparation


@dataclass(frozen=True)
class Encoder:
    """The filling, coding and scaling of features.

    Learnt from training samples. A categorical feature may become several columns.
    """

    fill: np.ndarray  # for each feature, what replaces a missing value
    categories: dict[int, tuple[str, ...]]
    owners: np.ndarray  # for each column, its feature
    indicates: np.ndarray  # for each column, the category that it marks, or -1
    centre: np.ndarray
    spread: np.ndarray
    # If outliers are winsorised, each column's lowest and highest other value.
    usual: np.ndarray | None = None

    @classmethod
    def learn(
        cls,
        data: Dataset,
        preparation: Preparation,
        winsorised: bool = False,
        train: Ints | None = None,
    ) -> tuple[Self, Floats]:
        """The encoder, and the training samples as it encodes them.

        If `winsorised`, an outlier counts as the nearest usual one, in these samples and in new ones.
        If the rows to `train` on are named, `data` holds all the samples that will ever be encoded. A feature
        without a gap among them then needs no median, and medians are slow.
        """
        from fslib.kernels.sums import standardise  # Late, so that reading a table needs no numba.

        gaps = None if train is None else np.isnan(data.values.min(axis=0))
        columns = data.values.copy() if train is None else data.values[train]
        data = replace(data, values=columns)
        fill = fill_values(data, preparation.impute, gaps)
        marked = {
            j: np.unique(np.nan_to_num(data.values[:, j], nan=fill[j])).astype(int)
            for j in (data.categories if preparation.encode == "one_hot" else ())
        }
        marked = {j: present[1:] if len(present) == 2 else present for j, present in marked.items()}
        widths = np.ones(len(fill), int)
        widths[list(marked)] = [len(present) for present in marked.values()]
        owners = np.repeat(np.arange(len(fill)), widths)
        indicates = np.full(len(owners), -1)
        for j, present in marked.items():
            indicates[owners == j] = present
        if marked or gaps is None or gaps.any():
            columns = _expand(columns, fill, owners, indicates)
        usual = winsorise_own(columns) if winsorised else None
        centre = np.zeros(len(owners))
        spread = np.ones(len(owners))
        if preparation.scale == "standard":
            varies = np.ptp(columns if usual is None else usual, axis=0) > LEAST_RANGE
            centre, spread = standardise(columns, varies)
        return cls(fill, dict(data.categories), owners, indicates, centre, spread, usual), columns

    def apply(self, data: Dataset) -> Floats:
        """Encode the same features of other samples. A category that was never declared counts as missing."""
        values = data.values.copy()
        for j, known in self.categories.items():
            codes = [known.index(name) if name in known else np.nan for name in data.categories.get(j, ())]
            values[:, j] = np.array([*codes, np.nan])[np.nan_to_num(values[:, j], nan=-1).astype(int)]
        columns = _expand(values, self.fill, self.owners, self.indicates)
        if self.usual is not None:
            winsorise(columns, self.usual)
        return (columns - self.centre) / self.spread


def fill_values(data: Dataset, impute: str = "median", wanted: Mask | None = None) -> Floats:
    """For each feature its median or minimum, or its commonest category.

    It is 0 for a numeric feature that was never measured, or is not `wanted`.
    """
    columns = slice(None) if wanted is None else wanted
    ordered = np.sort(data.values[:, columns], axis=0)
    every = np.arange(ordered.shape[1])
    last = np.zeros(len(every), int)
    if impute == "median":
        last = np.maximum((~np.isnan(ordered)).sum(axis=0) - 1, 0)
    fill = np.zeros(len(data.features))
    fill[columns] = np.nan_to_num((ordered[last // 2, every] + ordered[(last + 1) // 2, every]) / 2)
    for j in data.categories:
        column = data.values[:, j]
        fill[j] = np.bincount(column[~np.isnan(column)].astype(int), minlength=1).argmax()
    return fill


def with_covariates(features: Dataset) -> Dataset:
    """A model's inputs: these features, then the covariates."""
    if features.covariates is None:
        return features
    values, categories = encode_frame(features.covariates)
    return Dataset(
        values=np.hstack([features.values, values]),
        features=(*features.features, *features.covariates.columns),
        samples=features.samples,
        categories={**features.categories, **{len(features.features) + j: c for j, c in categories.items()}},
    )


def _expand(values: Floats, fill: Floats, owners: np.ndarray, indicates: np.ndarray) -> Floats:
    gaps = np.isnan(values)
    if gaps.any():
        np.copyto(values, fill, where=gaps)
    columns = values if len(owners) == len(fill) else values.take(owners, axis=1)
    marks = indicates >= 0
    columns[:, marks] = columns[:, marks] == indicates[marks]
    return columns
