"""RNA-seq counts: featureCounts' table, and each sample's file from the usual quantifiers."""

import re
from dataclasses import dataclass, replace

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.adapters.adapter import Adapter
from fslib.reading.adapters.sample_files import (
    TALLIES,
    SampleFormat,
    SampleTable,
    text_columns,
    without_comments,
)
from fslib.reading.adapters.wide import Wide, without_text_columns
from fslib.reading.containers.raw import Row
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.questions import is_answered
from fslib.reading.table import Table

_STRANDS = ("unstranded", "stranded_first", "stranded_second")


class _Star(SampleFormat):
    """ReadsPerGene.out.tab has no header, and a count for each way of reading the strand."""

    def recognises(self, head: list[Row]) -> bool:
        rows = without_comments(head)
        return bool(rows) and rows[0][0] == "N_unmapped" and len(rows[0]) == 4

    def table(self, file: str, text: str) -> SampleTable:
        columns = text_columns(file, text)
        return SampleTable(["gene", *_STRANDS][: len(columns)], columns)


class _NamesAndCounts(SampleFormat):
    """htseq-count writes a name, perhaps another, and a count, with no header. Scripts often add one."""

    def recognises(self, head: list[Row]) -> bool:
        rows = [row[0].split(" ") if len(row) == 1 else row for row in without_comments(head)]
        if len(rows) < 3 or {len(row) for row in rows[:-1]} not in ({2}, {3}):
            return False
        body = rows[1:-1]
        if np.isnan(parse_numbers([row[-1] for row in body])).mean() > 0.1:
            return False
        if len(rows[0]) == 3 and not np.isnan(parse_numbers([row[1] for row in body])).all():
            return False
        # Under any other header, two columns are as likely one measurement of many samples.
        return _is_count(rows[0][-1]) or bool(words.matches(rows[0][:1], words.FEATURE_HEADING)[0])

    def table(self, file: str, text: str) -> SampleTable:
        columns = text_columns(file, text)
        if len(columns) not in (2, 3):
            raise InputError(f"{file} is not a list of names and counts, as the others are. Leave it out.")
        if words.matches([columns[0][0].as_py().strip()], words.FEATURE_HEADING)[0]:
            columns = [column[1:] for column in columns]
        header = ["gene", "symbol", "counts"] if len(columns) == 3 else ["gene", "counts"]
        return SampleTable(header, columns)


class _OneAlignment(SampleFormat):
    """featureCounts' table, if it has only one sample after its six columns of annotation."""

    def recognises(self, head: list[Row]) -> bool:
        return super().recognises(head) and len(without_comments(head)[0]) == 7


def _is_count(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+([.]\d+)?(e[-+]?\d+)?", cell, re.IGNORECASE))


@dataclass(frozen=True, kw_only=True)
class Merged(Adapter):
    """A plain table that the general reader opens, made by joining one program's files."""

    marks: tuple[str, ...] = ()  # names that are all among its features or set-aside rows
    file_name: str = ".*"

    def refine(self, table: Table, file: str) -> Table | None:
        """The table without the program's tallies, or None if it is not this program's."""
        if not re.fullmatch(self.file_name, file, re.IGNORECASE):
            return None
        data = table.data
        names = [*data.features[-20:], *data.features[:20], *table.clinical]
        if not all(words.matches(names, mark).any() for mark in self.marks):
            return None
        tallies = words.matches(data.features, TALLIES)
        left_out = [*np.array(data.features, object)[tallies], *words.matching(list(table.clinical), TALLIES)]
        if tallies.any():
            data = data.select(np.flatnonzero(~tallies))
        table = replace(
            table,
            data=replace(data, platform=self.name, feature_kind=self.kind),
            features_as_text={
                name: cells for name, cells in table.features_as_text.items() if name not in left_out
            },
            questions=tuple(one for one in table.questions if not is_answered(one, set(), set(left_out))),
        )
        if not left_out:
            return table
        return table.with_findings(note("platform.tallies", platform=self.name, names=left_out))


ADAPTERS = (
    Wide(
        name="featureCounts",
        kind="genes",
        signature=("Chr", "Start", "End", "Strand", "Length"),
        feature=("Geneid",),
        quantities={"counts": "(.+)"},
        annotation=(words.ANNOTATION,),
        paths=True,
        narrow=without_text_columns,
    ),
    SampleFormat(
        name="Salmon",
        kind="genes",
        feature="Name",
        quantities={"NumReads": "NumReads", "TPM": "TPM"},
    ),
    SampleFormat(
        name="kallisto",
        kind="genes",
        feature="target_id",
        quantities={"est_counts": "est_counts", "tpm": "tpm"},
        signature=("eff_length",),
    ),
    SampleFormat(
        name="RSEM",
        kind="genes",
        feature="gene_id|transcript_id",
        quantities={"expected_count": "expected_count", "TPM": "TPM", "FPKM": "FPKM"},
        signature=("effective_length",),
    ),
    SampleFormat(
        name="STAR",
        kind="genes",
        feature="gene_id",
        quantities={name: name for name in (*_STRANDS, "tpm_unstranded", "fpkm_unstranded")},
        signature=("stranded_first",),
        annotation=("gene_name", "gene_type"),
    ),
    SampleFormat(
        name="GDC miRNA",
        kind="genes",
        feature="miRNA_ID",
        quantities={name: name for name in ("read_count", "reads_per_million_miRNA_mapped")},
    ),
    _OneAlignment(
        name="featureCounts",
        kind="genes",
        feature="Geneid",
        quantities={"counts": r".*\.[bs]am"},
        signature=("Length",),
        stands_alone=False,
    ),
    _Star(name="STAR", kind="genes", feature="gene", quantities={name: name for name in _STRANDS}),
    _NamesAndCounts(
        name="htseq-count",
        kind="genes",
        feature="gene",
        quantities={"counts": "counts"},
        annotation=("symbol",),
        stands_alone=False,
    ),
    Merged(name="htseq-count", kind="genes", marks=("(__)?no_feature", "(__)?ambiguous")),
    Merged(name="Salmon", kind="genes", file_name=r"salmon\.merged\..*"),
)
