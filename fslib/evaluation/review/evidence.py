"""All that the checks of a review may look at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints
from fslib.dataset.clinical import ClinicalColumn, Role, clinical_columns
from fslib.dataset.dataset import Dataset
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.baselines import Baseline, validate_small_model
from fslib.evaluation.paired import paired_gain, validated_estimate
from fslib.evaluation.performance import Cohort
from fslib.evaluation.review.associations import HeldOutScores
from fslib.models.splitter import Split, units
from fslib.outcomes.records import Estimate, Tested
from fslib.selection.stages import Prepared

LEAST_KNOWN = 0.7  # the share of the samples for which a column must be known, to stand for the clinic
MOST_CLINICAL_COLUMNS = 30


@dataclass(frozen=True)
class Clinic:
    """What the clinical columns achieve alone, and what the panel's features add to them."""

    columns: tuple[ClinicalColumn, ...]
    baseline: Baseline
    gain: Estimate


@dataclass(frozen=True, eq=False)
class Evidence:
    analysis: Analysis
    data: Dataset  # the samples that the panel was chosen on, as measured
    prepared: Prepared  # the same, transformed
    other_runs: tuple[float, ...] | None = None  # the estimates of the study's other runs, if it is known

    @property
    def cohort(self) -> Cohort:
        """For checks that are asked only of a cross-validated run."""
        assert self.analysis.nested is not None
        return self.analysis.nested

    @property
    def estimate(self) -> Estimate:
        """The cross-validated one, in the default metric."""
        return self.cohort.performance.metrics[self.data.kind.metric]

    @cached_property
    def scores(self) -> HeldOutScores:
        return HeldOutScores(self.data, self.cohort)

    @cached_property
    def _columns(self) -> list[ClinicalColumn]:
        return clinical_columns(self.data)

    def columns(self, role: Role) -> list[ClinicalColumn]:
        return [column for column in self._columns if column.role is role]

    @cached_property
    def clinic(self) -> Clinic | None:
        """The covariates if the run has any, and otherwise the study's well-recorded clinical columns."""
        if self.analysis.nested is None:
            return None
        characteristics = self.columns(Role.CHARACTERISTIC)
        alone = self.analysis.covariates_alone
        gain = self.analysis.added_by_features
        if alone and gain:
            covariates = tuple(column for column in characteristics if column.declared)
            return Clinic(covariates, Baseline("clinical", alone, gain), gain)
        recorded = [
            column
            for column in characteristics
            if column.known.mean() >= LEAST_KNOWN and column.name not in self.data.features
        ]
        return self._undeclared_clinic(recorded[:MOST_CLINICAL_COLUMNS]) if recorded else None

    def alone(self, measures: Callable[[Ints], Floats]) -> Estimate:
        """What a few measures achieve on the panel's folds. `measures` is given each fold's training rows."""
        empty = replace(self.prepared.data.select(np.empty(0, int)), covariates=None, annotation=None)

        def inputs(split: Split, _: Tested) -> Dataset:
            values = measures(split.train)
            return replace(empty, values=values, features=tuple(map(str, range(values.shape[1]))))

        return validated_estimate(self.data, self.validated(inputs))

    def _undeclared_clinic(self, columns: Sequence[ClinicalColumn]) -> Clinic:
        covariates = pd.DataFrame({column.name: column.cells for column in columns})
        everything = replace(self.prepared.data, covariates=covariates)
        alone = self.validated(lambda split, fold: everything.select(np.empty(0, int)))
        together = self.validated(lambda split, fold: everything.select(np.array(fold.columns, int)))
        difference = paired_gain(self.data, self.cohort.folds, alone)
        baseline = Baseline("clinical", validated_estimate(self.data, alone), difference)
        return Clinic(tuple(columns), baseline, paired_gain(self.data, together, alone))

    def validated(self, inputs: Callable[[Split, Tested], Dataset]) -> list[Tested]:
        """A small model on each of the panel's folds, of the features that `inputs` gives for it."""
        unit = units(self.data)
        tested = []
        for fold in self.cohort.folds:
            split = Split(np.flatnonzero(~np.isin(unit, unit[fold.rows])), fold.rows)
            tested.append(validate_small_model(self.analysis.recipe, inputs(split, fold), split, fold))
        return tested
