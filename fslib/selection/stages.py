"""The stages before the cutoff: which features may be chosen, on what scale, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fslib.arrays import Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import whole_layer
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.preparation import check_preparation, usable_features
from fslib.dataset.preparing.scales import within_cohorts
from fslib.genes.finding import find
from fslib.models.splitter import require_outcome
from fslib.progress import SILENT, Progress
from fslib.rank.layers import rank_layers
from fslib.rank.ranking import Ranking, rank
from fslib.selection.recipe import Recipe


@dataclass(frozen=True)
class Prepared:
    data: Dataset  # normalised and transformed
    usable: Mask
    total: int  # what a percentage is a percentage of
    learnt: LearntPreparation

    def ranking(self, recipe: Recipe, progress: Progress = SILENT) -> Ranking:
        data = within_cohorts(self.data)

        def ranked(usable: Mask, progress: Progress) -> Ranking:
            return rank(data, usable, recipe.ranker, recipe.measures, recipe.seed, progress)

        return rank_layers(data, self.usable, ranked, progress)


def allowed_features(recipe: Recipe, data: Dataset) -> Mask:
    """Those that the user's lists leave to choose from."""
    allowed = np.full(len(data.features), not recipe.only)
    allowed[find_features(data, recipe.only)[0]] = True
    allowed[find_features(data, recipe.never)[0]] = False
    return allowed


def prepare(recipe: Recipe, data: Dataset) -> Prepared:
    allowed = allowed_features(recipe, data)
    usable = usable_features(data, recipe.preparation) & allowed
    learnt = LearntPreparation.learn(data, recipe.preparation)
    return Prepared(learnt.apply(data), usable, int(allowed.sum()), learnt)


def rank_features(recipe: Recipe, data: Dataset, progress: Progress = SILENT) -> Ranking:
    """The ranking on all samples, for showing. `data` is in name order."""
    require_outcome(data, 1)
    check_preparation(data, recipe.preparation)
    return prepare(recipe, data).ranking(recipe, progress)


def find_features(data: Dataset, names: Sequence[str]) -> tuple[list[int], list[str]]:
    """The features that these names mean, and the names that mean none.

    names: features' own names or labels, any name of their genes, or "set:" or "layer:" and a name.
    """
    if not names:
        return [], []
    layers: dict[str, list[int]] = {whole_layer(layer.name): [] for layer in data.layers}
    layers |= {whole_layer(name): members.columns.tolist() for name, members in data.members.items()}
    others = [name for name in names if name not in layers]
    known = layers | (find(others, data.genes) if others else {})
    matches = {name: known[name] for name in names}
    found = dict.fromkeys(j for places in matches.values() for j in places)
    return list(found), [name for name, places in matches.items() if not places]
