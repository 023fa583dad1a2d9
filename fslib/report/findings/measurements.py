"""Findings about the measurements, and about the genes that they are of."""

from typing import Any

from fslib.errors import counted, listed
from fslib.report.findings.templates import Wording

_MOST_CELLS = 5


def _constant(constant: list[str], empty: list[str]) -> str:
    parts = []
    for what, names in {"the same in every sample": constant, "empty": empty}.items():
        if names:
            verb = "is" if len(names) == 1 else "are"
            parts.append(f"{counted(len(names), 'feature')} {verb} {what} ({listed(names)})")
    return f"{', and '.join(parts)}. Such features never reach a panel; nothing needs doing."


def _missing_cells(share: float, set_aside: list[str], limit: float) -> str:
    sentences = f"{share:.0%} of the cells are missing. They are filled in, inside each fold."
    if not set_aside:
        return sentences
    return (
        f"{sentences} The suggested preparation sets aside the {counted(len(set_aside), 'feature')} missing "
        f"in more than {limit:.0%} of the samples: {listed(set_aside)}."
    )


def _needs_log(transform: str) -> str:
    from fslib.dataset.preparing.preparation import TRANSFORMS  # Late, since it imports NumPy.

    kind = "counts" if transform == "log_cpm" else "intensities"
    return (
        f"The values look like raw {kind}, where a few large ones would outweigh the rest. They need a "
        f"log, so fslib uses {TRANSFORMS[transform]} unless you change the preparation."
    )


def _mistyped_cells(cells: list[dict[str, Any]]) -> str:
    named = listed((_far_cell(**cell) for cell in cells), _MOST_CELLS)
    return (
        f"Far from every other value, and perhaps mistyped: {named}. One such cell "
        "can hide a good marker. If it is a mistake, correct or empty it in the file."
    )


def _mistyped_outcome(column: str, **facts: Any) -> str:
    cell = _far_cell(f'"{column}"', **facts)
    return (
        f"One outcome is far from all the others, and perhaps mistyped: {cell}. It outweighs every other "
        "sample, in the choice of features and in the estimate. Correct it, or leave the sample out."
    )


def _far_cell(column: str, sample: str, value: float, low: float, high: float) -> str:
    return f"{column} is {value:.10g} in sample {sample} (the others run from {low:.3g} to {high:.3g})"


def _genes(found: int, total: int, species: str, identifiers: str) -> str:
    return (
        f"{found:,} of {counted(total, 'feature')} were recognised as {species} genes, "
        f"from {_title(identifiers)}."
    )


def _unknown_genes(examples: list[str], identifiers: str) -> str:
    return (
        f"The features' names, such as {listed(examples)}, are not human or mouse "
        f"{_title(identifiers)}, so they are shown as they stand. Check the kind of identifier."
    )


def _title(identifiers: str) -> str:
    from fslib.genes.identifiers import KINDS  # Late, since it imports Arrow.

    return KINDS[identifiers].title


WORDINGS: dict[str, Wording] = {
    "constant": _constant,
    "missing_cells": _missing_cells,
    "missing_code": (
        "{code:g} stands far from every other value, so it was taken as a code for missing, "
        "in {names:listed}."
    ),
    "mistyped_cell": _mistyped_cells,
    "mistyped_outcome": _mistyped_outcome,
    "outliers": (
        "Far from the other samples in most features: {samples:listed}. "
        "Check for a failed assay or other units, and leave a sample out only if you find such a cause."
    ),
    "needs_log": _needs_log,
    "duplicate_features": (
        "More than one feature is called {names:listed}. All are kept, numbered on screen and under "
        "their own names in exports. If they are copies, remove the extra ones from the file."
    ),
    "excel_dates": (
        "Excel seems to have turned gene names into dates or numbers: {names:listed}. "
        "The values are intact, but the names cannot be recovered from this file. Export it again from "
        "its source, and import the names into Excel as text."
    ),
    "genes": _genes,
    "genes.unknown": _unknown_genes,
    "repeated_genes": (
        "There is more than one feature for {genes:counted gene} ({genes:listed 3}), so a panel may hold "
        "one gene twice."
    ),
    "collapsed": (
        "Each gene keeps one feature, the one with the highest mean over all samples, "
        "which leaves out {dropped:counted feature}."
    ),
}
