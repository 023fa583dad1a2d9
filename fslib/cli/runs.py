"""An analysis from the command line, kept in a folder so that it can resume."""

from argparse import Namespace
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from fslib.cli.terminal import note, progress_bar
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, counted, listed
from fslib.evaluation.analysis import Analysis, analyse
from fslib.reading.origin import Origin
from fslib.selection.recipe import Recipe
from fslib.serial import FORMAT
from fslib.study.run import Order, Run

# If an earlier run has one of these away from Recipe's own default, its command asked for that.
_STEADY_SETTINGS = {
    *("method", "metric", "seed", "max_features", "force", "only", "sensitivity"),
    *("validate", "folds", "repeats", "test_share", "permutations", "random_panels"),
}


def run_in(folder: Path, order: Order, options: Namespace, origin: Origin | None = None) -> Run:
    """A new run in this folder, or the one that the same command began there."""
    run = Run(folder)
    if not (run.work / "run.json").exists():
        if any(run.work.glob("[!.]*")):
            raise InputError(
                f"{folder} already has a folder called work, where fslib would keep its progress. "
                "Choose another folder for --out."
            )
    elif run.record.format < FORMAT:
        order = _as_begun(order, run.order, options)
    return Run.ensure(folder, order, origin=origin)


def _as_begun(order: Order, begun: Order, options: Namespace) -> Order:
    """The order that an earlier release made of this command, when its defaults were different."""
    now = _settings(order.recipe)
    then = _settings(begun.recipe)
    changed = [name for name in then if then[name] != now.get(name)]
    defaults = {field.name: field.default for field in fields(Recipe)}
    for name in changed:
        given_now = getattr(options, name, None) is not None
        given_then = name in _STEADY_SETTINGS and then[name] != defaults[name]
        if given_now or given_then:
            return order
    if not changed or replace(order, recipe=begun.recipe) != begun:
        return order
    names = [name.replace("_", " ") for name in changed]
    note(
        f"Note: An earlier fslib began this run, and it keeps the settings that it had then: "
        f"{listed(names, 20)}. For today's defaults, choose another folder."
    )
    return begun


def _settings(recipe: Recipe) -> dict[str, Any]:
    """Each setting under the name of its option, those of the recipe's parts included."""
    settings: dict[str, Any] = {}
    for name, value in vars(recipe).items():
        settings |= vars(value) if is_dataclass(value) else {name: value}
    return settings


def analysed(
    run: Run | None, recipe: Recipe, data: Dataset, test: Dataset | None, jobs: int | str
) -> Analysis:
    with progress_bar() as progress:
        if run is None:
            return analyse(recipe, data, test, jobs=jobs, progress=progress)
        if run.done:
            note("This run was already finished.")
        elif run.pieces:
            note(f"Resuming after {counted(len(run.pieces), 'finished piece')}.")
        with run.held():
            run.execute(data, test, jobs=jobs, progress=progress)
        return run.analysis()
