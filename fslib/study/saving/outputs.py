"""The files that a job writes. It replaces only what fslib itself wrote, and never its own input."""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from fslib import migration
from fslib.errors import InputError, listed
from fslib.findings import note
from fslib.progress import Progress
from fslib.serial import to_json
from fslib.spec import Spec
from fslib.study.saving.storage import read, saving, write

LEDGER = ".fslib-files.json"  # the name and hash of each file that fslib has written in the folder

# What a selection is known beforehand to write. Any other file is checked when it is saved.
SELECTION_FILES = (
    *("panel.csv", "panel.xlsx", "panel.txt", "panel.gmt", "panel_data.csv", "background.txt", "ranking.rnk"),
    *("all_features.csv", "candidates.csv", "models.csv", "tradeoff.csv", "held_out_predictions.csv"),
    *(
        "report.html",
        "model.json",
        "recipe.json",
        "result.json",
        "enrichment.csv",
        "cohorts.csv",
        "cohort_effects.csv",
        "baselines.csv",
        "layers.csv",
    ),
)


def reserve(out: Path | None, names: Iterable[str], spec: Spec | None = None) -> None:
    """Before any work is done, refuse a folder in which these files would replace the user's own."""
    if out is None:
        return
    present = [name for name in names if (out / name).exists()]
    for name in present:
        if spec and any((out / name).samefile(path) for path in _inputs(spec)):
            raise InputError(
                f"{out / name} is this job's input, and the results would replace it. Choose another folder."
            )
    _refuse_foreign(out, present)


def save_files(out: Path, files: Mapping[str, bytes], progress: Progress) -> None:
    """Write each content under its name. A file that was changed since fslib wrote it is kept aside."""
    _refuse_foreign(out, [name for name in files if (out / name).exists()])
    ledger = _ledger(out)
    for name, content in files.items():
        path = out / name
        if path.exists() and _hash(path.read_bytes()) not in (ledger.get(name), _hash(content)):
            progress.notice(note("run.kept_aside", file=path.name, kept_as=_keep_aside(path).name))
    # The ledger goes first, so that after an interruption no file of ours looks like the user's.
    write(out / LEDGER, to_json(ledger | {name: _hash(content) for name, content in files.items()}))
    for name, content in files.items():
        write(out / name, content)


def remove_outdated(out: Path, patterns: Iterable[str], current: Collection[str]) -> None:
    """Delete what fslib wrote earlier under these patterns, unless it is current or was changed."""
    ledger = _ledger(out)
    for path in [path for pattern in patterns for path in out.glob(pattern)]:
        name = path.relative_to(out).as_posix()
        if name not in current and name in ledger and _hash(path.read_bytes()) == ledger[name]:
            with saving(path):
                path.unlink()


def _refuse_foreign(out: Path, present: list[str]) -> None:
    ledger = _ledger(out)
    foreign = [name for name in present if name not in ledger]
    if foreign:
        raise InputError(
            f"{out} already holds {listed(foreign)}, which fslib did not write and will not replace. "
            "Choose another folder, or move that away."
        )


def _ledger(out: Path) -> dict[str, str]:
    with suppress(InputError):
        return read(out / LEDGER, dict[str, str])
    with suppress(OSError, ValueError, KeyError):
        return migration.ledger(out, SELECTION_FILES)
    return {}


def _keep_aside(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}.earlier-{number}") for number in count(1))
    free = next(name for name in names if not name.exists())
    with saving(free):
        path.rename(free)
    return free


def _inputs(spec: Spec) -> list[Path]:
    """Every file that an option names, but for a recipe, which may be the folder's own."""
    paths = []
    for name, value in spec.given.items():
        values = value if isinstance(value, tuple) else [value]
        if name != "recipe":
            paths += [Path(text) for text in values if isinstance(text, Path | str)]
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113  (any text is safe with this one)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
