"""Compiled loops: arrays in, arrays out.

Kernels are serial and release the interpreter lock, so callers spread them over threads. numba's cache
notices a change only in a function's own file, so a kernel calls no kernel of another module.

Three habits here are for speed. Scratch arrays are made once and handed down, since allocation is slow.
Indices are cast to `Unsigned`, which spares numba its check for negative ones. And where a test is a toss-up,
a count adds the test's result in place of an `if`, so that the processor has no branch to guess.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

Unsigned = np.uint64

kernel: Callable[[Callable[..., Any]], Any] = njit(nogil=True, cache=True, error_model="numpy")
inlined: Callable[[Callable[..., Any]], Any] = njit(inline="always", error_model="numpy")
