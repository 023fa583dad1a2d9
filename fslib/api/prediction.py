"""`predict`: a saved panel applied to new samples."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from fslib.errors import InputError
from fslib.evaluation.new_samples import validations
from fslib.evaluation.new_samples.new_cohort import Training, predict_new
from fslib.evaluation.new_samples.prediction import Prediction
from fslib.progress import SILENT, Progress
from fslib.report.files.prediction import prediction_report
from fslib.report.tables import metrics_table, to_csv
from fslib.selection.panels.model_file import read_model_file
from fslib.selection.panels.panel import Panel
from fslib.selection.recipe_file import read_recipe_file
from fslib.serial import to_json
from fslib.spec import spec_for
from fslib.study.inputs import file_bytes
from fslib.study.saving.datasets import load_dataset
from fslib.study.saving.outputs import remove_outdated, reserve, save_files


def predict(run: Any, data: Any, *, progress: Progress = SILENT, **options: Any) -> Prediction:
    """Predict new samples, and score those whose outcome is known.

    The answer has the ``table`` of predictions.csv, ``warnings`` and ``notes``.

    Parameters
    ----------
    run : a Result, the folder that one was saved in, or its model.json.
    data : a path, a DataFrame, an AnnData or a Spec.
    progress : is told each note.
    options : those of ``fslib predict --help``, with underscores.

    Examples
    --------
    >>> import fslib, numpy as np, pandas as pd
    >>> table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("G")
    >>> table["status"] = np.where(table["G7"] > 0, "case", "control")
    >>> result = fslib.select(table[:50], target="status", max_features=1, validate=False)
    >>> list(predict(result, table[50:]).table)[:2]
    ['sample', 'prediction']
    """
    spec = spec_for("predict", data, options)
    # In the folder of a selection, report.html is that selection's own.
    report = "prediction_report.html" if spec.out and (spec.out / "model.json").exists() else "report.html"
    reserve(spec.out, ["predictions.csv", "performance.csv", validations.FILE, report], spec)
    panel, training = _trained(run)
    found = predict_new(panel, training, spec)
    if spec.out:
        files = {"predictions.csv": to_csv(found.table), report: prediction_report(panel, found).encode()}
        if found.cohort:
            files["performance.csv"] = to_csv(metrics_table(found.cohort.performance))
            files[validations.FILE] = to_json(found.validation(panel, spec.data[0].name))
        save_files(spec.out, files, progress)
        remove_outdated(spec.out, ["performance.csv", validations.FILE], files)
    return found


def _trained(run: Any) -> tuple[Panel, Training]:
    if isinstance(run, Panel):
        return run, Training()
    if isinstance(run, str | os.PathLike):
        return _saved(Path(run))
    if not hasattr(run, "analysis"):
        raise InputError("Predicting needs a Result, the folder that one was saved in, or its model.json.")
    training = Training.of(run.data, run.origin.reading) if run.origin else Training()
    return run.analysis.selection.panel, training


def _saved(run: Path) -> tuple[Panel, Training]:
    """The recipe beside a model says how its training samples were read."""
    path = run / "model.json" if run.is_dir() else run
    if not path.exists():
        raise InputError(f"There is no saved panel at {run}. Give the folder of a finished selection.")
    panel = read_model_file(file_bytes(path)).panel
    recipe = path.with_name("recipe.json")
    if path.name != "model.json" or not recipe.is_file():
        return panel, Training()
    saved = read_recipe_file(file_bytes(recipe))
    data = None
    with suppress(InputError):  # The folder may have been shared without its patients' data.
        data = load_dataset(path.parent / "work" / "data", saved.data.digest)
    return panel, Training(saved.origin.reading, saved.data.roles, data)
