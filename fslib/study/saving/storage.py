"""Files that are whole or absent, never half written."""

import errno
import os
import secrets
import time
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TypeVar

import platformdirs

from fslib.errors import InputError
from fslib.serial import from_json, is_json

PATIENCE_SECONDS = 5  # for a file that another program has open
T = TypeVar("T")

_ADVICE: dict[int | None, str] = {
    errno.ENOSPC: "Free some space.",
    errno.ENAMETOOLONG: "Choose a shorter name.",
    errno.EACCES: "Close any program that has it open, or use a folder that you may write to.",
}


def home() -> Path:
    return Path(
        os.environ.get("FSLIB_HOME") or platformdirs.user_data_dir("fslib", appauthor=False)
    ).absolute()


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """Turns a full disk or a read-only folder into a message."""
    try:
        yield
    except OSError as error:
        advice = _ADVICE.get(error.errno, "Use a folder that you may write to.")
        raise InputError(
            f"Could not save {path.name} in {path.parent}: {error.strerror or error}. {advice} "
            "What was saved earlier is unharmed."
        ) from error


def patiently(action: Callable[[], T]) -> T:
    """Windows refuses to replace a file while it is being read, and the reverse. That passes in a moment."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            return action()
        except PermissionError:
            time.sleep(0.02)
    return action()


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """The file takes its place only once it is complete."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    with saving(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            patiently(lambda: draft.replace(path))
        finally:
            if draft.exists():
                draft.unlink()


def write(path: Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Turns a saved file that is absent, or is not what it should be, into a message."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(
            f"The saved file {path.name} is missing or damaged, so it cannot be opened."
        ) from error


def read(path: Path, kind: type[T], migrate: Callable[[bytes], bytes] = bytes) -> T:
    """The record in a file, after `migrate` has brought its text up to the present format."""
    with opening(path):
        return from_json(migrate(patiently(path.read_bytes)), kind)


@dataclass(frozen=True)
class Checkpoints(MutableMapping[str, bytes]):
    """A folder of finished pieces of work. One that was cut short counts as absent, and so is done again."""

    folder: Path

    def __getitem__(self, key: str) -> bytes:
        try:
            content = (self.folder / f"{key}.json").read_bytes()
        except FileNotFoundError:
            raise KeyError(key) from None
        if not is_json(content):
            raise KeyError(key)
        return content

    def __setitem__(self, key: str, content: bytes) -> None:
        write(self.folder / f"{key}.json", content)

    def __delitem__(self, key: str) -> None:
        (self.folder / f"{key}.json").unlink()

    def __iter__(self) -> Iterator[str]:
        return (path.stem for path in self.folder.glob("*.json") if path.stem in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
