"""NanoString nCounter: an RCC file for each sample, or the table that collects them."""

import re
from collections.abc import Mapping
from dataclasses import replace

from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.adapters.adapter import Extract, first_distinct, flagged
from fslib.reading.adapters.pages import Report, first_of, stepped, until_blank, up_to
from fslib.reading.adapters.sample_files import SampleFormat, SampleTable
from fslib.reading.containers.raw import RawSheet, Row

_NAME = "NanoString nCounter"
_CODE_CLASS = "Code ?Class"
_CONTROL_PROBES = {_CODE_CLASS: "positive|negative|ligation|spikein|binding|purification"}


def _without_control_probes(extract: Extract) -> Extract:
    """Housekeeping genes stay, since the counts are usually normalised by them."""
    controls = flagged(extract.annotation, _CONTROL_PROBES, len(extract.grid.header))
    return extract.without_features(controls, "control_probes")


class _Rcc(SampleFormat):
    def recognises(self, head: list[Row]) -> bool:
        return any(row[:1] == ["<Sample_Attributes>"] for row in head)

    def table(self, file: str, text: str) -> SampleTable:
        counts = _section(text, "Code_Summary")
        if not counts:
            raise InputError(f"{file} is an RCC file that is cut short, or has no counts. Copy it again.")
        if re.search(r"(?m)^Endogenous\ds,", counts):
            raise InputError(
                f"{file} is a PlexSet run, with several samples in a lane. Export it from nSolver."
            )
        return replace(super().table(file, counts), details=_attributes(text))

    def finished(self, extract: Extract) -> Extract:
        return _without_control_probes(extract)


def _section(text: str, name: str) -> str:
    start = re.search(f"<{name}>.*\n", text)
    end = text.find(f"</{name}>")
    if start and end >= 0:
        return text[start.end() : end].strip()
    return ""


def _attributes(text: str) -> Mapping[str, str]:
    details = {}
    for section, prefix in {"Sample_Attributes": "Sample", "Lane_Attributes": "Lane"}.items():
        for line in _section(text, section).splitlines():
            key, _, value = line.partition(",")
            details[f"{prefix} {key}" if key in ("ID", "Date") else key] = value.strip(" ,")
    return details


def _is_collection(page: RawSheet) -> bool:
    return page.has_row(_CODE_CLASS, "(Gene )?Name", "Accession.*") and not page.has_row("Count")


def _read_collection(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    page = recognised[0]
    rows = page.stream()
    top = up_to(page.file, rows, _CODE_CLASS)
    width = max(map(len, top))
    measured = [j for j in range(3, width) if any(any(row[j : j + 1]) for row in top)]
    block = stepped(page.file, top, until_blank(rows), measured)
    annotation = dict(block.left)
    names = first_of(annotation, "(Gene )?Name")
    if names is None:
        raise InputError(f"In {page.file}, the probes have no names. Export it again.")
    samples = first_distinct(first_of(block.above, "Sample ID"), first_of(block.above, "File name"))
    extract = Extract(
        block.grid.flipped(list(names)),
        samples or block.grid.header,
        source=note("platform.reporters"),
        annotation={heading: cells for heading, cells in annotation.items() if cells is not names},
        clinical=block.above,
        sheet=page.title,
    )
    return _without_control_probes(extract)


ADAPTERS = (
    _Rcc(
        name=_NAME,
        kind="genes",
        feature="Name",
        quantities={"counts": "Count"},
        annotation=("CodeClass", "Accession"),
    ),
    Report(name=_NAME, kind="genes", recognises=_is_collection, read=_read_collection, samples_in="columns"),
)
