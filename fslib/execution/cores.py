"""Tasks on this machine's cores.

Threads gain little, since much of a small selection holds Python's lock. So this process works through the
tasks, and helper processes join in as soon as they have started. A short run never waits for them.

joblib was tried in place of this. Its parent only waits, so no work begins until a worker has imported the
numerical libraries. On two cores, benchmarks/pool.py takes 1.5 to 1.8 s with joblib, 0.2 to 0.4 s with
this, and 0.3 s in a single process. Nor can joblib's tasks report progress, which the app shows.
"""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any

from threadpoolctl import threadpool_limits

from fslib.progress import Progress
from fslib.serial import to_json
from fslib.startup import collect_garbage_seldom

Work = Callable[[Progress], Any]
Keep = Callable[[int, bytes], None]  # takes a work's place, and its result as JSON

MOST_BY_DEFAULT = 8
VALUES_IN_HAND = 50_000_000


def default_jobs(value_count: int) -> int:
    """Fewer for very many values, since each process holds copies of them. One within a user's own pool."""
    from joblib import cpu_count  # Late, since it is slow to import. It heeds a container's limit.

    if multiprocessing.current_process().name != "MainProcess":
        return 1
    return max(1, min(cpu_count(), MOST_BY_DEFAULT, VALUES_IN_HAND // value_count))


@contextmanager
def steady_numerics() -> Iterator[None]:
    """One BLAS thread, so that sums round alike whatever the worker count; no warnings from capped fits."""
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn")
        yield


def on_cores(works: Sequence[Work], progress: Sequence[Progress], keep: Keep, jobs: int) -> None:
    """Do each work, with its own progress. The first is done here, as is any that a helper fails."""
    backlog = _Backlog(works, progress, keep)
    helpers = []
    with steady_numerics(), ThreadPoolExecutor(jobs) as threads:
        try:
            for _ in range(min(jobs, len(works)) - 1):
                helpers.append(_Helper(backlog, threads))
            backlog.work_here()
            for helper in helpers:
                helper.finish()
            backlog.work_here()
        finally:
            for helper in helpers:
                helper.stop()


class _Backlog:
    """The works, and the places of those that nobody has taken."""

    def __init__(self, works: Sequence[Work], progress: Sequence[Progress], keep: Keep) -> None:
        self.works = works
        self.progress = progress
        self.keep = keep
        self.waiting = deque(range(len(works)))

    def take(self) -> int | None:
        try:
            return self.waiting.popleft()
        except IndexError:
            return None

    def work_here(self) -> None:
        while (place := self.take()) is not None:
            result = self.works[place](self.progress[place])
            self.keep(place, to_json(result))


class _Helper:
    """A process, and the thread that feeds it from the backlog."""

    def __init__(self, backlog: _Backlog, threads: ThreadPoolExecutor) -> None:
        context = multiprocessing.get_context("spawn")
        self.backlog = backlog
        self.has_started = False
        self.line, far_end = context.Pipe()
        self.process = context.Process(target=_help, args=[far_end], daemon=True)
        with _main_hidden():
            self.process.start()
        far_end.close()
        self.feeding: Future[None] = threads.submit(self._feed)

    def finish(self) -> None:
        """Wait for the work that it has in hand, but not for it to start."""
        if self.has_started:
            self.feeding.result()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()

    def _feed(self) -> None:
        place = None
        # Send nothing until the helper speaks: on Windows, a send to one that died while starting hangs.
        if self.line not in wait([self.line, self.process.sentinel]):
            return
        try:
            self.line.recv()  # "listening"
            self.line.send(self.backlog.works)
            self.line.recv()  # "ready"
            self.has_started = True
            while (place := self.backlog.take()) is not None:
                self.backlog.keep(place, self._result_of(place))
        except (EOFError, OSError):  # The process has died.
            if place is not None:
                self.backlog.waiting.append(place)

    def _result_of(self, place: int) -> bytes:
        """Wait for a task's result. Until the result comes, each message is a report of progress."""
        self.line.send(place)
        while not isinstance(message := self.line.recv(), bytes):
            self.backlog.progress[place](*message)
        return message


@contextmanager
def _main_hidden() -> Iterator[None]:
    """A spawned process imports the main module, which would run a user's script all over again."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _help(line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    threading.Thread(target=_follow_parent, daemon=True).start()
    progress = Progress(lambda share, stage: line.send((share, stage)))
    with suppress(Exception):  # The parent does that work again, and meets the error itself.
        line.send("listening")
        works = line.recv()
        line.send("ready")
        with steady_numerics():
            while True:
                work = works[line.recv()]
                line.send(to_json(work(progress)))


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
