"""An analysis together with its data, as the tables that are shown and saved."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fslib.arrays import Mask
from fslib.catalogue import SEARCHES
from fslib.checks.totals import with_findings_under
from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import noun
from fslib.dataset.layers import whole_layer
from fslib.dataset.preparing.preparation import usable_features
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.baselines import Baseline
from fslib.evaluation.cohorts.effects import CohortEffects, cohort_effects
from fslib.evaluation.features.biology import Enrichment, can_test, enrichment
from fslib.evaluation.features.gene_statistics import gene_statistics, panel_ratios, stand_ins
from fslib.evaluation.new_samples.validations import Validation
from fslib.evaluation.review.answers import Item
from fslib.evaluation.review.checks import Conclusion, concerns, conclude, review, withholds_estimate
from fslib.evaluation.review.evidence import Evidence
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.scoring.performance import HeldOutPredictions
from fslib.evaluation.signal import has_signal, is_too_small
from fslib.execution.cores import steady_numerics
from fslib.genes.sets import GeneSet
from fslib.outcomes.records import Calibration, Estimate
from fslib.reading.origin import Origin
from fslib.report.kinds import Wording, wording_for
from fslib.report.model import formula_of
from fslib.report.tables import named, with_first
from fslib.search.problem import Candidate
from fslib.selection.panels.panel import Panel
from fslib.selection.preflight import hold_out
from fslib.selection.recipe import Recipe
from fslib.selection.stages import Prepared, prepare

FIRM = 0.1  # a false discovery rate
LEAST_ON_PLATFORM = 20  # features
# Their share with p > 0.5. Chance gives a half, and a list picked by the outcome none.
LEAST_UNRELATED = 0.15
ONLY_AMONG_ALL = ["statistic", "moderated_t", "moderated_f", "moderated_p"]


@dataclass(frozen=True)
class AppliedRemedy:
    label: str
    before: "Result"  # of the run whose review offered it


@dataclass(frozen=True, eq=False)
class Result:
    analysis: Analysis
    data: Dataset  # in name order, a held-out share included
    origin: Origin | None = None  # how the data were read, if they came from files
    gene_sets: tuple[GeneSet, ...] = ()  # the user's own
    other_runs: tuple[float, ...] | None = None  # the estimates of the study's other runs, if it has a record
    test_set: Dataset | None = None  # from a separate file
    remedy: AppliedRemedy | None = None  # that this run came from
    is_outdated: bool = False  # an earlier step of its study has changed since
    validations: tuple[Validation, ...] = ()  # every further cohort that the finished panel was tried in

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", with_findings_under(self.data, self.recipe.preparation))

    @property
    def recipe(self) -> Recipe:
        return self.analysis.recipe

    @property
    def model(self) -> Panel:
        """The fitted panel."""
        return self.analysis.selection.panel

    @cached_property
    def noun(self) -> str:
        return noun(self.data)

    @property
    def wording(self) -> Wording:
        return wording_for(self.data.task)

    @property
    def prepared(self) -> Prepared:
        """The samples that the panel was chosen on, transformed."""
        return self.evidence.prepared

    @cached_property
    def evidence(self) -> Evidence:
        chosen_on, share = hold_out(self.recipe, self.data)
        if self.test_set:
            chosen_on = self.data
        prepared = prepare(self.recipe, chosen_on)
        test = self.test_set or share
        return Evidence(self.analysis, chosen_on, prepared, self.other_runs, test, self.validations)

    @cached_property
    def review(self) -> tuple[Item, ...]:
        """The answer to each of a referee's questions."""
        with steady_numerics():
            return review(self.evidence)

    @cached_property
    def conclusion(self) -> Conclusion:
        """One of "signal", "no_signal", "explained_otherwise" and "not_validated"."""
        return conclude(self.analysis, self.data, self.review)

    @property
    def is_withheld(self) -> bool:
        """Whether the held-out scores measure how the samples were handled, so that none is shown."""
        return self.conclusion == "explained_otherwise" and withholds_estimate(self.review)

    @cached_property
    def reported(self) -> Analysis:
        """The analysis as it may be shown: with no held-out score, if those are withheld."""
        analysis = self.analysis
        if not self.is_withheld:
            return analysis
        return Analysis(analysis.recipe, analysis.selection, analysis.notes, stability=analysis.stability)

    @property
    def estimate(self) -> Estimate | None:
        """The performance to expect in new samples. None if it was not validated, or is withheld."""
        return self.reported.estimate

    @cached_property
    def is_too_small(self) -> bool:
        """Whether no signal was shown by a study that could hardly have shown one."""
        return is_too_small(self.analysis, self.data)

    @property
    def is_unconfirmed(self) -> bool:
        """Whether cross-validation was clear of chance, and the test set was not."""
        if self.conclusion != "no_signal" or not self.analysis.test or self.recipe.picked:
            return False
        return bool(has_signal(replace(self.analysis, test=None), self.data))

    @property
    def assessment(self) -> Assessment | None:
        """The held-out predictions, if there is more to show of them than the estimate."""
        return None if self.is_withheld or self.is_too_small else self.evidence.assessment

    @property
    def concerns(self) -> list[Item]:
        """The review's failures and warnings, the gravest first."""
        return concerns(self.review)

    @property
    def baselines(self) -> tuple[Baseline, ...]:
        """Those that the run allows. The clinical one needs clinical columns."""
        if self.is_withheld:
            return ()
        clinic = self.evidence.clinic
        clinical = (clinic.baseline,) if clinic else ()
        return (*clinical, *self.analysis.baselines)

    @property
    def calibration(self) -> Calibration | None:
        return self.assessment.calibration if self.assessment else None

    @property
    def columns(self) -> list[int]:
        """The panel, in the order of the ranking."""
        selection = self.analysis.selection
        return [j for _, j in sorted(zip(selection.ranks, selection.columns, strict=True))]

    @cached_property
    def brief_names(self) -> dict[int, str]:
        """The panel's members by position, each under its gene's symbol if no other member shares that."""
        symbols = self.data.features if self.data.layers else self.data.genes.symbols
        uses = Counter(symbols[j] for j in self.columns)
        return {
            j: symbols[j] if symbols[j] and uses[symbols[j]] == 1 else self.data.labels[j]
            for j in self.columns
        }

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Every feature, each on its own."""
        table = gene_statistics(self.prepared, self.recipe.preparation)
        frequency = self.analysis.frequency
        chosen = pd.Series(frequency, dtype=float).reindex(table.index, fill_value=0) if frequency else np.nan
        table.insert(2, "selection_frequency", chosen)
        return named(self.data, table)

    @cached_property
    def panel(self) -> pd.DataFrame:
        columns = np.array(self.columns, int)
        table = self.genes.iloc[columns].drop(columns=ONLY_AMONG_ALL, errors="ignore").reset_index(drop=True)
        table.insert(1, "rank", sorted(self.analysis.selection.ranks))
        table = table.join(panel_ratios(self.prepared, columns))
        table["firm"] = self._is_firm(table["fdr"])
        formula = formula_of(self.model)
        if formula and len(formula.scores) == 1:
            own = self.model.encoder.owners[list(self.model.members[0].columns)]
            weights = dict(zip(own.tolist(), (term.weights[0] for term in formula.terms), strict=True))
            places = map(self.analysis.selection.columns.index, self.columns)
            table["weight"] = [np.nan if j in self.model.encoder.categories else weights[j] for j in places]
        table["stand_ins"] = [
            "; ".join(f"{self.data.labels[k]} (r = {r:.2f})" for k, r in close)
            for close in stand_ins(self.prepared, columns)
        ]
        return table

    def _is_firm(self, fdr: pd.Series) -> pd.Series:
        """Whether a feature would survive the correction for having been picked from all the others."""
        if self.data.withheld or self.conclusion == "explained_otherwise":
            return pd.Series(False, fdr.index)
        return fdr * (self.measured.sum() / self.prepared.usable.sum() if self.may_be_picked else 1) <= FIRM

    @cached_property
    def may_be_picked(self) -> bool:
        """Whether the user's lists could have come from these outcomes. A platform's genes did not."""
        layers = set(map(whole_layer, self.data.layer_names))
        if self.recipe.force or layers.issuperset(self.recipe.only):
            return bool(self.recipe.force)
        listed = self.genes["p_value"][self.prepared.usable].dropna()
        return len(listed) < LEAST_ON_PLATFORM or (listed > 0.5).mean() < LEAST_UNRELATED

    @cached_property
    def cohort_effects(self) -> CohortEffects | None:
        """The panel's features in each cohort, if there are several."""
        if not self.data.cohorts:
            return None
        return cohort_effects(self.prepared.data, self.columns)

    @cached_property
    def measured(self) -> Mask:
        """The features that vary and were detected, even if the search was restricted to a list."""
        return usable_features(self.data, self.recipe.preparation)

    @cached_property
    def gene_layer(self) -> str:
        """The layer in which gene sets are tested: that with the most known genes. Blank for one table."""
        known = np.array(list(map(bool, self.data.genes.members))) & self.measured
        counts = {name: known[members.columns].sum() for name, members in self.data.members.items()}
        return max(counts, key=counts.__getitem__, default="")

    @property
    def _for_gene_sets(self) -> Mask:
        return self.measured & self.data.in_layer(self.gene_layer)

    @cached_property
    def has_gene_sets(self) -> bool:
        """Whether any gene set can be tested. That is known at once, while `enrichment` takes a second."""
        return can_test(self.data, self._for_gene_sets, self.gene_sets)

    @cached_property
    def enrichment(self) -> Enrichment | None:
        if not self.has_gene_sets:
            return None
        return enrichment(self.prepared.data, self._for_gene_sets, self.genes, self.columns, self.gene_sets)

    @property
    def candidates_name(self) -> str:
        return SEARCHES[self.recipe.search].table

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """All that the search found, its choice first. Only the test columns are free of optimism."""
        return candidates_table(self.analysis.selection.candidates, self.data)

    @cached_property
    def held_out(self) -> pd.DataFrame | None:
        parts = {"nested validation": self.analysis.nested, "test set": self.analysis.test}
        tables = [_predictions(cohort).assign(evidence=name) for name, cohort in parts.items() if cohort]
        return pd.concat(tables, ignore_index=True) if tables else None

    @cached_property
    def reduced(self) -> pd.DataFrame:
        """The file's own values, for the panel alone."""
        data = self.data
        columns = [pd.Series(data.samples, name="sample")]
        for j, values in zip(self.columns, data.select(np.array(self.columns, int)).values.T, strict=True):
            column = pd.Series(values, name=data.features[j])
            if j in data.categories:
                column = column.map(dict(enumerate(data.categories[j])))
            columns.append(column)
        design = {"group": data.groups, data.batch_noun: data.batches}
        columns += [pd.Series(cells, name=name) for name, cells in design.items() if cells]
        outcome = pd.DataFrame(self.wording.file_columns(data))
        return pd.concat([*columns, data.covariates, outcome], axis=1)


def candidates_table(candidates: Sequence[Candidate], data: Dataset) -> pd.DataFrame:
    table = pd.DataFrame(
        {"model": found.model, "size": len(found.features), "score": found.score, **found.details}
        | {"features": ";".join(data.features[j] for j in found.features)}
        for found in candidates
    )
    return with_first(table, ["model", "criterion", "search", "omega", "size", "score", "features"])


def _predictions(cohort: HeldOutPredictions) -> pd.DataFrame:
    classes = cohort.performance.classes
    tables = []
    for fold in cohort.folds:
        where = {"sample": np.array(cohort.samples)[fold.rows], "repeat": fold.repeat + 1, "fold": fold.name}
        outcome = cohort.kind.outcome_columns(cohort.y[fold.rows], classes)
        tables.append(pd.DataFrame(where | outcome | cohort.kind.prediction_columns(fold, classes)))
    return pd.concat(tables)
