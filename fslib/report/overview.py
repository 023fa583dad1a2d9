"""A dataset in a few words. It imports no model, since a command that only reads a file uses it."""

from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import NOUNS, feature_kind
from fslib.errors import counted
from fslib.report.kinds import wording_for


def noun(data: Dataset) -> str:
    """What to call a column: a gene, protein, metabolite, microbe, CpG site, term or feature."""
    if data.text:
        return "term"
    return NOUNS[feature_kind(data)]


def summary(data: Dataset) -> str:
    """``62 samples, 2,000 genes; 40 tumour, 22 normal``."""
    shape = f"{counted(len(data.samples), 'sample')}, {counted(len(data.features), noun(data))}"
    if data.cohorts:
        shape = f"{len(data.cohorts.scales)} cohorts, {shape}"
    if data.outcome is None:
        return shape
    return f"{shape}; {wording_for(data.task).summary(data)}"
