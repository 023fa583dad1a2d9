"""Olink and SomaScan, which measure thousands of proteins by what binds to them."""

import re
from dataclasses import replace

import numpy as np

from fslib.arrays import Mask
from fslib.dataset import vocabulary as words
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.adapters.adapter import Extract, flagged, told_apart
from fslib.reading.adapters.long import Long
from fslib.reading.adapters.pages import Report, first_of, stepped, until_blank, up_to
from fslib.reading.adapters.pivoting import Measurements
from fslib.reading.containers.raw import RawSheet, fitted

_OLINK_ID = "Olink ?ID"
_OLINK_CONTROL_SAMPLE = (
    r"(control.sample|sample.control|(neg(ative)?|plate).(control|ctrl))([^a-z].*)?|ipc[-_ \d]*"
)
_OLINK_CONTROL_ASSAY = r"(inc(ubation)?|det(ection)?|ext(ension)?|amp(lification)?).(ctrl|control).*"
_OLINK_WARNING = {"Assay ?(Warning|QC)": "warn(ing)?|fail|excluded"}
_OLINK_FOOTER = (
    r".*lod|missing data freq.*|normali[sz]ation|[lu]loq|assay warning|lowest quantifiable level|bim?odal.*"
)


def _finished_olink(extract: Extract, warned: Mask) -> Extract:
    """Features arrive named by OlinkID. They take the assay's name, which may be on several panels."""
    annotation = dict(extract.annotation)
    identifiers = extract.grid.header
    assays = first_of(annotation, "Assay") or [""] * len(identifiers)
    annotation.pop("Assay", None)
    extract = replace(
        extract,
        grid=replace(extract.grid, header=told_apart(assays, identifiers)),
        annotation={"OlinkID": identifiers, **annotation},
    )
    is_control = words.matches(assays, _OLINK_CONTROL_ASSAY)
    extract = extract.without_features(is_control, "control_assays")
    extract = extract.without_features(warned[~is_control], "assay_warnings")
    controls = words.matches(extract.samples or [], _OLINK_CONTROL_SAMPLE)
    return extract.without_samples(controls, "control_samples")


def _finished_olink_long(extract: Extract, measured: Measurements) -> Extract:
    warned = measured.features[measured.flagged(_OLINK_WARNING)].unique().tolist()
    return _finished_olink(extract, np.isin(extract.grid.header, warned))


def _is_olink_wide(page: RawSheet) -> bool:
    return page.starts_a_row(_OLINK_ID) and page.starts_a_row("Assay")


def _read_olink_wide(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    page = recognised[0]
    rows = page.stream()
    top = up_to(page.file, rows, _OLINK_ID)
    header = top[-1]
    measured = [j for j, cell in enumerate(header) if re.fullmatch(r"OID\d+", cell)]
    assays = fitted(next((row for row in top if row[:1] == ["Assay"]), []), len(header))
    panels = fitted(next((row for row in top if row[:1] == ["Panel"]), []), len(header))
    records = [j for j, cell in enumerate(assays) if re.fullmatch("(?i)plate.?id|qc.warning", cell)]
    not_a_sample = re.compile(f"|unit|{_OLINK_FOOTER}", re.IGNORECASE)
    filled = [row for row in rows if row]
    samples = [row for row in filled if not not_a_sample.fullmatch(row[0])]
    footer = {row[0]: fitted(row, len(header)) for row in filled if not_a_sample.fullmatch(row[0])}
    block = stepped(page.file, top, samples, measured)
    clinical = {}
    for j in records:
        name = assays[j]
        if assays.count(name) > 1:
            name += f" ({panels[j]})"
        clinical[name] = [fitted(row, len(header))[j] for row in samples]
    stated = re.search(r"(?i)\b(npx|ct|quantified)\b", " ".join(row[0] for row in top[1:2] if row))
    quantity = stated[1] if stated else "NPX"
    described = words.matching(list(block.above), "panel|assay|uniprot.*")
    extract = Extract(
        block.grid,
        [row[0] for row in samples],
        source=note("platform.assays"),
        quantity=quantity,
        quantities=(quantity,),
        annotation={name: block.above[name] for name in described},
        clinical=clinical,
        sheet=page.title,
    )
    return _finished_olink(extract, flagged(footer, _OLINK_WARNING, len(header))[measured])


def _is_adat(page: RawSheet) -> bool:
    return page.starts_a_row(r"\^HEADER")


def _read_adat(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    """Rows about the aptamers are stepped above the samples' header, with their labels in one column."""
    page = recognised[0]
    rows = page.stream()
    up_to(page.file, rows, r"\^TABLE_BEGIN")
    table = until_blank(rows)
    top = []
    for row in table:
        top.append(row)
        if row[0]:
            break
    identifiers = next((row for row in top if "SeqId" in row), None)
    if identifiers is None or len(top) < 2:
        raise InputError(f"{page.file} is an ADAT file without its row of SeqIds. Ask for the file again.")
    labels = identifiers.index("SeqId")
    measured = [j for j in range(labels + 1, len(identifiers)) if identifiers[j]]
    block = stepped(page.file, top, table, measured, labels)
    renamed = {"EntrezGeneSymbol": "symbol", "TargetFullName": "description"}
    described = words.matching(list(block.above), "target(fullname)?|uniprot|entrezgene.*|organism")
    extract = Extract(
        replace(block.grid, header=list(block.above["SeqId"])),
        first_of(block.left, "SampleId", "SampleName", "Barcode"),
        source=note("platform.aptamers"),
        annotation={renamed.get(name, name): block.above[name] for name in described},
        clinical={name: cells for name, cells in block.left.items() if name != "SampleId"},
    )
    not_proteins = {"Type": "spuriomer|hybridization control.*|non-.*|deprecated"}
    extract = extract.without_features(flagged(block.above, not_proteins, len(measured)), "control_aptamers")
    # SomaDataIO keeps the human proteins. The others, such as Fc_MOUSE, serve the assay.
    organisms = first_of(extract.annotation, "Organism") or []
    is_human = words.matches(organisms, "human|homo sapiens")
    if is_human.any():
        extract = extract.without_features(~is_human, "not_human")
    controls = flagged(block.left, {"SampleType": "calibrator|qc|buffer|blank"}, len(block.grid.numbers))
    return extract.without_samples(controls, "calibrators")


ADAPTERS = (
    Long(
        name="Olink",
        kind="proteins",
        sample=("Sample ?ID",),
        feature=(_OLINK_ID,),
        quantities=("NPX", "Quantified ?value", "PCNormalizedNPX", "ExtNPX", "Count", "Ct"),
        annotation=("Assay", "UniProt", "Panel", "Unit"),
        dropped={"Sample ?Type": ".*control|calibrator", "Assay ?Type": ".*ctrl"},
        dropped_as="control_rows",
        finish=_finished_olink_long,
    ),
    Report(
        name="Olink", kind="proteins", recognises=_is_olink_wide, read=_read_olink_wide, samples_in="rows"
    ),
    Report(name="SomaScan", kind="proteins", recognises=_is_adat, read=_read_adat, samples_in="rows"),
)
