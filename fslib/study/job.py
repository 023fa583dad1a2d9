"""Work in a process of its own, which outlives the tab and the server.

This module imports no numerical library, so a worker holds its lock within a moment of starting.
"""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from fslib.errors import InputError
from fslib.study.saving.storage import read, saving

# On Windows, a console that is never shown. With none at all (DETACHED_PROCESS), each child opens its own.
WITHOUT_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


@dataclass(frozen=True)
class Status:
    state: str = "running"  # or queued, done, failed, cancelled, interrupted
    share: float = 0.0
    message: str = "Starting"
    seconds_left: float | None = None

    @property
    def active(self) -> bool:
        return self.state in ("running", "queued")


@dataclass(frozen=True)
class Job:
    folder: Path

    @property
    def work(self) -> Path:
        return self.folder / "work"

    @property
    def done(self) -> bool:
        return (self.work / "finished.json").exists()

    @property
    def begun(self) -> bool:
        return (self.work / "log.txt").exists()

    @property
    def alive(self) -> bool:
        """The system frees the lock however its holder dies."""
        try:
            with suppress(Timeout), FileLock(self.work / "lock", timeout=0.05):
                return False
        except OSError:
            return False
        return True

    def status(self) -> Status:
        alive = not self.done and self.alive
        if self.done:
            return Status("done", 1.0, "Done")
        last = Status()
        with suppress(InputError):
            last = read(self.work / "status.json", Status)
        if alive or not last.active:
            return last
        return Status("cancelled" if (self.work / "cancel").exists() else "interrupted", last.share, "")

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold the job's lock, as whoever does the work must."""
        lock = FileLock(self.work / "lock", timeout=1)
        with saving(self.work / "lock"):
            try:
                lock.acquire()
            except Timeout:
                raise InputError(f"Another fslib is already working in {self.folder}. Wait for it.") from None
        try:
            yield
        finally:
            lock.release()

    def start(self) -> None:
        """Start or resume, unless it is running or done. Returns once the worker holds the lock."""
        if self.done or self.alive:
            return
        with saving(self.work / "log.txt"), (self.work / "log.txt").open("wb") as log:
            for name in ("cancel", "status.json"):
                (self.work / name).unlink(missing_ok=True)
            worker = subprocess.Popen(
                [sys.executable, "-m", "fslib.study.worker", str(self.folder)],
                cwd=Path(__file__).parents[2],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
                creationflags=WITHOUT_WINDOW,
            )
        if worker.stdout:
            with worker.stdout:
                worker.stdout.readline()
        threading.Thread(target=worker.wait, daemon=True).start()

    def cancel(self) -> None:
        """Returns once the worker has gone. Finished pieces are kept."""
        if self.done or not self.alive:
            return
        with saving(self.work / "cancel"):
            (self.work / "cancel").touch()
        deadline = time.monotonic() + 10
        while self.alive and time.monotonic() < deadline:
            time.sleep(0.1)
