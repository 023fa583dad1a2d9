"""The guided path: from the choices on the Rank, Cutoff and Search pages to a recipe.

With no choice made, it is the recommended method. A choice on Rank or Cutoff makes the search start from
the top of the user's ranking.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

from fslib.catalogue import MEASURES, METHODS, METRICS, MODELS, RANKERS, SEARCHES
from fslib.catalogue.grid import WINNERS
from fslib.catalogue.metrics import CURVE_METRICS
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import Preparation
from fslib.errors import InputError, listed
from fslib.selection.curve import WIDE, Curve
from fslib.selection.recipe import Recipe, make_recipe, own_panel
from fslib.selection.stages import find_features
from fslib.serial import to_json
from fslib.study.forms import SearchForm, Steps
from fslib.study.run import Run

Choices = dict[str, Any]

# What a run records of Rank and Cutoff, when it is not the choices themselves.
IGNORES_STEPS = ""
DEFAULT_STEPS = "default"


@dataclass(frozen=True, eq=False)
class Guide:
    """A study's data, in name order, with the choices that come before the Search page."""

    data: Dataset
    preparation: Preparation
    steps: Steps

    @property
    def usual_horizon(self) -> float | None:
        """None for an outcome that is not a time."""
        return self.data.kind.default_horizon(self.data.y)

    def curve_recipe(self) -> Recipe:
        """The same whatever the cutoff, so that a click on the curve recomputes nothing."""
        choices = self._ranking_choices() | {"keep": "all"}
        return make_recipe(self.data, search="none", preparation=self.preparation, **choices)

    def starts(self) -> list[str]:
        """What a search can start from."""
        if "gpf" in RANKERS.offered(self.data.task):
            return ["ranking", "all", "gpf"]
        return ["ranking", "all"]

    def start(self, form: SearchForm) -> str:
        if form.start is not None and form.start in self.starts():
            return form.start
        if self.steps.all_default and form.search == METHODS["auto"].search:
            return "all"
        return "ranking"

    def recipe(self, form: SearchForm, prices: dict[str, float] | None = None) -> Recipe:
        """What the form asks for. `prices` is the user's table of costs, by feature."""
        choices: dict[str, Any]
        if exact_panel := self.names_in(form.exact_panel):
            _refuse_other_lists(form)
            choices = own_panel(exact_panel) | {"test_share": 0.0}
        else:
            choices = self._search_choices(form) | _settings(form, prices)
        return make_recipe(self.data, preparation=self.preparation, **(choices | _validation(form)))

    def rests_on(self, form: SearchForm) -> str:
        """What a run of this form records, so that a later change on Rank or Cutoff makes it out of date."""
        if form.exact_panel.strip():
            return IGNORES_STEPS
        if self.start(form) == "ranking":
            return self._steps_key()
        if form.start is None:
            return DEFAULT_STEPS
        return IGNORES_STEPS

    def is_current(self, run: Run) -> bool:
        """Whether every earlier step is as it was when the run began."""
        if run.order.data != self.data.digest or run.order.recipe.preparation != self.preparation:
            return False
        if run.record.steps == DEFAULT_STEPS:
            return self.steps.all_default
        return run.record.steps in (IGNORES_STEPS, self._steps_key())

    def suited(self, form: SearchForm) -> SearchForm:
        """Without the entries that do not suit this outcome, which may have changed since they were made."""
        task = self.data.task
        if form.search not in SEARCHES.offered(task):
            form = replace(form, search=SearchForm.search)
        if form.model not in MODELS.offered(task):
            form = replace(form, model=None)
        if form.metric not in METRICS.offered(task):
            form = replace(form, metric=None)
        if form.winner not in WINNERS.get(task, ()):
            form = replace(form, winner=None)
        if not self.data.positive:
            form = replace(form, sensitivity=None)
        if self.usual_horizon is None:
            form = replace(form, horizon=None)
        return replace(
            form,
            grid_models=_among(form.grid_models, MODELS.offered(task)),
            grid_criteria=_among(form.grid_criteria, METRICS.offered(task)),
        )

    def names_in(self, text: str) -> tuple[str, ...]:
        """One name a line. A line that is no name as it stands is split at commas, semicolons and spaces."""
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        _, unknown = find_features(self.data, lines)
        names = []
        for line in lines:
            if line in unknown:
                names += re.split(r"[,;\s]+", line)
            else:
                names.append(line)
        return tuple(dict.fromkeys(name for name in names if name))

    def _search_choices(self, form: SearchForm) -> Choices:
        choices = self._stages(form) | {
            "search": form.search,
            "max_features": form.most_without_search if form.search == "none" else form.most or "auto",
            "test_share": usual_test_share(form.search),
            "force": self.names_in(form.always),
            "never": self.names_in(form.never),
            "only": self.names_in(form.only),
        }
        # The cutoff was chosen for the whole table, and would take a share of the user's short list.
        if choices["only"]:
            choices["keep"] = "all"
        return choices

    def _stages(self, form: SearchForm) -> Choices:
        """From all the features, a search takes the ranking and cutoff of the method that it comes from."""
        start = self.start(form)
        if start == "ranking":
            return self._ranking_choices()
        if start == "gpf":
            return {"ranker": "gpf", "keep": "all"}
        for method in METHODS.values():
            if method.search == form.search and method.search != "none" and method.ranker != "gpf":
                stages = method.stages(self.data.task)
                return {"ranker": stages["ranker"], "keep": stages["keep"]}
        return {"ranker": "f_statistic", "keep": "all"}

    def _ranking_choices(self) -> Choices:
        """The choices on Rank and Cutoff, less any that no longer suit the outcome."""
        task = self.data.task
        metric = self.steps.curve_metric
        return {
            "measures": _among(self.steps.measures, MEASURES.offered(task)),
            "keep": self.steps.keep or "suggested",
            "curve_metric": metric if metric in CURVE_METRICS[task] else None,
            "curve_models": _among(self.steps.curve_models, MODELS.offered(task)),
        }

    def _steps_key(self) -> str:
        recipe = self.curve_recipe()
        keep = self.steps.keep or "suggested"
        if keep == "suggested":
            return to_json([recipe.measures, keep, recipe.curve_metric, recipe.curve_models]).decode()
        return to_json([recipe.measures, keep]).decode()


def usual_test_share(search: str) -> float:
    """What the method that this search comes from holds out."""
    return max((method.test_share for method in METHODS.values() if method.search == search), default=0.0)


def passed_on(curve: Curve) -> int:
    """How many features the suggested cutoff hands to a search, which needs some to choose among."""
    return max(curve.suggested, min(WIDE, int(curve.sizes[0])))


def _among(names: tuple[str, ...] | None, offered: list[str]) -> tuple[str, ...] | None:
    return tuple(name for name in names or () if name in offered) or None


def _refuse_other_lists(form: SearchForm) -> None:
    lists = {"Always include": form.always, "Never include": form.never, "Search only among": form.only}
    if filled := [f"“{label}”" for label, text in lists.items() if text.strip()]:
        raise InputError(
            f"An exact panel is evaluated as it stands, so {listed(filled)} cannot apply. "
            "Clear one or the other."
        )


def _settings(form: SearchForm, prices: dict[str, float] | None) -> Choices:
    """Those that only the chosen search has."""
    kind = SEARCHES[form.search].settings
    if kind == "grid":
        return {
            "thorough": form.thorough,
            "models": form.grid_models,
            "criteria": form.grid_criteria,
            "modes": form.modes,
            "winner": form.winner,
            "vote": form.vote,
        }
    if kind == "tradeoff":
        return {
            "cost": form.cost,
            "budget": form.budget,
            "criteria": form.cost_criteria,
            "omegas": tuple(sorted(form.omegas)),
            "prices": prices,
        }
    return {}


def _validation(form: SearchForm) -> Choices:
    choices: Choices = {
        "metric": form.metric,
        "sensitivity": form.sensitivity,
        "horizon": form.horizon,
        "validate": form.validate,
        "folds": form.folds,
        "repeats": form.repeats,
        "seed": form.seed,
        "permutations": form.permutations,
        "random_panels": form.random_panels,
    }
    if form.test_share is not None:
        choices["test_share"] = form.test_share
    if takes_one_model(form):
        choices["model"] = form.model
    return choices


def takes_one_model(form: SearchForm) -> bool:
    """A grid has its own list of models."""
    return bool(form.exact_panel.strip()) or SEARCHES[form.search].settings != "grid"
