"""`compare_methods`: several methods validated on the same folds."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from fslib.api.selection import analysed
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.evaluation.analysis import plan
from fslib.evaluation.comparison import Comparison, contender
from fslib.evaluation.several import across_datasets
from fslib.findings import note
from fslib.progress import SILENT, Progress
from fslib.report.comparison import best_of_several, compare_runs, require_comparable
from fslib.report.tables import to_csv
from fslib.selection.from_spec import recipe_of
from fslib.selection.recipe import Recipe
from fslib.spec import Spec, spec_for
from fslib.study.inputs import introduce, read_each
from fslib.study.run import JobRequest, Run
from fslib.study.saving.out_folder import run_in
from fslib.study.saving.outputs import reserve, save_files

_Entry = tuple[Recipe, Run | None]  # one method on one dataset, with its folder if it is to be saved


@dataclass(frozen=True)
class Comparisons:
    """The DataFrames of comparison.csv and, for several tables, of tests.csv; and each table's verdict."""

    table: pd.DataFrame
    tests: pd.DataFrame | None
    verdicts: dict[str, str]


def compare_methods(data: Any, *, progress: Progress = SILENT, **options: Any) -> Comparisons:
    """Validate several methods on the same folds. The answer has ``table``, ``tests`` and ``verdicts``.

    Parameters
    ----------
    data, progress : as in `select`, but each of several tables is analysed on its own.
    options : those of ``fslib compare --help``, with underscores. It needs ``methods``.

    Examples
    --------
    >>> import numpy as np
    >>> table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("G")
    >>> table["status"] = np.where(table["G7"] > 0, "case", "control")
    >>> found = compare_methods(table, target="status", methods=["auto", "lasso"], max_features=1, repeats=1)
    >>> sorted(found.table["method"])
    ['auto', 'lasso']
    """
    spec = spec_for("compare", data, options)
    reserve(spec.out, ["comparison.csv", "tests.csv"], spec)
    if len(spec.methods) < 2:
        raise InputError("Give at least two methods to compare, such as auto and gpf-hts.")
    datasets = read_each(spec)

    # Every entry is checked before any is computed, so that a refusal comes at once.
    entries = {
        name: {method: _entry(spec, study, number, method) for method in spec.methods}
        for number, (name, study) in enumerate(datasets.items(), 1)
    }
    comparisons = {name: _compared(spec, entries[name], study, progress) for name, study in datasets.items()}
    table, tests = across_datasets(comparisons)
    if spec.out:
        files = {"comparison.csv": table} if tests is None else {"comparison.csv": table, "tests.csv": tests}
        save_files(spec.out, {name: to_csv(frame) for name, frame in files.items()}, progress)
    return Comparisons(table, tests, {name: best_of_several(one) for name, one in comparisons.items()})


def _entry(spec: Spec, data: Dataset, number: int, method: str) -> _Entry:
    require_comparable(data)
    recipe = recipe_of(spec, data, **contender(method, data.task, spec.search))
    plan(recipe, data)
    if spec.out is None:
        return recipe, None
    return recipe, run_in(spec.out / "runs" / f"{number}-{method}", JobRequest(recipe, data.digest))


def _compared(spec: Spec, entries: dict[str, _Entry], data: Dataset, progress: Progress) -> Comparison:
    first, _ = entries[spec.methods[0]]
    introduce(data, first.preparation, progress)
    analyses = {}
    seconds = {}
    for method, (recipe, run) in entries.items():
        progress.notice(note("run.method", method=method))
        analyses[method], seconds[method] = analysed(spec, run, recipe, data, None, progress)
    return compare_runs(analyses, data, seconds)
