"""What `select` gives, and `load` reads back."""

import warnings
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import pandas as pd

from fslib.api.prediction import predict
from fslib.findings import Finding
from fslib.options import PATH
from fslib.progress import SILENT, Progress
from fslib.report import result as tables
from fslib.report.files.document import notebook_html, report_plots
from fslib.report.files.exports import exports
from fslib.report.render.screen import to_plotly
from fslib.report.sentences.verdict import concern, lead, verdict
from fslib.study.run import JobRequest, Run
from fslib.study.saving.out_folder import keep_result, open_result, run_in
from fslib.study.saving.outputs import SELECTION_FILES, reserve, save_files

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(tables.Result):
    """A panel with the evidence for it. It shows itself in a notebook.

    Attributes
    ----------
    panel : the DataFrame of panel.csv.
    estimate : the ``value`` of its ``metric`` to expect in new samples, from ``low`` to ``high``. It is None
        if the run was not validated, or if the data cannot support one.
    conclusion : "signal", "no_signal", "explained_otherwise" or "not_validated".
    verdict, concern : the same in words, and anything that should change what you do.
    review : each of a referee's questions, with its ``id``, ``status`` and ``message``.
    findings : how the study was understood, and what was done unasked.
    figures : those of the report, for Plotly.

    Examples
    --------
    >>> import fslib, numpy as np
    >>> table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("G")
    >>> table["status"] = np.where(table["G7"] > 0, "case", "control")
    >>> result = fslib.select(table[:50], target="status", max_features=1, validate=False)
    >>> list(result.predict(table[table["G7"] > 0.5][-2:])["prediction"])
    ['case', 'case']
    """

    order: JobRequest
    seconds: float

    def __repr__(self) -> str:
        return "\n".join([*lead(self), f"Panel: {', '.join(self.data.labels[j] for j in self.columns)}"])

    def _repr_html_(self) -> str:
        return notebook_html(self)

    @property
    def verdict(self) -> str:
        return verdict(self)

    @property
    def concern(self) -> str:
        return concern(self)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.data.findings

    @property
    def figures(self) -> "list[go.Figure]":
        return list(map(to_plotly, report_plots(self)))

    def predict(self, new: Any, **options: Any) -> pd.DataFrame:
        """The DataFrame of predictions.csv. Its warnings become Python's; `fslib.predict` has more."""
        found = predict(self, new, **options)
        for warning in found.warnings:
            warnings.warn(warning, stacklevel=2)
        return found.table

    def save(self, out: Any, *, progress: Progress = SILENT) -> None:
        """Write what ``--out`` writes. A folder that holds another run is refused."""
        folder = PATH.checked("out", out)
        reserve(folder, SELECTION_FILES)
        keep_result(run_in(folder, self.order, self.origin), self, self.seconds)
        save_files(folder, {name: make() for name, make in exports(self).items()}, progress)


def load(folder: Any) -> Result:
    """Read back a finished selection.

    Parameters
    ----------
    folder : one that `Result.save` or ``fslib select --out`` wrote.

    Examples
    --------
    >>> import fslib, numpy as np
    >>> table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("G")
    >>> table["status"] = np.where(table["G7"] > 0, "case", "control")
    >>> fslib.select(table, target="status", max_features=1, validate=False).save("out")
    >>> list(load("out").panel["feature"])
    ['G7']
    """
    run = Run(PATH.checked("folder", folder))
    opened = open_result(run.folder)
    parts = {part.name: getattr(opened, part.name) for part in fields(opened)}
    return Result(**parts, order=run.order, seconds=run.seconds)
