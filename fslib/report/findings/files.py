"""Findings about how files were read: their cells, their sheets, and what was joined to what."""

from typing import Any

from fslib.errors import counted, listed
from fslib.report.findings.templates import Wording, quoted

Cells = dict[str, Any]  # their count, and their spellings, each with the first place where it stands


def _ambiguous_mark(file: str, cell: str, as_decimal: bool) -> str:
    meaning = "a decimal" if as_decimal else "a whole number with a thousands separator"
    return (
        f'In {file}, "{cell}" could be a decimal or a number in the thousands. Cells like it were '
        f"read as {meaning}. If that is wrong, save the file as an Excel workbook and open that."
    )


def _detection_limits(below: Cells, above: Cells, stated: Cells) -> str:
    meanings = [
        (below, "below detection, and counted as lower than any measured value"),
        (above, "above detection, and counted as higher than any measured value"),
        (stated, "beyond the range of the assay, and counted as the number given"),
    ]
    sentences = []
    for cells, meaning in meanings:
        if count := cells["count"]:
            verb = "was" if count == 1 else "were"
            sentences.append(f"{counted(count, 'cell')} {verb} {meaning}: {_spellings(cells, 4)}.")
    return " ".join([*sentences, "Such cells are not missing values."])


def _odd_cells(cells: Cells) -> str:
    return (
        f"{counted(cells['count'], 'cell')} among the numbers held no number, and will count as "
        f"missing: {_spellings(cells, 12)}. If there should be a value, correct the file."
    )


def _spellings(cells: Cells, most: int) -> str:
    examples = []
    for first in cells["spellings"]:
        more = f", and {first['count'] - 1:,} more" if first["count"] > 1 else ""
        examples.append(f'"{first["cell"]}" ({first["feature"]} in sample {first["sample"]}{more})')
    return listed(examples, most)


def _orientation(file: str, samples_in: str) -> str:
    return f"Each {samples_in.removesuffix('s')} of {file} was read as a sample."


def _guessed_orientation(file: str, samples_in: str) -> str:
    other = "columns" if samples_in == "rows" else "rows"
    return (
        f"{_orientation(file, samples_in)} That is a guess from its shape: if it is wrong, "
        f"say that the samples are in {other}."
    )


def _cls_order(file: str, meaning: dict[str, str], first: str) -> str:
    read_as = listed(f'{label} as "{name}"' for label, name in meaning.items())
    return (
        f"{file} was read as GSEA reads it, with the first name for the first label that appears: "
        f'{read_as}. Some programs mean 0 to be "{first}". If yours does, write the names of the '
        "classes in place of the numbers."
    )


def _ordered(left_out: list[str]) -> str:
    sentence = "The rows are treated as a time series, in the order of the file."
    if not left_out:
        return sentence
    return f"{sentence} Left out of the features as a time: {quoted(left_out)}. To use one, include it."


_JOINED = '{file} was joined by its column "{column}" to {count:counted sample}.'
_ANNOTATED = "{file} describes {found:,} of {total:counted feature}."

_CELLS: dict[str, Wording] = {
    "encoding": (
        '{file} is not UTF-8. Its encoding was guessed to be {encoding}, which gives "{example}". '
        "If that is garbled, state the encoding."
    ),
    "decimal_mark.ambiguous": _ambiguous_mark,
    "decimal_mark.mixed": (
        'In {file}, "{cell}" and cells like it were read as numbers in the thousands, because other '
        'cells have "{decimal}" as their decimal mark. If they are decimals, use one mark throughout.'
    ),
    "brackets": (
        'In {file}, "{cell}" and cells like it were read as negative, as in accounts. '
        "If the brackets mean something else, remove them."
    ),
    "detection_limits": _detection_limits,
    "odd_cells": _odd_cells,
    "cycles": (
        "The values are Ct, which falls as a gene rises. Directions, effects and plots are those of "
        "abundance, so an earlier Ct is called higher."
    ),
    "footnote": "{file} ends with {cells:quoted}, taken for a note because it has no values.",
    "stray_cells": "Left out as far from any table in {file}: the cells {cells:listed}.",
}
_TABLES: dict[str, Wording] = {
    "orientation": _orientation,
    "orientation.guessed": _guessed_orientation,
    "layout": (
        "{file} was read as its layout marks it: {count:counted sample} in {samples_in}, "
        "and measurements from row {first_row} on."
    ),
    "sheet.workbook": (
        '{file} has the sheets {sheets:listed}. The one that was read is "{sheet}". '
        "If another describes the samples, give the same workbook as the sample sheet."
    ),
    "sheet.tables": (
        '{file} holds the tables {sheets:listed}. The one that was read is "{sheet}"; choose another '
        "as you would a sheet. If another describes the samples, give the same file as the sample sheet."
    ),
    "hidden_sheet": "Hidden in {file}, and so passed over: {sheets:listed}. To read one, choose that sheet.",
    "quantity": (
        'The matrix "{quantity}" of {file} was read. You can choose another quantity: {others:quoted}.'
    ),
    "quantity.family": (
        'Of {file}, the columns of "{quantity}" were read. You can choose another quantity: {others:quoted}.'
    ),
    "passed_over": "Passed over in {file}, as not being a sample's file: {names:listed}.",
    "annotation.in_table": "In {file}, these describe the features and are not samples: {names:listed}.",
    "repeated_ids": (
        "In {file}, more than one sample is called {samples:listed}, so the repeats were numbered. "
        "If they are copies, leave them out."
    ),
    "identifier.arff": (
        "These attributes look like identifiers: {names:listed}. An identifier can seem to predict the "
        "outcome and says nothing about new samples, so leave them out unless they are measurements."
    ),
    "ordered": _ordered,
    "ordered.found": (
        "Each row is much like the one before it (correlation {likeness:.2f}), and so is its outcome. "
        "Shuffled folds would test on near copies of their training rows, so they are not used."
    ),
    "ordered.in_blocks": (
        "Each row is much like the one before it (correlation {likeness:.2f}), and the class seldom "
        "changes, so a drift alone could tell the classes apart. Are the rows in the order of time?"
    ),
    "time_column": (
        '"{column}" looks like a time. If the rows are readings taken one after another, treat them '
        "as a time series: neighbouring rows are alike, so shuffling them makes validation optimistic."
    ),
    "documents": (
        '"{column}" was read as documents in English. The features are the stems of their words, without '
        "e-mail headers, attachments, HTML, addresses and common words. No other column is a feature."
    ),
    "empty_documents": (
        "No term is left in {samples:counted document}: {samples:listed}. You may leave them out."
    ),
}


def _unmatched(samples: list[str], file: str = "every table") -> str:
    return (
        f"Left out for not being in {file}: {counted(len(samples), 'sample')}, {listed(samples, 20)}. "
        "Check the spelling of the names."
    )


def _layers(sizes: dict[str, int]) -> str:
    layers = listed((f"{name} ({counted(size, 'feature')})" for name, size in sizes.items()), 12)
    return f"Each of these is a layer, prepared and ranked on its own: {layers}."


_JOINS: dict[str, Wording] = {
    "sample_sheet": _JOINED,
    "sample_sheet.loose": (
        _JOINED + " Its names differ from the data's in capitals, punctuation or leading zeros; check them."
    ),
    "sample_sheet.by_position": "The labels of {file} were given to the samples in file order.",
    "sample_sheet.several_rows": (
        "{file} has several rows for a patient, which were made one. Set aside, because those rows differ "
        "in them: {columns:quoted}."
    ),
    "no_data.barcodes": "{file} lists {samples:counted other barcode}, with no data here.",
    "cls_order": _cls_order,
    "no_data": (
        "{file} lists {samples:counted sample} with no data: {samples:listed}. "
        "If they were measured, check the spelling."
    ),
    "conflict": (
        '"{column}" in {file} differs from the column of that name elsewhere, for {samples:listed}. '
        "The values in {file} are used; check which are right."
    ),
    "sheet_as_table": (
        "With {names:listed}, {file} looks like a sample sheet, but it was joined as measurements. If it "
        "only describes the samples, give it as the sample sheet."
    ),
    "unmatched_samples": _unmatched,
    "layers": _layers,
    "layers.stacked": (
        "The layers are taken as one assay, so all get one preparation. Unless they are parts of one, "
        "differences in depth or loading can then pass for signal."
    ),
    "annotation.joined": _ANNOTATED,
    "annotation.few": _ANNOTATED + " Check that it is for the same platform.",
}


WORDINGS = _CELLS | _TABLES | _JOINS
