"""The kinds of outcome, with their metrics and intervals.

Each kind is a class behind the protocol in `kind.py`, so the code around it need not ask which it holds.
"""

from functools import cache
from pkgutil import resolve_name

import numpy as np

from fslib.outcomes.kind import Kind

# Named as text, so that reading a file does not wait for the statistics libraries to load.
_KINDS = {
    "classification": "fslib.outcomes.classes:Classes",
    "regression": "fslib.outcomes.numbers:Numbers",
    "survival": "fslib.outcomes.times:Times",
}


@cache
def kind_for(task: str) -> Kind:
    return resolve_name(_KINDS[task])()


def task_of(y: np.ndarray) -> str:
    """Classes are integers, numbers are floats, and survival times have a column for the event too."""
    if y.ndim == 2:
        return "survival"
    return "regression" if y.dtype.kind == "f" else "classification"


def kind_of(y: np.ndarray) -> Kind:
    return kind_for(task_of(y))
