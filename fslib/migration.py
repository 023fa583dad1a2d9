"""Saved work of formats 1 and 2, brought up to the present format as it is loaded.

No other module knows what an earlier release wrote. The files themselves stay as they are until the user
changes something.
"""

import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any

import numpy as np

from fslib.dataset.preparing.encoder import Encoder
from fslib.errors import InputError
from fslib.genes.recognition import recognise, recognise_few
from fslib.reading.read import Table, load
from fslib.reading.roles.identifiers import is_identifier
from fslib.serial import FORMAT, from_json, plain, to_json
from fslib.spec import NO_LIMIT, Spec

Json = dict[str, Any]

NEWER = "This was saved by a newer fslib, and has been left untouched. Upgrade to open it."
_RELEASES = {1: "0.1.0", 2: "0.2.0"}
_OPTION_OF_ENTRY = {"always": "force", "exact_panel": "panel", "grid_models": "models", "omegas": "omega"}
_REPEATED_NAME = re.compile(r"(?P<name>.+) \[(?P<copy>\d+) of \d+\]")


def _migration(change: Callable[..., None]) -> Callable[..., bytes]:
    """Make a change of an earlier record, which is its last argument, into a function from text to text.

    That function raises ValueError for a damaged record, and InputError for one of a later format.
    """

    @wraps(change)
    def migrate(*arguments: Any) -> bytes:
        *context, text = arguments
        record = from_json(text, Json)
        try:
            if record.setdefault("format", 1) == FORMAT:
                return text
            if record["format"] > FORMAT:
                raise InputError(NEWER)
            change(*context, record)
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError("a part of it is missing or of the wrong kind") from error
        return to_json(record | {"format": FORMAT})

    return migrate


@lru_cache(maxsize=256)  # A page reads its study many times, and this may open the table.
@_migration
def study(folder: Path, record: Json) -> None:
    """Migrate the study.json of this folder."""
    if not record.get("other_cohorts") and record.get("preparation") is None:
        record["preparation"] = _preparation_in_use(folder)
    _forms_as_options(record)
    source = record["source"]
    # Format 2 marked the files that it read itself, other than a demo's, which has a credit.
    if source.get("asks") or record.get("credit"):
        return
    reading = record["reading"]
    if reading.get("drop_samples") or reading.get("assigned"):
        with suppress(InputError):  # The Data page says what is wrong with the files.
            _rename_samples(reading, _table(folder, source))
    # Format 1 asked nothing about a table's layout, and its user went on with the guess.
    if len(source["tables"]) == 1 and source.get("layout") is None:
        source["layout"] = {}


@_migration
def run(work: Path, record: Json) -> None:
    """Migrate the run.json in a run's folder of work."""
    _settings(record["order"]["recipe"], _description(work))


@_migration
def analysis(work: Path, record: Json) -> None:
    """Migrate a selection's finished.json. Neither format numbered it, but only format 2 has baselines."""
    described = _description(work)
    _settings(record["recipe"], described)
    _panel(record["selection"]["panel"])
    _notes(work, record)
    record["has_other_runs"] = record.pop("has_rivals", False)
    if record.get("baselines") is not None:
        record["version"] = _RELEASES[2]
        lists = record["recipe"]
        if record["baselines"] and (lists.get("never") or set(lists["only"]) - set(lists["force"])):
            record["not_computed"] = ["allowed"]
        return
    validated = record["nested"] is not None
    lacking = {
        "baselines": validated,
        "clinical": described.get("clinical") is None,
        "dependence": validated and bool(described.get("batches") or described.get("ordered")),
    }
    not_computed = [part for part, is_lacking in lacking.items() if is_lacking]
    record.update(version=_RELEASES[1], baselines=[], not_computed=not_computed)


@_migration
def dataset(record: Json) -> None:
    """Migrate the description of a saved dataset. Its findings were sentences, and it kept identifiers."""
    record["findings"] = [
        {
            "id": found["kind"],
            "level": "warning" if found["warning"] else "note",
            "facts": {"text": found["message"]},
            "answers": [found["choices"]] if found["action"] else [],
        }
        for found in record["findings"]
    ]
    for name, cells in list((record.get("clinical") or {}).items()):
        if name not in (record["covariates"] or ()) and is_identifier(name, list(map(_as_typed, cells))):
            del record["clinical"][name]


@_migration
def model(record: Json) -> None:
    """Migrate a model.json."""
    _panel(record["panel"])


@_migration
def recipe(record: Json) -> None:
    """Migrate a recipe.json. One that does not say how its table was read has the facts of its data."""
    record["recipe"].pop("format", None)
    _settings(record["recipe"], {})
    facts = record.get("data", {})
    implied = {name: facts[name] for name in ("target", "positive", "covariates", "ordered") if name in facts}
    reading = record.setdefault("reading", implied)
    # Of a survival outcome that was found unasked, format 2 saved only the status. So it is found again.
    if record["recipe"].get("horizon") and not reading.get("time"):
        reading["target"] = facts["target"] = None


def discard_stale_checkpoints(work: Path) -> None:
    """Remove what an earlier release finished of an interrupted run, if it would now be done otherwise.

    Format 1 split some studies differently, and neither format rescaled a score.
    """
    pieces = work / "pieces"
    panel = pieces / "panel.json"
    resumed_since = panel.exists() and b'"rechosen":' in panel.read_bytes()
    record = _json(work / "run.json")
    recipe = record["order"]["recipe"]
    is_rescaled = recipe["search"] in ("stable", "lasso") or (recipe["search"], recipe["model"]) == (
        "none",
        "cox",
    )
    if not resumed_since and (record["format"] == 1 or (record["format"] == 2 and is_rescaled)):
        shutil.rmtree(pieces, ignore_errors=True)
    elif panel.exists() and b'"witnesses":' in panel.read_bytes():  # It is one piece, so it is found again.
        panel.unlink()


def ledger(out: Path, names: Iterable[str]) -> dict[str, str]:
    """Format 1 did not list what it wrote beside a finished run, so its files are there with no hash."""
    if (out / "work" / "finished.json").exists() and _json(out / "work" / "run.json")["format"] == 1:
        return dict.fromkeys(names, "")
    return {}


def _as_typed(cell: str | float | None) -> str:
    return f"{cell:.15g}" if isinstance(cell, int | float) else cell or ""


def _json(path: Path) -> Json:
    return from_json(path.read_bytes(), Json)


def _description(work: Path) -> Json:
    """That of a run's dataset, which is in its study or beside it. Format 1 saved none in an --out folder."""
    with suppress(OSError, ValueError):
        digest = _json(work / "run.json")["order"]["data"]
        for path in [*work.glob("data/*.json"), *work.glob("../../../data/*.json")]:
            if path.stem == digest:
                return _json(path)
    return {}


def _settings(settings: Json, described: Json) -> None:
    """Both formats judged a shared factor against the retained features alone, and scaled each inner fold.

    Format 1 knew no genes, so it labelled a repeated name without the symbol that it has now.
    """
    if settings["search"] == "stable":
        settings.update(damps_as_uncut=False, shares_scaling=False)
    for name in ("force", "only"):
        if described and any(map(_REPEATED_NAME.fullmatch, settings[name])):
            settings[name] = [_present_label(label, described) for label in settings[name]]


def _notes(work: Path, record: Json) -> None:
    """What was done to a test set was kept only as sentences, and one of those named samples."""
    with suppress(OSError, KeyError):  # An --out folder kept its notes apart, with those of its command.
        record["notes"] = _json(work / "extras.json")["notes"]
    notes = []
    for note in record["notes"]:
        if "They were aligned: each feature was standardised within this cohort" in note:
            record["alignment"] = {}
        else:
            notes.append(re.sub(r"(?<=helped to train this panel): .*?(?=\. Their predictions)", "", note))
    record["notes"] = notes


def _present_label(label: str, described: Json) -> str:
    repeated = _REPEATED_NAME.fullmatch(label)
    if repeated is None or repeated["name"] not in described["features"]:
        return label
    genes = recognise(described["features"], described["annotation"], described.get("identifiers"))
    copies = [j for j, name in enumerate(genes.features) if name == repeated["name"]]
    return genes.labels[copies[int(repeated["copy"]) - 1]]


def _panel(panel: Json) -> None:
    """Format 1 saved no genes, so they are worked out from the names, with those of the whole library."""
    _ranges(panel)
    if scale := panel.get("scale"):
        for record in (scale, *scale["cohorts"]):
            record["reference_features"] = record.pop("witnesses")
    if panel.get("genes") is not None or panel.get("text"):
        return
    genes = recognise_few(recognise([*panel["features"], *(panel.get("library") or ())]))
    panel.update(genes=genes.members[: len(panel["features"])], species=genes.species)


def _ranges(panel: Json) -> None:
    """Give a panel its ranges.

    Only each input's mean and deviation were saved, so its range is taken to be a normal variable's.
    """
    if panel.get("typical") is None:
        return
    encoder = from_json(to_json(panel["encoder"]), Encoder)
    first = np.searchsorted(encoder.owners, np.arange(len(panel["features"])))
    mean, deviation = from_json(to_json(panel["typical"]), np.ndarray)[:, first] * encoder.spread[first]
    ranges = mean + encoder.centre[first] + np.outer([-3, -2, 2, 3], deviation)
    ranges[:, [j for j in encoder.categories if j < len(first)]] = np.nan
    panel["ranges"] = plain(ranges)


def _forms_as_options(record: Json) -> None:
    """Each page had a form with names of its own, and lists of genes were kept as they were typed."""
    form = record.pop("search", {})
    record["start"] = form.pop("start", None)
    form.pop("list_rare_searches", None)
    sizes = {"most": form.pop("most", 10) or NO_LIMIT, "without": form.pop("most_without_search", None)}
    form["max_features"] = sizes["without" if form.get("search") == "none" else "most"]
    form["criteria"] = [*(form.pop("grid_criteria", None) or ()), *form.pop("cost_criteria", ())]
    for name in ("always", "never", "only", "exact_panel"):
        form[name] = [line for line in map(str.strip, form.get(name, "").splitlines()) if line]
    options = {_OPTION_OF_ENTRY.get(name, name): value for name, value in form.items()}
    record["options"] = Spec(**options, **record.pop("steps", {})).given
    if compared := record.pop("comparison", None):
        record["compared"] = {"methods": compared["methods"], "max_features": compared["most"]}


def _preparation_in_use(folder: Path) -> Json | None:
    """That of the newest run, if format 1 made any. It suggested otherwise, which would outdate its runs."""
    runs = []
    for path in folder.glob("runs/select-*/work/run.json"):
        with suppress(OSError, ValueError):
            runs.append(_json(path))
    if not any(one["format"] == 1 for one in runs):
        return None
    return max(runs, key=lambda one: one["created"])["order"]["recipe"]["preparation"]


def _table(folder: Path, source: Json) -> Table:
    uploads = {f"{path.parent.name}/{path.name}": path for path in folder.glob("uploads/*/*")}
    tables = [uploads[upload] for upload in source["tables"] if upload in uploads]
    if not tables:
        raise InputError("The study has lost its files.")
    return load(tables, samples_in=source["samples_in"], sheet=source["sheet"])


def _rename_samples(reading: Json, table: Table) -> None:
    """Format 1 knew no instrument's export, and took each of its headings for the name of a sample."""

    def sample(name: str) -> str:
        return name if name in table.samples else table.sample_of_heading.get(name, name)

    known = set(table.samples)
    reading["drop_samples"] = [sample(name) for name in reading["drop_samples"] if sample(name) in known]
    reading["assigned"] = [
        (sample(name), kind) for name, kind in reading["assigned"] if sample(name) in known
    ]
