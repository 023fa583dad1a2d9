"""Files that once got a false verdict, from the command to every place where the verdict is shown."""

import html
import json

import pytest


@pytest.fixture
def select(shared, cli, tmp_path):
    def run(name, *options):
        out = tmp_path / f"out{len(options)}"
        file = shared / "cases" / "hard" / f"{name}.csv"
        printed = cli(
            "select", file, "--target", "outcome", "--repeats", 1, "--max-features", 5, *options, "--out", out
        )
        result = json.loads((out / "result.json").read_text("utf-8"))
        report = html.unescape((out / "report.html").read_text("utf-8"))
        assert result["verdict"] in report
        assert " ".join(result["verdict"].split()) in " ".join(printed.out.split())
        return result

    return run


def test_a_mistyped_cell_is_named_beside_the_marker_that_holds_it(select):
    result = select("one-mistyped-cell")
    assert "G3" in result["panel"]
    assert result["estimate"]["value"] > 0.9
    assert "G3 is 30 in sample S004x" in result["verdict"]


def test_drifting_noise_is_no_signal(select):
    assert select("drifting-noise", "--ordered")["verdict"].startswith("No reliable signal")


def test_copies_of_samples_are_named_beside_the_estimate(select):
    assert "identical measurements" in select("duplicate-samples")["verdict"]


def test_unnamed_triplicates_of_noise_are_no_signal_once_grouped_as_advised(select):
    assert "--patient-rule near-identical" in select("unnamed-triplicates")["verdict"]
    grouped = select("unnamed-triplicates", "--patient-rule", "near-identical")
    assert grouped["verdict"].startswith("No reliable signal")
    assert "near-identical" not in grouped["verdict"]


def test_predict_explains_its_calls_and_knows_its_training_samples(cohort, saved, cli, tmp_path):
    table = cohort(n=60, shift=0.8)
    table.loc[:7, "class"] = "rare"
    cli("select", saved(table), "--no-validate", "--max-features", 3, "--out", tmp_path / "run")
    said = cli("predict", tmp_path / "run", saved(table.head(30), "new.csv")).err
    assert "30 of the 30 samples helped to train" in said
    assert "the call is not the class with the largest probability" in said
