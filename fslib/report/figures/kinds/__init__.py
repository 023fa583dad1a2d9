"""How each kind of outcome is drawn. Each module here is a `Drawing`."""

from importlib import import_module
from typing import Protocol, cast

import plotly.graph_objects as go

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.report.kinds import module_name


class Drawing(Protocol):
    VALUES_ON_AXIS: bool  # whether `against_outcome` shows the values themselves, up its vertical axis

    def with_plain_outcome(self, data: Dataset) -> Dataset:
        """The data with an outcome that `against_outcome` can draw as it is."""

    def outcome(self, data: Dataset) -> go.Figure:
        """The outcome on its own."""

    def add_samples(self, figure: go.Figure, data: Dataset, x: Floats, y: Floats) -> go.Figure:
        """A point for each sample, coloured by its outcome."""

    def against_outcome(self, data: Dataset, values: Floats, title: str, axis: str) -> go.Figure:
        """One value for each sample, such as a gene's level, against the outcome."""


def drawing_for(task: str) -> Drawing:
    return cast(Drawing, import_module(f"{__name__}.{module_name(task)}"))
