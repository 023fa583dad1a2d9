"""Feature selection with honest validation.

The names in ``__all__`` are the public interface; the subpackages are internal. Each name is imported
on first use, so that ``fslib --help`` loads no numerical library.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_HOMES = {
    "Dataset": "fslib.dataset.dataset",
    "InputError": "fslib.errors",
    "PanelClassifier": "fslib.selection.estimator",
    "PanelRegressor": "fslib.selection.estimator",
    "PanelSurvival": "fslib.selection.estimator",
    "forest_importance": "fslib.rank.forest",
    "make_model": "fslib.models.registry",
    "read_dataset": "fslib.reading.read",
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
