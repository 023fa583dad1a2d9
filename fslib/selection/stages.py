"""The stages before the cutoff: which features may be chosen, on what scale, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fslib.arrays import Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.learnt import LearntPreparation
from fslib.dataset.preparation import check_preparation, usable_features
from fslib.dataset.scales import within_cohorts
from fslib.genes.finding import find
from fslib.models.splitter import require_outcome
from fslib.progress import SILENT, Progress
from fslib.rank.ranking import Ranking, rank
from fslib.selection.recipe import Recipe


@dataclass(frozen=True)
class Prepared:
    data: Dataset  # normalised and transformed
    usable: Mask
    total: int  # what a percentage is a percentage of
    learnt: LearntPreparation

    def ranking(self, recipe: Recipe, progress: Progress = SILENT) -> Ranking:
        return rank(
            within_cohorts(self.data), self.usable, recipe.ranker, recipe.measures, recipe.seed, progress
        )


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

    names: features' own names or labels, any name of their genes, or "set:" and a gene set's name.
    """
    if not names:
        return [], []
    matches = find(names, data.genes)
    found = dict.fromkeys(j for places in matches.values() for j in places)
    return list(found), [name for name, places in matches.items() if not places]
