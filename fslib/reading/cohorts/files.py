"""Options that were given once, shared out among the cohorts: sample sheets, classes and samples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from fslib.errors import InputError, listed
from fslib.reading.choices import NONE, StudyDesign
from fslib.reading.features.genes import columns_meant
from fslib.reading.outcomes.follow_up import statuses_of
from fslib.reading.outcomes.outcome import check_known, check_regrouping, read_outcome, survival_pair
from fslib.reading.outcomes.statuses import named_among
from fslib.reading.sample_sheets.sheet_joins import samples_named
from fslib.reading.sample_sheets.sheets import Sheet
from fslib.reading.table import Table


def cohort_names(paths: Sequence[Path]) -> list[str]:
    """Each file's name before its first dot; or more of its path, if that does not tell them apart."""
    for names in (
        [path.name.split(".")[0] for path in paths],
        [path.name for path in paths],
        [f"{path.resolve().parent.name}/{path.name.split('.')[0]}" for path in paths],
    ):
        if len(set(names)) == len(names) and all(names):
            return names
    return [path.name.split(".")[0] for path in paths]


def owners_of(sheet: Sheet, tables: Mapping[str, Table], in_same_place: str | None) -> list[str]:
    """The cohorts whose samples a sheet names.

    Args:
        sheet: A sample sheet or CLS file.
        tables: Each cohort, read without any sheet.
        in_same_place: If there are as many sheets as cohorts, the cohort that was given in this one's turn.
    """
    named = {name: found for name, table in tables.items() if (found := samples_named(table, sheet))}
    if not named:
        raise InputError(
            f"No sample in {sheet.name} is in any cohort. Use the same names in the sheet and its table."
        )
    if sum(map(len, named.values())) == len(set().union(*named.values())) and not sheet.by_position:
        return list(named)

    # The cohorts number their samples alike, so the names alone do not say whose sheet this is.
    in_file_name = [name for name in named if name.casefold() in sheet.name.casefold()]
    if in_file_name:
        return [max(in_file_name, key=len)]
    exact = [name for name, found in named.items() if len(found) == len(tables[name].samples) == sheet.rows]
    if len(exact) == 1:
        return exact
    if in_same_place in (exact or named):
        return [str(in_same_place)]
    raise InputError(
        f"{sheet.name} could belong to {listed(named)}, whose samples have the same names. Give a sheet for "
        "each cohort, with the cohort's name in the file's name."
    )


def readings_for(tables: Mapping[str, Table], reading: StudyDesign) -> dict[str, StudyDesign]:
    """Each cohort takes the choices that name something of its own. One that suits none is refused."""
    readings = {name: _reading_for(name, table, reading) for name, table in tables.items()}
    if classes := sorted({label for table in tables.values() for label in _classes(table, reading)}):
        check_regrouping(reading, classes)
    samples = [sample for table in tables.values() for sample in table.samples]
    qualified = [f"{name}:{sample}" for name, table in tables.items() for sample in table.samples]
    check_known("sample", reading.drop_samples, samples + qualified)
    excluded = {name for own in readings.values() for name in own.exclude}
    if unknown := [name for name in reading.exclude if name not in excluded]:
        raise InputError(f"No cohort has a column called {listed(unknown)}. Check the spelling.")
    return readings


def _reading_for(name: str, table: Table, reading: StudyDesign) -> StudyDesign:
    classes = _classes(table, reading)
    merged = {old: new for old, new in dict(reading.merge_classes).items() if old in classes}
    dropped = [sample.removeprefix(f"{name}:") for sample in reading.drop_samples]
    return replace(
        reading,
        positive=_statuses_in(table, reading, reading.positive),
        competing=_statuses_in(table, reading, reading.competing) or (reading.competing and NONE),
        merge_classes=merged,
        drop_classes=tuple(label for label in reading.drop_classes if label in {*classes, *merged.values()}),
        drop_samples=tuple(sample for sample in dropped if sample in table.samples),
        exclude=tuple(
            column for column in reading.exclude if columns_meant(column, table, reading.identifiers)
        ),
    )


def _classes(table: Table, reading: StudyDesign) -> set[str]:
    """A cohort's classes before any are merged.

    A fault in the outcome is reported later, with the cohort's name.
    """
    try:
        outcome = read_outcome(table, replace(reading, merge_classes=(), drop_classes=(), drop_samples=()))
    except InputError:
        return set()
    if outcome is None or outcome.numbers is not None:
        return set()
    return set(outcome.labels) - {""}


def _statuses_in(table: Table, reading: StudyDesign, chosen: str | None) -> str | None:
    """Those of the chosen statuses that this cohort spells so. Pooling settles a positive class."""
    try:
        pair = survival_pair(table, reading)
    except InputError:
        return None
    if pair is None or chosen is None:
        return None
    return ",".join(named_among(statuses_of(table, pair.status), chosen)) or None
