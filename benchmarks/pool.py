"""Our pool of processes beside joblib's, on the validation of a small table: python -m benchmarks.pool"""

import time
from functools import partial

from joblib import Parallel, delayed
from joblib.externals.loky import get_reusable_executor

import fslib
from fslib.evaluation import validation
from fslib.execution.cores import on_cores, steady_numerics
from fslib.progress import SILENT
from fslib.reading.demos import DEMOS
from fslib.selection.recipe import make_recipe

JOBS = 2


def main() -> None:
    demo = DEMOS["golub"]
    data = fslib.read_dataset(demo.path, demo.target).in_order()
    recipe = make_recipe(data, max_features=10)
    works = [
        partial(validation.validate_fold, recipe, data, fold) for fold in validation.all_folds(recipe, data)
    ]

    def alone() -> None:
        with steady_numerics():
            for work in works:
                work(SILENT)

    def ours() -> None:
        on_cores(works, [SILENT] * len(works), lambda place, result: None, JOBS)

    def joblib() -> None:
        Parallel(JOBS)(delayed(work)(SILENT) for work in works)

    alone()
    for way in (alone, ours, joblib) * 3:
        start = time.perf_counter()
        way()
        print(f"{way.__name__:8}{time.perf_counter() - start:6.1f} s")
        # Each analysis runs in a new process, so it never finds joblib's workers already started.
        get_reusable_executor().shutdown(kill_workers=True)


if __name__ == "__main__":
    main()
