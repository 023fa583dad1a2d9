"""Findings about an instrument's export: which values were read, and what was set aside."""

from typing import Any

from fslib.errors import counted, listed
from fslib.report.findings.templates import Wording, filled, quoted

# Each follows "Left out as".
_REASONS = {
    "assay_warnings": "assays that failed the quality control",
    "blanks": "blanks or quality controls",
    "calibrators": "calibrators, buffers or quality controls",
    "contaminants": "decoys or contaminants",
    "control_aptamers": "control aptamers",
    "control_assays": "control assays",
    "control_probes": "control probes",
    "control_rows": "the kit's control samples and control assays",
    "control_samples": "the kit's controls",
    "control_wells": "standards, controls or omitted wells",
    "decoys": "decoys",
    "empty": "having no values",
    "not_human": "aptamers whose target is not human",
    "only_by_site": "decoys, contaminants or only identified by site",
    "other_ranks": "other ranks than the species, or unclassified",
    "q_values": "identified at a false discovery rate above one in a hundred",
    "standards": "blanks, standards or quality controls",
    "tallies": "tallies of reads that went to no gene",
    "uncertain_proteins": "contaminants, or not master proteins of high confidence",
    "words": "holding words, not measurements",
}
_LONGEST_NAME = 32


def _read_from(source: str) -> Wording:
    def wording(
        file: str, platform: str | None, other_quantities: list[str], zero_is_missing: bool, **facts: Any
    ) -> str:
        sentences = [f"{file} was recognised as {platform} data."] if platform else []
        sentences.append(f"The values were read from {filled(source, facts)}.")
        if zero_is_missing:
            sentences.append("A 0 means that nothing was quantified, and counts as missing.")
        if other_quantities:
            sentences.append(f"You can choose another quantity: {quoted(other_quantities, 10)}.")
        return " ".join(sentences)

    return wording


def _left_out(noun: str) -> Wording:
    def wording(reason: str, names: list[str]) -> str:
        examples = listed(map(_shortened, dict.fromkeys(names)), 5)
        return f"Left out as {_REASONS[reason]}: {counted(len(names), noun)} ({examples})."

    return wording


def _shortened(name: str) -> str:
    if len(name) <= _LONGEST_NAME:
        return name
    return f"{name[:14]}…{name[-10:]}"


def _rows_left_out(reason: str, count: int) -> str:
    return f"Left out as {_REASONS[reason]}: {counted(count, 'row')}."


def _other_platforms(read: str, others: dict[str, int]) -> str:
    choices = listed(f"{name} ({counted(size, 'sample')})" for name, size in others.items())
    return f"Only the samples on {read} were read. Choose as the sheet any of: {choices}."


_AVERAGED = "Where a sample has several values of a feature, they were averaged ({count:,} in all)."

SOURCES = {
    "platform.analytes": '"{quantity}" for each sample and analyte',
    "platform.aptamers": "the column of each aptamer, which holds relative fluorescence units",
    "platform.assays": "the column of each assay, which holds {quantity} values",
    "platform.block": "the block under the samples' details",
    "platform.chemicals": "the column of each chemical",
    "platform.columns": 'the columns of {quantity}, such as "{example}"',
    "platform.files": '"{quantity}" in {count:counted file}, one for each sample',
    "platform.main_columns": "the main columns",
    "platform.peaks": "the column of each sample, which holds the heights or areas that were exported",
    "platform.pivoted": (
        'the column "{value}", pivoted to a sample for each "{sample}" and a feature for each "{feature}"'
    ),
    "platform.reporters": "the reporter counts",
    "platform.sheet": 'the sheet "{quantity}"',
    "platform.soft": "the column VALUE of each sample's table",
    "platform.taxa": "the rows of taxa, under {details} that describe the samples",
}

WORDINGS: dict[str, Wording] = {
    **{name: _read_from(source) for name, source in SOURCES.items()},
    "platform.samples_left_out": _left_out("sample"),
    "platform.features_left_out": _left_out("feature"),
    "platform.rows_left_out": _rows_left_out,
    "platform.absent_taxa": (
        "Not in any profile, and so taken as absent: {names:counted feature} of the model ({names:listed 3})."
    ),
    "platform.unnamed_rows": "Left out for want of a sample or a feature: {count:counted row}.",
    "platform.tallies": "Left out as {platform}'s tallies of reads that went to no gene: {names:listed}.",
    "platform.only_unknowns": (
        "Standards, controls and blanks were left out: only the wells of unknowns (X1, X2…) are samples."
    ),
    "platform.named_wells": (
        "Wells called Standard, Background or Blank were left out, and so were up to four called Control1, "
        "Control2 and so on."
    ),
    "platform.extrapolated": "Kept, though extrapolated beyond the standards (*): {count:counted value}.",
    "platform.replicates": _AVERAGED,
    "platform.averaged": (
        _AVERAGED + " If they are not replicates, name a column of samples that tells them apart."
    ),
    "platform.failed_checks": (
        "The instrument's quality control flagged {samples:counted sample}: {samples:listed 10}. "
        "They were kept. Ask the laboratory whether to leave them out."
    ),
    "platform.uneven_files": (
        "These files lack some of the {features:,} features, which count as missing in them: "
        "{files:listed}. Check that they are whole, and were made with the same reference."
    ),
    "platform.other_platforms": _other_platforms,
}
