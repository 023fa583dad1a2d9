"""The settings of a greedy search that weighs each feature's cost, after Taylor et al. (2022)."""

import math
from dataclasses import dataclass, field

from fslib.catalogue.entry import Catalogue, Entry
from fslib.errors import InputError

OMEGAS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
COSTS = {"entropy": "entropy", "bytes": "measured bytes", "table": "your table of costs"}

CRITERIA = Catalogue(
    "criterion",
    {
        "mr": Entry("MR", "Each feature's mutual information with the outcome."),
        "mrmr": Entry("MRMR", "The same, favouring features that add to those already chosen."),
        "gof": Entry("Goodness of fit", "A linear or logistic model, scored on the rows it was fitted to."),
        "wrapper_linear": Entry("Linear wrapper", "A linear or logistic model, scored on held-out rows."),
        "wrapper_svm": Entry("SVM wrapper", "An RBF support vector machine, scored on held-out rows. Slow."),
        "model": Entry("The chosen model", "The search's own model and metric, on held-out rows."),
    },
)
QUICK_CRITERIA = ("mr", "mrmr", "gof", "wrapper_linear")


@dataclass(frozen=True)
class Tradeoff:
    """The defaults are a plain greedy search, which ignores cost."""

    criteria: tuple[str, ...] = ("model",)
    omegas: tuple[float, ...] = (0.0,)
    cost: str = "entropy"  # what omega penalises
    prices: dict[str, float] = field(default_factory=dict)  # by feature name, for the cost "table"
    budget: float | None = None  # in the table's units or, without one, in DEFLATE bytes
    rows: int = 0  # the samples that a budget of bytes is for, since a fold has fewer

    def __post_init__(self) -> None:
        for name in self.criteria:
            CRITERIA.find(name)
        if not self.criteria or not self.omegas:
            raise InputError("Choose at least one criterion and one omega.")
        if bad := [omega for omega in self.omegas if not 0 <= omega < math.inf]:
            raise InputError(f"Omega (ω) weighs a cost, so it must be 0 or more, not {bad[0]:g}.")
        if self.cost not in COSTS or (self.cost == "table") != bool(self.prices):
            raise InputError('The cost is "entropy", "bytes", or a table of features and their costs.')
        if wrong := [name for name, price in self.prices.items() if not 0 <= price < math.inf]:
            raise InputError(f'The cost of "{wrong[0]}" must be a number, 0 or more.')
        if self.budget is not None and not 0 <= self.budget < math.inf:
            raise InputError(f"The budget must be a number, 0 or more, not {self.budget:g}.")
