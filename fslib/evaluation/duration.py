"""How long work will take, from the data's shape. The constants are seconds on one core of a plain server.

Each formula is a curve fitted to timings. In them n is the number of samples and d the number of features.
"""

from dataclasses import replace

from fslib.catalogue import MEASURES, MODELS, RANKERS, SEARCHES
from fslib.dataset.dataset import Dataset
from fslib.evaluation.validation import STABILITY_PARTS, baseline_recipe, in_folds
from fslib.execution.cores import default_jobs
from fslib.models.prefixes import GRAM_ROWS
from fslib.models.resampling import DRAWS, MOST_LEFT_OUT
from fslib.models.splitter import fold_count, units
from fslib.search import stepwise
from fslib.search.grid import TOP_K
from fslib.selection.curve import WIDE
from fslib.selection.cutoffs import default_cutoff, fixed_cutoff, most_searched
from fslib.selection.fit import MOST_INFORMATIVE
from fslib.selection.recipe import Recipe
from fslib.selection.stages import find_features

_STARTING = 5.0  # a worker's imports
_TALL_CURVE = {"classification": 1.0, "regression": 0.1, "survival": 0.05}  # the default models' cost
_TRAINING_SHARE = 0.8

# One fit of a model that has no fast scorer, and of its variants.
_REFITTED = {"forest": 0.12, "extra_trees": 0.08, "neural_net": 0.02, "xgboost": 0.005}
_OTHER_REFITTED = 0.002
_DECLINED_BY_FAST_SCORER = ("lda_shrunk", "xgboost", "xgboost_30")


def analysis_seconds(recipe: Recipe, data: Dataset) -> float:
    """The expected wait from the click to the results."""
    cores = min(default_jobs(data.values.size), selections(recipe, data))
    return _STARTING + working_seconds(recipe, data) / cores**0.7


def working_seconds(recipe: Recipe, data: Dataset) -> float:
    """The expected time of the work on one core."""
    n = len(data.samples) * (1 - recipe.test_share)
    in_full = selections(replace(recipe, shuffles=0), data)
    validating = (in_full - 1) * _fit(in_folds(recipe, data), data, _TRAINING_SHARE * n)
    one_shuffled = _fit(baseline_recipe(recipe), data, _TRAINING_SHARE * n)
    shuffled = (selections(recipe, data) - in_full) * one_shuffled
    if SEARCHES[recipe.search].path:  # One path of the six, and no model.
        shuffled /= 3
    if data.layers:  # Each is validated alone too, and together they are as large as the whole.
        validating *= 2
    return _fit(recipe, data, n) + validating + shuffled


def selections(recipe: Recipe, data: Dataset) -> int:
    """How many times the whole selection runs."""
    if not recipe.validate:
        return 1
    validations = 1 + max(recipe.shuffles, recipe.permutations)
    return 1 + validations * _training_parts(recipe, data)


def _training_parts(recipe: Recipe, data: Dataset) -> int:
    """The estimate's folds, and the stability's own where they are not the same."""
    repeats = 1 if data.ordered else recipe.repeats
    stability_parts = min(STABILITY_PARTS, int(units(data).max()) + 1)
    if data.batches:
        return len(set(data.batches)) + stability_parts * repeats
    folds = fold_count(data, recipe.folds)
    if folds == stability_parts:
        return folds * repeats
    return (folds + stability_parts) * repeats


def model_fits(recipe: Recipe, data: Dataset) -> int:
    """Roughly, for a model grid."""
    if not recipe.grid:
        return 0
    n = len(data.samples) * (1 - recipe.test_share)
    return round(len(recipe.grid.models) * _grid_fits(recipe, data, n) * selections(recipe, data))


def curve_seconds(recipe: Recipe, data: Dataset, n: float | None = None) -> float:
    n = n or len(data.samples)
    d = len(data.features)
    outputs = _outputs(data)
    if n <= max(GRAM_ROWS, d):
        models = 0.005 * outputs * (n / 62) ** 1.5 + 2.5e-8 * n * d * (1 + n / 400) + 1e-9 * n**3
    else:
        models = (0.25 + 5e-6 * n * d) * _TALL_CURVE[data.task] * outputs**0.5 + 2e-9 * n * n
    return recipe.curve_folds * (_ranking(recipe, data, n) + models)


def _ranking(recipe: Recipe, data: Dataset, n: float) -> float:
    d = len(data.features)
    if recipe.ranker == "gpf":
        share_of_rounds = 1 if d >= WIDE else 0.2
        return 1.7 * (n / 62) ** 1.9 * (max(d, 100) / 2000) ** 0.3 * share_of_rounds
    entries = [RANKERS[recipe.ranker]]
    if recipe.ranker == "ufs":
        entries = [MEASURES[name] for name in recipe.measures]
    costs = {}  # by function, since the measures that share one pay for it once
    for entry in entries:
        costs[entry.function] = entry.cost
        if "relief" in entry.function:  # It compares every pair of samples.
            costs[entry.function] *= n / 300
    return 0.002 + 2.2e-8 * n * d * (0.15 + sum(costs.values()))


def _retained(recipe: Recipe, data: Dataset) -> int:
    d = len(data.features)
    if recipe.only:
        return len(find_features(data, recipe.only)[0]) or 1
    of_all = d
    if recipe.ranker == "gpf":
        of_all = 150
    elif recipe.search == "stable":
        of_all = most_searched(len(data.samples))
    guesses = {
        "auto": default_cutoff(d, len(data.samples)),
        "all": of_all,
        "suggested": 1.5 * WIDE,
        "informative": min(max(d / 30, 30), MOST_INFORMATIVE / 4),
    }
    return round(min(d, guesses.get(recipe.keep) or fixed_cutoff(recipe.keep, d)))


def _one_model(model: str, data: Dataset, n: float) -> float:
    """One fit on a few features, and its predictions."""
    outputs = _outputs(data)
    if model == "xgboost" and data.class_counts:
        return 4e-7 * n * outputs**0.4
    multinomial = model.startswith("logistic") and outputs > 1
    if not MODELS[model].fast or model in _DECLINED_BY_FAST_SCORER or multinomial:
        return _of_family(_REFITTED, model, _OTHER_REFITTED) * (1 + n / 500)
    per_sample = {"knn": 2e-9 * n, "logistic": 4e-7, "cox": 6e-7, "cautious": 1.4e-6 * outputs}
    return 1e-5 + n * _of_family(per_sample, model, 5e-8)


def _of_family(seconds: dict[str, float], model: str, otherwise: float) -> float:
    """A variant's name begins with that of its family."""
    for family, value in seconds.items():
        if model.startswith(family):
            return value
    return otherwise


def _grid_fits(recipe: Recipe, data: Dataset, n: float) -> float:
    """The number of fits that the grid makes for one model."""
    assert recipe.grid
    cells = len(recipe.grid.criteria) * len(recipe.grid.modes)
    walking = cells * _retained(recipe, data) * stepwise.FOLDS
    subsets = cells
    if recipe.grid.top_k:
        subsets += len(TOP_K)
    resamplings = stepwise.FOLDS + 2 * DRAWS + min(n, MOST_LEFT_OUT)
    return walking + subsets * resamplings


def _fit(recipe: Recipe, data: Dataset, n: float) -> float:
    seconds = 0.01 + _ranking(recipe, data, n) + _search(recipe, data, n)
    if recipe.keep == "suggested" and (recipe.search == "none" or len(data.features) > WIDE):
        seconds += curve_seconds(recipe, data, n)
    if recipe.sensitivity:  # The selection is redone in inner folds to set the threshold.
        seconds *= 5
    return seconds


def _search(recipe: Recipe, data: Dataset, n: float) -> float:
    if recipe.grid:
        each = _grid_fits(recipe, data, n)
        return sum(0.1 + each * _one_model(name, data, n) for name in recipe.grid.models)
    retained = _retained(recipe, data)
    one_fit = _one_model(recipe.model, data, n)
    if recipe.tradeoff:
        steps = min(recipe.max_features or 15, retained)
        sweeps = len(recipe.tradeoff.omegas) ** 0.7 * len(recipe.tradeoff.criteria)
        one_trial = 1.5 * one_fit
        if "wrapper_svm" in recipe.tradeoff.criteria:
            one_trial += 0.01
        return sweeps * steps * (0.002 + (retained - steps / 2) * one_trial)
    if recipe.search == "ratios":
        return 0.02 + n * (5e-4 + 4e-8 * retained)
    if recipe.search in ("stable", "lasso"):
        if recipe.model == "cautious_logistic" and _outputs(data) == 1:
            one_fit /= 4  # Each size's fit starts from the last one's.
        return 5 * min(retained, 20) * one_fit + _paths(recipe.search, n, retained)
    additions = min(recipe.max_features or 99, retained, 3 + n / 30)
    fits = {
        "hts": 25 * additions * retained,
        "forward": 3 * additions * retained,
        "prefix": 30 * min(retained, 100),
        "none": 5,
    }
    return fits.get(recipe.search, 15 * retained) * one_fit


def _paths(search: str, n: float, retained: int) -> float:
    """The six that a selection follows: one on its samples, and one in each inner fold."""
    if search == "lasso":
        return 0.01 + 4e-8 * n * retained
    return n * retained * (1.5e-8 + 1.3e-10 * min(n, retained))


def _outputs(data: Dataset) -> int:
    return len(data.class_counts) if len(data.class_counts) > 2 else 1


def in_words(seconds: float) -> str:
    if seconds < 90:
        return f"about {_roughly(seconds)} seconds"
    if seconds < 90 * 60:
        return f"about {_roughly(seconds / 60)} minutes"
    if seconds < float("inf"):
        return f"about {_roughly(seconds / 3600)} hours"
    return "a long time"


def _roughly(amount: float) -> int:
    if amount < 10:
        return max(2, round(amount))
    return 5 * round(amount / 5)
