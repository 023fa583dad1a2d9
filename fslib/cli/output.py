"""The files that a command writes. It replaces only what fslib itself wrote, and never its own input."""

import hashlib
import os
from argparse import Namespace
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

import pandas as pd

from fslib.cli.terminal import note
from fslib.errors import InputError, listed
from fslib.report.tables import to_csv
from fslib.serial import to_json
from fslib.study.storage import read, saving, write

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
    ),
)

# The first release kept no ledger, so its tables are known by how they start.
_RELEASED_HEADINGS = {
    "ranking.csv": b"rank,feature,score",
    "curve.csv": b"features,percent,model,score",
    "comparison.csv": b"method,dataset,rank,size,metric",
    "tests.csv": b"test,measure,dataset,method,against",
    "predictions.csv": b"sample,prediction",
    "performance.csv": b"metric,value,95% from,to",
}


def reserve(options: Namespace, names: Iterable[str]) -> None:
    """Before any work is done, refuse an ``--out`` in which these files would replace the user's own."""
    if options.out is None:
        return
    present = [name for name in names if (options.out / name).exists()]
    for name in present:
        if any((options.out / name).samefile(path) for path in _inputs(options)):
            raise InputError(
                f"{options.out / name} is this command's input, and the results would replace it. "
                "Choose another folder for --out."
            )
    _refuse_foreign(options.out, present)


def save_table(out: Path | None, name: str, table: pd.DataFrame) -> None:
    if out is None:
        note(f"Nothing was saved; add --out DIR for {name}.")
        return
    save_files(out, {name: to_csv(table)})
    note(f"Saved {out / name}.")


def save_files(out: Path, files: Mapping[str, bytes]) -> None:
    """Write each content under its name. A file that was changed since fslib wrote it is kept aside."""
    _refuse_foreign(out, [name for name in files if (out / name).exists()])
    ledger = _ledger(out)
    for name, content in files.items():
        path = out / name
        if path.exists() and _hash(path.read_bytes()) not in (ledger.get(name), _hash(content)):
            _keep_aside(path)
    # The ledger goes first, so that after an interruption no file of ours looks like the user's.
    write(out / LEDGER, to_json(ledger | {name: _hash(content) for name, content in files.items()}))
    for name, content in files.items():
        write(out / name, content)


def remove_outdated(out: Path, prefix: str, current: Collection[str]) -> None:
    """Delete the files under `prefix` that fslib wrote earlier, unless they are current or were changed."""
    ledger = _ledger(out)
    for path in (out / prefix).iterdir():
        name = prefix + path.name
        if name not in current and name in ledger and _hash(path.read_bytes()) == ledger[name]:
            with saving(path):
                path.unlink()


def _refuse_foreign(out: Path, present: list[str]) -> None:
    ledger = _ledger(out)
    foreign = [name for name in present if name not in ledger and not _is_released_table(out / name)]
    if foreign:
        raise InputError(
            f"{out} already holds {listed(foreign)}, which fslib did not write and will not replace. "
            "Choose another folder for --out, or move that away."
        )


def _ledger(out: Path) -> dict[str, str]:
    with suppress(InputError):
        return read(out / LEDGER, dict[str, str])
    # Without its ledger, a finished run is taken to own what stands beside it.
    if not (out / "work" / "finished.json").exists():
        return {}
    return {name: _hash((out / name).read_bytes()) for name in SELECTION_FILES if (out / name).is_file()}


def _is_released_table(path: Path) -> bool:
    heading = _RELEASED_HEADINGS.get(path.name)
    return heading is not None and path.is_file() and path.read_bytes().startswith(heading)


def _keep_aside(path: Path) -> None:
    names = (path.with_stem(f"{path.stem}.earlier-{number}") for number in count(1))
    free = next(name for name in names if not name.exists())
    with saving(free):
        path.rename(free)
    note(f"The {path.name} that was there may hold changes of yours, so it is kept as {free.name}.")


def _inputs(options: Namespace) -> list[Path]:
    """Every file that an option names, but for a recipe, which may be the folder's own."""
    paths = []
    for name, value in vars(options).items():
        values = value if isinstance(value, list | tuple) else [value]
        if name != "recipe":
            paths += [Path(text) for text in values if isinstance(text, Path | str)]
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113  (any text is safe with this one)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
