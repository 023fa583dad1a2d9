"""`select`: the main job."""

import shutil
import time
from typing import Any

from fslib.api.cohorts import read_study
from fslib.api.rerun import read_as_saved
from fslib.api.result import Result
from fslib.dataset.dataset import Dataset
from fslib.evaluation.analysis import Analysis, analyse, plan
from fslib.evaluation.new_samples.new_cohort import read_test_set
from fslib.execution.cores import default_jobs
from fslib.findings import OpenQuestions, note
from fslib.progress import SILENT, Progress
from fslib.reading.features.gene_lists import read_gene_sets
from fslib.selection.from_spec import recipe_of, saved_recipe_with
from fslib.selection.recipe import Recipe
from fslib.selection.recipe_file import read_recipe_file
from fslib.spec import Spec, spec_for
from fslib.study.inputs import file_bytes, introduce
from fslib.study.run import JobRequest, Run
from fslib.study.saving.out_folder import run_in
from fslib.study.saving.outputs import SELECTION_FILES, reserve


def select(data: Any, *, progress: Progress = SILENT, **options: Any) -> Result:
    """Select a panel, and estimate how well it will do on new samples.

    Raises InputError for what the user can mend, and for a question that only they can answer.

    Parameters
    ----------
    data : a path, a DataFrame or an AnnData; a list or dict of them, each a cohort; or a Spec.
    progress : is told how far the work has come, and each note.
    options : those of ``fslib select --help``, with underscores: ``target="status"``, ``validate=False``.
        With ``out``, the result is saved there, and a run that was stopped resumes.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("G")
    >>> table["status"] = np.where(table["G7"] > 0, "case", "control")
    >>> result = select(table, target="status", max_features=1)
    >>> list(result.panel["feature"]), result.conclusion
    (['G7'], 'signal')
    """
    spec = spec_for("select", data, options)
    reserve(spec.out, SELECTION_FILES, spec)
    if spec.recipe:
        saved = read_recipe_file(file_bytes(spec.recipe))
        spec, study, origin = read_as_saved(spec, saved, progress)
        recipe = saved_recipe_with(spec, saved.recipe, study)
    else:
        study, origin = read_study(spec)
        recipe = recipe_of(spec, study, progress)
    gene_sets = read_gene_sets(spec.gene_sets)
    test = read_test_set(spec, study, origin.reading) if spec.test else None
    plan(recipe, study, test)
    order = JobRequest(recipe, study.digest, test.digest if test else None)
    run = run_in(spec.out, order, origin) if spec.out else None

    introduce(study, recipe.preparation, progress)
    try:
        analysis, seconds = analysed(spec, run, recipe, study, test, progress)
    except OpenQuestions:
        if run:  # The answer makes another run, for which the folder must be free.
            shutil.rmtree(run.work)
        raise
    result = Result(analysis, study, origin, gene_sets, test_set=test, order=order, seconds=seconds)
    if spec.out:
        result.save(spec.out, progress=progress)
    return result


def analysed(
    spec: Spec, run: Run | None, recipe: Recipe, data: Dataset, test: Dataset | None, progress: Progress
) -> tuple[Analysis, float]:
    """The analysis and its seconds. With a `run`, what is already in its folder is not computed again."""
    jobs = spec.scheduler or spec.jobs or default_jobs(data.values.size)
    if run is None:
        start = time.monotonic()
        return analyse(recipe, data, test, jobs=jobs, progress=progress), time.monotonic() - start
    if run.done:
        progress.notice(note("run.finished"))
    elif run.pieces:
        progress.notice(note("run.resumed", pieces=len(run.pieces)))
    with run.held():
        run.execute(data, test, jobs=jobs, progress=progress)
    return run.analysis(), run.seconds
