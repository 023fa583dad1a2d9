"""Several measurement tables joined by sample, and annotation joined by feature."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from fslib.arrays import Ints
from fslib.checks.design import LEAST_LACKING
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import UNKNOWN
from fslib.dataset.limits import check_shape
from fslib.errors import InputError, listed
from fslib.findings import Finding, note, warning
from fslib.reading.features.layers import side_by_side
from fslib.reading.formats.general import annotation_frame
from fslib.reading.sample_sheets.sheets import Sheet
from fslib.reading.table import Column, Table


def join_tables(left: Table, right: Table, name: str) -> Table:
    """The samples that are in both, with the features of both. `name` is the file of `right`."""
    if any(table.ids is None or tuple(table.ids) != table.samples for table in (left, right)):
        raise InputError(
            f"{name} cannot be joined by sample, because a table has missing or repeated sample names. "
            "Give every sample one name, the same in each file."
        )
    places = pd.Index(right.samples).get_indexer(pd.Index(left.samples))
    if (places < 0).all():
        raise InputError(
            f"{name} shares no sample with the other data: it has {listed(right.samples, 4)}, against "
            f"{listed(left.samples, 4)}. Tables are joined by sample, so use the same names in each. "
            "If it holds other patients, give it as another cohort."
        )
    earlier = listed((layer.name for layer in left.layers), conjunction="or")
    lacking = {name: _lacking(left, right), earlier: _lacking(right, left)}
    left = _take(left, np.flatnonzero(places >= 0))
    right = _take(right, places[places >= 0])
    repeated = _shared_columns(left, right, name)
    extra = right.data.select(np.flatnonzero([feature not in repeated for feature in right.data.features]))
    check_shape(name, len(left.samples), len(left.data.features) + len(extra.features))
    data = side_by_side(left.data, extra)
    if left.data.platform != right.data.platform:
        data = replace(data, platform=None, quantity=data.quantity if data.falls_with_abundance else None)
    if left.data.feature_kind != right.data.feature_kind:
        data = replace(data, feature_kind=UNKNOWN)
    table = replace(
        left,
        data=data,
        clinical={**right.clinical, **left.clinical},
        reason_left_out={**right.reason_left_out, **left.reason_left_out},
        features_as_text={**right.features_as_text, **left.features_as_text},
        questions=(*left.questions, *map(_without_opening, right.questions)),
        orders={**right.orders, **left.orders},
        layers=(*left.layers, *right.layers),
        sheets=left.sheets or right.sheets,
        sheet=left.sheet or right.sheet,
        unmatched={**left.unmatched, **lacking[name], **lacking[earlier]},
    )
    if personal := _clinical_features(extra):
        table = table.with_findings(warning("sheet_as_table", file=name, names=personal))
    lost = {file: sorted(samples) for file, samples in lacking.items() if samples}
    return table.with_findings(
        *(warning("unmatched_samples", samples=lost[file], file=file) for file in lost)
    )


def _lacking(table: Table, other: Table) -> dict[str, dict[str, str]]:
    """The cells of each sample that the other table lacks, unless an earlier join lost it already."""
    known = {*other.samples, *other.unmatched}
    columns = {name: table.column(name) for name in table.columns}
    rows = {sample: i for i, sample in enumerate(table.samples) if sample not in known}
    return {sample: {name: cells[i] for name, cells in columns.items()} for sample, i in rows.items()}


def one_class_unmatched(table: Table, target: str, classes: list[str]) -> Iterator[Finding]:
    """A warning for each file that lacks several samples, all of one class."""
    for lost in (found.facts for found in table.data.findings if found.id == "unmatched_samples"):
        labels = {table.unmatched[sample].get(target, "") for sample in lost["samples"]}
        if len(lost["samples"]) >= LEAST_LACKING and len(labels) == 1 and labels < set(classes):
            yield warning("unmatched_class", file=lost["file"], count=len(lost["samples"]), label=min(labels))


def _without_opening(question: Finding) -> Finding:
    """A question about a further table, less the answers that would be applied to the first."""
    answers = [
        answer for answer in question.answers if answer.keys().isdisjoint({"samples_in", "sheet", "long"})
    ]
    return replace(question, answers=tuple(answers))


def _clinical_features(data: Dataset) -> list[str]:
    """Those of a narrow table that are categories, or are named like facts about a person."""
    if len(data.features) > 100:
        return []
    named = words.matches(data.features, f"{words.DEMOGRAPHIC}|{words.BATCH}|age|bmi")
    return [name for j, name in enumerate(data.features) if named[j] or j in data.categories]


def annotate(table: Table, sheet: Sheet) -> Table:
    """Join a GEO platform or a probe-to-symbol table, by whichever of its columns names the features."""
    data = table.data
    ours = _unversioned(data.features)
    features = set(ours)
    if len(sheet.columns) == 2 and features.intersection(_unversioned(list(sheet.columns))):  # no header
        pairs = zip(("identifier", "symbol"), sheet.columns.items(), strict=True)
        sheet = replace(sheet, columns={title: [first, *rest] for title, (first, rest) in pairs})
    theirs = {name: _unversioned(cells) for name, cells in sheet.columns.items()}
    key = max(theirs, key=lambda name: len(features.intersection(theirs[name])), default="")
    rows = {name: i for i, name in reversed(list(enumerate(theirs.get(key, ()))))}
    places = np.array([rows.get(name, -1) for name in ours], int)
    others = [name for name in sheet.columns if name != key]
    if (places < 0).all():
        start = listed(next(iter(sheet.columns.values()), ())[:3])
        raise InputError(
            f"{sheet.name} may be the wrong annotation file: it describes none of the features, such as "
            f"{listed(data.features[:3])}, and starts with {start}. Choose a file with the features' "
            "identifiers in one column and their symbols in another."
        )
    if not others:
        raise InputError(
            f"The annotation file {sheet.name} only lists features. Add a column of their symbols."
        )
    named = words.matching(others, words.ANNOTATION)
    useful = named if len(others) > 10 else others
    columns = {name: np.array([*sheet.columns[name], ""], object)[places].tolist() for name in useful}
    if len(others) == 1 and not named:
        columns = {"symbol": columns[others[0]]}
    added = annotation_frame(columns)
    if added is not None and data.annotation is not None:
        added = added.replace("", None).combine_first(data.annotation).fillna("").astype("str")
    if added is not None:
        table = replace(table, data=replace(data, annotation=added))
    found = int((places >= 0).sum())
    if found < len(places) / 2:
        return table.with_findings(warning("annotation.few", file=sheet.name, found=found, total=len(places)))
    return table.with_findings(note("annotation.joined", file=sheet.name, found=found, total=len(places)))


def _unversioned(names: Column) -> Column:
    """An Ensembl identifier means the same gene with or without its version."""
    return [name.partition(".")[0] if name.startswith("ENS") else name for name in names]


def _shared_columns(left: Table, right: Table, name: str) -> set[str]:
    """The outcome and other clinical columns that both tables have. Their outcomes must agree."""
    shared = [column for column in right.columns if column in left.columns]
    same = {column for column in shared if list(left.column(column)) == list(right.column(column))}
    for column in words.matching(shared, f"{words.OUTCOME}|{words.LIKELY_OUTCOME}"):
        pairs = zip(left.samples, left.column(column), right.column(column), strict=True)
        if differing := [sample for sample, a, b in pairs if a and b and a.casefold() != b.casefold()]:
            raise InputError(
                f'"{column}" in {name} disagrees with the other data for {listed(differing)}. '
                "Correct it, or keep that column in one file only."
            )
        same.add(column)
    return same


def _take(table: Table, rows: Ints) -> Table:
    def taken(columns: Mapping[str, Column]) -> dict[str, Column]:
        return {name: [cells[i] for i in rows] for name, cells in columns.items()}

    data = table.data.take(rows)
    return replace(
        table,
        data=data,
        ids=data.samples,
        clinical=taken(table.clinical),
        features_as_text=taken(table.features_as_text),
    )
