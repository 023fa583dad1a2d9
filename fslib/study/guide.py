"""The guided path: from the choices on the Rank, Cutoff and Search pages to a recipe.

With no choice made, it is the recommended method. A choice on one page changes only that step.
"""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import pandas as pd

from fslib.catalogue import DEFAULT_MEASURES, MEASURES, METHODS, METRICS, MODELS, RANKERS, SEARCHES
from fslib.catalogue.grid import WINNERS
from fslib.catalogue.metrics import CURVE_METRICS
from fslib.catalogue.searches import Method
from fslib.catalogue.tradeoff import CRITERIA, OMEGAS, QUICK_CRITERIA
from fslib.checks.totals import with_findings_under
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import Preparation, check_preparation
from fslib.errors import InputError, listed
from fslib.evaluation.comparison import contender
from fslib.evaluation.features.gene_statistics import gene_statistics
from fslib.findings import Finding
from fslib.models.splitter import require_outcome
from fslib.progress import Progress
from fslib.rank.ranking import Ranking
from fslib.selection.curve import WIDE, Curve
from fslib.selection.cutoffs import default_cutoff, fixed_cutoff
from fslib.selection.recipe import Recipe, make_recipe, own_panel
from fslib.selection.stages import find_features, prepare, rank_features
from fslib.serial import to_json
from fslib.spec import GridOptions, Spec, ValidationOptions
from fslib.study.run import Run
from fslib.study.typed_names import TypedNames, understand, why_unknown

Choices = dict[str, Any]

# What a run records of Rank and Cutoff, when it is not the choices themselves.
IGNORES_STEPS = ""
DEFAULT_STEPS = "default"  # in stored runs

LISTS = {
    "force": "Always include",
    "never": "Never include",
    "only": "Search only among",
    "panel": "Or test exactly this panel",
}

# The guide works these out from several choices. Any other option of a Recipe is passed on as it is.
_WORKED_OUT = {
    *("method", "ranker", "measures", "keep", "curve_metric", "curve_models"),
    *("search", "model", "max_features", "force", "never", "only", "test_share"),
}
_PASSED_ON = {one.name for one in fields(Recipe)} - _WORKED_OUT


@dataclass(frozen=True, eq=False)
class Guide:
    """A study's data, in name order, with what was said on each page."""

    data: Dataset
    preparation: Preparation
    said: Spec = field(default_factory=Spec)
    chosen_start: str | None = None

    @cached_property
    def spec(self) -> Spec:
        """What was said, less what no longer suits the outcome, which may have been changed since."""
        task = self.data.task
        offered = {
            "search": self.searches,
            "model": MODELS.offered(task),
            "metric": METRICS.offered(task),
            "winner": WINNERS.get(task, ()),
            "curve_metric": CURVE_METRICS[task],
        }
        changes: Choices = {name: None for name in offered if getattr(self.said, name) not in offered[name]}
        changes["measures"] = _among(self.said.measures, MEASURES.offered(task))
        changes["curve_models"] = _among(self.said.curve_models, MODELS.offered(task))
        changes["models"] = _among(self.said.models, MODELS.offered(task))
        if not self.data.positive:
            changes["sensitivity"] = None
        if self.usual_horizon is None:
            changes["horizon"] = None
        return replace(self.said, **changes)

    @property
    def searches(self) -> list[str]:
        """Those that suit the data."""
        return [name for name in SEARCHES.offered(self.data.task) if name != "ratios" or not self.data.text]

    @property
    def search(self) -> str:
        return self.spec.search or METHODS["auto"].search

    @property
    def settings(self) -> str:
        """The search's own kind of settings: "grid", "tradeoff" or none. An exact panel has none."""
        return "" if self.spec.panel else SEARCHES[self.search].settings

    @property
    def takes_one_model(self) -> bool:
        """A grid has its own list of models, and ratios are their own model."""
        return bool(self.spec.panel) or (self.settings != "grid" and self.search != "ratios")

    @property
    def criteria(self) -> tuple[str, ...] | None:
        """Those that were said and that this search has. A grid's and a cost-aware search's differ."""
        offered = METRICS.offered(self.data.task) if self.settings == "grid" else list(CRITERIA)
        return _among(self.spec.criteria, offered)

    @property
    def keep(self) -> str:
        """The Cutoff page's choice."""
        return self.spec.keep or "auto"

    @property
    def default_count(self) -> int:
        """The cutoff that holds until the user sets one."""
        return default_cutoff(self._allowed, len(self.data.samples))

    @property
    def retained_count(self) -> int | None:
        """The number of retained features, or None if it is left to the curve."""
        if self.keep == "suggested":
            return None
        return self.default_count if self.keep == "auto" else fixed_cutoff(self.keep, self._allowed)

    @property
    def findings(self) -> tuple[Finding, ...]:
        """The data's findings, less those that the preparation has answered."""
        return with_findings_under(self.data, self.preparation).findings

    def check(self) -> None:
        """Raise InputError if the data cannot be prepared and validated."""
        check_preparation(self.data, self.preparation)
        require_outcome(self.data, 3, "validation")

    def statistics(self) -> pd.DataFrame:
        return gene_statistics(prepare(self.curve_recipe(), self.data), self.preparation)

    def ranking(self, recipe: Recipe, progress: Progress) -> Ranking:
        return rank_features(recipe, self.data, progress)

    @property
    def banned(self) -> tuple[str, ...]:
        """The names under Never include."""
        return tuple(self.typed["never"].names)

    @cached_property
    def _allowed(self) -> int:
        """The number of features that a cutoff takes its share of."""
        return len(self.data.features) - len(find_features(self.data, self.banned)[0])

    @property
    def usual_horizon(self) -> float | None:
        """The default horizon, or None for an outcome that is not a time."""
        return self.data.kind.default_horizon(self.data.y)

    def curve_recipe(self) -> Recipe:
        """The same whatever the cutoff, so that a click on the curve recomputes nothing."""
        choices = self._ranking_choices() | {"keep": "all"}
        return make_recipe(self.data, search="none", preparation=self.preparation, **choices)

    @property
    def paper(self) -> Method | None:
        """The published method that this search comes from, if that has a filter or a cutoff of its own."""
        for method in METHODS.values():
            is_its_own = method.citation and method.search == self.search and method.keep != "all"
            if is_its_own and self.data.task in method.tasks:
                return method
        return None

    def starts(self) -> list[str]:
        """What a search can start from."""
        offered = {"gpf": "gpf" in RANKERS.offered(self.data.task), "paper": self.paper is not None}
        # Without a search, all the features would be no selection at all.
        offered = {"all": self.search != "none" or bool(self.spec.only)} | offered
        return ["ranking", *(name for name, applies in offered.items() if applies)]

    @property
    def start(self) -> str:
        """Ratios need flat features too, which a ranking would cut. Nor is a list of the user's own cut."""
        if self.chosen_start in self.starts() and not (self.spec.only and self.chosen_start == "ranking"):
            return str(self.chosen_start)
        return "all" if self.search == "ratios" or self.spec.only else "ranking"

    @property
    def usual_test_share(self) -> float:
        return self.paper.test_share if self.paper and self.start == "paper" and not self.spec.panel else 0.0

    def recipe(self, prices: dict[str, float] | None = None) -> Recipe:
        """What the pages ask for. `prices` is the user's table of costs, by feature."""
        spec = self.spec
        choices: Choices
        if spec.panel:
            _refuse_other_lists(spec)
            choices = own_panel(self._names_in("panel"))
        else:
            choices = self._stages() | self._lists() | self._settings(prices)
            choices |= {"search": self.search, "max_features": spec.max_features}
        choices |= {name: value for name, value in spec.given.items() if name in _PASSED_ON}
        choices["test_share"] = self.usual_test_share if spec.test_share is None else spec.test_share
        if self.takes_one_model:
            choices["model"] = spec.model
        return make_recipe(self.data, preparation=self.preparation, **choices)

    def contender(self, name: str, most: int | str) -> Recipe:
        """A method, a ranker or a search, as it enters a comparison.

        Each has the user's lists and folds. It has their filters and cutoff too, unless it brings its own.
        """
        choices = contender(name, self.data.task) | self.spec.given_of(ValidationOptions)
        if name in RANKERS:
            choices["keep"] = None if name == "gpf" else self.spec.keep
        elif name not in METHODS or METHODS[name].ranker == "ufs":
            choices |= self._ranking_choices()
        choices |= self._lists() | {"seed": self.spec.seed, "max_features": most}
        return make_recipe(self.data, preparation=self.preparation, **choices)

    def rests_on(self, recipe: Recipe) -> str:
        """What a run records, so that it goes out of date when a step that it went through is changed."""
        ours = self.curve_recipe()
        if recipe.own_panel or (recipe.ranker, recipe.measures) != (ours.ranker, ours.measures):
            return IGNORES_STEPS
        return self._steps_key(self.keep if recipe.keep == self.keep else "all")

    def is_current(self, run: Run) -> bool:
        """Whether every earlier step is as it was when the run began."""
        if run.order.data != self.data.digest or run.order.recipe.preparation != self.preparation:
            return False
        if run.record.steps == DEFAULT_STEPS:
            return self.curve_recipe().measures == DEFAULT_MEASURES[self.data.task] and self.keep == "auto"
        return run.record.steps in (IGNORES_STEPS, self._steps_key(self.keep), self._steps_key("all"))

    @cached_property
    def typed(self) -> dict[str, TypedNames]:
        """Each of the user's lists, as it was understood."""
        return {name: understand(getattr(self.spec, name), self.data.genes) for name in LISTS}

    def _names_in(self, name: str) -> tuple[str, ...]:
        """A list to search among may well come from another platform, so only it may hold unknown names."""
        typed = self.typed[name]
        if typed.unknown and (name != "only" or typed.unknown == typed.names):
            raise InputError(f"“{LISTS[name]}”. {why_unknown(typed.unknown, self.data.genes)}")
        return tuple(typed.names)

    def _lists(self) -> Choices:
        choices: Choices = {name: self._names_in(name) for name in ("force", "never", "only")}
        # The cutoff was chosen for the whole table, and would take a share of the user's short list.
        if choices["only"]:
            choices["keep"] = "all"
        return choices

    def _stages(self) -> Choices:
        if self.start == "ranking":
            return self._ranking_choices() | {"keep": self.keep}
        if self.start == "gpf":
            return {"ranker": "gpf", "keep": "all"}
        if self.start == "paper" and self.paper:
            return self.paper.stages(self.data.task)
        if self.search in ("ratios", "lasso"):  # From all the features, these are methods of their own.
            return METHODS[self.search].stages(self.data.task)
        return self._ranking_choices() | {"keep": "all"}

    def _settings(self, prices: dict[str, float] | None) -> Choices:
        """Those that only the chosen search has."""
        spec = self.spec
        if self.settings == "grid":
            return spec.given_of(GridOptions) | {"criteria": self.criteria}
        if self.settings == "tradeoff":
            return {
                "cost": spec.cost or "entropy",
                "budget": spec.budget,
                "criteria": self.criteria or QUICK_CRITERIA,
                "omegas": tuple(sorted(spec.omega or OMEGAS)),
                "prices": prices,
            }
        return {}

    def _ranking_choices(self) -> Choices:
        spec = self.spec
        return {
            "measures": spec.measures or None,
            "keep": spec.keep,
            "curve_metric": spec.curve_metric,
            "curve_models": spec.curve_models or None,
        }

    def _steps_key(self, keep: str) -> str:
        recipe = self.curve_recipe()
        if keep == "suggested":
            return to_json([recipe.measures, keep, recipe.curve_metric, recipe.curve_models]).decode()
        return to_json([recipe.measures, keep]).decode()


def require_analysable(data: Dataset) -> None:
    """Ranking needs an outcome, though fewer samples than validation does."""
    require_outcome(data, 1)


def passed_on(curve: Curve) -> int:
    """How many features the suggested cutoff hands to a search, which needs some to choose among."""
    return max(curve.suggested, min(WIDE, int(curve.sizes[0])))


def _among(names: tuple[str, ...] | None, offered: list[str]) -> tuple[str, ...] | None:
    return tuple(name for name in names or () if name in offered) or None


def _refuse_other_lists(spec: Spec) -> None:
    if filled := [f"“{label}”" for name, label in LISTS.items() if name != "panel" and getattr(spec, name)]:
        raise InputError(
            f"An exact panel is evaluated as it stands, so {listed(filled)} cannot apply. "
            "Clear one or the other."
        )
