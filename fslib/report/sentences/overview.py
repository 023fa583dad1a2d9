"""A dataset in a few words. It imports no model, since a command that only reads a file uses it."""

from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import noun
from fslib.errors import counted
from fslib.report.kinds import wording_for


def summary(data: Dataset) -> str:
    """The dataset in brief, such as ``62 samples, 2,000 genes; 40 tumour, 22 normal``."""
    shape = f"{counted(len(data.samples), 'sample')}, {counted(len(data.features), noun(data))}"
    if data.layers:
        shape += f" in {counted(len(data.layer_names), 'layer')}"
    if data.cohorts:
        shape = f"{len(data.cohorts.scales)} cohorts, {shape}"
    if data.outcome is None:
        return shape
    return f"{shape}; {wording_for(data.task).summary(data)}"
