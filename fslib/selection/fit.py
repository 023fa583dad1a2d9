"""The one function that selects. Validation calls it afresh on each training part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.catalogue import SEARCHES
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.encoder import with_covariates
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.scales import within_cohorts
from fslib.models.scorer import HeldOut, Subset
from fslib.models.splitter import inner_splits
from fslib.progress import SILENT, Progress
from fslib.rank.ranking import Ranking
from fslib.search.paths.stable import entry_orders
from fslib.search.problem import INNER_FOLDS, Candidate, Problem, is_flattered
from fslib.search.sequential import take_all
from fslib.selection.choose import choose
from fslib.selection.curve import WIDE, compute_curve
from fslib.selection.cutoffs import default_cutoff, fixed_cutoff, most_searched
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.ratio_panel import units_of
from fslib.selection.panels.threshold import balanced_threshold, sensitive_threshold
from fslib.selection.panels.training import features_of, learn_encoder, train_panel
from fslib.selection.recipe import Recipe
from fslib.selection.stages import Prepared, find_features, prepare

# BioDiscML's cutoff: the features that score above this, or all if ten or fewer do, up to a limit.
INFORMATIVE = {"classification": 0.001, "regression": 0.01, "survival": 0.01}
MOST_INFORMATIVE = 1000
SHRUNKEN = ("cautious_logistic", "cox")  # the models that need rescaling even without a search


@dataclass(frozen=True)
class Selection:
    panel: Panel
    columns: tuple[int, ...]  # the panel's features, as positions in the dataset
    ranks: tuple[int, ...]  # their places in the ranking, from 1
    search_score: float
    retained: int  # how many features the search could choose from
    candidates: tuple[Candidate, ...]  # all that it found, the chosen first; features are dataset positions
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Cut:
    """What is kept of the stages before the search, so that the prepared table can be let go."""

    order: Ints
    retained: Ints
    total: int  # of the features that might have been chosen
    usable: int  # of those, the ones that the preparation leaves
    learnt: LearntPreparation
    tried: dict[str, int]  # how many of each layer's features were ranked


def fit(
    recipe: Recipe, data: Dataset, progress: Progress = SILENT, found: Sequence[Candidate] = ()
) -> Selection:
    """Prepare, rank, cut, search and choose. `data` is in name order. `found` is a search already done."""
    forced = find_features(data, recipe.force)[0]
    cut_at = _ranking_share(recipe) + _curve_share(recipe)
    cut = _rank_and_cut(recipe, data, progress.part(0, cut_at))
    kept = cut.retained[~np.isin(cut.retained, forced)]
    candidates = tuple(found)
    notes: list[str] = []
    if not candidates:
        candidates, notes = _search(recipe, data, cut, kept, forced, progress.part(cut_at, 1))
    choice = choose(recipe, _with_rechosen(recipe, data, cut, forced, candidates))
    chosen = choice.chosen
    panel = train_panel(recipe, data, chosen, cut.learnt)
    if len(panel.classes) == 2 and panel.threshold is None:
        panel = replace(panel, threshold=_threshold(recipe, data, panel, chosen))
    columns = features_of(chosen)
    place = cut.order.argsort() + 1
    progress(1, "Done")
    return Selection(
        panel,
        columns,
        tuple(place[list(columns)].tolist()),
        chosen[0].score,
        len(kept),
        (*chosen, *choice.others),
        (*notes, *choice.notes),
    )


def chosen_features(recipe: Recipe, data: Dataset, progress: Progress) -> Subset:
    """Those that `fit` gives, without the cost of a model."""
    forced = find_features(data, recipe.force)[0]
    cut = _rank_and_cut(recipe, data, progress.part(0, 0.5))
    kept = cut.retained[~np.isin(cut.retained, forced)]
    candidates, _ = _search(recipe, data, cut, kept, forced, progress.part(0.5, 1))
    return features_of(choose(recipe, candidates).chosen)


def _ranking_share(recipe: Recipe) -> float:
    """The ranking's share of the progress bar."""
    return 0.5 if recipe.ranker == "gpf" else 0.05


def _curve_share(recipe: Recipe) -> float:
    return 0.4 if recipe.keep == "suggested" else 0.0


def _rank_and_cut(recipe: Recipe, data: Dataset, progress: Progress) -> _Cut:
    prepared = prepare(recipe, data)
    ranked_at = _ranking_share(recipe) / (_ranking_share(recipe) + _curve_share(recipe))
    ranking = prepared.ranking(recipe, progress.part(0, ranked_at))
    count = _cutoff(recipe, data, prepared, ranking, progress.part(ranked_at, 1))
    retained = ranking.order[: min(ranking.eligible, count)]
    tried = {name: int(prepared.usable[members.columns].sum()) for name, members in data.members.items()}
    return _Cut(ranking.order, retained, prepared.total, int(prepared.usable.sum()), prepared.learnt, tried)


def _cutoff(recipe: Recipe, data: Dataset, prepared: Prepared, ranking: Ranking, progress: Progress) -> int:
    least = 1 if recipe.search == "none" else WIDE
    if recipe.keep == "auto":
        return default_cutoff(prepared.total, len(data.samples))
    if recipe.keep == "all" and recipe.search == "stable":
        return most_searched(len(data.samples))
    if recipe.keep == "all" or (recipe.keep == "suggested" and ranking.eligible <= least):
        return prepared.total
    if recipe.keep == "suggested":
        return max(least, compute_curve(recipe, data, progress).suggested)
    if recipe.keep == "informative":
        count = int((ranking.score > INFORMATIVE[data.task]).sum())
        if count <= 10:
            count = prepared.total
        return min(count, MOST_INFORMATIVE)
    return fixed_cutoff(recipe.keep, prepared.total)


def _search(
    recipe: Recipe, raw: Dataset, cut: _Cut, kept: Ints, forced: list[int], progress: Progress
) -> tuple[tuple[Candidate, ...], list[str]]:
    def place(subset: Subset) -> Subset:
        if recipe.search == "ratios":  # Its forced features stand in their pairs.
            return tuple(np.r_[kept, forced].astype(int)[list(subset)].tolist())
        return (*kept[sorted(subset)].tolist(), *forced)

    def placed(found: Sequence[Candidate]) -> tuple[Candidate, ...]:
        return tuple(
            replace(one, features=place(one.features), rechosen=tuple(map(place, one.rechosen)))
            for one in found
        )

    told = replace(progress, found=lambda found: progress.found(placed(found)))
    problem = _problem(recipe, raw, cut, kept, forced, told)
    return placed(_run_search(recipe, problem)), problem.notes


def _problem(
    recipe: Recipe, raw: Dataset, cut: _Cut, kept: Ints, forced: list[int], progress: Progress = SILENT
) -> Problem:
    columns = np.array([*kept, *forced], int)
    data = within_cohorts(cut.learnt.apply(raw, columns))
    inputs = with_covariates(data)
    encoder, X = learn_encoder(recipe, inputs, train=np.arange(len(data.samples)))
    return Problem(
        data=data,
        X=X,
        owners=encoder.owners,
        count=len(kept),
        total=cut.total,
        limit=recipe.max_features and max(0, recipe.max_features - len(forced)),
        model=recipe.model,
        metric=recipe.metric,
        measured=lambda j: raw.select(columns[[j]]).values[:, 0],
        logarithms=lambda: units_of(recipe, raw).logarithms(raw.select(columns)),
        seed=recipe.seed,
        progress=progress,
        retained_share=len(cut.retained) / cut.usable if recipe.damps_as_uncut else 1.0,
        shares_scaling=recipe.shares_scaling,
        tried=cut.tried,
    )


def _with_rechosen(
    recipe: Recipe, data: Dataset, cut: _Cut, forced: list[int], candidates: tuple[Candidate, ...]
) -> tuple[Candidate, ...]:
    """The candidates with what each inner fold chooses in their place, if the model's score is to be
    rescaled.
    """
    if recipe.search == "ratios":
        return _with_other_pairs(recipe, data, cut, forced, candidates)
    path = SEARCHES[recipe.search].path
    is_shrunken = recipe.model in SHRUNKEN and recipe.search == "none"
    if not (is_shrunken or (path and recipe.model == SEARCHES["stable"].models[data.task])):
        return tuple(replace(one, rechosen=()) for one in candidates)
    if candidates[0].rechosen and not is_flattered(len(cut.retained), cut.total):
        return candidates
    most = max(len(one.features) for one in candidates) - len(forced)
    orders = [
        entry_order_in(replace(recipe, keep=str(len(cut.retained))), data.take(train), forced, most)
        if most
        else []
        for train, _ in inner_splits(data, INNER_FOLDS, recipe.seed)
    ]
    return tuple(
        replace(one, rechosen=tuple((*order[: len(one.features) - len(forced)], *forced) for order in orders))
        for one in candidates
    )


def _with_other_pairs(
    recipe: Recipe, data: Dataset, cut: _Cut, forced: list[int], candidates: tuple[Candidate, ...]
) -> tuple[Candidate, ...]:
    """The same for a panel of ratios."""
    if not is_flattered(len(cut.retained), cut.total):
        return candidates
    orders = []
    for train, _ in inner_splits(data, INNER_FOLDS, recipe.seed):
        part = data.take(train)
        own = _rank_and_cut(replace(recipe, keep=str(len(cut.retained))), part, SILENT)
        kept = own.retained[~np.isin(own.retained, forced)]
        orders.append(_search(recipe, part, own, kept, forced, SILENT)[0][0].features)
    return tuple(
        replace(one, rechosen=tuple(order[: len(one.features)] for order in orders)) for one in candidates
    )


def entry_order_in(recipe: Recipe, part: Dataset, forced: list[int], most: int) -> list[int]:
    """The first features of these samples' own ranking, or of their own path through its top."""
    cut = _rank_and_cut(recipe, part, SILENT)
    kept = cut.retained[~np.isin(cut.retained, forced)]
    path = SEARCHES[recipe.search].path
    if not path or not len(kept):
        return kept[:most].tolist()
    order_in = entry_orders(_problem(recipe, part, cut, kept, forced), resolve_name(path))
    return kept[list(order_in(np.arange(len(part.y)), most))].tolist()


def _run_search(recipe: Recipe, problem: Problem) -> list[Candidate]:
    if not problem.most:  # The forced features fill the panel.
        return take_all(problem)
    entry = SEARCHES[recipe.search]
    search = resolve_name(entry.function)
    if entry.settings:
        return search(problem, settings=getattr(recipe, entry.settings))
    return search(problem)


def _threshold(recipe: Recipe, data: Dataset, panel: Panel, chosen: Sequence[Candidate]) -> float:
    if data.cohorts and recipe.sensitivity is None:
        return panel.shares[1]  # A cut that is tuned to these cohorts travels worse than the cases' share.
    splits = inner_splits(data, INNER_FOLDS, recipe.seed)
    y = data.coded(panel.classes)
    if recipe.sensitivity is None:
        X = panel.encoder.apply(panel.inputs(data))
        votes = [
            HeldOut(X[:, list(member.columns)], y, splits, candidate.model, recipe.seed).pooled(
                [tuple(range(len(member.columns)))]
            )[0]
            for member, candidate in zip(panel.members, chosen, strict=True)
        ]
        return balanced_threshold(np.mean(votes, axis=0)[:, 1], y == 1)
    # Samples that chose the genes score too well to promise a sensitivity, so the selection is redone.
    scores: Floats = np.empty(len(y))
    for train, test in splits:
        scores[test] = fit(replace(recipe, sensitivity=None), data.take(train)).panel.predict(
            data.take(test)
        )[:, -1]
    return sensitive_threshold(scores, y == 1, recipe.sensitivity)
