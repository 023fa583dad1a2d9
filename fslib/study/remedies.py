"""Applying a remedy of the review, and the record that links the rerun to the run it mends."""

from dataclasses import replace

import numpy as np

from fslib.errors import InputError, LackingFeatures, LackingLayers
from fslib.evaluation.analysis import plan
from fslib.evaluation.layers import without_layers
from fslib.evaluation.review.answers import Remedy
from fslib.genes.matching import match_features
from fslib.genes.recognition import Genes
from fslib.reading.read import Table, assemble
from fslib.selection.recipe import Recipe
from fslib.selection.stages import allowed_features, find_features
from fslib.study.run import Run
from fslib.study.study import Study


def apply_remedy(study: Study, table: Table, run: Run, remedy: Remedy) -> Run:
    """Change the study's choices and start the rerun. If the rerun is refused, nothing is changed.

    Args:
        study: One whose present choices are those of `run`.
        table: The study's files, loaded.
        run: The finished run whose review offered the remedy.
        remedy: What to change.
    """
    reading = study.reading.answered(remedy.reading)
    data, test = study.data_of(run)
    if data.cohorts and (remedy.reading or remedy.preparation):
        raise InputError(
            "Each cohort has its own choices, so make that change in each on Data, and search again."
        )
    if data.cohorts is None:
        data = assemble(table, reading).in_order()
    if test is not None and "covariates" in remedy.reading:
        raise InputError(
            "The test file was read without those columns. Choose them on Data, and search again."
        )
    preparation = replace(run.order.recipe.preparation, **remedy.preparation)
    recipe = replace(run.order.recipe, preparation=preparation, **remedy.recipe)
    plan(recipe, data, test)

    if data.cohorts is None:
        study.update(reading=reading, preparation=preparation)
    rerun = study.select(recipe, data, test, run.record.steps)
    if rerun != run:
        rerun.follow(run, remedy.label)
    return rerun


def among_measured(study: Study, run: Run, lacking: LackingFeatures) -> Recipe:
    """A run's recipe, restricted to the features that a new cohort has."""
    recipe, data = run.order.recipe, study.data_of(run)[0]
    if isinstance(lacking, LackingLayers):
        return without_layers(recipe, data, lacking.layers)
    assert isinstance(lacking.offered, Genes)
    measured = np.array([match.place is not None for match in match_features(data.genes, lacking.offered)])
    only = np.flatnonzero(allowed_features(recipe, data) & measured)
    force = [j for j in find_features(data, recipe.force)[0] if measured[j]]
    return replace(
        recipe, only=tuple(data.labels[j] for j in only), force=tuple(data.labels[j] for j in force)
    )


def review_key(study: Study, run: Run) -> str:
    """A key that changes with all that a result shows: other runs, validations, columns and gene sets."""
    finished = sorted(other.folder.name for other in study.runs() if other.done)
    description = study.folder / "data" / f"{run.order.data}.json"
    saved_at = description.stat().st_mtime_ns if description.exists() else 0
    return f"{run.folder} {saved_at} {finished} {len(run.validations)} {study.record.gene_sets}"
