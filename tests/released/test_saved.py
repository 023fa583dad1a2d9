"""Files that format 1 wrote. Never make them again: a later format adds its own beside them."""

from pathlib import Path

import pandas as pd
import pytest

from fslib.reading.read import assemble
from fslib.report.files.exports import exports
from fslib.report.result import Result
from fslib.study.saving.archive import import_study

SAVED = Path(__file__).with_name("format-1")


def test_a_saved_study_opens_whole():
    study = import_study((SAVED / "study.zip").read_bytes())
    record = study.record
    assert (record.name, record.options["keep"]) == ("A made-up cohort", "6")
    assert record.options["measures"] == ["info_gain", "f_statistic"]
    assert (study.reading.target, list(study.reading.covariates)) == ("class", ["age"])
    assert assemble(study.table(record.source), study.reading).values.shape == (36, 12)
    (curve,) = study.folder.glob("runs/curve-*")
    assert study.run(curve.name).curve().sizes[0] == 12

    found = {}
    for run in study.runs():
        result = Result(run.analysis(), study.data_of(run)[0])
        assert all(make() for make in exports(result).values())
        found[" ".join(sorted(result.panel["feature"]))] = round(result.analysis.estimate.value, 4)
    assert found == {"G0 G1 G4": 0.9375, "G1 G2 G4 G8 G9": 0.8333, "G1 G4 G5 G6": 0.8889}


@pytest.mark.parametrize(
    ("model", "chances"),
    [
        ("linear", [0.31, 0.649, 0.491, 0.852, 0.337, 0.507]),
        ("xgboost", [0.31, 0.873, 0.873, 0.783, 0.31, 0.66]),
        ("refitted", [0.2, 0.8, 0.4, 1, 0.2, 0.2]),
    ],
)
def test_a_saved_panel_predicts_as_it_did(cli, tmp_path, model, chances):
    cli("predict", SAVED / f"{model}.json", SAVED / "new.csv", "--out", tmp_path)
    assert pd.read_csv(tmp_path / "predictions.csv")["p_tumour"].tolist() == pytest.approx(chances, abs=6e-4)
