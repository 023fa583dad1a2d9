"""All that the checks of a review may look at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints
from fslib.dataset.clinical import ClinicalColumn, Role, clinical_columns
from fslib.dataset.dataset import Dataset
from fslib.errors import listed
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.baselines import Baseline, small_model, validate_small_model
from fslib.evaluation.new_samples.validations import Validation
from fslib.evaluation.review.associations import HeldOutScores
from fslib.evaluation.scoring.assessment import Assessment, outcomes_only
from fslib.evaluation.scoring.paired import paired_gain, validated_estimate
from fslib.evaluation.scoring.performance import HeldOutPredictions, covariates_only, tested_on
from fslib.evaluation.wording import metric_title, with_interval
from fslib.models.splitter import Split, units
from fslib.outcomes.records import Estimate, FoldPredictions
from fslib.selection.stages import Prepared

LEAST_KNOWN = 0.7  # the share of the samples for which a column must be known, to stand for the clinic
MOST_CLINICAL_COLUMNS = 30


@dataclass(frozen=True)
class Clinic:
    """What the clinical columns achieve alone, and what the panel's features add to them."""

    columns: tuple[ClinicalColumn, ...]
    baseline: Baseline
    gain: Estimate
    folds: Sequence[FoldPredictions]  # of the clinical model
    chance: float

    @property
    def is_guess(self) -> bool:
        return self.baseline.estimate.low <= self.chance

    @property
    def sentences(self) -> list[str]:
        alone = self.baseline.estimate
        names = listed((column.label for column in self.columns), MOST_CLINICAL_COLUMNS)
        differs = self.gain.low > 0 or self.gain.high < 0
        return [
            f"In cross-validation, the {metric_title(alone)} of a clinical model ({names}) was "
            f"{with_interval(alone)}{', which is not clear of chance' if self.is_guess else ''}.",
            f"Adding the panel changed it by {with_interval(self.gain)}, which "
            f"{'differs' if differs else 'cannot be told'} from zero.",
        ]


@dataclass(frozen=True, eq=False)
class Evidence:
    analysis: Analysis
    data: Dataset  # the samples that the panel was chosen on, as measured
    prepared: Prepared  # the same, transformed
    other_runs: tuple[float, ...] | None = None  # the estimates of the study's other runs, if it is known
    test: Dataset | None = None  # the test set's samples, if they were kept
    validations: tuple[Validation, ...] = ()

    @property
    def cohort(self) -> HeldOutPredictions:
        """The cross-validated predictions, for checks that are asked only of a cross-validated run."""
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
    def clinic_columns(self) -> tuple[ClinicalColumn, ...]:
        """The covariates if the run has any, and otherwise the study's well-recorded clinical columns."""
        characteristics = self.columns(Role.CHARACTERISTIC)
        if covariates := tuple(column for column in characteristics if column.declared):
            return covariates
        recorded = [
            column
            for column in characteristics
            if column.describes_patient
            and column.known.mean() >= LEAST_KNOWN
            and column.name not in self.data.features
        ]
        return tuple(recorded[:MOST_CLINICAL_COLUMNS])

    @cached_property
    def clinic(self) -> Clinic | None:
        if self.analysis.nested is None or not self.clinic_columns:
            return None
        alone = self.analysis.covariates_alone
        gain = self.analysis.added_by_features
        if alone and gain:
            folds = covariates_only(self.cohort.folds)
            difference = gain
        else:
            everything = replace(self.prepared.data, covariates=_frame(self.clinic_columns))
            folds = self.validated(lambda split, fold: everything.select(np.empty(0, int)))
            together = self.validated(lambda split, fold: everything.select(np.array(fold.columns, int)))
            alone = validated_estimate(self.data, folds)
            gain = paired_gain(self.data, together, folds)
            difference = paired_gain(self.data, self.cohort.folds, folds)
        baseline = Baseline("clinical", alone, difference)
        return Clinic(self.clinic_columns, baseline, gain, folds, self.data.kind.chance)

    @cached_property
    def assessment(self) -> Assessment | None:
        """The held-out predictions that the headline rests on."""
        panel = self.analysis.selection.panel
        if self.analysis.test:
            return self._in_test_set(self.analysis.test)
        if self.analysis.nested is None:
            return None
        folds = self.clinic.folds if self.clinic else ()
        return Assessment(self.cohort, self.data, panel, True, _frame(self.clinic_columns), folds)

    def _in_test_set(self, cohort: HeldOutPredictions) -> Assessment:
        """The clinical model is fitted to the study, on those of its columns that the test set has too."""
        panel = self.analysis.selection.panel
        if self.test is None:
            return Assessment(cohort, outcomes_only(cohort, self.data), panel)
        test = self.test.select(np.empty(0, int))
        test = test.take(pd.Index(test.samples).get_indexer(cohort.samples))
        theirs = {(column.name, column.is_numeric): column for column in clinical_columns(test)}
        shared = [column for column in self.clinic_columns if (column.name, column.is_numeric) in theirs]
        if not shared:
            return Assessment(cohort, test, panel)
        clinical = _frame([theirs[column.name, column.is_numeric] for column in shared])
        training = replace(self.data.select(np.empty(0, int)), covariates=_frame(shared))
        model = small_model(self.analysis.recipe, training)
        rows = np.arange(len(test.samples))
        alone = tested_on(model, replace(test, covariates=clinical), rows, panel.classes, "")
        return Assessment(cohort, test, panel, False, clinical, [alone])

    def alone(self, measures: Callable[[Ints], Floats]) -> Estimate:
        """What a few measures achieve on the panel's folds. `measures` is given each fold's training rows."""
        empty = replace(
            self.prepared.data.select(np.empty(0, int)), covariates=None, annotation=None, layers=()
        )

        def inputs(split: Split, _: FoldPredictions) -> Dataset:
            values = measures(split.train)
            return replace(empty, values=values, features=tuple(map(str, range(values.shape[1]))))

        return validated_estimate(self.data, self.validated(inputs))

    def validated(self, inputs: Callable[[Split, FoldPredictions], Dataset]) -> list[FoldPredictions]:
        """A small model on each of the panel's folds, of the features that `inputs` gives for it."""
        unit = units(self.data)
        tested = []
        for fold in self.cohort.folds:
            split = Split(np.flatnonzero(~np.isin(unit, unit[fold.rows])), fold.rows)
            tested.append(validate_small_model(self.analysis.recipe, inputs(split, fold), split, fold))
        return tested


def _frame(columns: Sequence[ClinicalColumn]) -> pd.DataFrame | None:
    return pd.DataFrame({column.name: column.cells for column in columns}) if columns else None
