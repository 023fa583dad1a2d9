"""The clinical sheets of TCGA, as the GDC, Xena and cBioPortal write them, and what its barcodes add."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from fslib.dataset import vocabulary as words
from fslib.reading.grid.numerals import parse_numbers, spell
from fslib.reading.outcomes.follow_up import follow_up_pairs
from fslib.reading.roles.strays import set_aside
from fslib.reading.sample_sheets import barcodes
from fslib.reading.table import BOOKKEEPING, TISSUE, Column, Table

_FILE = "file.(id|name)"
_CASE = "(cases[.])?(case_)?submitter_id"
_VISIT = "(follow_ups[.])?days_to_follow_up"
_BOOKKEEPING = (
    "_genomic_id.*|_integration|_cohort|.*[._]unit|.*uuid|.*file.(name|id)|data.(category|type)|(.*_)?md5(sum)?"
    "|.*consent.*|form_completion.*|.*(created|updated)_datetime|(.*[.])?state|(.*[.])?icd_.*|is_ffpe"
    "|oct_embedded|vial_number|.*_indicator|system_version|.*_edition|.*_is_obfuscated|.*index_date"
    "|.*_dimension|initial_weight|(project|disease)_code|sample_type_id|.*submission_reason|sample_count"
    "|bcr_(followup|drug|radiation)_barcode|in_pancanpathways_freeze|days_to_collection|treatments[.].*"
    "|.*diagnosis_is_primary_disease|.*tumor_of_origin|.*(demographic|diagnos[ie]s|exposure|treatment)_id"
    "|(demographic|diagnoses|exposures)[.]submitter_id|somatic_status|.*lost_(to_)?follow_?up"
)
_ABOUT_THE_SPECIMEN = "(sample|tissue|specimen).type|tumor.descriptor|preservation.method"


def is_gdc_sheet(headings: Collection[str]) -> bool:
    """Whether it is the sample sheet of a download, or the GDC's or Xena's table of patients."""
    names = list(headings)
    is_of_files = len(words.matching(names, f"{_FILE}|case.id|sample.id")) == 4
    return is_of_files or bool(words.matching(names, f"{_CASE}|bcr_patient_barcode"))


def column_of_samples(headings: Collection[str], key: str) -> str | None:
    """If a GDC sample sheet was joined by its files' random names, the column that has the samples' own."""
    if not is_gdc_sheet(headings) or not words.fits(key, _FILE):
        return None
    return next(iter(words.matching(list(headings), "sample.id")), None)


def of_primary_disease(columns: Mapping[str, Column]) -> Mapping[str, Column]:
    """The GDC has rows for a patient's earlier cancers and relapses too, whose stage is not the sample's."""
    primary = words.matching(list(columns), ".*diagnosis_is_primary_disease")
    if not primary:
        return columns
    is_other = words.matches(columns[primary[0]], "false")
    of_diagnosis = [name for name in columns if name.startswith("diagnoses.") and "follow_up" not in name]
    blanked = {
        name: np.where(is_other, "", np.array(columns[name], object)).tolist() for name in of_diagnosis
    }
    return {**columns, **blanked}


def with_last_visits(clinical: Mapping[str, Column], visits: Mapping[str, Column]) -> Mapping[str, Column]:
    """The GDC's clinical.tsv, with each patient's latest day in the follow_up.tsv beside it."""
    our_cases = words.matching(list(clinical), _CASE)
    their_cases = words.matching(list(visits), _CASE)
    days = words.matching(list(visits), _VISIT)
    if not (our_cases and their_cases and days):
        return clinical
    latest = pd.Series(parse_numbers(visits[days[0]])).groupby(np.array(visits[their_cases[0]])).max()
    return {**clinical, days[0]: spell(latest.reindex(clinical[our_cases[0]]).to_numpy(float))}


def understood(table: Table) -> Table:
    """If barcodes name the samples: the table with their tissue, and without the project's bookkeeping."""
    if not barcodes.detail_of(table.samples) and not is_gdc_sheet(table.clinical):
        return table
    return _with_tissue(_without_bookkeeping(table))


def _without_bookkeeping(table: Table) -> Table:
    features = table.data.features
    is_moved = words.matches(features, _BOOKKEEPING) & ~np.isin(features, list(table.known_features))
    table = set_aside(table, dict.fromkeys(np.flatnonzero(is_moved).tolist(), BOOKKEEPING))
    # Most of the GDC's columns are empty. An empty time stays, so that its want can be explained.
    clinical = {name: cells for name, cells in table.clinical.items() if any(cells) or "days_to_last" in name}
    reasons = {name: why for name, why in table.reason_left_out.items() if name in clinical}
    reasons |= dict.fromkeys(words.matching(list(clinical), _BOOKKEEPING), BOOKKEEPING)
    return replace(table, clinical=clinical, reason_left_out=reasons)


def _with_tissue(table: Table) -> Table:
    """The tissue is the outcome if nothing else could be."""
    tissues = list(map(barcodes.tissue, table.ids or table.samples))
    if len(set(tissues) - {""}) < 2:
        return table
    rivals = ~words.matches(table.outcome_candidates, _ABOUT_THE_SPECIMEN)
    is_outcome = not rivals.any() and not follow_up_pairs(table)
    stated = table.stated_target or (TISSUE if is_outcome else None)
    return replace(table, clinical={**table.clinical, TISSUE: tissues}, stated_target=stated)
