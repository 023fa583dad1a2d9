"""Compiled loops: arrays in, arrays out.

Kernels are serial and release the interpreter lock, so callers spread them over threads. numba's cache
notices a change only in a function's own file, so a kernel calls no kernel of another module.

Three habits here are for speed. Scratch arrays are made once and handed down, since allocation is slow.
Indices are cast to `Unsigned`, which spares numba its check for negative ones. And where a test is a toss-up,
a count adds the test's result in place of an `if`, so that the processor has no branch to guess.
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from numba.core.caching import FunctionCache

Unsigned = np.uint64


def _cache_folder() -> Path | None:
    """Ask numba where it would keep the compiled kernels, which is the same for every file of this folder."""
    try:
        return Path(FunctionCache(_cache_folder).cache_path)
    except RuntimeError:  # It may write neither beside this file nor in the user's own cache.
        logging.getLogger("fslib").warning(
            "fslib has nowhere to keep its compiled routines, so each run compiles them again, which takes "
            "up to a minute. To avoid that, set NUMBA_CACHE_DIR to a folder that you may write to."
        )
        return None


CACHE = _cache_folder()

kernel: Callable[[Callable[..., Any]], Any] = njit(nogil=True, cache=CACHE is not None, error_model="numpy")
inlined: Callable[[Callable[..., Any]], Any] = njit(inline="always", error_model="numpy")
# A kernel that makes no array of its own need not count references to arrays, which is slow in a tight loop.
borrowing: Callable[[Callable[..., Any]], Any] = njit(  # type: ignore[call-overload]
    _nrt=False, cache=CACHE is not None, error_model="numpy"
)
