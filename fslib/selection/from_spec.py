"""The Recipe that a Spec's options come to for one dataset."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import adapted_preparation
from fslib.errors import InputError, listed
from fslib.findings import note
from fslib.genes.sets import find_own_set, set_named
from fslib.progress import SILENT, Progress
from fslib.reading.features.gene_lists import features_in_file, features_in_set, read_gene_sets
from fslib.reading.features.prices import read_prices
from fslib.selection.preparing import preparation_of
from fslib.selection.recipe import Recipe, make_recipe, own_panel
from fslib.spec import (
    CostOptions,
    CurveOptions,
    EvidenceOptions,
    GridOptions,
    MethodOptions,
    PreparationOptions,
    RankingOptions,
    SearchOptions,
    Spec,
    ValidationOptions,
)

_GROUPS = (
    *(MethodOptions, RankingOptions, CurveOptions, SearchOptions),
    *(GridOptions, CostOptions, ValidationOptions, EvidenceOptions),
)
_NOT_IN_RECIPE = {"methods", "recipe", "gene_sets", "test", "test_join", "test_labels", "test_layout"}
_CHANGEABLE = {"seed", "validate", "folds", "repeats", "permutations", "random_panels", "test_share"}
_FILE_ENDINGS = (".txt", ".csv", ".tsv", ".xlsx", ".xls", ".gz", ".gct", ".grp")


def recipe_of(spec: Spec, data: Dataset, progress: Progress = SILENT, **overrides: Any) -> Recipe:
    """The recipe that the options ask for. `overrides` are further arguments of `make_recipe`."""
    choices = _choices(spec)
    choices["preparation"] = preparation_of(spec, data)
    if spec.omega:
        choices["omegas"] = choices.pop("omega")
    if spec.cost not in (None, "entropy", "bytes") and "prices" not in overrides:
        choices["prices"] = read_prices(Path(choices.pop("cost")), data)
    if spec.only:
        choices["only"] = _spelled_out(spec, data, progress)
    if spec.panel:
        choices |= own_panel(choices.pop("panel"))
    return make_recipe(data, **(choices | overrides))


def saved_recipe_with(spec: Spec, recipe: Recipe, data: Dataset) -> Recipe:
    """A saved recipe, under the options that say how to validate it."""
    choices = _choices(spec) | spec.given_of(PreparationOptions)
    if fixed := sorted(choices.keys() - _CHANGEABLE):
        raise InputError(
            f"The recipe already settles {listed(fixed)}. Edit the file, or leave those options out."
        )
    then = tuple(dict(recipe.preparation.layers))
    if then and then != data.layer_names:
        raise InputError(
            f"The recipe is for the layers {listed(then, 12)}, and these data have "
            f"{listed(data.layer_names, 12) or 'one table'}. A layer is named after its file."
        )
    recipe = replace(recipe, preparation=adapted_preparation(data, recipe.preparation), **choices)
    recipe.check_names(data.task)
    return recipe


def _choices(spec: Spec) -> dict[str, Any]:
    choices = {name: value for name, value in spec.given_of(*_GROUPS).items() if name not in _NOT_IN_RECIPE}
    if spec.test:
        choices["test_share"] = 0.0
    return choices


def _spelled_out(spec: Spec, data: Dataset, progress: Progress) -> tuple[str, ...]:
    """The names of `only`, with each file and own set spelled out, so that the recipe runs without them."""
    features = set(data.features)
    own_sets = read_gene_sets(spec.gene_sets)
    names: list[str] = []
    for entry in spec.only:
        if entry in features:
            names.append(entry)
        elif gene_set := find_own_set(set_named(entry) or "", own_sets):
            names += features_in_set(gene_set, data)
        elif os.path.isfile(entry):  # noqa: PTH113  (Path.is_file raises for a name too long to be a path)
            found = features_in_file(Path(entry), data)
            progress.notice(note("run.gene_list", file=entry, features=len(found)))
            names += found
        elif entry.casefold().endswith(_FILE_ENDINGS):
            raise InputError(f"There is no file {entry}, and no feature of that name. Check the path.")
        else:
            names.append(entry)
    return tuple(dict.fromkeys(names))
