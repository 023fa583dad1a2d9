"""Protein tables from MaxQuant, FragPipe, Spectronaut, DIA-NN and Proteome Discoverer."""

import re
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pandas as pd

from fslib.dataset import vocabulary as words
from fslib.reading.adapters.adapter import Extract, find_column, run_names
from fslib.reading.adapters.long import Long
from fslib.reading.adapters.pivoting import Measurements
from fslib.reading.adapters.wide import Family, Wide, without_text_columns
from fslib.reading.grid.cells import CellGrid

_SPECTRONAUT_QUANTITIES = ("PG.Quantity", "PG.MS2Quantity", "PG.MS1Quantity", "PG.Log2Quantity", "PG.IBAQ")
_SPECTRONAUT_GROUP = ("PG.ProteinGroups", "PG.ProteinAccessions", "PG.UniProtIds", "PG.Genes")
_SPECTRONAUT_ANNOTATION = ("PG.Genes", "PG.ProteinDescriptions", "PG.ProteinNames", "PG.Organisms")
_RUN_NUMBER = r"(?:\[\d+\] |X\.\d+\.\.)?"  # "[1] ", which R rewrites as "X.1.."
_DIANN_ANNOTATION = ("Protein.Names", "Genes", "First.Protein.Description")
_DIANN_DESCRIBING = (
    "Protein.(Group|Ids)|N.(Proteotypic.)?Sequences|Proteotypic|(Stripped|Modified).Sequence|Precursor.Charge"
)
# "Abundance: F1: 126, Sample, tumour" is file F1 and its channel, the type of sample, and its study factors.
_FILE_AND_CHANNEL = r":? (F\d+):?(?: (\d{3}[NC]?D?|Light|Medium|Heavy)\b)?.*"
_FACTORS = r"[:,] (?:Sample|Control|Standard|Blank), (.+)"


def _without_totals(grid: CellGrid, quantity: str, family: Family) -> Family:
    """A labelled sample is a channel of a run. MaxQuant also writes a total for each channel and each run."""
    channel = r"\d+" if quantity.startswith("Reporter") else "[LMH]|[MH].[LM]"
    totals: set[str] = set()
    for name in family.values():
        if match := re.fullmatch(f"({channel})[ .](.+)", name):
            totals.update(match.groups())
    return {j: name for j, name in family.items() if name not in totals}


def _name_channels(measured: Measurements) -> None:
    """In plexDIA, each channel of a run is a sample."""
    table = measured.table
    j = find_column(table.header, "Channel")
    if j is not None and len(set(table.text(j).unique()) - {""}) > 1:
        runs = np.array(run_names(measured.samples.categories.tolist()), object)[measured.samples.codes]
        measured.samples = pd.Categorical(runs + " " + np.array(table.text(j), object))


class _Discoverer(Wide):
    def read(self, grid: CellGrid, quantity: str | None) -> Extract | None:
        extract = super().read(grid, quantity)
        if extract is None:
            return None
        matches = [re.search(_FACTORS, heading) for heading in extract.clinical["full name"]]
        factors = [match[1].split(", ") if match else [] for match in matches]
        columns = zip_longest(*factors, fillvalue="")
        described = {f"factor {number}": cells for number, cells in enumerate(columns, 1)}
        return replace(extract, clinical={**extract.clinical, **described})


ADAPTERS = (
    Long(
        name="Spectronaut",
        kind="proteins",
        sample=("R.FileName", "R.Label"),
        feature=_SPECTRONAUT_GROUP,
        quantities=_SPECTRONAUT_QUANTITIES,
        annotation=_SPECTRONAUT_ANNOTATION,
        dropped={"EG.IsDecoy": "true"},
        q_values={"PG.Qvalue": 0.01},
        zero_is_missing=True,
        paths=True,
    ),
    Long(
        name="DIA-NN",
        kind="proteins",
        sample=("Run", "File.Name"),
        feature=("Protein.Group",),
        quantities=("PG.MaxLFQ", "PG.Normalised", "PG.Quantity", "PG.TopN"),
        annotation=_DIANN_ANNOTATION,
        dropped={"Decoy": "1"},
        q_values={"Global.PG.Q.Value": 0.01, "Lib.PG.Q.Value": 0.01},
        prepare=_name_channels,
        zero_is_missing=True,
        paths=True,
    ),
    Wide(
        name="Spectronaut",
        kind="proteins",
        feature=_SPECTRONAUT_GROUP,
        quantities={quantity: rf"{_RUN_NUMBER}(.+)\.{quantity}" for quantity in _SPECTRONAUT_QUANTITIES},
        annotation=_SPECTRONAUT_ANNOTATION,
        zero_is_missing=True,
        paths=True,
    ),
    # Before version 16 of FragPipe, each intensity and count came as razor, total and unique.
    Wide(
        name="FragPipe",
        kind="proteins",
        signature=("protein probability", "(combined|summarized) .*"),
        feature=("protein id", "protein"),
        quantities={
            "MaxLFQ Intensity": "(.+?) MaxLFQ (?:Razor )?Intensity",
            "Intensity": "(.+?) (?:Razor )?Intensity",
            "MaxLFQ Total Intensity": "(.+) MaxLFQ Total Intensity",
            "MaxLFQ Unique Intensity": "(.+) MaxLFQ Unique Intensity",
            "Total Intensity": "(.+) Total Intensity",
            "Unique Intensity": "(.+) Unique Intensity",
            "Spectral Count": "(.+?) (?:Razor )?Spectral Count",
            "Total Spectral Count": "(.+) Total Spectral Count",
            "Unique Spectral Count": "(.+) Unique Spectral Count",
        },
        annotation=("entry name", "gene( names)?", "description", "organism"),
        not_samples="(combined|summarized) (total |unique |razor )?spectral count",
        dropped={"protein( id)?": "(contam|rev)_.*"},
        dropped_as="contaminants",
        zero_is_missing=True,
    ),
    Wide(
        name="FragPipe",
        kind="proteins",
        signature=("NumberPSM", "ReferenceIntensity"),
        feature=("Index",),
        quantities={"TMT-Integrator's abundance or ratio": "(.+)"},
        annotation=("gene", "protein ?id", "protein", "entry name", "protein description", "organism"),
        not_samples=f"NumberPSM|MaxPepProb|ReferenceIntensity|RefD?Int.*|{words.ANNOTATION}",
        dropped={"Index": "(contam|rev)_.*"},
        dropped_as="contaminants",
        narrow=without_text_columns,
    ),
    # The matrix of precursors has the same columns as that of protein groups, and a few more.
    Wide(
        name="DIA-NN",
        kind="proteins",
        signature=("Protein.Group", "Protein.Names", "First.Protein.Description|N.Sequences|.*[/\\\\].*"),
        feature=("Precursor.Id", "Protein.Group"),
        quantities={"normalised quantity": "(.+)"},
        annotation=_DIANN_ANNOTATION,
        not_samples=f"{_DIANN_DESCRIBING}|{words.ANNOTATION}",
        zero_is_missing=True,
        paths=True,
        narrow=without_text_columns,
    ),
    Wide(
        name="MaxQuant",
        kind="proteins",
        feature=("(majority )?protein ids",),
        quantities={
            "LFQ intensity": "LFQ intensity (.+)",
            "Reporter intensity corrected": "Reporter intensity corrected (.+)",
            "Reporter intensity": "Reporter intensity (?:not corrected )?(?!count )(.+)",
            "Intensity": "Intensity (.+)",
            "iBAQ": "iBAQ (?!peptides$)(.+)",
            "Ratio normalized": "Ratio ([MH].[LM]) normalized(?: (.+))?",
        },
        annotation=("(majority )?protein ids", "gene names", "protein names", "fasta headers"),
        dropped={
            "reverse|decoy|(potential )?contaminant|only identified by site": "[+]",
            "(majority )?protein ids": "REV_.*",
        },
        dropped_as="only_by_site",
        zero_is_missing=True,
        narrow=_without_totals,
    ),
    _Discoverer(
        name="Proteome Discoverer",
        kind="proteins",
        feature=("Accession",),
        quantities={
            "Abundances (Normalized)": rf"Abundances \(?Normalized\)?{_FILE_AND_CHANNEL}",
            "Abundance": f"Abundance{_FILE_AND_CHANNEL}",
            "Abundances (Scaled)": rf"Abundances \(?Scaled\)?{_FILE_AND_CHANNEL}",
        },
        annotation=("Description", "Gene Symbol"),
        dropped={
            "Contaminant": "true",
            "Master": "None|.*Candidate|.*Rejected",
            "Protein FDR Confidence.*": "Low|Medium",
        },
        dropped_as="uncertain_proteins",
        zero_is_missing=True,
    ),
)
