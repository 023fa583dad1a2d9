"""A run's files in one zip, with a guide to them. Rows for each sample are in it only when asked for."""

import io
import zipfile
from collections.abc import Mapping

from fslib.report.files.exports import exports, shared_recipe
from fslib.report.model import holds_patient_data
from fslib.report.result import Result
from fslib.report.sentences.verdict import lead

GUIDE = "README.txt"
_ABOUT = {
    "report.html": "Start here: the whole result, for a browser. It needs no internet.",
    "manuscript.docx": "A draft of a paper. Highlighted brackets mark what only you know.",
    "figures/": "The manuscript's figures, each as PDF, SVG and PNG.",
    "panel.csv": "The panel, with each member's direction and effect.",
    "panel.xlsx": "For the laboratory: the markers' usual ranges, and a calculator for one patient.",
    "sizes.csv": "The estimate for each smaller panel.",
    "panel.txt": "The panel's names, for an enrichment tool.",
    "background.txt": "Every name that could have been chosen, as that tool's background.",
    "panel.gmt": "The panel as a gene set.",
    "ranking.rnk": "Every feature's signed statistic, for GSEA.",
    "all_features.csv": "Every feature tested on its own, with its false discovery rate.",
    "enrichment.csv": "Every gene set that was tested.",
    "baselines.csv": "Simpler models, on the panel's own folds.",
    "cohorts.csv": "The estimate in each cohort, when it was left out.",
    "cohort_effects.csv": "Each member's effect in each cohort.",
    "model.json": "The fitted model, which Predict applies to new samples.",
    "recipe.json": "The settings, which repeat this run on the same table.",
    "result.json": "The figures and the review, for a program.",
    "panel_data.csv": "A row for each sample: its name, its outcome and the panel's values.",
    "held_out_predictions.csv": "A row for each sample: its name, its outcome and what was predicted.",
}
_CANDIDATES = "Every panel that the search found. Its scores are for choosing, not for reporting."


def everything(result: Result, *, with_samples: bool = False) -> bytes:
    """The exports and the manuscript. With samples, it is for those who may see the patients' data."""
    from fslib.report.files.manuscript import manuscript_files  # Late, since matplotlib is slow to import.

    made = exports(result)
    private: list[str] = [name for name in ("panel_data.csv", "held_out_predictions.csv") if name in made]
    if holds_patient_data(result.model):
        private.append("model.json")
    files = {name: make() for name, make in made.items() if with_samples or name not in private}
    files |= manuscript_files(result)
    if with_samples:
        privacy = f"These hold patients' data, so take care who gets them: {', '.join(private)}."
    else:
        files["recipe.json"] = shared_recipe(result)
        privacy = f"No file names a sample. Left out, since they hold a row for each: {', '.join(private)}."
    return to_zip({GUIDE: _guide(result, files, privacy), **files})


def to_zip(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _guide(result: Result, files: Mapping[str, bytes], privacy: str) -> bytes:
    about = _ABOUT | {f"{result.candidates_name}.csv": _CANDIDATES}
    lines = [f"{name:26}{text}" for name, text in about.items() if name in files or name == "figures/"]
    return "\n".join([*lead(result), "", *lines, "", privacy, ""]).encode()
