"""`write_manuscript`: a finished run as a Word file, with its figures."""

from pathlib import Path
from typing import Any

from fslib.findings import note
from fslib.options import PATH
from fslib.progress import SILENT, Progress
from fslib.report.manuscript import DOCUMENT, manuscript_files
from fslib.report.review import not_computed
from fslib.study.out_folder import open_result
from fslib.study.outputs import remove_outdated, reserve, save_files


def write_manuscript(run: Any, out: Any, *, progress: Progress = SILENT) -> Path:
    """Write a saved selection up, and give the path of the Word file.

    Parameters
    ----------
    run : the folder that `Result.save` or ``fslib select --out`` wrote.
    out : a folder for manuscript.docx and figures/.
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
    files = manuscript_files(result)
    save_files(folder, files, progress)
    remove_outdated(folder, "figures/", files)
    if lacking := not_computed(result):
        progress.notice(note("run.not_computed", lacking=lacking))
    return folder / DOCUMENT
