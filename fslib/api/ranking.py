"""`rank_features` and `cutoff_curve`: the steps before a search, each on its own."""

from typing import Any

import pandas as pd

from fslib.api.cohorts import read_study
from fslib.evaluation.several import average_curves
from fslib.execution.cores import steady_numerics
from fslib.findings import note
from fslib.progress import SILENT, Progress
from fslib.report.tables import ranking_table, to_csv
from fslib.selection import stages
from fslib.selection.curve import check_curve, compute_curve
from fslib.selection.from_spec import recipe_of
from fslib.spec import spec_for
from fslib.study.inputs import introduce, read_each
from fslib.study.saving.outputs import reserve, save_files


def rank_features(data: Any, *, progress: Progress = SILENT, **options: Any) -> pd.DataFrame:
    """Rank the features by one measure or an ensemble, and give the DataFrame of ranking.csv.

    Parameters
    ----------
    data, progress : as in `select`.
    options : those of ``fslib rank --help``, with underscores.

    Examples
    --------
    >>> import numpy as np
    >>> table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("G")
    >>> table["status"] = np.where(table["G7"] > 0, "case", "control")
    >>> rank_features(table, target="status")["feature"][0]
    'G7'
    """
    spec = spec_for("rank", data, options)
    reserve(spec.out, ["ranking.csv"], spec)
    study, _ = read_study(spec)
    recipe = recipe_of(spec, study, search="none")
    with steady_numerics():
        ranking = stages.rank_features(recipe, study, progress)
    table = ranking_table(study, ranking).reset_index(drop=True)
    introduce(study, recipe.preparation, progress)
    if spec.out:
        save_files(spec.out, {"ranking.csv": to_csv(table)}, progress)
    return table


def cutoff_curve(data: Any, *, progress: Progress = SILENT, **options: Any) -> pd.DataFrame:
    """Score each share of the ranking, and give the DataFrame of curve.csv. Several tables are averaged.

    Parameters
    ----------
    data, progress : as in `select`.
    options : those of ``fslib curve --help``; the curve's own are curve_models, curve_metric and curve_folds.

    Examples
    --------
    >>> import numpy as np
    >>> table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("G")
    >>> table["status"] = np.where(table["G7"] > 0, "case", "control")
    >>> list(cutoff_curve(table, target="status", curve_models=["knn"]))[:4]
    ['features', 'percent', 'model', 'score']
    """
    spec = spec_for("curve", data, options)
    reserve(spec.out, ["curve.csv"], spec)
    datasets = read_each(spec)
    recipes = {name: recipe_of(spec, study, search="none") for name, study in datasets.items()}
    for name, study in datasets.items():
        check_curve(recipes[name], study)

    curves = {}
    for name, study in datasets.items():
        introduce(study, recipes[name].preparation, progress)
        with steady_numerics():
            curves[name] = curve = compute_curve(recipes[name], study, progress, overlays=True)
        remarks = "".join(f"{remark} " for remark in curve.notes)
        progress.notice(note("run.cutoff", remarks=remarks, table=name, features=curve.suggested))
    table = curve.table() if len(curves) == 1 else average_curves(curves)
    if spec.out:
        save_files(spec.out, {"curve.csv": to_csv(table)}, progress)
    return table
