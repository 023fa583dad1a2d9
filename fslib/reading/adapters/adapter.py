"""What every adapter has and returns, and the one way from there to a Table."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from fslib.arrays import Mask
from fslib.dataset import vocabulary as words
from fslib.errors import InputError, listed
from fslib.findings import Finding, note, warning
from fslib.reading.formats.general import table_of_rows
from fslib.reading.formats.orientation import Hints
from fslib.reading.grid.cells import CellGrid
from fslib.reading.table import INSTRUMENT_RECORD, Column, Table, blank_missing, kept

_INSTRUMENT_RECORD = (
    r"(.*[^a-z])?(qc|plate|well|lane|scanner|slide|subarray|barcode|fov|injection|cartridge|dilution).*"
    r"|.*(normscale|normalization|fractionused|rowcheck|rundate|warning|flag|density|position).*"
    r"|index|channel|owner|run.day|file.(name|type|version)|sample.?(type|date)|generlf|systemapf"
)
QUALITY_CHECK = "qc warning.*|sample ?qc|rowcheck"
FAILED_CHECK = {QUALITY_CHECK: "warn(ing)?|fail|flag"}
_RUN_EXTENSION = r"(\.sorted|_?Aligned.*)?\.[bs]am$|(?i:\.(raw|d|wiff2?|mzx?ml|dia|htrms|cdf))+$"


@dataclass(frozen=True, kw_only=True)
class Adapter:
    """The knowledge of one program's export. Patterns match whole headings, in any case."""

    name: str  # of the platform; the adapters for one program's several exports share it
    kind: str  # of its features, as in `Dataset.feature_kind`


@dataclass(frozen=True, kw_only=True)
class Tabular(Adapter):
    """An export with one row of headings, whether wide or long."""

    feature: tuple[str, ...]  # the heading of the feature names, best first
    annotation: tuple[str, ...] = ()
    dropped: Mapping[str, str] = field(default_factory=dict)  # rows to leave out, as in `flagged`
    dropped_as: str = "decoys"
    zero_is_missing: bool = False
    paths: bool = False  # the samples are named by the paths of their raw files


@dataclass(frozen=True)
class Extract:
    """The measurements that an adapter found, and what stood around them."""

    grid: CellGrid  # a row for each sample, under a header of feature names
    samples: Column | None  # None if the file does not name them
    source: Finding  # a note of where the values came from, to which `to_table` adds what all sources share
    quantity: str | None = None
    quantities: tuple[str, ...] = ()
    annotation: Mapping[str, Column] = field(default_factory=dict)
    clinical: Mapping[str, Column] = field(default_factory=dict)
    target: str | None = None  # the outcome, if the format says which column it is
    zero_is_missing: bool = False
    sheet: str | None = None  # of a workbook, if the others were not used
    sheets: tuple[str, ...] = ()  # the choices for `sheet`
    headings: Mapping[str, str] = field(default_factory=dict)  # as `Table.sample_of_heading`
    findings: tuple[Finding, ...] = ()

    def with_findings(self, *findings: Finding) -> Self:
        return replace(self, findings=(*self.findings, *findings))

    def without_samples(self, unwanted: Mask, reason: str) -> Self:
        """Set samples aside, and say so. `report/findings/platforms.py` words each reason."""
        if not unwanted.any() or self.samples is None:
            return self
        return replace(
            self,
            grid=self.grid.keep(~unwanted),
            samples=kept(self.samples, ~unwanted),
            clinical={name: kept(cells, ~unwanted) for name, cells in self.clinical.items()},
        ).with_findings(note("platform.samples_left_out", reason=reason, names=kept(self.samples, unwanted)))

    def without_features(self, unwanted: Mask, reason: str) -> Self:
        """Set features aside, and say so."""
        if not unwanted.any():
            return self
        names = kept(self.grid.header, unwanted)
        return replace(
            self,
            grid=self.grid.keep(columns=~unwanted),
            annotation={name: kept(cells, ~unwanted) for name, cells in self.annotation.items()},
        ).with_findings(note("platform.features_left_out", reason=reason, names=names))


def to_table(extract: Extract, platform: str | None, kind: str) -> Table:
    """The extract as a Table, whose findings say what was read and what was left out."""
    extract = extract.without_samples(_hold_only_words(extract.grid), "words")
    grid = extract.grid
    if not grid.numbers.size:
        causes = [finding.message for finding in extract.findings]
        advice = "Check that the whole run was exported."
        raise InputError(" ".join([f"{grid.name} has no measured samples.", *causes, advice]))
    # The adapter knows that these are features, so none is left out for the look of its name. The exceptions
    # are what people add by hand: a row of classes, of totals or, with no name, of units.
    added = words.matching(grid.header, f"|{words.OUTCOME}|{words.SUMMARY}")
    hints = Hints(features=frozenset(grid.header).difference(added))
    table = table_of_rows(grid, extract.samples, extract.annotation, hints)
    findings = tuple(finding for finding in table.data.findings if finding.kind != "annotation")
    data = replace(
        table.data, platform=platform, feature_kind=kind, quantity=extract.quantity, findings=findings
    )
    if extract.zero_is_missing:
        zeros = data.values == 0
        zeros[:, list(data.categories)] = False
        data = replace(data, values=np.where(zeros, np.nan, data.values))
    clinical = {name: blank_missing(cells) for name, cells in extract.clinical.items()}
    clinical = {name: cells for name, cells in clinical.items() if name and any(cells)}
    records = words.matching(list(clinical), _INSTRUMENT_RECORD) if platform else []
    worded = {data.features[j] for j in data.categories}
    table = replace(
        table,
        data=data,
        clinical={**table.clinical, **clinical},
        reason_left_out={**table.reason_left_out, **dict.fromkeys(records, INSTRUMENT_RECORD)},
        features_as_text={
            name: cells for name, cells in table.features_as_text.items() if name in worded or not platform
        },
        stated_target=extract.target,
        samples_in="columns",
        quantities=extract.quantities,
        sample_of_heading=extract.headings,
        sheet=extract.sheet,
        sheets=extract.sheets if extract.sheet else (),
    )
    table = table.with_findings(_how_it_was_read(extract, platform), *extract.findings)
    if failed := kept(table.samples, flagged(clinical, FAILED_CHECK, len(table.samples))):
        return table.with_findings(
            warning("platform.failed_checks", {"drop_samples": failed}, samples=failed)
        )
    return table


def choose_quantity(file: str, offered: Sequence[str], wanted: str | None) -> str:
    """The quantity that the user named, whatever its capitals, or else the first on offer."""
    if wanted is None:
        return offered[0]
    for quantity in offered:
        if quantity.casefold() == wanted.casefold():
            return quantity
    if words.is_cycle(wanted) and words.is_cycle(offered[0]):  # Each maker has its own name for Ct.
        return offered[0]
    choices = listed((f'"{quantity}"' for quantity in offered), 20)
    raise InputError(f'{file} has no quantity "{wanted}". Choose from: {choices}.')


def find_column(header: Sequence[str], *patterns: str) -> int | None:
    """The first column that fits the first of these patterns that any column fits."""
    for pattern in patterns:
        found = words.matches(header, words.loosely(pattern))
        if found.any():
            return int(found.argmax())
    return None


def flagged(columns: Mapping[str, Column], rules: Mapping[str, str], count: int) -> Mask:
    """Which of `count` entries a rule picks out. A rule gives a heading's pattern and its cells' pattern."""
    found = np.zeros(count, bool)
    for heading, cell in rules.items():
        for name in words.matching(list(columns), words.loosely(heading)):
            found |= words.matches(columns[name], cell)
    return found


def told_apart(names: Column, identifiers: Column) -> list[str]:
    """The names, with its identifier after each one that is blank, unknown or repeated."""
    counts = Counter(names)
    distinct = []
    for name, identifier in zip(names, identifiers, strict=True):
        if counts[name] > 1 or name.casefold() in ("", "unknown"):
            name = f"{name} {identifier}".strip()
        distinct.append(name)
    return distinct


def run_names(paths: Column) -> list[str]:
    """Sample names from the paths of raw files, provided that they stay distinct."""
    parts = [re.split(r"[/\\]", path) for path in paths]
    files = [re.sub(_RUN_EXTENSION, "", part[-1]) for part in parts]
    # Aligners give every file one name, in a folder for each sample.
    folders = [part[-2] if len(part) > 1 else "" for part in parts]
    return first_distinct(files, folders) or list(paths)


def first_distinct(*candidates: Column | None) -> list[str]:
    """The first of these lists of names that has no blank and no repeat, or else nothing."""
    for names in filter(None, candidates):
        if all(names) and len(set(names)) == len(names):
            return list(names)
    return []


def _hold_only_words(grid: CellGrid) -> Mask:
    """The samples that are really remarks."""
    found = np.zeros(len(grid.numbers), bool)
    for i in np.unique(grid.rows[grid.words]).tolist():
        found[i] = np.isnan(grid.numbers[i]).all()
    return found


def _how_it_was_read(extract: Extract, platform: str | None) -> Finding:
    facts = {
        "file": extract.grid.name,
        "platform": platform,
        "quantity": extract.quantity,
        "other_quantities": [name for name in extract.quantities if name != extract.quantity],
        "zero_is_missing": extract.zero_is_missing,
    }
    return replace(extract.source, facts=facts | extract.source.facts)
