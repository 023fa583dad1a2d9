"""Whether a second assay is worth its cost: each layer alone, on the folds that tested them all together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import layer_of, whole_layer
from fslib.dataset.preparing.preparation import usable_features
from fslib.errors import InputError
from fslib.evaluation.scoring.paired import paired_gain, validated_estimate
from fslib.evaluation.validation import Outer, outer_folds, validate_fold
from fslib.execution.tasks import Store, Task
from fslib.outcomes.records import Estimate, FoldPredictions
from fslib.progress import Progress
from fslib.selection.recipe import Recipe
from fslib.selection.stages import allowed_features, find_features
from fslib.serial import from_json


@dataclass(frozen=True)
class LayerComparison:
    """What each layer gives alone and what all give together, in the default metric."""

    searched: tuple[str, ...]
    alone: dict[str, Estimate]  # the best first
    together: Estimate
    gain: Estimate  # of all together over the best one alone

    @property
    def best(self) -> str:
        return next(iter(self.alone))

    @property
    def others_add(self) -> bool:
        return self.gain.low > 0


def searched_layers(recipe: Recipe, data: Dataset) -> list[str]:
    """Those that the search may choose from."""
    if not data.layers or recipe.own_panel:
        return []
    free = usable_features(data, recipe.preparation) & allowed_features(recipe, data)
    return [name for name, members in data.members.items() if free[members.columns].any()]


def layer_tasks(recipe: Recipe, data: Dataset) -> list[Task]:
    layers = searched_layers(recipe, data)
    if len(layers) < 2:
        return []
    return [
        Task(
            _key(data, name, outer),
            f"{name} alone",
            partial(_validate_alone, recipe, data, name, outer),
            weight=1 / len(layers),
        )
        for name in layers
        for outer in outer_folds(recipe, data)
    ]


def compare_layers(
    recipe: Recipe, data: Dataset, together: Sequence[FoldPredictions], store: Store
) -> LayerComparison | None:
    """Compare the layers from the results of `layer_tasks`. One that gave no panel in a fold is left out."""
    layers = searched_layers(recipe, data)
    if len(layers) < 2:
        return None
    outers = outer_folds(recipe, data)
    tested: dict[str, list[FoldPredictions]] = {}
    for name in layers:
        folds = [
            one
            for outer in outers
            for one in from_json(store[_key(data, name, outer)], list[FoldPredictions])
        ]
        if len(folds) == len(outers):
            tested[name] = folds
    if not tested:
        return None
    alone = {name: validated_estimate(data, folds) for name, folds in tested.items()}
    alone = dict(sorted(alone.items(), key=lambda pair: -pair[1].value))
    gain = paired_gain(data, together, tested[next(iter(alone))])
    return LayerComparison(tuple(layers), alone, validated_estimate(data, together), gain)


def without_layers(recipe: Recipe, data: Dataset, names: Sequence[str]) -> Recipe:
    """The recipe with these layers banned. Features that were forced in from them are let go."""
    forced = [j for j in find_features(data, recipe.force)[0] if layer_of(data.features[j]) not in names]
    return replace(
        recipe,
        force=tuple(data.labels[j] for j in forced),
        never=tuple(dict.fromkeys([*recipe.never, *map(whole_layer, names)])),
    )


def in_one_layer(recipe: Recipe, data: Dataset, name: str) -> Recipe:
    return without_layers(recipe, data, [other for other in data.layer_names if other != name])


def _key(data: Dataset, name: str, outer: Outer) -> str:
    """A task's key. It becomes a file's name, so it holds none of the user's text."""
    return f"layer-{data.layer_names.index(name) + 1}-{outer.key}"


def _validate_alone(
    recipe: Recipe, data: Dataset, name: str, outer: Outer, progress: Progress
) -> list[FoldPredictions]:
    """One fold's predictions from one layer; none if it gives no panel, as under too small a budget."""
    recipe = replace(in_one_layer(recipe, data, name), sensitivity=None)
    layer = data.select(data.members[name].columns)
    try:
        return [validate_fold(recipe, layer, outer, progress)]
    except InputError:
        return []
