"""The kinds of outcome, with their metrics and intervals.

Each kind is a class behind the protocol in `kind.py`, so the code around it need not ask which it holds.
"""

import numpy as np

from fslib.outcomes.classes import Classes
from fslib.outcomes.kind import Kind
from fslib.outcomes.numbers import Numbers
from fslib.outcomes.times import Times

_KINDS = {kind.task: kind for kind in (Classes(), Numbers(), Times())}


def kind_for(task: str) -> Kind:
    return _KINDS[task]


def task_of(y: np.ndarray) -> str:
    """Classes are integers, numbers are floats, and survival times have a column for the event too."""
    if y.ndim == 2:
        return "survival"
    return "regression" if y.dtype.kind == "f" else "classification"


def kind_of(y: np.ndarray) -> Kind:
    return kind_for(task_of(y))
