"""BioDiscML's five evaluations of a finished subset. They reuse the rows that chose it, so are optimistic."""

from collections.abc import Callable, Sequence

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.catalogue.grid import EVALUATED, RESAMPLINGS, WINNERS
from fslib.dataset.dataset import Dataset
from fslib.models.scorer import HeldOut, Subset
from fslib.models.splitter import Split, holdout_split, inner_splits, splits_of, units
from fslib.outcomes import metrics

DRAWS = 100  # of bootstraps, and of hold-outs
HELD_OUT = 0.34
MOST_LEFT_OUT = 500  # past this many units, leave-one-out leaves out several at a time
POOLED = ("cv10", "loo")  # they test each row once, so their predictions are scored together

Predict = Callable[[Split], Floats]  # gives subsets × test rows × outputs


def evaluate_subsets(
    data: Dataset, X: Floats, subsets: Sequence[Subset], model: str, seed: int
) -> list[dict[str, float]]:
    """For each subset of X's columns, every resampling's metrics, their average, and the .632+ error."""
    y = data.truth
    distinct = list(dict.fromkeys(subsets))
    used = sorted(set().union(*distinct))
    narrow_X = X[:, used]
    narrow_subsets = [tuple(np.searchsorted(used, subset).tolist()) for subset in distinct]

    def predict(split: Split) -> Floats:
        return HeldOut(narrow_X, y, [split], model, seed).fold_of_any(0, narrow_subsets)

    names = EVALUATED[data.task]
    wants_632plus = "error_632plus" in WINNERS[data.task]
    schemes = _resamplings(data, seed)
    table: dict[str, Floats] = {}
    errors: dict[str, Floats] = {}
    for scheme, splits in schemes.items():
        if scheme in POOLED:
            scores = _pooled_scores(names, y, splits, predict)
        else:
            scores, errors[scheme] = _mean_scores(names, y, splits, predict)
        table |= {f"{scheme}_{name}": scores[name] for name in names}
    for name in names:
        table[f"average_{name}"] = np.mean([table[f"{scheme}_{name}"] for scheme in RESAMPLINGS], axis=0)
    if wants_632plus:
        every_row = np.arange(len(y))
        called = predict(Split(every_row, every_row)).argmax(axis=2)
        of_subsets = zip(called, errors["bootstrap"], strict=True)
        table["error_632plus"] = np.array([error_632plus(y, calls, error) for calls, error in of_subsets])
    places = [distinct.index(subset) for subset in subsets]
    return [{name: float(column[place]) for name, column in table.items()} for place in places]


def _pooled_scores(
    names: Sequence[str], y: np.ndarray, splits: list[Split], predict: Predict
) -> dict[str, Floats]:
    rows = np.concatenate([split.test for split in splits])
    found = np.concatenate([predict(split) for split in splits], axis=1)
    return {name: metrics.score(name, y[rows], found) for name in names}


def _mean_scores(
    names: Sequence[str], y: np.ndarray, splits: list[Split], predict: Predict
) -> tuple[dict[str, Floats], Floats]:
    """Each metric's mean over the splits that it is defined on; and, for classes, the mean error rate."""
    scores: dict[str, list[Floats]] = {name: [] for name in names}
    errors = []
    for split in splits:
        found = predict(split)
        for name in names:
            scores[name].append(metrics.score(name, y[split.test], found))
        errors.append((found.argmax(axis=2) != y[split.test]).mean(axis=1))
    means = {name: np.ma.masked_invalid(scores[name]).mean(axis=0).filled(np.nan) for name in names}
    return means, np.mean(errors, axis=0)


def error_632plus(y: Ints, called: Ints, out_of_bag: float) -> float:
    """Efron and Tibshirani (1997), from the full fit's calls on its own rows and the out-of-bag error."""
    apparent = float(np.mean(called != y))
    no_information = sum(np.mean(y == c) * np.mean(called != c) for c in np.unique(y))
    capped = min(out_of_bag, no_information)
    overfit = (capped - apparent) / (no_information - apparent) if capped > apparent else 0
    extra = (capped - apparent) * 0.368 * 0.632 * overfit / (1 - 0.368 * overfit)
    return float(0.368 * apparent + 0.632 * out_of_bag + extra)


def _resamplings(data: Dataset, seed: int) -> dict[str, list[Split]]:
    """All of them move whole groups."""
    unit = units(data)
    count = unit.max() + 1
    rows = np.arange(len(unit))
    rng = np.random.default_rng([seed, 0, 4])
    draws = rng.multinomial(count, np.full(count, 1 / count), DRAWS)[:, unit]
    return {
        "cv10": inner_splits(data, 10, seed),
        "loo": splits_of(unit % MOST_LEFT_OUT),
        "bootstrap": [Split(np.repeat(rows, times), rows[times == 0]) for times in draws if not times.all()],
        "holdout": [holdout_split(data, HELD_OUT, seed, draw + 1) for draw in range(DRAWS)],
    }
