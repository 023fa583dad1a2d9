"""A measure is ``f(data, seed)``: a score for each feature, or a dict of scores if it serves several names.

Any other ranker but the ensemble is ``f(data, measures, seed, progress)``, and gives a Ranking.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fslib.catalogue import references
from fslib.catalogue.entry import CLASSES, EVERY_TASK, NUMBERS, TIMES, Catalogue, Entry


@dataclass(frozen=True, kw_only=True)
class Ranker(Entry):
    # Time on 100 × 20,000, in units of 44 ms. Measures with one function pay for it once,
    # and an ensemble costs what its measures do.
    cost: float = 1.0
    alone: bool = False  # it scores each feature without the others, so a table can be taken in blocks
    in_place: bool = False  # it also copies nothing, so a table is better taken whole
    in_ensemble: bool = True  # False if its scores only state an order, so that averaging them means nothing
    selects_above: float = float("-inf")  # for a method that selects a subset: its members score above this
    recast: Mapping[str, str] = field(default_factory=dict)  # the tasks that it can take only as another
    variants: Mapping[str, str] = field(default_factory=dict)  # the tasks that have a function of their own

    def task_for(self, task: str) -> str:
        """The kind of outcome that its function is handed."""
        return self.recast.get(task, task)

    def function_for(self, task: str) -> str:
        return self.variants.get(self.task_for(task), self.function)


_TIMES_AS_CLASSES = {"survival": "classification"}
_TIMES_AS_NUMBERS = {"survival": "regression"}


def _filter(title: str, description: str, citation: str = references.FAYYAD) -> Ranker:
    return Ranker(
        title,
        description,
        function="fslib.rank.filters:discretised",
        citation=citation,
        tasks=CLASSES + TIMES,
        recast=_TIMES_AS_CLASSES,
        alone=True,
        in_place=True,
        cost=0.3,
    )


MEASURES = Catalogue(
    "measure",
    {
        "info_gain": _filter("Information gain", "How much a gene's level tells you about the class."),
        "gain_ratio": _filter("Gain ratio", "Information gain, discounted for genes with many levels."),
        "symmetrical_uncertainty": _filter(
            "Symmetrical uncertainty", "How much gene and class have in common, from 0 to 1."
        ),
        "chi_squared": _filter("Chi-squared", "How far the counts of level by class are from chance."),
        "significance": _filter(
            "Significance",
            "How well the level predicts the class, and the class the level.",
            references.AHMAD,
        ),
        "f_statistic": Ranker(
            "F statistic",
            "The variation that follows the outcome, against the variation that does not.",
            function="fslib.rank.filters:f_statistic",
            alone=True,
            in_place=True,
            tasks=EVERY_TASK,
            recast=_TIMES_AS_NUMBERS,
            cost=0.3,
        ),
        "correlation": Ranker(
            "Correlation",
            "The strength of a straight-line relation with the outcome.",
            function="fslib.rank.filters:correlation",
            alone=True,
            tasks=NUMBERS + TIMES,
            recast=_TIMES_AS_NUMBERS,
            cost=0.3,
        ),
        "cox_score": Ranker(
            "Cox score",
            "The evidence that the hazard rises or falls with the gene's level.",
            function="fslib.rank.survival:cox_score",
            citation=references.COX,
            alone=True,
            tasks=TIMES,
            cost=0.5,
        ),
        "c_index": Ranker(
            "C-index",
            "How often the gene alone says which of two patients had the event first.",
            function="fslib.rank.survival:c_index",
            alone=True,
            tasks=TIMES,
        ),
        "agreement": Ranker(
            "Agreement across cohorts",
            "The evidence for a gene's effect, discounted by how much the cohorts or batches disagree on it.",
            function="fslib.rank.agreement:agreement",
            citation=references.DERSIMONIAN,
            alone=True,
            tasks=EVERY_TASK,
            recast=_TIMES_AS_NUMBERS,
            cost=0.5,
        ),
        "one_r": Ranker(
            "OneR",
            "The percentage of samples that a simple rule on this one gene puts in the right class.",
            function="fslib.rank.predictive:one_r",
            alone=True,
            citation=references.HOLTE,
            tasks=CLASSES,
        ),
        "relief": Ranker(
            "Relief",
            "Whether a gene sets each sample apart from the most similar sample of another class.",
            function="fslib.rank.relief:relief",
            citation=references.KIRA,
            tasks=CLASSES,
            cost=2,
        ),
        "relieff": Ranker(
            "ReliefF",
            "Whether similar samples with different outcomes differ in this gene, alone or with others.",
            function="fslib.rank.relief:relieff",
            variants={"regression": "fslib.rank.relief:rrelieff"},
            citation=references.ROBNIK_SIKONJA,
            tasks=EVERY_TASK,
            recast=_TIMES_AS_NUMBERS,
            cost=2,
        ),
        "mrmr": Ranker(
            "mRMR",
            "Picks genes one by one that follow the outcome but do not repeat the genes already picked.",
            function="fslib.rank.redundancy:mrmr",
            citation=references.PENG,
            tasks=EVERY_TASK,
            recast=_TIMES_AS_NUMBERS,
            cost=1.5,
            in_ensemble=False,
        ),
        "permutation": Ranker(
            "Permutation importance",
            "How many more mistakes a random forest makes when this gene's values are shuffled.",
            function="fslib.rank.predictive:permutation",
            citation=references.BREIMAN,
            tasks=CLASSES,
            cost=3,
        ),
        "inf_fs": Ranker(
            "Inf-FS",
            "Weighs how well a gene separates the classes against how widely it varies.",
            function="fslib.rank.inf_fs:inf_fs",
            citation=references.ROFFO,
            tasks=CLASSES,
            cost=7,
        ),
        "graces": Ranker(
            "GRACES",
            "Picks genes one by one, each the gene that would most help a small neural network.",
            function="fslib.rank.graces:graces",
            citation=references.CHEN_GRACES,
            tasks=CLASSES,
            cost=20,
            in_ensemble=False,
        ),
        "borda": Ranker(
            "Borda count",
            "Adds up a gene's places under information gain, symmetrical uncertainty and chi-squared.",
            function="fslib.rank.voting:borda",
            citation=references.ALI,
            tasks=CLASSES,
            cost=1.5,
            in_ensemble=False,
        ),
        "gr_chi2": Ranker(
            "GR-χ²",
            "Adds up a gene's places under gain ratio and chi-squared.",
            function="fslib.rank.voting:gr_chi2",
            citation=references.ALI,
            tasks=CLASSES,
            cost=1.5,
            in_ensemble=False,
        ),
        "emffs": Ranker(
            "EMFFS",
            "Keeps the genes that at least three of four measures place in their top third.",
            function="fslib.rank.voting:emffs",
            citation=references.OSANAIYE,
            tasks=CLASSES,
            cost=3.5,
            in_ensemble=False,
            selects_above=3,
        ),
        "drb_fs": Ranker(
            "DRB-FS (approximate)",
            "Drops the genes that barely follow the outcome, then those that closely copy a stronger gene.",
            function="fslib.rank.redundancy:drb_fs",
            citation=references.ALI,
            cost=3.5,
            in_ensemble=False,
            selects_above=1,
        ),
    },
)

DEFAULT_MEASURES = {
    "classification": ("info_gain", "gain_ratio", "symmetrical_uncertainty", "chi_squared", "significance"),
    "regression": ("f_statistic", "correlation", "relieff"),
    "survival": ("cox_score", "c_index"),
}

RANKERS = Catalogue(
    "ranker",
    {
        "ufs": Ranker(
            "UFS ensemble",
            "The mean of several measures, each scaled from 0 to 1.",
            citation=references.ALI,
            tasks=EVERY_TASK,
            in_ensemble=False,
        ),
        "gpf": Ranker(
            "Gradual permutation filtering",
            "Keeps the genes that random forests find useful again and again, in nine ever stricter rounds.",
            function="fslib.rank.forest:gradual_permutation_filter",
            citation=references.SHIN,
            tasks=CLASSES + TIMES,
            recast=_TIMES_AS_CLASSES,
            cost=300,
            in_ensemble=False,
        ),
        **MEASURES,
    },
)
