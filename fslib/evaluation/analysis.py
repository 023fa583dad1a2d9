"""A selection on all samples, with the evidence for it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from fslib import __version__
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, counted
from fslib.evaluation import validation
from fslib.evaluation.baselines import Baseline
from fslib.evaluation.cohorts.alignment import (
    Rescaling,
)
from fslib.evaluation.cohorts.left_out import AcrossCohorts, across_cohorts
from fslib.evaluation.comparators import validate_comparators
from fslib.evaluation.final_panel import final_selection
from fslib.evaluation.layers import LayerComparison, compare_layers, layer_tasks
from fslib.evaluation.new_samples.placing import Adaptation
from fslib.evaluation.new_samples.prediction import known_outcomes, predict
from fslib.evaluation.overlap import unseen_rows
from fslib.evaluation.review.across_batches import AcrossBatches
from fslib.evaluation.scoring.paired import paired_gain, validated_estimate
from fslib.evaluation.scoring.performance import HeldOutPredictions, covariates_only, performance
from fslib.execution.tasks import Store, Task, run_tasks
from fslib.models.splitter import units
from fslib.outcomes.intervals import NESTED
from fslib.outcomes.records import Estimate, FoldPredictions
from fslib.progress import SILENT, Progress
from fslib.search.problem import Candidate
from fslib.selection.fit import Selection
from fslib.selection.preflight import check_selection, hold_out
from fslib.selection.recipe import Recipe
from fslib.serial import from_json

LARGEST_PILOT = 9  # patients
ABOVE_CHANCE = 0.1  # by which the stability must exceed that on shuffled outcomes
COMPARATORS_SHARE = 0.05  # of the progress bar


@dataclass(frozen=True)
class ByChance:
    """Validated scores that chance alone gave, and the share of them that match the real one."""

    scores: tuple[float, ...]
    p: float


@dataclass(frozen=True)
class TestAlignment:
    """What was done to put a test set on the training scale."""

    like: str = ""  # the training cohort whose means and deviations were used; else the test set's own were
    rescaling: Rescaling | None = None
    unaligned: Estimate | None = None  # what the values give as they were measured


@dataclass(frozen=True)
class Analysis:
    recipe: Recipe
    selection: Selection
    notes: tuple[str, ...] = ()
    nested: HeldOutPredictions | None = None
    test: HeldOutPredictions | None = None
    frequency: dict[int, float] | None = None  # how often each feature was re-chosen, by position
    stability: float | None = None
    shuffled_stability: float | None = None
    permutations: ByChance | None = None
    random_panels: ByChance | None = None
    covariates_alone: Estimate | None = None
    added_by_features: Estimate | None = None
    sizes: dict[int, Estimate] = field(default_factory=dict)  # in the default metric, of a panel of each size
    layers: LayerComparison | None = None
    baselines: tuple[Baseline, ...] = ()
    across_batches: AcrossBatches | None = None
    cohorts: AcrossCohorts | None = None  # each one when it was left out, if there are several
    log_rank: ByChance | None = None  # the permutation test of the held-out risk groups
    alignment: TestAlignment | None = None
    has_other_runs: bool = False  # other runs of a study were scored on the same samples
    version: str = __version__  # of the fslib that computed it
    not_computed: tuple[str, ...] = ()  # the parts that running it again would add

    @property
    def evidence(self) -> HeldOutPredictions | None:
        """What the headline rests on."""
        return self.test or self.nested

    @property
    def estimate(self) -> Estimate | None:
        if self.evidence is None:
            return None
        return self.evidence.performance.metrics[self.recipe.metric]

    @property
    def is_always_rechosen(self) -> bool:
        """Whether every repeat chose the whole panel again, whatever it chose besides."""
        frequency = self.frequency or {}
        return all(frequency.get(column) == 1 for column in self.selection.columns)

    @property
    def is_as_unstable_as_chance(self) -> bool:
        if self.stability is None or self.shuffled_stability is None:
            return False
        return self.stability < self.shuffled_stability + ABOVE_CHANCE


def plan(
    recipe: Recipe, data: Dataset, test: Dataset | None = None
) -> tuple[Dataset, Dataset | None, list[str]]:
    """The samples to select on, those to test on, and remarks. Raises InputError for what cannot run."""
    recipe = _within_reach(recipe, data)
    notes: list[str] = []
    if test is None:
        data, test = hold_out(recipe, data)
        if data.withheld:
            test = None
    else:
        test, notes = _untouched(data, test)
    notes += check_selection(recipe, data)
    if test is not None:
        known = known_outcomes(test, data.kind, data.model_classes)
        if not len(known) or not data.kind.can_score(test.coded(data.model_classes)[known]):
            raise InputError(
                f'The test set needs at least two of the values that "{data.target}" has in the study.'
            )
    return data, test, notes


def _untouched(data: Dataset, test: Dataset) -> tuple[Dataset | None, list[str]]:
    """The test file less the patients that the panel is chosen on, and a remark if there were any."""
    rows = unseen_rows(data, test)
    if len(rows) == len(test.samples):
        return test, []
    seen = f"{len(test.samples) - len(rows):,} of the {counted(len(test.samples), 'sample')} of the test file"
    seen += " helped to train the panel, or come from patients who did"
    if not len(rows):
        return None, [f"{seen}, so the file was not used."]
    return test.take(rows), [f"{seen}, so they were left out of the test set."]


def analyse(
    recipe: Recipe,
    data: Dataset,
    test: Dataset | None = None,
    *,
    store: Store | None = None,
    jobs: int | str = 1,
    progress: Progress = SILENT,
) -> Analysis:
    """Select and validate. `data` is in name order. Pieces already in `store` are not computed again.

    `jobs` is a number of cores, or the address of a Dask scheduler.
    """
    recipe = _within_reach(recipe, data)
    data, test, notes = plan(recipe, data, test)
    if store is None:
        store = {}
    comparators = progress.part(1 - COMPARATORS_SHARE, 1)
    if recipe.validate:
        progress = progress.part(0, 1 - COMPARATORS_SHARE)
    split_at = 1 - recipe.random_panels / (recipe.random_panels + 100) / 2
    run_tasks(_tasks(recipe, data, test, store), store, jobs, progress.part(0, split_at))
    selection = from_json(store["panel"], Selection)
    analysis = Analysis(recipe, selection, (*notes, *selection.notes))
    if recipe.random_panels:
        like = replace(analysis.selection.candidates[0], features=analysis.selection.columns)
        work = partial(validation.validate_random_panels, recipe, data, like)
        run_tasks([Task("random", "Baseline", work)], store, jobs, progress.part(split_at, 1))
    if test is not None:
        analysis = _with_test(analysis, test)
    if not recipe.validate:
        return analysis
    return _with_comparators(_with_validation(analysis, data, store), data, store, jobs, comparators)


def _within_reach(recipe: Recipe, data: Dataset) -> Recipe:
    """A study that cannot be validated, such as a pilot, still gets a panel and each feature's statistics."""
    if data.withheld:
        share = recipe.test_share if data.may_hold_out else 0.0
        return replace(recipe, validate=False, test_share=share, permutations=0, random_panels=0)
    unit = units(data)
    if unit.max() + 1 > LARGEST_PILOT or recipe.permutations or recipe.random_panels:
        return recipe
    scarcest = data.kind.scarcest(data.truth, unit, data.model_classes).units
    if data.kind.least_units(2) <= scarcest < data.kind.least_units(3):
        return replace(recipe, validate=False)
    return recipe


def _tasks(recipe: Recipe, data: Dataset, test: Dataset | None, store: Store) -> list[Task]:
    found = from_json(store.get("found", b"[]"), list[Candidate])
    tasks = [
        Task("panel", "All samples", partial(final_selection, recipe, data, test, found), shows_panel=True)
    ]
    if recipe.validate:
        folds = validation.all_folds(recipe, data)
        for i, fold in enumerate(folds):
            work = partial(validation.validate_fold, recipe, data, fold, every_size=True)
            tasks.append(Task(fold.key, f"Validation {i + 1} of {len(folds)}", work))
        tasks += layer_tasks(recipe, data)
        for i in range(shuffles := max(recipe.shuffles, recipe.permutations)):
            shuffled = partial(validation.validate_shuffled, recipe, data, i)
            tasks.append(
                Task(f"shuffle-{i + 1}", f"Shuffled outcomes {i + 1} of {shuffles}", shuffled, len(folds))
            )
    return tasks


def _with_test(analysis: Analysis, test: Dataset) -> Analysis:
    panel = analysis.selection.panel
    found = predict(panel, test, Adaptation(is_test_set=True))
    notes = [one.shared_message for one in found.findings if one.warning and one.id != "prediction.aligned"]
    lost = [one for one in test.findings if one.id == "unmatched_samples"]
    notes += [
        f"The test set lost {counted(len(one.facts['samples']), 'sample')} for not being in "
        f"{one.facts['file']}."
        for one in lost
    ]
    analysis = replace(analysis, test=found.cohort, notes=(*analysis.notes, *notes))
    placed = found.placing.placed
    if placed.rescaling is None:
        return analysis
    unaligned = None
    if not (panel.scale and panel.scale.aligned):
        with suppress(InputError):  # The panel's own preparation cannot take such values.
            as_measured = predict(panel, test, Adaptation(align="none")).cohort
            unaligned = as_measured.performance.metrics[analysis.recipe.metric] if as_measured else None
    return replace(analysis, alignment=TestAlignment(placed.like, placed.rescaling, unaligned))


def _with_validation(analysis: Analysis, data: Dataset, store: Store) -> Analysis:
    recipe, y = analysis.recipe, data.truth
    folds = tuple(
        from_json(store[fold.key], FoldPredictions) for fold in validation.outer_folds(recipe, data)
    )
    sizes = validation.estimates_by_size(
        data, folds, (len(one.features) for one in analysis.selection.candidates)
    )
    folds = tuple(replace(fold, by_size={}) for fold in folds)
    parts = [from_json(store[fold.key], FoldPredictions) for fold in validation.stability_folds(recipe, data)]
    count = max(recipe.shuffles, recipe.permutations)
    shuffles = [from_json(store[f"shuffle-{i + 1}"], validation.Shuffled) for i in range(count)]
    stabilities = (shuffle.stability_like(recipe, data, parts) for shuffle in shuffles)
    by_chance = [stability for stability in stabilities if stability is not None]
    score = validation.mean_score(data, folds) or 0.0
    permuted = [shuffle.score for shuffle in shuffles[: recipe.permutations] if shuffle.score is not None]
    gaps = [shuffle.group_gap for shuffle in shuffles[: recipe.permutations] if shuffle.group_gap is not None]
    analysis = replace(
        analysis,
        sizes=sizes,
        layers=compare_layers(recipe, data, folds, store),
        log_rank=_by_chance(gaps, data.kind.group_gap(y, folds) or 0.0),
        nested=HeldOutPredictions(
            data.samples, y, folds, performance(data, data.model_classes, folds, NESTED)
        ),
        cohorts=across_cohorts(data, folds) if data.cohorts else None,
        frequency={
            j: n / len(parts) for j, n in Counter(j for part in parts for j in part.columns).most_common()
        },
        stability=validation.stability(recipe, data, [part.columns for part in parts]),
        shuffled_stability=float(np.mean(by_chance)) if by_chance else None,
        permutations=_by_chance(permuted, score),
        random_panels=_by_chance(from_json(store.get("random", b"[]"), list[float]), score),
    )
    if data.covariates is None:
        return analysis
    alone = covariates_only(folds)
    return replace(
        analysis,
        covariates_alone=validated_estimate(data, alone),
        added_by_features=paired_gain(data, folds, alone),
    )


def _with_comparators(
    analysis: Analysis, data: Dataset, store: Store, jobs: int | str, progress: Progress
) -> Analysis:
    def run(tasks: Sequence[Task]) -> Store:
        run_tasks(tasks, store, jobs, progress)
        return store

    assert analysis.nested is not None
    found = validate_comparators(analysis.recipe, data, analysis.nested, run)
    return replace(analysis, baselines=found.baselines, across_batches=found.across_batches)


def _by_chance(scores: list[float], real: float) -> ByChance | None:
    as_good = sum(score >= real - 1e-12 for score in scores)
    if not scores:
        return None
    return ByChance(tuple(scores), p=(as_good + 1) / (len(scores) + 1))
