"""`write_manuscript`: a finished run as a Word file, with its figures."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fslib.errors import InputError
from fslib.evaluation.new_samples.validations import FILE, Validation, panel_digest
from fslib.findings import note
from fslib.options import PATH, PATHS
from fslib.progress import SILENT, Progress
from fslib.report.files.manuscript import DOCUMENT, manuscript_files
from fslib.report.sentences.review import not_computed
from fslib.selection.panels.panel import Panel
from fslib.study.saving.out_folder import open_result
from fslib.study.saving.outputs import remove_outdated, reserve, save_files
from fslib.study.saving.storage import read


def write_manuscript(run: Any, out: Any, *, validation: Any = (), progress: Progress = SILENT) -> Path:
    """Write a saved selection up, and give the path of the Word file.

    Parameters
    ----------
    run : the folder that `Result.save` or ``fslib select --out`` wrote.
    out : a folder for manuscript.docx and figures/.
    validation : the ``out`` folders of `predict`, for every further cohort that the panel was tried in.
    progress : is told each note.

    Examples
    --------
    >>> import fslib, numpy as np, pandas as pd
    >>> table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("G")
    >>> table["status"] = np.where(table["G7"] > 0, "case", "control")
    >>> fslib.select(table, target="status", max_features=1, validate=False).save("run")
    >>> write_manuscript("run", "paper").name
    'manuscript.docx'
    """
    folder = PATH.checked("out", out)
    reserve(folder, [DOCUMENT])
    result = open_result(PATH.checked("run", run))
    tried = [_validation(path, result.model) for path in PATHS.checked("validation", validation)]
    files = manuscript_files(replace(result, validations=(*result.validations, *tried)))
    save_files(folder, files, progress)
    remove_outdated(folder, ["figures/*"], files)
    if lacking := not_computed(result):
        progress.notice(note("run.not_computed", lacking=lacking))
    return folder / DOCUMENT


def _validation(folder: Path, panel: Panel) -> Validation:
    if not (folder / FILE).is_file():
        raise InputError(
            f"{folder} holds no validation. Give the --out folder of a predict whose samples had outcomes."
        )
    found = read(folder / FILE, Validation)
    if found.panel != panel_digest(panel):
        raise InputError(f"{folder} holds the predictions of another panel. Predict again with this run.")
    return found
