"""``python -m fslib.study.worker FOLDER`` does one run of a study.

Selections take turns, each with every core. Curves have a queue of their own, so that none holds up a search.
"""

import math
import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from fslib.errors import InputError
from fslib.progress import Progress
from fslib.serial import to_json
from fslib.startup import collect_garbage_seldom
from fslib.study.job import Job, Status
from fslib.study.saving.storage import home, write

SECONDS_BETWEEN_REPORTS = 0.4
LEAST_SHARE_TO_JUDGE_BY = 0.03


def main(job: Job) -> None:
    with job.held():
        print(flush=True)  # the starter is waiting for this
        threading.Thread(target=_watch, args=[job], daemon=True).start()
        try:
            _tell(job, Status("queued", message="Waiting for another run to finish"))
            kind = job.folder.name.partition("-")[0]
            with FileLock(home() / f"{kind}-queue.lock"):
                _tell(job, Status())
                _work(job)
        except InputError as error:
            _fail(job, str(error))
        except MemoryError:
            _fail(job, "The memory ran out. Close other programs, or retain fewer features.")
        except Exception as error:
            traceback.print_exc()
            _fail(job, f"fslib met a fault of its own: {error!r}. The run's log.txt has details.")


def _work(job: Job) -> None:
    from fslib.execution.cores import default_jobs
    from fslib.study.study import Study

    study = Study(job.folder.parents[1])
    run = study.run(job.folder.name)
    progress = Progress(Reporter(job), lambda found: write(job.work / "live.json", to_json(found)))
    data, test = study.data_of(run)
    run.execute(data, test, jobs=default_jobs(data.values.size), progress=progress)


class Reporter:
    """Time left is judged from this sitting alone, since a resumed run starts part of the way along."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.first_time: float | None = None
        self.first_share = 0.0
        self.last_told = -math.inf

    def __call__(self, share: float, stage: str) -> None:
        now = time.monotonic()
        if self.first_time is None:
            self.first_time = now
            self.first_share = share
        if now - self.last_told < SECONDS_BETWEEN_REPORTS:
            return
        self.last_told = now
        gained = share - self.first_share
        seconds_left = None
        if gained > LEAST_SHARE_TO_JUDGE_BY:
            seconds_left = (now - self.first_time) * (1 - share) / gained
        with suppress(InputError):  # A report that cannot be written is no reason to stop the work.
            _tell(self.job, Status("running", float(share), stage, seconds_left))


def _tell(job: Job, status: Status) -> None:
    write(job.work / "status.json", to_json(status))


def _fail(job: Job, message: str) -> None:
    _tell(job, Status("failed", message=message))


def _watch(job: Job) -> None:
    """Every file is written atomically, so leaving at once is safe."""
    while (job.work / "run.json").exists() and not (job.work / "cancel").exists():
        time.sleep(0.2)
    os._exit(0)


if __name__ == "__main__":
    collect_garbage_seldom()
    main(Job(Path(sys.argv[1])))
