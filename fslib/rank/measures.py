"""Raw scores under any of the catalogue's measures."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints
from fslib.catalogue import DEFAULT_MEASURES, MEASURES
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.models.arguments import require_whole
from fslib.models.splitter import require_outcome

BLOCK_VALUES = 5_000_000  # a table of up to this many values is scored without being copied


def score_features(
    data: Dataset, measures: Sequence[str] | str | None = None, *, seed: int = 0
) -> pd.DataFrame:
    """A row for each feature, in file order, and a column for each measure. Higher is better.

    The values are scored as they are, without preparation.

    Parameters
    ----------
    data : from `read_dataset` or `Dataset.from_arrays`.
    measures : one or more of the names that ``fslib rank --help`` lists. By default the uEFS ensemble's.
    seed : for the measures that draw random numbers.

    Examples
    --------
    >>> data = Dataset.from_arrays([[1, 5], [2, 3], [8, 4], [9, 4]], ["well", "well", "ill", "ill"])
    >>> score_features(data, "f_statistic")["f_statistic"].round().tolist()
    [98.0, 0.0]
    """
    if not isinstance(data, Dataset) or not data.values.size:
        raise InputError("Give a Dataset with features in it, from read_dataset or Dataset.from_arrays.")
    require_outcome(data, least=1)
    require_whole("seed", seed, 0)
    names = [measures] if isinstance(measures, str) else measures or DEFAULT_MEASURES[data.task]
    return pd.DataFrame(raw_scores(data, names, seed), index=pd.Index(data.features, name="feature"))


def raw_scores(
    data: Dataset, measures: Sequence[str], seed: int, columns: Ints | None = None
) -> dict[str, Floats]:
    """Each measure's scores of these features, or of all."""
    columns = np.arange(len(data.features)) if columns is None else columns
    entries = {name: MEASURES.find(name, data.task) for name in measures}
    known: dict[str, list[Floats]] = defaultdict(list)
    # Measures that share a function are computed once, under the name of any of them.
    name_by_function = {entry.function_for(data.task): name for name, entry in entries.items()}
    for function, name in name_by_function.items():
        entry = entries[name]
        recast = data.recast(entry.task_for(data.task))
        is_whole = entry.in_place and not data.text and 2 * len(columns) > len(data.features)
        cells = BLOCK_VALUES if entry.alone else sys.maxsize
        for block in [recast] if is_whole else recast.blocks(columns, cells):
            scores = resolve_name(function)(block, seed)
            if not isinstance(scores, dict):
                scores = {name: scores}
            for measure, part in scores.items():
                known[measure].append(part[columns] if is_whole else part)
    return {name: np.concatenate(known[name]) for name in entries}
