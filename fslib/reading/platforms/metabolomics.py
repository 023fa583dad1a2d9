"""Metabolon's reports, MS-DIAL's alignments and MZmine's feature tables."""

import re
from dataclasses import replace

from fslib.dataset import vocabulary as words
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.adapters.adapter import Extract, choose_quantity, find_column, flagged, told_apart
from fslib.reading.adapters.pages import Report, first_of, stepped, until_blank, up_to
from fslib.reading.adapters.wide import Wide
from fslib.reading.containers.raw import RawSheet, Row, fitted
from fslib.reading.table import Column

_BIOCHEMICAL = "BIOCHEMICAL( NAME)?"
_PARENT = "PARENT_SAMPLE_NAME"
_BLANK_OR_QC = r"(.*[^a-z])?(blank|qc)([^a-z].*)?"


def _read_metabolon(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    """The older report: a sheet for each scaling, with the samples' details stepped above the metabolites."""
    sheets = {page.title or "the report": page for page in recognised}
    offered = sorted(sheets, key=lambda title: not title.lower().startswith("orig"))
    quantity = choose_quantity(pages[0].file, offered, quantity)
    page = sheets[quantity]
    rows = page.stream()
    top = up_to(page.file, rows, _BIOCHEMICAL)
    labels = _label_column(top)
    if labels is None:
        raise InputError(
            f"In {page.file}, the samples' details are missing above the header. Export it again."
        )
    measured = [j for j in range(labels + 1, len(top[-1])) if any(row[j : j + 1] != [""] for row in top)]
    block = stepped(page.file, top, until_blank(rows), measured, labels)
    clinical = dict(block.above)
    annotation = dict(block.left)
    # One cell heads both the row of groups and the last column: "Group    HMDB_ID".
    if corner := re.fullmatch(r"(?i)(group)\s+(.+)", top[-1][labels]):
        clinical[corner[1]] = block.grid.header
        annotation[corner[2]] = annotation.pop(top[-1][labels])
    names = annotation.pop(top[-1][find_column(top[-1], _BIOCHEMICAL) or 0], None)
    if names is None:
        raise InputError(f"In {page.file}, the metabolites' names stand among the samples. Export it again.")
    identifiers = first_of(annotation, "COMP ID") or _numbers(len(names))
    return Extract(
        block.grid.flipped(told_apart(names, identifiers)),
        first_of(clinical, "SAMPLE NAME", _PARENT, "CLIENT IDENTIFIER", "SAMPLE ID") or block.grid.header,
        source=note("platform.sheet") if page.title else note("platform.block"),
        quantity=quantity,
        quantities=tuple(offered),
        annotation=annotation,
        clinical=clinical,
    )


def _is_metabolon(page: RawSheet) -> bool:
    if not page.has_row(_BIOCHEMICAL, "(SUPER|SUB) PATHWAY|COMP ID"):
        return False
    return _label_column(up_to(page.file, iter(page.head), _BIOCHEMICAL)) is not None


def _is_metabolon_data(page: RawSheet) -> bool:
    """The newer data tables have a row for each sample, and a column for each chemical's number."""
    header = page.head[0] if page.head else []
    return header[:1] == [_PARENT] and len(header) > 1 and all(cell.isdigit() for cell in header[1:] if cell)


def _read_metabolon_data(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    sheets = {page.title or "the table": page for page in recognised}
    # The usual one corrects for the batch and has nothing imputed.
    offered = sorted(sheets, key=lambda title: ("imput" in title.lower(), "batch" not in title.lower()))
    quantity = choose_quantity(pages[0].file, offered, quantity)
    page = sheets[quantity]
    rows = page.stream()
    header = next(rows)
    measured = [j for j, heading in enumerate(header) if j and heading]
    block = stepped(page.file, [header], until_blank(rows), measured)
    samples = block.left[_PARENT]
    annotation = _looked_up([p for p in pages if p.has_row("CHEM_ID")], "CHEM_ID", block.grid.header)
    about_samples = [p for p in pages if p.has_row(_PARENT) and not _is_metabolon_data(p)]
    names = first_of(annotation, "CHEMICAL_NAME") or [""] * len(measured)
    annotation.pop("CHEMICAL_NAME", None)
    return Extract(
        replace(block.grid, header=told_apart(names, block.grid.header)),
        samples,
        source=note("platform.sheet") if page.title else note("platform.chemicals"),
        quantity=quantity,
        quantities=tuple(offered),
        annotation=annotation,
        clinical=_looked_up(about_samples, _PARENT, samples),
    )


def _looked_up(pages: list[RawSheet], key: str, names: Column) -> dict[str, Column]:
    """The other columns of the first of these sheets, in the order of `names` in its column `key`."""
    if not pages or key not in pages[0].head[0]:
        return {}
    header, *rows = pages[0].stream()
    place = header.index(key)
    blank = [""] * len(header)
    by_name = {fitted(row, len(header))[place]: fitted(row, len(header)) for row in rows}
    found = [by_name.get(name, blank) for name in names]
    return {heading: [row[j] for row in found] for j, heading in enumerate(header) if heading and j != place}


def _is_msdial(page: RawSheet) -> bool:
    return page.has_row("Alignment ID", "Average Mz|Quant mass|Average Rt.*", "Metabolite name")


def _read_msdial(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    page = recognised[0]
    rows = page.stream()
    top = up_to(page.file, rows, "Alignment ID")
    header = top[-1]
    labels = find_column(header, "(MS.MS|EI) spectrum")
    if labels is None:
        labels = _label_column(top)
    if labels is None or labels <= (find_column(header, "Alignment ID") or 0):
        raise InputError(
            f"{page.file} looks like an MS-DIAL alignment, but nothing shows where its samples begin. "
            "Export it again, or mark the table on the raw sheet (--layout)."
        )
    # After the samples come the mean and the standard deviation of each class.
    summaries = {j for row in top[:-1] for j, cell in enumerate(row) if cell in ("Average", "Stdev")}
    measured = [j for j in range(labels + 1, len(header)) if header[j] and j not in summaries]
    block = stepped(page.file, top, until_blank(rows), measured, labels)
    identifiers = first_of(block.left, "Alignment ID") or _numbers(len(block.grid.numbers))
    names = first_of(block.left, "Metabolite name") or [""] * len(identifiers)
    described = "alignment id|average.*|quant mass|adduct.*|formula|ontology|inchikey"
    extract = Extract(
        block.grid.flipped(told_apart(names, identifiers)),
        block.grid.header,
        source=note("platform.peaks"),
        annotation={name: block.left[name] for name in words.matching(list(block.left), described)},
        clinical=block.above,
        sheet=page.title,
    )
    # The class is the user's own word, and "Standard" there may be an arm of the study.
    rules = {"file type": "qc|blank|standard", "class|qc": "qc|blank"}
    return extract.without_samples(flagged(block.above, rules, len(measured)), "standards")


def _label_column(top: list[Row]) -> int | None:
    """The column of a stepped header's labels.

    In a stepped header, the row just above the header begins with its label, some way in.
    """
    row_above = top[-2] if len(top) > 1 else []
    filled = [j for j, cell in enumerate(row_above) if cell]
    if len(filled) < 2 or not 0 < filled[0] < len(top[-1]) - 1:
        return None
    return filled[0]


def _numbers(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


ADAPTERS = (
    Report(
        name="Metabolon",
        kind="metabolites",
        recognises=_is_metabolon,
        read=_read_metabolon,
        samples_in="columns",
    ),
    Report(
        name="Metabolon",
        kind="metabolites",
        recognises=_is_metabolon_data,
        read=_read_metabolon_data,
        samples_in="rows",
    ),
    Report(
        name="MS-DIAL", kind="metabolites", recognises=_is_msdial, read=_read_msdial, samples_in="columns"
    ),
    Wide(
        name="MZmine",
        kind="metabolites",
        signature=("row m.z",),
        feature=("row ID", "row m.z"),
        quantities={"Peak area": "(.+) Peak area", "Peak height": "(.+) Peak height"},
        annotation=("row m.z", "row retention time", "row identity.*", "best ion"),
        controls=_BLANK_OR_QC,
        paths=True,
    ),
    Wide(
        name="MZmine",
        kind="metabolites",
        signature=("mz",),
        feature=("id",),
        quantities={"area": "datafile[:.](.+)[:.]area", "height": "datafile[:.](.+)[:.]height"},
        annotation=("mz", "rt", ".*compound_name"),
        controls=_BLANK_OR_QC,
        paths=True,
    ),
)
