"""Everything that can be refused before any long work."""

import numpy as np

from fslib.catalogue.tradeoff import Tradeoff
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import whole_layer
from fslib.dataset.preparing.preparation import check_preparation, usable_features
from fslib.errors import InputError, counted, listed
from fslib.findings import OpenQuestions, question
from fslib.genes.finding import why_not_found
from fslib.models.splitter import batch_splits, holdout_split, inner_splits, lowered_folds, require_outcome
from fslib.search.costs import deflate_bytes
from fslib.selection.panels.prognosis import check_horizon
from fslib.selection.recipe import Recipe
from fslib.selection.stages import allowed_features, find_features, prepare


def check_selection(recipe: Recipe, data: Dataset) -> list[str]:
    """Raise InputError if the recipe cannot run on this data; otherwise give any remarks on how it will."""
    if recipe.validate:
        require_outcome(data, 3, "validation")
    else:
        require_outcome(data, 2, "selection")
    recipe.check_names(data.task)
    _load_models(recipe)
    check_preparation(data, recipe.preparation)
    if recipe.sensitivity is not None and len(data.class_counts) != 2:
        raise InputError("A required sensitivity needs an outcome of exactly two classes.")
    if recipe.sensitivity is not None:
        _require_known_case(data)
    if recipe.search == "ratios":
        _check_ratios(recipe, data)
    if recipe.horizon is not None:
        check_horizon(recipe.horizon, data)
    notes = _check_features(recipe, data)
    if recipe.tradeoff:
        _check_costs(recipe, recipe.tradeoff, data)
    if recipe.validate and data.ordered:
        _check_series(recipe, data)
    if recipe.validate and data.batches:
        _check_batches(data)
    elif recipe.validate:
        notes += lowered_folds(data, recipe.folds)
    return notes


def hold_out(recipe: Recipe, data: Dataset) -> tuple[Dataset, Dataset | None]:
    """The samples to select on, and the recipe's test share of them, if it has one."""
    if not recipe.test_share or not data.may_hold_out:
        return data, None
    require_outcome(data, 5 if recipe.validate else 3, "a held-out test set")
    train, test = holdout_split(data, recipe.test_share, recipe.seed)
    return data.take(train), data.take(test)


def _load_models(recipe: Recipe) -> None:
    """A search scores with our own kernels, so it would find XGBoost missing only at its very end."""
    models = recipe.grid.models if recipe.grid else (recipe.model,)
    if any(name.startswith("xgboost") for name in models):
        from fslib.models.estimators.boosted import xgboost

        xgboost()


def _check_ratios(recipe: Recipe, data: Dataset) -> None:
    if data.text:
        raise InputError("A panel of ratios needs measurements, not the words of documents.")
    if recipe.model != "logistic":
        raise InputError("A panel of ratios is its own model, so choose no other.")
    forced = find_features(data, recipe.force)[0]
    free = [*np.flatnonzero(allowed_features(recipe, data)), *forced]
    if len(layers := data.select(np.array(free, int)).layer_names) > 1:
        answers = [{"never": [whole_layer(other) for other in layers if other != name]} for name in layers]
        raise OpenQuestions([question("ratios.layers", *answers)])
    if categories := [data.labels[j] for j in forced if j in data.categories]:
        raise InputError(f"{listed(categories)} holds categories, which have no ratio. Make it a covariate.")
    classes = len(data.model_classes)
    least = 2 * max(classes if classes > 2 else 1, len(forced))
    if recipe.max_features and recipe.max_features < least:
        raise InputError(
            "A panel of ratios needs a pair for each forced feature, and for each of several classes. Allow "
            f"{least} features or more."
        )


def _require_known_case(data: Dataset) -> None:
    for finding in data.findings:
        if finding.id == "positive.guessed":
            answers = [{"positive": name} for name in data.model_classes]
            raise OpenQuestions([question("positive.needed", *answers, **finding.facts)])


def _find_every(data: Dataset, names: tuple[str, ...]) -> list[int]:
    found, unknown = find_features(data, names)
    if unknown:
        advice = why_not_found(unknown, data.genes) or "Check the spelling against the table."
        if data.layers:
            advice += f" The layers are {listed(data.layer_names, 12)}."
        raise InputError(f"No feature is called {listed(unknown)}. {advice}")
    return found


def _check_features(recipe: Recipe, data: Dataset) -> list[str]:
    usable = usable_features(data, recipe.preparation)
    forced = _find_every(data, recipe.force)
    kept_out = _find_every(data, recipe.never)
    if both := [data.labels[j] for j in forced if j in kept_out]:
        raise InputError(f"{listed(both)} cannot be both always and never in the panel. Choose one.")
    if dead := [data.labels[j] for j in forced if not usable[j]]:
        raise InputError(
            f"{listed(dead)} cannot be in a panel: constant, empty, or set aside by the preparation."
        )
    if recipe.max_features and len(forced) > recipe.max_features:
        raise InputError(
            f"{len(forced)} features are forced in, but the panel may hold only {recipe.max_features}."
        )
    allowed, unknown = find_features(data, recipe.only)
    doubts = ""
    if unknown:
        doubts = why_not_found(unknown, data.genes)
    if recipe.only and not allowed:
        raise InputError(f"None of the listed features ({listed(unknown)}) is in the table. {doubts}".strip())
    if not (usable & allowed_features(recipe, data)).any():
        raise InputError(
            "No feature is left to choose from: each is constant, empty, kept out, "
            "or set aside by the preparation."
        )
    if not unknown:
        return []
    return [f"{counted(len(unknown), 'listed name')} matched no feature: {listed(unknown)}. {doubts}".strip()]


def _check_costs(recipe: Recipe, settings: Tradeoff, data: Dataset) -> None:
    usable = np.flatnonzero(prepare(recipe, data).usable).tolist()
    forced = find_features(data, recipe.force)[0]
    names = [data.features[j] for j in sorted({*usable, *forced})]
    if settings.prices and (lacking := [name for name in names if name not in settings.prices]):
        raise InputError(f"The cost table has no cost for {listed(lacking)}. Add them, or leave them out.")
    if settings.budget is None or recipe.own_panel:
        return

    def price(j: int) -> float:
        if settings.prices:
            return settings.prices[data.features[j]]
        return deflate_bytes(data.select(np.array([j])).values[:, 0], j in data.categories)

    budget = settings.budget
    unit = ""
    if not settings.prices:
        budget *= len(data.samples) / (settings.rows or len(data.samples))
        unit = " bytes"
    spent = sum(map(price, forced))
    optional = [j for j in usable if j not in forced]
    if any(spent + price(j) <= budget for j in optional):
        return
    cheapest = min(optional, key=price, default=usable[0])
    cause = "is below the cost of every feature"
    if forced:
        cause = f"leaves too little for another feature, since those forced in cost {spent:,.10g}{unit}"
    raise InputError(
        f"The budget of {settings.budget:,.10g}{unit} {cause}. The cheapest is "
        f'"{data.features[cheapest]}", at {price(cheapest):,.10g}{unit}. Raise the budget.'
    )


def _check_series(recipe: Recipe, data: Dataset) -> None:
    splits = inner_splits(data, recipe.folds, recipe.seed)
    testable = any(data.kind.can_score(data.y[split.test]) for split in splits)
    trainable = all(data.kind.can_score(data.y[split.train]) for split in splits)
    if not (testable and trainable):
        raise InputError(
            "The outcomes follow one another in time, so stretches of the series cannot validate each other. "
            "If the rows are only sorted by class, do not treat them as a time series."
        )


def _check_batches(data: Dataset) -> None:
    names = np.unique(data.batches or ())
    splits = batch_splits(data)
    if len(names) < 2:
        raise InputError(
            f'Every sample is in the batch "{names[0]}", so none can be left out. Choose no batch.'
        )
    for name, (train, _) in zip(names, splits, strict=True):
        try:
            if not len(train):
                raise InputError("No other samples remain, because every group has a sample in it.")
            require_outcome(data.take(train), 2)
        except InputError as error:
            raise InputError(
                f'The {data.batch_noun} "{name}" cannot be left out for validation. Without it: {error}'
            ) from error
    if not any(data.kind.can_score(data.y[split.test]) for split in splits):
        raise InputError(
            "No batch holds more than one class or value, so the batches cannot be told from the outcome. "
            "Give the column as the group instead of the batch."
        )
