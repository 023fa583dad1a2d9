"""Running an analysis: on which cores, and in which folder."""

from fslib.dataset.dataset import Dataset
from fslib.evaluation.analysis import Analysis, analyse
from fslib.execution.cores import default_jobs
from fslib.findings import note
from fslib.progress import Progress
from fslib.selection.recipe import Recipe
from fslib.spec import Spec
from fslib.study.run import Run


def analysed(
    spec: Spec, run: Run | None, recipe: Recipe, data: Dataset, test: Dataset | None, progress: Progress
) -> Analysis:
    """The analysis. With a `run`, what is already in its folder is not computed again."""
    jobs = spec.scheduler or spec.jobs or default_jobs(data.values.size)
    if run is None:
        return analyse(recipe, data, test, jobs=jobs, progress=progress)
    if run.done:
        progress.notice(note("run.finished"))
    elif run.pieces:
        progress.notice(note("run.resumed", pieces=len(run.pieces)))
    with run.held():
        run.execute(data, test, jobs=jobs, progress=progress)
    return run.analysis()
