"""The settings of a BioDiscML grid."""

from collections.abc import Collection
from dataclasses import dataclass

from fslib.catalogue.metrics import METRICS
from fslib.catalogue.models import MODELS
from fslib.errors import InputError

MODES = ("fss", "bss", "fssbse", "bssfse")
RESAMPLINGS = ("cv10", "loo", "bootstrap", "holdout")
EVALUATED = {
    "classification": ("mcc", "auc", "ber"),
    "regression": ("correlation", "mae", "rmse"),
}

# The leaderboard's columns that may pick the winner, with +1 where higher is better. No test column may.
WINNERS = {
    task: {f"{scheme}_{name}": METRICS[name].sign for scheme in ("average", *RESAMPLINGS) for name in names}
    for task, names in EVALUATED.items()
}
WINNERS["classification"]["error_632plus"] = -1

_QUICK_MODELS = {"classification": ("naive_bayes", "lda", "knn"), "regression": ("linear", "ridge", "knn")}
_QUICK_CRITERIA = {"classification": ("auc", "mcc"), "regression": ("correlation", "rmse")}
_THOROUGH_CRITERIA = {
    "classification": ("auc", "mcc", "accuracy", "one_minus_precision", "ber"),
    "regression": ("correlation", "rmse", "mae"),
}


@dataclass(frozen=True)
class Grid:
    models: tuple[str, ...]
    criteria: tuple[str, ...]
    winner: str
    modes: tuple[str, ...] = MODES
    top_k: bool = True
    vote: int = 1  # how many of the best share the prediction

    def check(self, task: str) -> None:
        for name in self.models:
            MODELS.find(name, task)
        for name in self.criteria:
            METRICS.find(name, task)
        for name in self.modes:
            _require_known("mode", name, MODES)
        _require_known("winner", self.winner, WINNERS[task])
        has_subsets = self.top_k or (self.criteria and self.modes)
        if not self.models or not has_subsets or self.vote < 1:
            raise InputError("A grid needs at least one model, one criterion, one mode and one voter.")


def default_grid(task: str, thorough: bool = False) -> Grid:
    winner = next(iter(WINNERS[task]))
    if thorough:
        return Grid(tuple(MODELS.offered(task)), _THOROUGH_CRITERIA[task], winner)
    return Grid(_QUICK_MODELS[task], _QUICK_CRITERIA[task], winner)


def _require_known(setting: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f'The {setting} "{name}" is unknown. Choose from: {", ".join(known)}.')
