"""Findings about how a file was read."""

from fslib.report.findings.templates import Wording

WORDINGS: dict[str, Wording] = {}
