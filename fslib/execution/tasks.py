"""Running independent pieces of work side by side, keeping each as it finishes."""

from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from fslib.execution.cluster import on_cluster
from fslib.execution.cores import on_cores
from fslib.progress import SILENT, Progress

Store = MutableMapping[str, bytes]


@dataclass(frozen=True)
class Task:
    key: str
    label: str
    work: partial[Any]  # takes a Progress
    weight: float = 1.0
    shows_panel: bool = False


def run_tasks(tasks: Sequence[Task], store: Store, jobs: int | str, progress: Progress) -> None:
    """Put each task's result in the store as JSON, skipping those that are there.

    `jobs` is a number of cores, or the address of a Dask scheduler.
    """
    waiting = [task for task in tasks if task.key not in store]
    # The long ones go early, so that no core is left with one at the end.
    waiting.sort(key=lambda task: (not task.shows_panel, -task.weight))
    total = sum(task.weight for task in tasks)
    weight_done = {task.key: task.weight for task in tasks} | {task.key: 0.0 for task in waiting}

    def report(task: Task, share: float, stage: str) -> None:
        weight_done[task.key] = task.weight * share
        progress(sum(weight_done.values()) / total, f"{task.label}: {stage}")

    def keep(place: int, result: bytes) -> None:
        store[waiting[place].key] = result
        report(waiting[place], 1, "Done")

    def progress_of(task: Task) -> Progress:
        return Progress(partial(report, task), progress.found if task.shows_panel else SILENT.found)

    works = [task.work for task in waiting]
    if isinstance(jobs, int):
        on_cores(works, [progress_of(task) for task in waiting], keep, jobs)
    else:
        on_cluster(works, keep, jobs, progress)
