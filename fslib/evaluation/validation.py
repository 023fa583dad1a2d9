"""Nested validation: the whole selection, redone without the samples that it is then tested on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats
from fslib.catalogue import SEARCHES
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.evaluation.scoring.paired import validated_estimate
from fslib.evaluation.scoring.performance import as_validated, nogueira_stability, tested_on
from fslib.models.scorer import HeldOut
from fslib.models.series import with_gaps
from fslib.models.splitter import Split, batch_splits, fold_count, make_splits, shuffled_rows, units
from fslib.outcomes.records import Estimate, FoldPredictions
from fslib.progress import Progress
from fslib.search.paths.stable import LARGEST
from fslib.search.problem import Candidate
from fslib.selection.curve import WIDE
from fslib.selection.cutoffs import FEWEST_RETAINED
from fslib.selection.fit import Selection, chosen_features, entry_order_in, fit
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.training import encoded_columns, features_of, learn_encoder, train_panel
from fslib.selection.recipe import Recipe
from fslib.selection.stages import find_features, prepare

MOST_SIZES = 30
STABILITY_PARTS = 5  # stability rises with the overlap of the training parts, so they are always 80%


class Outer(NamedTuple):
    key: str
    name: str
    repeat: int
    split: Split


@dataclass(frozen=True)
class Shuffled:
    """A validation on shuffled outcomes."""

    score: float | None
    stability: float | None
    group_gap: float | None = None
    orders: tuple[tuple[int, ...], ...] = ()  # in place of a stability: each training part's path

    def stability_like(self, recipe: Recipe, data: Dataset, parts: Sequence[FoldPredictions]) -> float | None:
        """Each path is cut at the size of the real panel of one of these parts."""
        if not self.orders:
            return self.stability
        forced = set(find_features(data, recipe.force)[0])
        sizes = (len(set(part.columns) - forced) for part in parts)
        panels = [order[:size] for order, size in zip(self.orders, sizes, strict=True)]
        return _stability_by_chance(recipe, data, panels)


def outer_folds(recipe: Recipe, data: Dataset) -> list[Outer]:
    """The folds behind the estimate."""
    if data.batches:
        names = (f'The {data.batch_noun} "{name}"' for name in np.unique(data.batches))
        return [
            Outer(f"batch-{i}", name, 0, split)
            for i, (name, split) in enumerate(zip(names, batch_splits(data), strict=True))
        ]
    return _repeated(recipe, data, fold_count(data, recipe.folds))


def stability_folds(recipe: Recipe, data: Dataset) -> list[Outer]:
    """The folds behind the stability. Usually they are the estimate's, and so are fitted only once."""
    return _repeated(recipe, data, min(STABILITY_PARTS, units(data).max() + 1))


def all_folds(recipe: Recipe, data: Dataset) -> list[Outer]:
    return list(
        {fold.key: fold for fold in (*outer_folds(recipe, data), *stability_folds(recipe, data))}.values()
    )


def in_folds(recipe: Recipe, data: Dataset) -> Recipe:
    """A path takes no notice of the order, so a ranking that cuts nothing gives way to the quickest one."""
    cuts_nothing = recipe.ranker == "ufs" and recipe.keep == "auto" and len(data.features) <= FEWEST_RETAINED
    return replace(recipe, ranker="f_statistic") if cuts_nothing and SEARCHES[recipe.search].path else recipe


def validate_fold(
    recipe: Recipe, data: Dataset, outer: Outer, progress: Progress, every_size: bool = False
) -> FoldPredictions:
    train = data.take(outer.split.train)
    selection = fit(in_folds(recipe, data), train, progress)
    tested = replace(_tested(selection.panel, data, outer), columns=selection.columns)
    if every_size and SEARCHES[recipe.search].has_sizes:
        tested = replace(tested, by_size=_by_size(recipe, data, outer, selection))
    if data.covariates is None:
        return tested
    chosen = selection.candidates[0]
    alone = train_panel(recipe, train, [replace(chosen, features=(), rechosen=((),) * len(chosen.rechosen))])
    return replace(tested, covariates_only=_tested(alone, data, outer).predictions)


def _by_size(recipe: Recipe, data: Dataset, outer: Outer, selection: Selection) -> dict[int, Floats]:
    """The held-out predictions of the search's best panel of each size."""
    train, test = outer.split
    best = {
        len(one.features): one for one in reversed(selection.candidates) if len(one.features) <= MOST_SIZES
    }
    learnt = selection.panel.preparation
    if not best or not data.kind.is_scored_by_order or data.covariates is not None or selection.panel.ratios:
        training, tested = data.take(train), data.take(test)
        panels = {size: train_panel(recipe, training, [one], learnt) for size, one in best.items()}
        return {size: panel.answers(tested, data.model_classes).predictions for size, panel in panels.items()}
    # Rescaling would not change the order of the samples, so the quick scorers will do.
    every = features_of(list(best.values()))
    part = learnt.apply(data, np.array(every))
    encoder, _ = learn_encoder(recipe, part.take(train))
    held_out = HeldOut(encoder.apply(part), data.truth, [outer.split], recipe.model, recipe.seed)
    columns = [tuple(encoded_columns(encoder, every, one.features).tolist()) for one in best.values()]
    return dict(zip(best, held_out.fold_of_any(0, columns), strict=True))


def estimates_by_size(
    data: Dataset, folds: Sequence[FoldPredictions], sizes: Iterable[int]
) -> dict[int, Estimate]:
    """The estimate for each size of panel.

    In a fold whose search had no panel of that size, the nearest stands in.
    """
    if not all(fold.by_size for fold in folds):
        return {}
    estimates = {}
    for size in sorted({size for size in sizes if size <= MOST_SIZES}):
        nearest = [min(fold.by_size, key=lambda own: abs(own - size)) for fold in folds]
        others = [
            replace(fold, predictions=fold.by_size[own]) for fold, own in zip(folds, nearest, strict=True)
        ]
        estimates[size] = validated_estimate(data, others)
    return estimates


def _tested(panel: Panel, data: Dataset, outer: Outer) -> FoldPredictions:
    return tested_on(panel, data, outer.split.test, data.model_classes, outer.name, outer.repeat)


def stability(recipe: Recipe, data: Dataset, chosen: Sequence[Sequence[int]]) -> float | None:
    """The panels' stability among the features that were free to be chosen or not."""
    forced = set(find_features(data, recipe.force)[0])
    panels = [[j for j in columns if j not in forced] for columns in chosen]
    total = len(set(find_features(data, recipe.only)[0] or range(len(data.features))) - forced)
    return nogueira_stability(panels, total) if any(panels) else None


def mean_score(data: Dataset, folds: Sequence[FoldPredictions]) -> float | None:
    return data.kind.mean_score(data.truth, as_validated(data, folds))


def baseline_recipe(recipe: Recipe) -> Recipe:
    """The recipe for shuffles that only give the stability.

    No curve is drawn. Nearly all filters' scores tie at 0 on noise, so a wide cut before a path goes by the F
    statistic, which would have broken those ties.
    """
    if recipe.keep == "suggested" and recipe.search != "none":
        return replace(recipe, keep=str(WIDE))
    if recipe.keep == "auto" and recipe.ranker == "ufs" and SEARCHES[recipe.search].path:
        return replace(recipe, ranker="f_statistic")
    return recipe


def validate_shuffled(recipe: Recipe, data: Dataset, number: int, progress: Progress) -> Shuffled:
    recipe = replace(recipe, sensitivity=None)
    rng = np.random.default_rng([recipe.seed, number, 1])
    if number >= recipe.permutations:
        return _without_models(baseline_recipe(recipe), data, rng, progress)
    data = _shuffled(data, rng)
    folds = all_folds(recipe, data)
    done = {
        fold.key: validate_fold(recipe, data, fold, progress.part(i / len(folds), (i + 1) / len(folds)))
        for i, fold in enumerate(folds)
    }
    tested = [done[fold.key] for fold in outer_folds(recipe, data)]
    return Shuffled(
        mean_score(data, tested),
        stability(recipe, data, [done[fold.key].columns for fold in stability_folds(recipe, data)]),
        data.kind.group_gap(data.truth, tested),
    )


def _shuffled(data: Dataset, rng: np.random.Generator) -> Dataset:
    """Covariates move with the outcome, so that the test is of what the features add."""
    donors = shuffled_rows(data, rng)
    covariates = None if data.covariates is None else data.covariates.iloc[donors].reset_index(drop=True)
    return replace(data, outcome=data.y[donors], covariates=covariates)


def _without_models(recipe: Recipe, data: Dataset, rng: np.random.Generator, progress: Progress) -> Shuffled:
    """Shuffles that do only what the stability needs. A path needs no search for the size either.

    One shuffle may be lucky in a gene that every part then picks, so several take turns with the parts.
    """
    total = len(stability_folds(recipe, data))
    count = _shuffles_for(total)
    shuffles = [_shuffled(data, rng) for _ in range(count)]
    parts = [stability_folds(recipe, shuffled) for shuffled in shuffles]
    forced = find_features(data, recipe.force)[0]
    has_path = bool(SEARCHES[recipe.search].path)
    found = []
    for i in range(total):
        step = progress.part(i / total, (i + 1) / total)
        step(0, "Selecting")
        train = shuffles[i % count].take(parts[i % count][i].split.train)
        if has_path:
            found.append(tuple(entry_order_in(recipe, train, forced, recipe.max_features or LARGEST)))
        else:
            found.append(chosen_features(recipe, train, step))
        del train  # so that it is not held beside the next
    if has_path:
        return Shuffled(None, None, orders=tuple(found))
    return Shuffled(None, _stability_by_chance(recipe, data, found))


def _shuffles_for(parts: int) -> int:
    return max(1, parts // STABILITY_PARTS)


def _stability_by_chance(recipe: Recipe, data: Dataset, panels: Sequence[Sequence[int]]) -> float | None:
    """The mean over the shuffles that took turns to choose these panels."""
    count = _shuffles_for(len(panels))
    found = [stability(recipe, data, panels[first::count]) for first in range(count)]
    known = [one for one in found if one is not None]
    return float(np.mean(known)) if known else None


def validate_random_panels(recipe: Recipe, data: Dataset, like: Candidate, progress: Progress) -> list[float]:
    """The validated scores of panels drawn at random, with the size and model of the real one."""
    rng = np.random.default_rng([recipe.seed, 0, 2])
    pool = np.flatnonzero(prepare(recipe, data).usable)
    draws = [rng.permutation(pool)[: len(like.features)].copy() for _ in range(recipe.random_panels)]
    tested: list[list[FoldPredictions]] = [[] for _ in draws]
    folds = outer_folds(recipe, data)
    for number, fold in enumerate(folds):
        prepared = LearntPreparation.learn(data.take(fold.split.train), recipe.preparation).apply(data)
        for columns, results in zip(draws, tested, strict=True):
            progress(number / len(folds), "Random panels")
            part = prepared.select(columns)
            candidate = replace(like, features=tuple(range(len(columns))), rechosen=())
            panel = train_panel(recipe, part.take(fold.split.train), [candidate], LearntPreparation())
            results.append(_tested(panel, part, fold))
    return [mean_score(data, results) or 0.0 for results in tested]


def _repeated(recipe: Recipe, data: Dataset, folds: int) -> list[Outer]:
    if data.ordered:  # a series has one way to be cut
        repeats = [with_gaps(data, make_splits(data, folds, recipe.seed))]
    else:
        repeats = [make_splits(data, folds, recipe.seed, repeat) for repeat in range(recipe.repeats)]
    return [
        Outer(f"fold-{repeat + 1}-{i + 1}-of-{folds}", f"Fold {i + 1} of repeat {repeat + 1}", repeat, split)
        for repeat, splits in enumerate(repeats)
        for i, split in enumerate(splits)
    ]
