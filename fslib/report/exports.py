"""The files of a finished run. The app's zip and ``select --out`` hold the same ones."""

import io
import json
import platform
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from fslib import __version__
from fslib.report.biology import every_set
from fslib.report.cohorts import cohorts_table, effects_table
from fslib.report.document import html_report
from fslib.report.methods import route
from fslib.report.model import write_panel
from fslib.report.result import Result
from fslib.report.review import baselines_table, review_records, reviewed_verdict
from fslib.report.tables import metrics_table, to_csv, to_xlsx
from fslib.report.verdict import caveats, checks
from fslib.selection.recipe_file import recipe_record
from fslib.serial import plain

_LIBRARIES = {name: name for name in ("numpy", "scipy", "pandas", "numba")} | {"sklearn": "scikit-learn"}
OPTIMISTIC = (
    "optimistic: all scores but test_ reuse the rows that chose the features, "
    "and a row picked by its test_ score is optimistic too"
)


def exports(result: Result) -> dict[str, Callable[[], bytes]]:
    """Each file's name, and how to make it."""
    files: dict[str, Callable[[], bytes]] = {
        "panel.csv": lambda: to_csv(result.panel),
        "report.html": lambda: html_report(result).encode(),
        "panel.xlsx": lambda: to_xlsx(_sheets(result)),
        "panel.txt": lambda: _lines(_identifiers(result)[result.columns].unique()),
        "background.txt": lambda: _lines(_identifiers(result)[result.prepared.usable].unique()),
        "panel.gmt": lambda: _lines(
            ["\t".join(["fslib_panel", "na", *_identifiers(result)[result.columns].unique()])]
        ),
        "all_features.csv": lambda: to_csv(result.genes),
        f"{result.candidates_name}.csv": lambda: to_csv(result.candidates.assign(note=OPTIMISTIC)),
        "panel_data.csv": lambda: to_csv(result.reduced),
        "model.json": lambda: write_panel(result.analysis.selection.panel),
        "recipe.json": lambda: _json(_provenance(result)),
        "result.json": lambda: _json(_summary(result)),
    }
    # GSEA reads the sign of each score, and among several classes a gene has no one direction.
    if len(result.data.model_classes) <= 2:
        files["ranking.rnk"] = lambda: _rnk(result)
    if result.has_gene_sets:
        files["enrichment.csv"] = lambda: to_csv(every_set(result.enrichment))
    if result.analysis.evidence:
        files["held_out_predictions.csv"] = lambda: to_csv(result.held_out)
    if across := result.reported.cohorts:
        files["cohorts.csv"] = lambda: to_csv(cohorts_table(across))
    if effects := result.cohort_effects:
        files["cohort_effects.csv"] = lambda: to_csv(effects_table(effects))
    if result.baselines:
        files["baselines.csv"] = lambda: to_csv(baselines_table(result.baselines))
    return files


def to_zip(result: Result) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, make in exports(result).items():
            archive.writestr(name, make())
    return buffer.getvalue()


def _summary(result: Result) -> dict[str, Any]:
    analysis, data = result.reported, result.data
    evidence = {"nested": analysis.nested, "test": analysis.test}
    further = ("shuffled_stability", "permutations", "random_panels", "covariates_alone", "added_by_features")
    return {
        "panel": [data.features[j] for j in result.columns],
        "search_score": analysis.selection.search_score,
        "conclusion": result.conclusion,
        "estimate": result.estimate,
        "picked_by_score": analysis.recipe.picked,
        "stability": analysis.stability,
        "verdict": reviewed_verdict(result),
        "review": review_records(result.review),
        "calibration": result.calibration,
        "cohorts": analysis.cohorts,
        "notes": [route(result), *checks(analysis), *caveats(analysis)],
        "threshold": analysis.selection.panel.threshold,
        **{name: cohort and asdict(cohort.performance) for name, cohort in evidence.items()},
        **{name: getattr(analysis, name) for name in further},
        **_provenance(result),
    }


def _provenance(result: Result) -> dict[str, Any]:
    versions = {"python": platform.python_version(), "fslib": __version__}
    versions |= {name: version(package) for name, package in _LIBRARIES.items()}
    return recipe_record(result.analysis.recipe, result.data, result.origin) | {"versions": versions}


def _sheets(result: Result) -> dict[str, pd.DataFrame]:
    evidence = result.reported.evidence
    return {"panel": result.panel} | (
        {"performance": metrics_table(evidence.performance)} if evidence else {}
    )


def _identifiers(result: Result) -> pd.Series:
    """One symbol for each feature, which enrichment tools know better than a probe, or else its name."""
    pairs = zip(result.data.genes.leading, result.data.features, strict=True)
    names = pd.Series([symbol or name for symbol, name in pairs])
    return names.str.replace(r"[\t\r\n]", " ", regex=True)


def _rnk(result: Result) -> bytes:
    """Every gene once: of several probes, the one with the strongest statistic."""
    table = pd.DataFrame(
        {"name": _identifiers(result), "statistic": np.nan_to_num(result.genes["statistic"])}
    )
    table = table.sort_values("statistic", key=abs, ascending=False, kind="stable").drop_duplicates("name")
    return _lines(
        f"{name}\t{value:.6g}" for name, value in table.sort_values("statistic", ascending=False).to_numpy()
    )


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _json(record: Any) -> bytes:
    return json.dumps(plain(record), indent=1).encode()
