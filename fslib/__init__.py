"""Feature selection with honest validation.

The names in ``__all__`` are the public interface; the subpackages are internal. Each name is imported
on first use, so that ``fslib --help`` loads no numerical library.
"""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

_HOMES = {
    "select": "fslib.api.selection",
    "Spec": "fslib.spec",
    "Result": "fslib.api.result",
    "load": "fslib.api.result",
    "predict": "fslib.api.prediction",
    "inspect": "fslib.api.inspection",
    "rank_features": "fslib.api.ranking",
    "cutoff_curve": "fslib.api.ranking",
    "compare_methods": "fslib.api.comparison",
    "write_manuscript": "fslib.api.manuscript",
    "InputError": "fslib.errors",
    "Dataset": "fslib.dataset.dataset",
    "read_dataset": "fslib.reading.read",
    "PanelClassifier": "fslib.selection.estimator",
    "PanelRegressor": "fslib.selection.estimator",
    "PanelSurvival": "fslib.selection.estimator",
    "forest_importance": "fslib.rank.forest",
    "make_model": "fslib.models.registry",
    "score_features": "fslib.rank.measures",
    "score_subsets": "fslib.models.scorer",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fslib' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
