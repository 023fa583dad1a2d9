"""A search is ``f(problem)``, and gives Candidates, the best first. A method is a preset of every stage."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fslib.catalogue import references
from fslib.catalogue.entry import CLASSES, EVERY_TASK, TIMES, UNCENSORED, Catalogue, Entry

USUAL_SIZE = 10


@dataclass(frozen=True, kw_only=True)
class Search(Entry):
    models: Mapping[str, str]  # the default for each task
    tasks: tuple[str, ...] = EVERY_TASK
    max_features: int | None = None  # the default limit; a paper's search has none, as in its paper
    shuffles: int = 0  # of the outcome, to judge the stability against, if they are cheap
    winsorises: bool = False  # a paper's search takes the values as they are
    has_sizes: bool = False  # whether it gives a candidate of each size, by adding features in order
    path: str = ""  # the class that gives its features' order of entry, if it has one
    settings: str = ""  # the field of a Recipe that its function takes as `settings`, if any
    table: str = "candidates"  # what its candidates are saved as


@dataclass(frozen=True, kw_only=True)
class Method(Entry):
    ranker: str = "ufs"
    keep: str = "suggested"
    search: str = "none"
    other_rankers: Mapping[str, str] = field(default_factory=dict)  # for the tasks that need another one
    test_share: float = 0.0

    def stages(self, task: str) -> dict[str, Any]:
        ranker = self.other_rankers.get(task, self.ranker)
        return {"ranker": ranker, "keep": self.keep, "search": self.search, "test_share": self.test_share}


def _models(for_classes: str, for_numbers: str) -> dict[str, str]:
    return {"classification": for_classes, "regression": for_numbers, "survival": "cox"}


def _stepwise(mode: str, description: str) -> Search:
    return Search(
        f"Stepwise {mode.upper()}",
        description,
        function=f"fslib.search.stepwise:{mode}",
        citation=references.LECLERCQ,
        models=_models("naive_bayes", "linear"),
    )


def _greedy(title: str, description: str, name: str) -> Search:
    return Search(
        title,
        description,
        function=f"fslib.search.sweep:{name}",
        citation=references.TAYLOR,
        models=_models("logistic", "linear"),
        tasks=UNCENSORED,
        settings="tradeoff",
        table="tradeoff",
    )


SEARCHES = Catalogue(
    "search",
    {
        "stable": Search(
            "Recommended search",
            "Picks genes that add to one another and tend to be picked again, and chooses the size itself.",
            function="fslib.search.paths.stable:search",
            has_sizes=True,
            path="fslib.search.paths.least_angle:LeastAngle",
            max_features=USUAL_SIZE,
            citation=references.EFRON,
            models=_models("cautious_logistic", "ridge"),
            shuffles=1,
            winsorises=True,
        ),
        "ratios": Search(
            "Ratios",
            "Pairs genes whose order flips between the classes. It needs only those genes, so it suits one "
            "patient at a time, or another platform.",
            function="fslib.search.ratios:search",
            has_sizes=True,
            max_features=USUAL_SIZE,
            citation=references.TAN,
            models={"classification": "logistic"},
            tasks=CLASSES,
            shuffles=1,
        ),
        "hts": Search(
            "Tribrid search (HTS)",
            "Adds, swaps and removes genes from ten starting points. Finds very small panels, but "
            "overfits small cohorts.",
            function="fslib.search.tribrid:search",
            models=_models("xgboost", "linear"),
            citation=references.SHIN,
        ),
        "forward": Search(
            "Forward search",
            "Adds the most helpful gene until none helps. Quick, and easy to explain.",
            function="fslib.search.sequential:forward_search",
            has_sizes=True,
            models=_models("xgboost", "linear"),
        ),
        "prefix": Search(
            "Best prefix",
            "Tries the top 1, 2, 3 … 100 genes of the ranking. Use it to keep the ranking's order.",
            function="fslib.search.sequential:prefix_search",
            has_sizes=True,
            models=_models("xgboost", "linear"),
        ),
        "grid": Search(
            "Model grid (BioDiscML)",
            "Tries many models, criteria and stepwise modes. Use it to compare kinds of model.",
            function="fslib.search.grid:search",
            citation=references.LECLERCQ,
            models=_models("naive_bayes", "linear"),
            tasks=UNCENSORED,
            settings="grid",
            table="models",
        ),
        "greedy": _greedy(
            "Cost-aware greedy search",
            "Trades performance against storage or price. Use it for sensors, or with a budget.",
            "search",
        ),
        "lazy_greedy": _greedy(
            "Lazy greedy search", "A quicker, approximate form of the cost-aware search.", "lazy_search"
        ),
        "fss": _stepwise("fss", "Walks down the ranking once, keeping each gene that helps."),
        "bss": _stepwise("bss", "Walks up the ranking once, keeping each gene that helps."),
        "fssbse": _stepwise("fssbse", "Walks down the ranking, and drops earlier genes that stop helping."),
        "bssfse": _stepwise("bssfse", "Walks up the ranking, and drops earlier genes that stop helping."),
        "lasso": Search(
            "Lasso",
            "Adds genes as the lasso does, and refits them. The usual baseline for other searches.",
            function="fslib.search.paths.lasso:search",
            has_sizes=True,
            path="fslib.search.paths.lasso:Lasso",
            max_features=USUAL_SIZE,
            citation=references.TIBSHIRANI,
            models=_models("cautious_logistic", "ridge"),
            shuffles=1,
        ),
        "none": Search(
            "No search",
            "Takes the retained genes as they are.",
            function="fslib.search.sequential:take_all",
            models=_models("logistic", "ridge"),
        ),
    },
)

METHODS = Catalogue(
    "method",
    {
        "auto": Method(
            "Recommended search",
            "A small, stable panel from the best-ranked genes. Start here.",
            tasks=EVERY_TASK,
            keep="auto",
            search="stable",
        ),
        "ratios": Method(
            "Ratios",
            "Pairs of genes, for one patient at a time or another platform.",
            tasks=CLASSES,
            ranker="f_statistic",
            keep="all",
            search="ratios",
        ),
        "uefs": Method(
            "uEFS",
            "An ensemble of filters, cut where the accuracy curve levels off.",
            citation=references.ALI,
            tasks=EVERY_TASK,
        ),
        "gpf-hts": Method(
            "GPF + HTS",
            "Gradual permutation filtering, then the tribrid search.",
            citation=references.SHIN,
            tasks=CLASSES + TIMES,
            ranker="gpf",
            keep="all",
            search="hts",
        ),
        "biodiscml": Method(
            "BioDiscML",
            "Information gain, then a grid of models and stepwise searches, tested on a held-out third.",
            citation=references.LECLERCQ,
            ranker="info_gain",
            other_rankers={"regression": "relieff"},
            keep="informative",
            search="grid",
            test_share=1 / 3,
        ),
        "compression": Method(
            "Cost-aware",
            "Trades performance against storage or price. Use it for sensors, or assays with a budget.",
            citation=references.TAYLOR,
            ranker="f_statistic",
            keep="200",
            search="greedy",
        ),
        "lasso": Method(
            "Lasso",
            "The lasso on all the genes. The baseline that referees ask for.",
            citation=references.TIBSHIRANI,
            tasks=EVERY_TASK,
            ranker="f_statistic",
            keep="all",
            search="lasso",
        ),
    },
)
