"""Files that once got a false verdict, from the command to every place where the verdict is shown."""

import html
import json

import pytest


@pytest.fixture
def select(shared, cli, tmp_path):
    def run(name, *options):
        out = tmp_path / f"out{len(options)}"
        file = shared / "cases" / "hard" / f"{name}.csv"
        printed = cli("select", file, "--repeats", 1, "--max-features", 5, *options, "--out", out)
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
    assert "G3 is 30 in sample" in result["concern"]


def test_drifting_noise_is_no_signal(select):
    assert select("drifting-noise", "--ordered")["verdict"].startswith("No reliable signal")


@pytest.mark.parametrize("name", ["duplicate-samples", "unnamed-triplicates", "batch-follows-number"])
def test_copies_replicates_and_batches_of_noise_are_no_signal_unasked(select, name):
    assert select(name)["conclusion"] == "no_signal"


def test_one_mistyped_outcome_gives_no_estimate(select):
    result = select("one-mistyped-outcome")
    assert (result["conclusion"], result["estimate"]) == ("not_validated", None)
    assert "perhaps mistyped" in result["concern"]


def test_probes_get_their_panel_without_validation(select):
    result = select("probes-unvalidated", "--no-validate")
    assert result["panel"]
    assert result["conclusion"] == "not_validated"


def test_predict_explains_its_calls_and_knows_its_training_samples(cohort, saved, cli, tmp_path):
    table = cohort(n=60, shift=0.8)
    table.loc[:7, "class"] = "rare"
    cli("select", saved(table), "--no-validate", "--max-features", 3, "--out", tmp_path / "run")
    said = cli("predict", tmp_path / "run", saved(table.head(30), "new.csv")).err
    assert "30 of the 30 samples helped to train" in said
    assert "the call is not the class with the largest probability" in said
