"""Findings about the study: its outcome, its patients and batches, and the roles of its columns."""

from fslib.report.findings.templates import Wording

WORDINGS: dict[str, Wording] = {}
