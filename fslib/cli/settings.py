"""Options to a Recipe, and to the cores that run it."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from joblib import cpu_count

from fslib.catalogue.grid import Grid
from fslib.catalogue.tradeoff import Tradeoff
from fslib.checks.answered import with_findings_under
from fslib.cli.gene_lists import gene_sets_of, spelled_out
from fslib.cli.inputs import finding_line, given, preparation_of
from fslib.cli.terminal import note
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import TRANSFORMS, Preparation
from fslib.errors import InputError, listed
from fslib.execution.cores import default_jobs
from fslib.reading.prices import read_prices
from fslib.report.overview import summary
from fslib.report.preparation import describe_preparation
from fslib.selection.recipe import Recipe, make_recipe, own_panel

CHANGEABLE_IN_RECIPE = {"seed", "validate", "folds", "repeats", "permutations", "random_panels", "test_share"}


def recipe_of(options: Namespace, data: Dataset, **overrides: Any) -> Recipe:
    choices = _choices(options)
    if choices.get("cost") not in (None, "entropy", "bytes"):
        choices["prices"] = read_prices(Path(choices.pop("cost")), data.features)
    if only := choices.get("only"):
        choices["only"] = spelled_out(only, gene_sets_of(options), data)
    if panel := vars(options).get("panel"):
        choices |= own_panel(panel)
    return make_recipe(data, preparation=preparation_of(options, data), **(choices | overrides))


def saved_recipe_with(options: Namespace, recipe: Recipe, data: Dataset) -> Recipe:
    """A saved recipe, under the options that say how to validate it."""
    choices = _choices(options) | given(options, Preparation)
    if fixed := sorted(choices.keys() - CHANGEABLE_IN_RECIPE):
        raise InputError(
            f"The recipe already settles {listed(fixed)}. Edit the file, or leave those options out."
        )
    recipe = replace(recipe, **choices)
    recipe.check_names(data.task)
    return recipe


def _choices(options: Namespace) -> dict[str, Any]:
    choices = given(options, Recipe, Grid, Tradeoff)
    if vars(options).get("thorough"):
        choices["thorough"] = True
    if vars(options).get("test"):
        if choices.get("test_share"):
            raise InputError("Give a test file or a test share, not both.")
        choices["test_share"] = 0.0
    return choices


def jobs_of(options: Namespace, data: Dataset) -> int | str:
    """A number of cores, or the address of a Dask scheduler."""
    if options.jobs is not None and options.jobs < 1 and options.jobs != -1:
        raise InputError(f"--jobs is a number of cores, 1 or more, not {options.jobs}.")
    if options.scheduler:
        return options.scheduler
    if options.jobs == -1:
        return cpu_count()
    return options.jobs or default_jobs(data.values.size)


def introduce(data: Dataset, recipe: Recipe) -> None:
    """Said only once the input has been accepted, so that a refusal is the one message."""
    note(f'{summary(data)}. The outcome is "{data.target}".')
    for finding in with_findings_under(data, recipe.preparation).findings:
        if finding.kind != "needs_log":
            note(finding_line(finding))
    if recipe.preparation.normalise != "none":
        note(f"Preparation: {describe_preparation(recipe.preparation)}.")
    elif recipe.preparation.transform != "none" and not data.text:
        note(
            f"Values are taken as {TRANSFORMS[recipe.preparation.transform]}; --transform none "
            "turns that off."
        )
