"""The files of a finished run. ``select --out`` writes them all."""

import json
import platform
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from fslib import __version__
from fslib.dataset.layers import layer_of, own_name
from fslib.evaluation.baselines import Baseline
from fslib.evaluation.cohorts.effects import CohortEffects
from fslib.evaluation.cohorts.left_out import AcrossCohorts
from fslib.report.files.document import html_report
from fslib.report.findings import without_names
from fslib.report.methods import route
from fslib.report.model import write_panel
from fslib.report.result import Result
from fslib.report.sections.panel import panel_remarks
from fslib.report.sections.performance import further_evidence
from fslib.report.sentences.biology import every_set
from fslib.report.sentences.choices import choice_caveats
from fslib.report.sentences.review import alignment_sentences, before_and_after
from fslib.report.sentences.verdict import concern, verdict
from fslib.report.tables import estimates_table, inert, to_csv
from fslib.selection.recipe_file import recipe_record
from fslib.serial import plain

_LIBRARIES = {name: name for name in ("numpy", "scipy", "pandas", "numba")} | {"sklearn": "scikit-learn"}
OPTIMISTIC = (
    "optimistic: all scores but test_ reuse the rows that chose the features, "
    "and a row picked by its test_ score is optimistic too"
)


def exports(result: Result) -> dict[str, Callable[[], bytes]]:
    """Each file's name, and how to make it."""
    names = cache(lambda: _identifiers(result))
    files: dict[str, Callable[[], bytes]] = {
        "panel.csv": lambda: to_csv(result.panel),
        "report.html": lambda: html_report(result).encode(),
        "panel.xlsx": lambda: _workbook(result),
        "panel.txt": lambda: _lines(names()[result.columns].unique().tolist()),
        "background.txt": lambda: _lines(names()[result.prepared.usable].unique().tolist()),
        "panel.gmt": lambda: _gmt(names()[result.columns].drop_duplicates(), bool(result.data.layers)),
        "all_features.csv": lambda: to_csv(result.genes),
        f"{result.candidates_name}.csv": lambda: to_csv(result.candidates.assign(note=OPTIMISTIC)),
        "panel_data.csv": lambda: to_csv(result.reduced),
        "model.json": lambda: write_panel(result.model),
        "recipe.json": lambda: _json(_provenance(result)),
        "result.json": lambda: _json(_summary(result)),
    }
    # GSEA reads the sign of each score, and among several classes a gene has no one direction.
    if len(result.data.model_classes) <= 2:
        files["ranking.rnk"] = lambda: _rnk(names(), result.genes["statistic"])
    if result.has_gene_sets:
        files["enrichment.csv"] = lambda: to_csv(every_set(result.enrichment))
    if result.analysis.evidence:
        files["held_out_predictions.csv"] = lambda: to_csv(result.held_out)
    if across := result.reported.cohorts:
        files["cohorts.csv"] = lambda: to_csv(_cohorts(across))
    if effects := result.cohort_effects:
        files["cohort_effects.csv"] = lambda: to_csv(_effects(effects))
    if sizes := result.reported.sizes:
        files["sizes.csv"] = lambda: to_csv(estimates_table("size", sizes))
    if compared := result.reported.layers:
        layers = compared.alone | {"+".join(compared.searched): compared.together}
        files["layers.csv"] = lambda: to_csv(estimates_table("layers", layers))
    if result.baselines:
        files["baselines.csv"] = lambda: to_csv(_baselines(result.baselines))
    return files


def _workbook(result: Result) -> bytes:
    from fslib.report.workbook import workbook  # Late, since openpyxl is slow to import.

    return workbook(result)


def _cohorts(across: AcrossCohorts) -> pd.DataFrame:
    table = estimates_table("cohort", {one.cohort: one.estimate for one in across.each})
    table.insert(1, "samples", [one.samples for one in across.each])
    return table


def _effects(effects: CohortEffects) -> pd.DataFrame:
    """A row for each feature, with its effect size in each cohort."""
    table = pd.DataFrame(effects.effects, columns=[f"effect in {name}" for name in effects.cohorts])
    table.insert(0, "feature", effects.features)
    table.insert(1, "direction", effects.directions)
    table["opposite_in"] = ["; ".join(cohorts) for cohorts in effects.opposite]
    return table


def _baselines(baselines: Sequence[Baseline]) -> pd.DataFrame:
    """The difference is the panel's score less the baseline's."""
    table = estimates_table("baseline", {one.name: one.estimate for one in baselines})
    gaps = [(one.difference.value, one.difference.low, one.difference.high) for one in baselines]
    return table.join(pd.DataFrame(gaps, columns=["difference", "difference_low", "difference_high"]))


def shared_recipe(result: Result) -> bytes:
    """recipe.json for other people."""
    return _json(_unnamed(_provenance(result), result))


def _summary(result: Result) -> dict[str, Any]:
    analysis, data = result.reported, result.data
    evidence = {"nested": analysis.nested, "test": analysis.test}
    further = ("shuffled_stability", "permutations", "random_panels", "covariates_alone", "added_by_features")
    return {
        "panel": result.panel["feature"].tolist(),
        "panel_layers": result.panel["layer"].tolist() if data.layers else None,
        "search_score": analysis.selection.search_score,
        "conclusion": result.conclusion,
        "estimate": result.estimate,
        "picked_by_score": analysis.recipe.picked,
        "stability": analysis.stability,
        "verdict": verdict(result),
        "concern": concern(result),
        "out_of_date": result.is_outdated,
        "review": [{"id": item.id, "status": item.status, "message": item.message} for item in result.review],
        "calibration": result.calibration,
        "cohorts": analysis.cohorts,
        "layers": analysis.layers,
        "alignment": analysis.alignment,
        "notes": list(filter(None, _notes(result))),
        "threshold": analysis.selection.panel.threshold,
        **{name: cohort and asdict(cohort.performance) for name, cohort in evidence.items()},
        **{name: getattr(analysis, name) for name in further},
        **_unnamed(_provenance(result), result),
    }


def _notes(result: Result) -> list[str]:
    analysis = result.reported
    notes = [route(result), *panel_remarks(result), *further_evidence(analysis), *alignment_sentences(result)]
    notes += [before_and_after(result), *choice_caveats(result), *analysis.notes]
    return notes + [
        note for cohort in (analysis.nested, analysis.test) if cohort for note in cohort.performance.notes
    ]


def _unnamed(recipe: dict[str, Any], result: Result) -> dict[str, Any]:
    """The recipe with a blank for each sample that the user named.

    Run as it is, such a recipe asks for them again.
    """
    naming = ["drop_samples"]
    if len(recipe["files"]["joined"]) + 1 >= len(result.data.samples):  # a file for each sample
        naming += ["table", "joined"]
    unnamed = without_names(recipe, naming)
    for reading in [unnamed["reading"], *(cohort["reading"] for cohort in unnamed.get("pooled", ()))]:
        classes = sorted(set(dict(reading["assigned"]).values()))
        reading["assigned"] = [[f"[names of the class {name}]", name] for name in classes]
    return unnamed


def _provenance(result: Result) -> dict[str, Any]:
    versions = {"python": platform.python_version(), "fslib": __version__}
    versions |= {name: version(package) for name, package in _LIBRARIES.items()}
    return recipe_record(result.recipe, result.data, result.origin) | {"versions": versions}


def _identifiers(result: Result) -> pd.Series:
    """One symbol for each feature, which enrichment tools know better than a probe, or else its name.

    With layers it is the feature's name, since an antibody's gene would pass for the transcript.
    """
    pairs = zip(result.data.genes.leading, result.data.features, strict=True)
    names = pd.Series([name if result.data.layers else symbol or name for symbol, name in pairs])
    # These files have no quoting, so a spreadsheet would take off a name's opening quotation mark.
    return names.str.replace(r"[\t\r\n]", " ", regex=True).str.replace('^"', "'\"", regex=True).map(inert)


def _gmt(members: pd.Series, by_layer: bool) -> bytes:
    """One set, or one for each layer."""
    sets = {"fslib_panel": members}
    if by_layer:
        layers = members.groupby(members.map(layer_of))
        sets = {f"fslib_panel_{name}": own.map(own_name).map(inert) for name, own in layers}
    return _lines("\t".join([name, "na", *own]) for name, own in sets.items())


def _rnk(names: pd.Series, statistics: pd.Series) -> bytes:
    """Every gene once: of several probes, the one with the strongest statistic."""
    table = pd.DataFrame({"name": names, "statistic": np.nan_to_num(statistics)})
    table = table.sort_values("statistic", key=abs, ascending=False, kind="stable").drop_duplicates("name")
    rows = table.sort_values("statistic", ascending=False).to_numpy().tolist()
    return _lines(f"{name}\t{value:.6g}" for name, value in rows)


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _json(record: Any) -> bytes:
    return json.dumps(plain(record), indent=1).encode()
