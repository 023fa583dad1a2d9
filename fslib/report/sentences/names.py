"""Plain names for what the files and the options call by a code."""

from fslib.catalogue import DEFAULT_MEASURES, MEASURES, METHODS, METRICS, MODELS, RANKERS, SEARCHES
from fslib.catalogue.metrics import CURVE_METRICS
from fslib.catalogue.tradeoff import CRITERIA
from fslib.dataset.layers import WHOLE_LAYER, layer_of, own_name
from fslib.errors import listed
from fslib.report.sentences.prose import capitalised
from fslib.selection.panels.panel import Panel
from fslib.selection.recipe import Recipe

MODES = {
    "fss": "Down the ranking",
    "bss": "Up the ranking",
    "fssbse": "Down, with removals",
    "bssfse": "Up, with removals",
}
SCHEMES = {
    "average": "average of four resamplings",
    "cv10": "10-fold",
    "loo": "leave-one-out",
    "bootstrap": "bootstrap",
    "holdout": "repeated hold-out",
    "test": "test set",
}
HEADINGS = {
    "selection_frequency": "Re-chosen",
    "p_value": "p-value",
    "fdr": "FDR",
    "odds_ratio": "Odds ratio per SD",
    "stand_ins": "Stand-ins",
    "omega": "Weight on cost (ω)",
    "deflate_bytes": "Bytes (lossless)",
    "dwt_bytes": "Bytes (lossy)",
    "dwt_error": "Error of lossy storage",
    "error_632plus": "Error (.632+ bootstrap)",
    "low": "95% from",
    "high": "95% to",
    "difference": "Difference",
    "difference_low": "Difference from",
    "difference_high": "Difference to",
    "lcm": "LCM",
    "p": "p-value",
    "t": "t",
}


def column_title(name: str) -> str:
    """A table's heading on the screen: ``cv10_auc`` is ``AUC, 10-fold``."""
    if name in HEADINGS:
        return HEADINGS[name]
    for catalogue in (METRICS, MEASURES):
        if name in catalogue:
            return capitalised(catalogue[name].title)
    prefix, _, rest = name.partition("_")
    if prefix in SCHEMES and rest in METRICS:
        return f"{capitalised(METRICS[rest].title)}, {SCHEMES[prefix]}"
    if prefix == "p":
        return f"Probability of {rest}"
    return capitalised(name.replace("_", " "))


def criterion_title(name: str) -> str:
    """The title of a criterion of a model grid or a cost-aware search."""
    for catalogue in (CRITERIA, METRICS):
        if name in catalogue:
            return capitalised(catalogue[name].title)
    return name


def mode_title(name: str) -> str:
    """How a model grid built a panel: by a stepwise mode, or from the top of the ranking."""
    return MODES.get(name, capitalised(name.replace("_", " ")))


def run_name(recipe: Recipe) -> str:
    if recipe.own_panel:
        return "Your own panel"
    if recipe.method != "custom":
        return METHODS[recipe.method].title
    return SEARCHES[recipe.search].title


def run_title(recipe: Recipe) -> str:
    """A run's name, with its settings in brackets."""
    settings = ", ".join(run_settings(recipe))
    return f"{run_name(recipe)} ({settings})" if settings else run_name(recipe)


def run_settings(recipe: Recipe) -> list[str]:
    """Short phrases that tell one run from another. What is usual goes unsaid."""
    phrases = []
    if recipe.picked_size:
        phrases.append(f"a picked row of {recipe.picked_size}")
    elif recipe.picked:
        phrases.append("a picked row")
    if recipe.own_panel:
        phrases.append(f"{len(recipe.only)} listed")
    else:
        phrases += _selection_settings(recipe)
    if recipe.model not in SEARCHES[recipe.search].models.values():
        phrases.append(MODELS[recipe.model].title)
    return phrases + _validation_settings(recipe)


def _selection_settings(recipe: Recipe) -> list[str]:
    phrases = []
    if recipe.method == "custom":
        phrases.append(_start(recipe))
    if recipe.method in ("custom", "auto"):
        phrases += _filters(recipe)
    if recipe.max_features:
        phrases.append(f"at most {recipe.max_features}")
    if recipe.force:
        phrases.append(f"{len(recipe.force)} always in")
    layers = [own_name(name) for name in recipe.never if layer_of(name) == WHOLE_LAYER]
    if layers:
        phrases.append(f"without {listed(layers)}")
    if len(recipe.never) > len(layers):
        phrases.append(f"{len(recipe.never) - len(layers)} kept out")
    if recipe.only:
        phrases.append(f"among {len(recipe.only)} listed")
    if recipe.grid and recipe.grid.vote > 1:
        phrases.append(f"{recipe.grid.vote} voting")
    if recipe.tradeoff and recipe.tradeoff.budget is not None:
        phrases.append(f"budget {recipe.tradeoff.budget:,.10g}")
    return phrases


def _filters(recipe: Recipe) -> list[str]:
    if recipe.ranker != "ufs":
        return [] if recipe.ranker == "gpf" else [f"ranked by {RANKERS[recipe.ranker].title}"]
    task = next(task for task, metrics in CURVE_METRICS.items() if recipe.curve_metric in metrics)
    usual = DEFAULT_MEASURES[task]
    changes = {
        "with": [name for name in recipe.measures if name not in usual],
        "without": [name for name in usual if name not in recipe.measures],
    }
    return [
        f"{word} {listed(MEASURES[name].title for name in names)}" for word, names in changes.items() if names
    ]


def _start(recipe: Recipe) -> str:
    if recipe.ranker == "gpf":
        return "after GPF"
    rules = {
        "auto": "default cutoff",
        "all": "no cutoff",
        "suggested": "suggested cutoff",
        "informative": "cut by score",
    }
    return rules.get(recipe.keep, f"cut at {recipe.keep}")


def _validation_settings(recipe: Recipe) -> list[str]:
    phrases = []
    if recipe.sensitivity:
        phrases.append(f"sensitivity {recipe.sensitivity:g}")
    if recipe.test_share:
        phrases.append(f"{recipe.test_share:.0%} held out")
    if not recipe.validate:
        phrases.append("no cross-validation")
    elif (recipe.folds, recipe.repeats) != (Recipe.folds, Recipe.repeats):
        phrases.append(f"{recipe.folds} folds × {recipe.repeats}")
    if recipe.permutations:
        phrases.append(f"{recipe.permutations:,} permutations")
    if recipe.horizon:
        phrases.append(f"risks at {recipe.horizon:g}")
    if recipe.seed:
        phrases.append(f"seed {recipe.seed}")
    return phrases


def panel_so_far(panel: Panel) -> str:
    """The sentence on a panel whose validation is still running."""
    symbols = ["; ".join(genes) for genes in panel.genes or [()] * len(panel.features)]
    names = [
        name if symbol in name else f"{symbol} ({name})"
        for name, symbol in zip(panel.features, symbols, strict=True)
    ]
    return f"The panel is {listed(names, 20)}. Do not use it yet: its validation may find that it is noise."
