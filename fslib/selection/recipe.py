"""Every choice that decides a result, and one seed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from fslib.catalogue import (
    CURVE_MODELS,
    DEFAULT_MEASURES,
    MEASURES,
    METHODS,
    METRICS,
    MODELS,
    RANKERS,
    SEARCHES,
)
from fslib.catalogue.grid import Grid, default_grid
from fslib.catalogue.metrics import CURVE_METRICS, DEFAULT_METRIC
from fslib.catalogue.tradeoff import OMEGAS, QUICK_CRITERIA, Tradeoff
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import Preparation, suggest_preparation
from fslib.errors import InputError, listed
from fslib.spec import NO_LIMIT, OPTIONS

if TYPE_CHECKING:  # Reading a recipe must not load the models.
    from fslib.search.problem import Candidate

KEEP_RULES = ("auto", "all", "suggested", "informative")
_LEAST = {"max_features": 1, "picked_size": 1, "folds": 2, "repeats": 1, "curve_folds": 2}
_COUNTS = ("seed", "permutations", "random_panels", "shuffles")


def _names(kind: type) -> set[str]:
    return {f.name for f in fields(kind)}


_SEARCH_SETTINGS = _names(Grid) | _names(Tradeoff) | {"thorough"}


@dataclass(frozen=True)
class Recipe:
    """Make one with `make_recipe`, which fills in the defaults that depend on the data."""

    method: str  # the preset that the stages amount to, or "custom"
    ranker: str
    measures: tuple[str, ...]
    keep: str  # one of KEEP_RULES, a percentage such as "45%", or a count
    search: str
    model: str
    metric: str
    curve_metric: str
    curve_models: tuple[str, ...]
    curve_folds: int = OPTIONS["curve_folds"].default
    preparation: Preparation = field(default_factory=Preparation)
    grid: Grid | None = None
    tradeoff: Tradeoff | None = None
    max_features: int | None = None
    force: tuple[str, ...] = ()  # always in the panel
    only: tuple[str, ...] = ()  # if any, all that may be chosen
    never: tuple[str, ...] = ()  # may not be chosen
    sensitivity: float | None = None  # to reach with the decision threshold
    horizon: float | None = None  # for survival, the time at which risks are stated
    validate: bool = OPTIONS["validate"].default
    folds: int = OPTIONS["folds"].default
    repeats: int = OPTIONS["repeats"].default
    test_share: float = 0.0
    shuffles: int = 0  # validations on shuffled outcomes, to judge the stability against
    permutations: int = 0
    random_panels: int = 0
    seed: int = OPTIONS["seed"].default
    damps_as_uncut: bool = True  # a shared factor is judged against all the features, not only the retained
    shares_scaling: bool = True  # in a large table, the inner folds use their whole training part's scaling
    picked: bool = False  # these settings were a row of an earlier run on the same samples
    picked_size: int | None = None  # that row's size, which is taken in place of the search's own choice

    def __post_init__(self) -> None:
        for name, least in (_LEAST | dict.fromkeys(_COUNTS, 0)).items():
            value = getattr(self, name)
            if value is not None and (value != int(value) or not least <= value < 2**32):
                raise InputError(
                    f"{name.replace('_', ' ')} must be a whole number from {least} up, not {value}."
                )
        if not _is_cutoff(self.keep):
            raise InputError(
                f'Cannot keep "{self.keep}". Give a count such as 200, a share up to 100% such as 45%, '
                f"or one of: {', '.join(KEEP_RULES)}."
            )
        if self.sensitivity is not None and not 0 < self.sensitivity <= 1:
            raise InputError(f"The required sensitivity is a share such as 0.9, not {self.sensitivity}.")
        if self.horizon is not None and not 0 < self.horizon < float("inf"):
            raise InputError(f"The horizon is a time after the start of follow-up, not {self.horizon:g}.")
        if not 0 <= self.test_share <= 0.5:
            raise InputError(f"The test share is from 0 to 0.5, not {self.test_share}.")
        if not self.measures or not self.curve_models:
            raise InputError("Choose at least one measure, and at least one model for the curve.")
        if not self.validate and (self.permutations or self.random_panels):
            raise InputError(
                "Permutations and random panels are compared with the validation, so leave it on."
            )

    @property
    def own_panel(self) -> bool:
        """Whether the user named the whole panel, so that nothing is selected."""
        return bool(self.only) and set(self.only) <= set(self.force)

    def check_names(self, task: str) -> None:
        """Refuse what is unknown, or does not suit this kind of outcome."""
        RANKERS.find(self.ranker, task)
        SEARCHES.find(self.search, task)
        for name in self.measures:
            if not MEASURES.find(name, task).in_ensemble and len(self.measures) > 1:
                raise InputError(
                    f'"{name}" gives only an order, so it cannot join an ensemble. Use it alone.'
                )
        for name in (self.model, *self.curve_models):
            MODELS.find(name, task)
        for name in ("grid", "tradeoff"):
            if (getattr(self, name) is None) == (SEARCHES[self.search].settings == name):
                raise InputError(f'The {name} settings and the search "{self.search}" do not go together.')
        if self.grid:
            self.grid.check(task)
        if not METRICS.find(self.metric, task).reported:
            raise InputError(
                f'"{self.metric}" has no interval, so it can only be a criterion of a model grid.'
            )
        if self.curve_metric not in CURVE_METRICS[task]:
            raise InputError(
                f'The curve cannot show "{self.curve_metric}". Choose {listed(CURVE_METRICS[task])}.'
            )


def _is_cutoff(keep: str) -> bool:
    if re.fullmatch(r"\d+", keep):
        return int(keep) > 0
    if re.fullmatch(r"\d+\.?\d*%", keep):
        return 0 < float(keep.removesuffix("%")) <= 100
    return keep in KEEP_RULES


def make_recipe(data: Dataset, method: str | None = None, **choices: Any) -> Recipe:
    """A method's preset, overridden by any choices that are not None.

    The default method is the guided path: the ensemble, the default cutoff, the recommended search.
    The settings of a Grid or a Tradeoff are given by their own names.
    """
    task = data.task
    choices = {name: value for name, value in choices.items() if value is not None}
    if "keep" in choices:
        choices["keep"] = str(choices["keep"]).replace(" ", "")
    if method is None and "search" not in choices and choices.keys() & {"omegas", "cost", "prices", "budget"}:
        method = "compression"
    if "measures" in choices:
        choices["measures"] = tuple(dict.fromkeys(choices["measures"]))
    stages = _default_stages(method, choices, task)
    search = SEARCHES.find(choices.get("search", stages["search"]), task)
    defaults: dict[str, Any] = {
        "measures": DEFAULT_MEASURES[task],
        "model": search.models[task],
        "metric": DEFAULT_METRIC[task],
        "curve_metric": CURVE_METRICS[task][0],
        "curve_models": CURVE_MODELS[task],
        "shuffles": search.shuffles,
        "horizon": data.kind.default_horizon(data.y),
    }
    if search.max_features and len(choices.get("force", ())) < search.max_features:
        defaults["max_features"] = search.max_features
        if choices.get("search", stages["search"]) == "ratios":  # Each class needs a pair.
            defaults["max_features"] = max(search.max_features, 2 * len(data.model_classes))
    own = {name: choices.pop(name) for name in list(choices) if name in _SEARCH_SETTINGS}
    known = {"grid": _names(Grid) | {"thorough"}, "tradeoff": _names(Tradeoff), "": set()}[search.settings]
    if stray := sorted(own.keys() - known):
        raise InputError(
            f'The search "{search.title}" has no setting for {listed(stray)}. Choose a method that has.'
        )
    if search.settings == "grid":
        if "model" in choices:
            own.setdefault("models", (choices["model"],))
        grid = default_grid(task, own.pop("thorough", False))
        defaults["grid"] = replace(grid, **own)
    if search.settings == "tradeoff":
        defaults["tradeoff"] = _tradeoff(own, method, len(data.samples))
    if choices.get("max_features") == NO_LIMIT:
        choices["max_features"] = None
    if "preparation" not in choices:
        choices["preparation"] = suggest_preparation(data)
    recipe = Recipe(method="custom", **(defaults | stages | choices))
    recipe.check_names(task)
    for name, other in METHODS.items():
        if all(getattr(recipe, stage) == other.stages(task)[stage] for stage in ("ranker", "keep", "search")):
            return replace(recipe, method=name)
    return recipe


def _default_stages(method: str | None, choices: dict[str, Any], task: str) -> dict[str, Any]:
    stages = METHODS.find(method or "auto", task).stages(task)
    if method in (None, "auto"):
        if choices.get("search") == "ratios":  # Ratios need flat features too, which a ranking would cut.
            stages = METHODS["ratios"].stages(task)
        elif choices.get("ranker") == "gpf":  # Gradual permutation filtering makes its own cut.
            stages["keep"] = "all"
        elif choices.get("search") == "none":  # The cutoff is then the whole selection, as it is in uEFS.
            stages["keep"] = "suggested"
    if "measures" in choices:
        stages["ranker"] = choices["measures"][0] if len(choices["measures"]) == 1 else "ufs"
    return stages


def _tradeoff(chosen: dict[str, Any], method: str | None, samples: int) -> Tradeoff:
    defaults: dict[str, Any] = {"rows": samples}
    if method == "compression":
        defaults.update(criteria=QUICK_CRITERIA, omegas=OMEGAS)
    if chosen.get("prices"):
        defaults["cost"] = "table"
    elif "budget" in chosen:
        defaults["cost"] = "bytes"
    return Tradeoff(**(defaults | chosen))


def own_panel(names: Sequence[str]) -> dict[str, Any]:
    """The choices that evaluate these features as they are."""
    return {
        "force": tuple(names),
        "only": tuple(names),
        "ranker": "f_statistic",
        "keep": "all",
        "search": "none",
    }


def settings_of(recipe: Recipe, candidate: "Candidate") -> Recipe | None:
    """The recipe that gives this row of a run as its panel, so that it can be validated; if there is one."""
    row = candidate.details
    size = len(candidate.features)
    recipe = replace(recipe, picked=True, validate=True)
    if recipe.tradeoff:
        criteria = (str(row["criterion"]),)
        tradeoff = replace(recipe.tradeoff, criteria=criteria, omegas=(float(row["omega"] or 0),))
        return replace(recipe, tradeoff=tradeoff, max_features=size, picked_size=size)
    if recipe.grid and row["criterion"]:
        criteria = (str(row["criterion"]),)
        cell = Grid((candidate.model,), criteria, recipe.grid.winner, (str(row["search"]),), top_k=False)
        return replace(recipe, grid=cell)
    if recipe.grid or recipe.search == "prefix":
        top_of_ranking = replace(recipe, method="custom", keep="all", search="none", grid=None)
        return replace(top_of_ranking, model=candidate.model, max_features=size)
    if recipe.search in ("hts", "none"):
        return None
    return replace(recipe, picked_size=size)
