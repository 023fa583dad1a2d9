"""Warnings about the data that the chosen preparation has dealt with."""

from dataclasses import replace

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import Preparation
from fslib.findings import Finding


def with_findings_under(data: Dataset, preparation: Preparation) -> Dataset:
    """The data, with the warning about totals turned into a note if this preparation answers it."""
    findings = tuple(_under(found, preparation) for found in data.findings)
    return data if findings == data.findings else replace(data, findings=findings)


def _under(finding: Finding, preparation: Preparation) -> Finding:
    is_evened = preparation.of(finding.facts.get("layer", "")).evens_out_samples
    if finding.kind == "totals" and finding.warning and is_evened:
        return replace(finding, id="totals.evened", level="note", answers=())
    return finding
