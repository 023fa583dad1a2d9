"""Warnings about the data that the chosen preparation has dealt with."""

from dataclasses import replace

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import Preparation
from fslib.findings import Finding


def with_findings_under(data: Dataset, preparation: Preparation) -> Dataset:
    """The data, with the warning about totals turned into a note if this preparation answers it."""
    if not preparation.evens_out_samples or not any(map(_warns_of_totals, data.findings)):
        return data
    findings = [_answered(found) if _warns_of_totals(found) else found for found in data.findings]
    return replace(data, findings=tuple(findings))


def _warns_of_totals(finding: Finding) -> bool:
    return finding.kind == "totals" and finding.warning


def _answered(finding: Finding) -> Finding:
    return replace(finding, id="totals.evened", level="note", answers=())
