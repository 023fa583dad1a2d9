"""``python -m fslib.study.compiling`` compiles the fast routines, so that no first analysis waits for that.

numba compiles a routine at its first use and keeps it on disk. So this runs small analyses of made-up data.
"""

import hashlib
import os
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from fslib import kernels
from fslib.errors import MissingLibrary
from fslib.progress import SILENT
from fslib.study.job import WITHOUT_WINDOW

_KERNELS = Path(kernels.__file__).parent


def compile_in_background() -> None:
    """Returns at once. Set FSLIB_COMPILE=later to leave each routine until it is needed."""
    if os.environ.get("FSLIB_COMPILE") == "later" or not kernels.CACHE or _stamp(kernels.CACHE).exists():
        return
    compiler = subprocess.Popen(
        [sys.executable, "-m", "fslib.study.compiling"],
        cwd=_KERNELS.parents[1],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=WITHOUT_WINDOW,
    )
    threading.Thread(target=compiler.wait, daemon=True).start()


def compiled(*modules: str) -> bool:
    """Whether each of these modules of kernels has a routine on disk, or there is no cache to wait for."""
    return not kernels.CACHE or all(any(kernels.CACHE.glob(f"{module}.*.nbi")) for module in modules)


def main() -> None:
    if not kernels.CACHE or _stamp(kernels.CACHE).exists():
        return
    with suppress(Timeout), FileLock(kernels.CACHE / "compiling.lock", timeout=0):
        print("Preparing fslib's fast routines. This takes a minute or two, once.", file=sys.stderr)
        _rehearse()
        _stamp(kernels.CACHE).touch()


def _stamp(cache: Path) -> Path:
    """Named after all that makes numba compile again."""
    sources = sorted((path.name, path.stat().st_mtime) for path in _KERNELS.glob("*.py"))
    state = repr([sys.version, version("numba"), str(_KERNELS), sources])
    return cache / f"compiled-{hashlib.sha256(state.encode()).hexdigest()[:16]}"


def _rehearse() -> None:
    """Run each job once to compile it, in the order in which a new user is likely to need them."""
    import numpy as np

    from fslib.dataset.dataset import Dataset
    from fslib.evaluation.analysis import analyse
    from fslib.selection.curve import compute_curve
    from fslib.selection.recipe import make_recipe

    values = np.random.default_rng(0).normal(size=(36, 250))
    by_first_feature = values[:, 0].argsort().argsort()
    two_classes = Dataset.from_arrays(values, by_first_feature // 18)
    three_classes = Dataset.from_arrays(values, by_first_feature // 12)
    numbers = Dataset.from_arrays(values, values[:, 0] + values[:, 1], task="regression")
    times = np.column_stack([by_first_feature + 1, np.arange(36) % 3 > 0])
    survival = Dataset.from_arrays(values, times, task="survival")
    brief = {"folds": 2, "repeats": 1, "shuffles": 0, "max_features": 3}

    every_kind = (two_classes, three_classes, numbers, survival)
    for data in every_kind:
        analyse(make_recipe(data, None, **brief), data)
    for data in every_kind:
        compute_curve(make_recipe(data, "uefs", curve_folds=2), data, SILENT, overlays=True)
    with suppress(MissingLibrary):  # XGBoost does not load on a Mac without OpenMP. The rest works there.
        analyse(make_recipe(two_classes, "gpf-hts", validate=False), two_classes)


if __name__ == "__main__":
    main()
