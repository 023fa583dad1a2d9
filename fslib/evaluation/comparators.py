"""The further validations that a finished panel is held against: baselines, and an undeclared batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from fslib.dataset.dataset import Dataset
from fslib.evaluation.baselines import Baseline, compare_with_panel, validate_baselines
from fslib.evaluation.review.across_batches import (
    MOST_PARTS,
    AcrossBatches,
    by_batches,
    is_cheap,
    suspect_batches,
)
from fslib.evaluation.review.associations import HeldOutScores
from fslib.evaluation.scoring.paired import validated_estimate
from fslib.evaluation.scoring.performance import HeldOutPredictions
from fslib.evaluation.validation import outer_folds, validate_fold
from fslib.execution.tasks import Store, Task
from fslib.outcomes.records import FoldPredictions
from fslib.selection.recipe import Recipe
from fslib.serial import from_json

Runner = Callable[[Sequence[Task]], Store]  # does the tasks, and gives the store that has their results


@dataclass(frozen=True)
class Comparators:
    baselines: tuple[Baseline, ...]
    across_batches: AcrossBatches | None


def validate_comparators(
    recipe: Recipe, data: Dataset, nested: HeldOutPredictions, run: Runner
) -> Comparators:
    """Validate the baselines, and any suspect batch. `nested` is the panel's own validation on `data`."""
    baselines = [
        Task(
            f"baselines-{outer.key}",
            "Baselines",
            partial(validate_baselines, recipe, data, outer.split, fold),
        )
        for outer, fold in zip(outer_folds(recipe, data), nested.folds, strict=True)
    ]
    suspects = suspect_batches(HeldOutScores(data, nested)) if is_cheap(recipe) else []
    batched = by_batches(recipe, data, suspects[0].column, MOST_PARTS) if suspects else None
    across = []
    if batched is not None:
        across = [
            Task(f"across-{outer.key}", "Across batches", partial(validate_fold, recipe, batched, outer))
            for outer in outer_folds(recipe, batched)
        ]

    store = run([*baselines, *across])
    by_fold = [from_json(store[task.key], dict[str, FoldPredictions]) for task in baselines]
    compared = compare_with_panel(data, nested.folds, by_fold)
    if batched is None:
        return Comparators(compared, None)
    estimate = validated_estimate(batched, [from_json(store[task.key], FoldPredictions) for task in across])
    return Comparators(compared, AcrossBatches(suspects[0].column.name, estimate, len(across)))
