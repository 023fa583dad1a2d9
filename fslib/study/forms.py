"""What the user has entered on the pages after Data. A study saves it, so that a reload loses nothing."""

from dataclasses import dataclass

from fslib.catalogue.grid import MODES
from fslib.catalogue.tradeoff import OMEGAS, QUICK_CRITERIA

USUAL_SIZE = 10


@dataclass(frozen=True)
class Steps:
    """The choices on the Rank and Cutoff pages. None means that the user has made none."""

    measures: tuple[str, ...] | None = None
    keep: str | None = None
    curve_metric: str | None = None
    curve_models: tuple[str, ...] | None = None

    @property
    def all_default(self) -> bool:
        """Whether both the ranking and the cutoff are left to fslib."""
        return self.measures is None and self.keep is None


@dataclass(frozen=True)
class SearchForm:
    """The Search page. None takes what is usual for the search and the data."""

    search: str = "stable"
    list_rare_searches: bool = False
    start: str | None = None  # "ranking", "all" or "gpf"
    most: int | None = USUAL_SIZE  # None lets the search decide
    most_without_search: int | None = None

    # Lists of names, as they were typed.
    always: str = ""
    never: str = ""
    only: str = ""
    exact_panel: str = ""

    model: str | None = None
    metric: str | None = None
    sensitivity: float | None = None
    horizon: float | None = None
    validate: bool = True
    folds: int = 5
    repeats: int = 3
    seed: int = 0
    permutations: int = 0
    random_panels: int = 0
    test_share: float | None = None

    # For the model grid.
    thorough: bool = False
    grid_models: tuple[str, ...] | None = None
    grid_criteria: tuple[str, ...] | None = None
    modes: tuple[str, ...] = MODES
    winner: str | None = None
    vote: int = 1

    # For the cost-aware searches.
    cost: str = "entropy"
    budget: float | None = None
    cost_criteria: tuple[str, ...] = QUICK_CRITERIA
    omegas: tuple[float, ...] = OMEGAS


@dataclass(frozen=True)
class CompareForm:
    """The methods that the Compare page is to run."""

    methods: tuple[str, ...] = ("auto", "uefs")
    most: int = USUAL_SIZE
