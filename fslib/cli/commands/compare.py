"""``fslib compare``: validate several methods on the same folds."""

import time
from argparse import Namespace
from dataclasses import dataclass

from fslib.cli.inputs import read_each
from fslib.cli.output import reserve, save_table
from fslib.cli.runs import analysed, run_in
from fslib.cli.settings import introduce, jobs_of, recipe_of
from fslib.cli.terminal import note, say, show
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.evaluation.analysis import plan
from fslib.evaluation.comparison import Comparison, compare, contender
from fslib.evaluation.several import across_datasets
from fslib.report.verdict import best_of_several
from fslib.selection.recipe import Recipe
from fslib.study.run import Order, Run

SHOWN_COLUMNS = ["dataset", "method", "size", "estimate", "low", "high", "difference", "stability", "seconds"]


@dataclass(frozen=True)
class _Entry:
    """One method on one dataset."""

    method: str
    recipe: Recipe
    run: Run | None


def main(options: Namespace) -> None:
    reserve(options, ["comparison.csv", "tests.csv"])
    datasets = read_each(options)
    jobs = {name: jobs_of(options, data) for name, data in datasets.items()}
    methods = list(dict.fromkeys(options.methods))
    if len(methods) < 2:
        raise InputError("Give at least two methods to compare, as in --methods auto,gpf-hts.")

    # Every entry is checked before any is computed, so that a refusal comes at once.
    entries = {}
    for number, (name, data) in enumerate(datasets.items(), 1):
        entries[name] = [_entry(options, data, number, method) for method in methods]

    comparisons = {}
    for name, data in datasets.items():
        comparisons[name] = _compared(entries[name], data, jobs[name])
        say(f"{name}: {best_of_several(comparisons[name])}")

    table, tests = across_datasets(comparisons)
    show(table[SHOWN_COLUMNS], most_rows=None)
    save_table(options.out, "comparison.csv", table)
    if tests is not None:
        show(tests)
        save_table(options.out, "tests.csv", tests)


def _entry(options: Namespace, data: Dataset, number: int, method: str) -> _Entry:
    recipe = recipe_of(options, data, **contender(method, data.task, options.search))
    plan(recipe, data)
    if options.out is None:
        return _Entry(method, recipe, None)
    folder = options.out / "runs" / f"{number}-{method}"
    return _Entry(method, recipe, run_in(folder, Order(recipe, data.digest), options))


def _compared(entries: list[_Entry], data: Dataset, jobs: int | str) -> Comparison:
    introduce(data, entries[0].recipe)
    analyses = {}
    seconds = {}
    for entry in entries:
        note(f"Validating {entry.method}.")
        start = time.monotonic()
        analyses[entry.method] = analysed(entry.run, entry.recipe, data, None, jobs)
        seconds[entry.method] = entry.run.seconds if entry.run else time.monotonic() - start
    return compare(analyses, data, seconds)
