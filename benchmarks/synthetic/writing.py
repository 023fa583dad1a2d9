"""Save a study as its user would bring it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .columns import Columns, word_columns
from .measurements import Study
from .naming import Names, name_study, pick
from .truth import Truth
from .vocabulary import read_vocabulary

# Each has a suffix, a separator and a decimal mark.
DIALECTS = [("csv", ",", "."), ("csv", ",", "."), ("tsv", "\t", "."), ("csv", ";", ",")]


@dataclass(frozen=True)
class Style:
    """How the files are laid out."""

    samples_in: str
    has_sheet: bool
    is_shuffled: bool  # the samples and the features
    clinical_last: bool
    dialect: tuple[str, str, str]
    missing: str
    undetected: str


@dataclass(frozen=True)
class Written:
    """A study on disk.

    Attributes
    ----------
    tables : one for each cohort.
    options : all that the user says unasked, which is the outcome and any sample sheets.
    """

    tables: list[Path]
    options: dict[str, Any]
    truth: Truth
    style: Style


def write(study: Study, folder: Path, vocabulary: str = "tuning", way: int = 0) -> Written:
    """Write the study's files. Each `way` draws another language and style for the same numbers."""
    design = study.design
    known = read_vocabulary(vocabulary)
    names = name_study(study, known)
    rng = design.random(f"way {way}")
    words = pick(known["languages"], rng)
    columns = word_columns(study, names, words, rng)
    style = _draw_style(words, rng)

    folder.mkdir(parents=True, exist_ok=True)
    clinical, features = _as_text(study, names, columns, style, rng)
    suffix = style.dialect[0]
    tables, sheets = [], []
    for name, rows in _files(study, names, style, rng).items():
        parts = [features.iloc[rows]]
        if style.has_sheet:
            sheets.append(folder / f"{name}_samples.{suffix}")
            _save(clinical.iloc[np.sort(rows)], sheets[-1], style)
        else:
            parts.insert(int(style.clinical_last), clinical.iloc[rows])
        table = pd.concat(parts, axis=1)
        if style.samples_in == "columns":
            table = table.T.rename_axis(words["feature"] if style.has_sheet else table.index.name)
        tables.append(folder / f"{name}.{suffix}")
        _save(table, tables[-1], style)

    markers = tuple(names.features[position] for position in study.markers)
    truth = Truth(design, markers, columns.headings, columns.levels, names.patient_rule, style.samples_in)
    return Written(tables, truth.outcome | ({"labels": sheets} if sheets else {}), truth, style)


def _draw_style(words: dict[str, Any], rng: np.random.Generator) -> Style:
    has_sheet = rng.random() < 0.3
    return Style(
        samples_in="columns" if rng.random() < (0.7 if has_sheet else 0.15) else "rows",
        has_sheet=has_sheet,
        is_shuffled=rng.random() < 0.4,
        clinical_last=rng.random() < 0.2,
        dialect=pick(DIALECTS, rng),
        missing=pick(["", "NA"], rng),
        undetected=pick(words["undetected"], rng),
    )


def _as_text(
    study: Study, names: Names, columns: Columns, style: Style, rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give the cells of the clinical columns, and those of the features."""

    def text(cell: Any) -> str:
        if isinstance(cell, str):
            return cell
        if np.isnan(cell):
            return style.missing
        if cell == -np.inf:
            return style.undetected
        return f"{cell:.12g}".replace(".", style.dialect[2])

    samples = pd.Index(names.samples, name=columns.headings["sample"])
    clinical = columns.cells.rename(columns=columns.headings).set_axis(samples)
    features = pd.DataFrame(study.values, samples, names.features)
    if style.is_shuffled:
        clinical = clinical.sample(frac=1, axis=1, random_state=rng)
        features = features.sample(frac=1, axis=1, random_state=rng)
    return clinical.map(text), features.map(text)


def _files(study: Study, names: Names, style: Style, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Give each table's name and its samples, in their order."""
    order = rng.permutation(len(names.samples)) if style.is_shuffled else np.argsort(names.samples)
    if "cohort" not in study.samples or study.design.has("merged_cohorts"):
        return {"study": order}
    cohorts = study.samples["cohort"].to_numpy()[order]
    return {f"cohort{cohort + 1}": order[cohorts == cohort] for cohort in np.unique(cohorts)}


def _save(table: pd.DataFrame, path: Path, style: Style) -> None:
    table.to_csv(path, sep=style.dialect[1])
