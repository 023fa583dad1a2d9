"""Several assays on the same patients, from their files to a prediction."""

import json

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from sklearn.metrics import roc_auc_score

import fslib
from fslib.dataset.preparing.preparation import suggest_preparation
from fslib.reading.features.prices import read_prices
from fslib.report.model import formula_of
from fslib.report.sections.participants import samples_left_out

QUICK = {"target": "status", "repeats": 1, "max_features": 4, "jobs": 1}


def assays(n=60, seed=0, rna_effect=1.5, protein_effect=1.5, depth=1.0):
    """Counts and logged proteins. ERBB2 names a feature of each, and cases are sequenced `depth` as deep."""
    rng = np.random.default_rng(seed)
    case = np.arange(n) % 2
    index = pd.Index([f"P{seed}x{i:03}" for i in range(n)], name="sample")
    logs = np.linspace(1, 12, 120)[::-1] + rng.normal(0, 0.7, (n, 120))
    logs[:, 30] += 0.7 * rna_effect * case
    counts = rng.poisson(2**logs * np.where(case, depth, 1)[:, None] * rng.uniform(0.8, 1.2, (n, 1)))
    rna = pd.DataFrame(counts, index, [f"R{j}" for j in range(120)]).rename(columns={"R30": "ERBB2"})
    protein = pd.DataFrame(rng.normal(size=(n, 30)).round(4), index, [f"Ab{j}" for j in range(30)])
    protein["Ab3"] -= protein_effect * case
    sheet = pd.DataFrame({"status": np.where(case, "tumour", "normal")}, index)
    return rna, protein.rename(columns={"Ab3": "ERBB2"}), sheet


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers")
    for name, table in zip(["rna.counts.csv", "protein.csv", "sheet.csv"], assays(), strict=True):
        table.to_csv(folder / name)
    files = {"join": folder / "protein.csv", "labels": folder / "sheet.csv"}
    return folder, fslib.select(folder / "rna.counts.csv", **files, **QUICK, out=folder / "out")


def selected(rna, protein, sheet, **options):
    return fslib.select({"rna": rna}, join={"protein": protein}, labels=sheet, **(QUICK | options))


def test_one_name_in_two_layers_is_two_features(study):
    panel = pd.read_csv(study[0] / "out" / "panel.csv").set_index(["layer", "feature"])
    assert panel.loc[("rna", "ERBB2"), "direction"] == "higher in tumour"
    assert panel.loc[("protein", "ERBB2"), "direction"] == "lower in tumour"
    assert panel.loc[("rna", "ERBB2"), "log2_fold_change"] == pytest.approx(1.05, abs=0.4)
    assert panel.loc[("protein", "ERBB2"), "mean_difference"] == pytest.approx(-1.5, abs=0.5)


def test_every_export_names_the_layer(study):
    out = study[0] / "out"
    for name in ["panel.txt", "background.txt", "ranking.rnk", "panel_data.csv", "candidates.csv"]:
        assert "protein:ERBB2" in (out / name).read_text(), name
    assert {line.split("\t")[0] for line in (out / "panel.gmt").read_text().splitlines()} == {
        "fslib_panel_rna",
        "fslib_panel_protein",
    }
    summary = json.loads((out / "result.json").read_text())
    assert ["ERBB2", "protein"] in map(list, zip(summary["panel"], summary["panel_layers"], strict=True))
    assert "from rna" in summary["verdict"]
    assert "protein:ERBB2" in [term.name for term in formula_of(study[1].model).terms]
    assert "Layer" in next(load_workbook(out / "panel.xlsx")["markers"].values)


def test_a_layer_alone_scores_what_its_table_does_alone(study):
    _, protein, sheet = assays()
    layers = pd.read_csv(study[0] / "out" / "layers.csv").set_index("layers")
    assert list(layers) == ["value", "low", "high"]
    assert layers.loc["protein+rna", "value"] == pytest.approx(study[1].estimate.value)
    assert layers.loc["protein", "value"] == pytest.approx(
        fslib.select(protein, labels=sheet, **QUICK).estimate.value
    )


@pytest.mark.slow
def test_deeper_sequencing_beside_logged_proteins_is_no_signal():
    tables = assays(rna_effect=0, protein_effect=0, depth=3)
    assert selected(*tables).conclusion != "signal"
    assert selected(*tables).analysis.estimate.value < 0.7
    assert selected(*tables, layers="none").analysis.estimate.value > 0.95


def test_one_table_of_counts_and_logarithms_is_split():
    rna, protein, sheet = assays()
    data = fslib.read_dataset({"study": rna.join(protein.drop(columns="ERBB2")).join(sheet)}, "status")
    assert {name: len(own.names) for name, own in data.members.items()} == {
        "study_counts": 120,
        "study_rest": 29,
    }
    assert suggest_preparation(data).of("study_counts").transform == "log_cpm"


def test_one_table_of_cpg_sites_and_counts_is_split_and_predicts():
    def table(seed):
        rna, _, sheet = assays(seed=seed, rna_effect=3)
        sites = np.random.default_rng(seed).beta(2, 2, (60, 40)).round(4)
        return rna.join(pd.DataFrame(sites, rna.index, [f"cg{j:08}" for j in range(40)])).join(sheet)

    result = fslib.select({"study": table(0)}, **QUICK)
    assert result.data.layer_names == ("study_methylation", "study_rest")
    new = table(1)
    assert roc_auc_score(new["status"] == "tumour", result.predict(new)["score"]) > 0.9


@pytest.mark.parametrize("kind", ["counts", "estimated counts", "fpkm", "logarithms", "rounded"])
def test_a_table_of_one_kind_is_not_split(kind):
    rna, _, sheet = assays()
    shared_out = rna + np.random.default_rng(0).uniform(size=rna.shape).round(2) * (np.arange(120) % 2)
    table = {"counts": rna, "estimated counts": shared_out, "fpkm": rna / 7.3, "logarithms": np.log2(rna + 1)}
    table["rounded"] = (rna + shared_out / 7).map(lambda value: float(f"{value:.3g}"))
    assert fslib.read_dataset(table[kind].join(sheet), "status").layers == ()


def test_the_order_of_the_files_changes_nothing(study):
    rna, protein, sheet = assays()
    other = fslib.select({"protein": protein}, join={"rna": rna}, labels=sheet, **QUICK)
    assert other.data.digest == study[1].data.digest
    assert other.estimate == study[1].estimate


def test_patients_who_lack_a_layer_are_counted_and_named(said):
    rna, protein, sheet = assays()
    data = fslib.read_dataset({"rna": rna[1:], "protein": protein[:-2]}, "status", sheet)
    assert "not being in protein: 2 samples, P0x058 and P0x059" in said(data, "unmatched_samples")
    assert "not being in rna: 1 sample, P0x000" in said(data, "unmatched_samples")


@pytest.mark.parametrize("in_sheet", [True, False])
def test_it_is_said_when_all_who_lack_a_layer_are_of_one_class(said, in_sheet):
    rna, protein, sheet = assays()
    label = sheet["status"].iloc[0]
    labels = sheet if in_sheet else None
    rna = rna if in_sheet else rna.join(sheet["status"])
    alike = sheet.index[sheet["status"] == label][:4]
    mixed = [*alike, sheet.index[sheet["status"] != label][0]]

    def read(protein):
        return fslib.read_dataset({"rna": rna, "protein": protein}, "status", labels)

    expected = f'All 4 samples that are not in protein are of the class "{label}"'
    assert expected in said(read(protein.drop(alike)), "unmatched_class")
    assert not said(read(protein.drop(mixed)), "unmatched_class")
    blank = protein.drop(alike).reindex(protein.index)
    assert f'commonest in "{label}"' in said(read(blank), "missing_by_class")


def test_each_layer_has_its_own_limits_of_detection():
    _, protein, sheet = assays()
    first = (protein.abs() + 10).astype(object)
    second = (protein.abs() + 1000).astype(object)
    first.loc["P0x000", "ERBB2"] = second.loc["P0x001", "ERBB2"] = "<LOD"
    data = fslib.read_dataset({"a": first, "b": second}, "status", sheet)
    assert data.limits["a:ERBB2"].lower == pytest.approx(min(first["ERBB2"][1:]) / 2)
    assert data.limits["b:ERBB2"].lower > 500


def test_a_step_can_be_given_for_one_layer():
    rna, protein, sheet = assays()
    found = fslib.inspect({"rna": rna}, join={"protein": protein}, labels=sheet, normalise="rna=tmm")
    assert {name: own["normalise"] for name, own in found["preparation"]["layers"]} == {
        "protein": "none",
        "rna": "tmm",
    }
    with pytest.raises(fslib.InputError, match=r'In "protein": .* is negative'):
        selected(rna, protein, sheet, transform="log2")
    with pytest.raises(fslib.InputError, match="does not start with a layer"):
        selected(rna, protein, sheet, normalise="dna=tmm")


@pytest.mark.slow
def test_the_review_finds_dilution_in_one_layer_and_mends_that_one():
    rna, protein, sheet = assays(rna_effect=0, protein_effect=0)
    protein += 8 + 1.5 * (sheet == "tumour").to_numpy()
    result = selected(rna, protein, sheet, prefiltered="no")
    item = next(item for item in result.review if item.id == "total_signal")
    assert result.conclusion == "explained_otherwise"
    assert item.message.startswith('In "protein"')
    assert item.remedy.option == "--normalise protein=pqn"
    assert (
        selected(rna, protein, sheet, prefiltered="no", normalise="protein=pqn").analysis.estimate.value < 0.7
    )


def test_the_review_finds_gaps_in_one_layer():
    rna, protein, sheet = assays(rna_effect=0, protein_effect=0)
    protein.iloc[1:50:2, :5] = np.nan
    item = next(item for item in selected(rna, protein, sheet).review if item.id == "missingness")
    assert (item.status, item.message[:12]) == ("warn", 'In "protein"')


def test_predictions_follow_the_formula_with_each_layer_on_its_own_scale(study):
    rna, protein, _ = assays(seed=1)
    inputs = {"rna": np.log2(rna.div(rna.sum(axis=1), axis=0) * 1e6 + 1), "protein": protein}
    formula = formula_of(study[1].model)
    score = formula.intercepts[0]
    for term in formula.terms:
        layer, name = term.name.split(":")
        score += term.weights[0] * inputs[layer][name].clip(term.limits.low, term.limits.high).to_numpy()
    found = fslib.predict(study[0] / "out", {"second": protein}, join={"first": rna})
    np.testing.assert_allclose(found.table["score"], score, atol=1e-9)
    assert found.table["prediction"].notna().all()


def test_a_transcript_is_not_taken_for_its_protein(study, cli, write):
    rna, _, _ = assays(seed=1)
    said = cli("predict", study[0] / "out", write(rna), status=2).err
    assert "uses protein, and no file was recognised as that layer" in said
    assert "--never layer:protein" in said


def test_a_laboratory_may_send_the_panel_alone_under_its_exported_names():
    _, first, sheet = assays()
    result = selected(first, assays(seed=5)[1].set_axis(first.index), sheet, validate=False)
    new = {"rna": assays(seed=1)[1], "protein": assays(seed=2)[1].set_axis(assays(seed=1)[1].index)}
    whole = result.predict({"rna": new["rna"]}, join={"protein": new["protein"]})
    few = pd.DataFrame({name: new[name.split(":")[0]][name.split(":")[1]] for name in result.model.features})
    np.testing.assert_allclose(result.predict(few)["score"], whole["score"])
    with pytest.raises(fslib.InputError, match="could be the layer protein or rna"):
        result.predict(new["rna"])


def test_only_the_layer_on_another_scale_is_blamed(study):
    rna, protein, _ = assays(seed=1)
    found = fslib.predict(study[1], {"rna": rna}, join={"protein": 3 * protein + 10})
    assert found.is_withheld
    assert all(warning.startswith('In "protein"') for warning in found.warnings)
    aligned = fslib.predict(study[1], {"rna": rna}, join={"protein": 3 * protein + 10}, prevalence=0.5)
    assert (aligned.table["prediction"] == assays(seed=1)[2]["status"].to_numpy()).mean() > 0.75


def test_a_test_set_is_joined_like_the_study():
    rna, protein, sheet = assays(seed=1)
    result = selected(*assays(), test=rna, test_join={"p": protein}, test_labels=sheet)
    scores = result.predict(rna, join={"p": protein})["score"]
    assert result.estimate.value == pytest.approx(roc_auc_score(sheet["status"] == "tumour", scores))
    assert result.candidates["test_auc"][0] == pytest.approx(result.estimate.value)


def test_a_rescaled_layer_of_a_test_set_is_rescaled_for_every_candidate():
    rna, protein, sheet = assays(seed=1)
    result = selected(*assays(), test=rna, test_join={"p": 3 * protein + 10}, test_labels=sheet)
    assert result.estimate.value > 0.85
    assert result.candidates["test_auc"][0] == pytest.approx(result.estimate.value)
    rescaled = ~np.isnan(result.analysis.alignment.rescaling.own.mean)
    assert list(rescaled) == [name.startswith("protein:") for name in result.model.features]


@pytest.mark.slow
def test_a_test_set_needs_only_the_layers_of_the_panel(study, cli, write, tmp_path):
    folder = study[0]
    rna, _, sheet = assays(seed=1)
    command = ["select", folder / "rna.counts.csv", "--join", folder / "protein.csv", "--no-validate"]
    command += ["--labels", folder / "sheet.csv", "--out", tmp_path / "run"]
    command += ["--test", write(rna), "--test-labels", write(sheet, "outcomes.csv")]
    assert "Select without protein: --never layer:protein" in cli(*command, status=2).err
    cli(*command, "--never", "layer:protein")
    assert set(pd.read_csv(tmp_path / "run" / "panel.csv")["layer"]) == {"rna"}


@pytest.mark.slow
def test_a_recipe_repeats_a_run_with_layers(study, cli, tmp_path):
    folder = study[0]
    cli("select", folder / "rna.counts.csv", "--recipe", folder / "out" / "recipe.json", "--out", tmp_path)
    assert (tmp_path / "panel.csv").read_text() == (folder / "out" / "panel.csv").read_text()
    assert fslib.load(tmp_path).analysis.layers == study[1].analysis.layers


def test_ratios_are_taken_within_one_layer():
    with pytest.raises(fslib.InputError, match="takes one layer"):
        selected(*assays(), method="ratios")
    result = selected(*assays(rna_effect=4), method="ratios", only="layer:rna")
    rna, _, sheet = assays(seed=1, rna_effect=4)
    few = rna[result.panel["feature"]]
    assert roc_auc_score(sheet["status"] == "tumour", result.predict(few)["score"]) > 0.9


@pytest.mark.parametrize("outcome", ["number", "survival"])
@pytest.mark.slow
def test_other_outcomes_work_with_patients_batches_and_covariates(outcome, cli, tmp_path):
    rna, protein, sheet = assays(n=90, rna_effect=3, protein_effect=3)
    rng = np.random.default_rng(0)
    case = (sheet["status"] == "tumour").to_numpy()
    sheet = sheet.assign(age=rng.normal(60, 9, 90).round(), site=np.repeat(["a", "b", "c"], 30))
    sheet = sheet.assign(
        patient=[f"w{i // 4}-{i % 2}-{i // 30}" for i in range(90)], status=3 * case + rng.normal(size=90)
    )
    options = {"covariates": "age", "batch": "site", "group": "patient"}
    if outcome == "survival":
        sheet = sheet.assign(status=1, days=(rng.exponential(size=90) * np.where(case, 30, 400)).round() + 1)
        sheet.iloc[::7, 0] = 0
        options["time"] = "days"
    result = selected(rna, protein, sheet, **options, out=tmp_path / "out")
    assert set(result.analysis.layers.alone) == {"rna", "protein"}
    assert result.estimate.value > (0.65 if outcome == "survival" else 0.4)
    assert result.predict(rna, join={"protein": protein}, labels=sheet)["score"].notna().all()
    cli("manuscript", tmp_path / "out", "--out", tmp_path / "paper")


@pytest.mark.slow
def test_a_large_layer_of_noise_does_not_crowd_out_a_small_one():
    rng = np.random.default_rng(3)
    _, _, sheet = assays(n=80)
    small = pd.DataFrame(rng.normal(size=(80, 40)), sheet.index).add_prefix("Ab")
    small.iloc[1::2, :6] += 0.9
    large = pd.DataFrame(rng.normal(size=(80, 4000)), sheet.index).add_prefix("R")
    options = {"max_features": 6, "validate": False}
    assert (selected(large, small, sheet, **options).panel["layer"] == "protein").sum() >= 5
    assert (
        selected(large, small, sheet, **options, layers="none").panel["feature"].str.startswith("Ab").sum()
        < 5
    )


def test_breast_goes_from_its_files_to_a_manuscript(shared, cli, tmp_path):
    folder = shared / "data" / "layers" / "breast"
    joined = ["--join", folder / "train_mirna.csv.gz", "--join", folder / "train_protein.csv.gz"]
    test = ["--test", folder / "test_mrna.csv.gz", "--test-join", folder / "test_mirna.csv.gz"]
    labels = ["--labels", folder / "train_labels.csv", "--test-labels", folder / "test_labels.csv"]
    without = ["--never", "layer:train_protein", "--repeats", 1]
    cli("select", folder / "train_mrna.csv.gz", *joined, *test, *labels, *without, "--out", tmp_path / "run")
    assert json.loads((tmp_path / "run" / "result.json").read_text())["estimate"]["value"] > 0.95
    cli("manuscript", tmp_path / "run", "--out", tmp_path / "paper")


def test_one_who_lacks_a_layer_is_left_out_once():
    rna, protein, sheet = assays()
    data = fslib.read_dataset({"rna": rna[1:], "protein": protein[:-20]}, "status", sheet)
    assert samples_left_out(data) == {"not in every table": 21}


def test_a_layer_that_is_not_needed_costs_no_new_samples():
    rna, protein, sheet = assays(seed=1)
    test = {"test": protein, "test_join": {"rna": rna[:30]}, "test_labels": sheet, "validate": False}
    result = selected(*assays(), **test, never="layer:rna")
    assert len(result.analysis.test.samples) == len(result.predict(protein, join={"rna": rna[:30]})) == 60
    assert "The test set lost 30 samples for not being in rna." in selected(*assays(), **test).analysis.notes


def test_layers_with_the_same_features_are_never_told_apart_by_their_order(write):
    _, tumour, sheet = assays()
    plasma = assays(seed=5)[1].set_axis(tumour.index)
    files = [write(tumour, "GSE1.tumour.csv"), write(plasma, "GSE1.plasma.csv")]
    result = fslib.select(files[0], join=files[1], labels=sheet, validate=False, **QUICK)
    assert result.data.layer_names == ("GSE1_plasma", "GSE1_tumour")
    assert result.predict(files[1], join=files[0]).equals(result.predict(files[0], join=files[1]))
    unnamed = fslib.select(tumour, join=plasma, labels=sheet, validate=False, **QUICK)
    with pytest.raises(fslib.InputError, match="could be the layer"):
        unnamed.predict(plasma, join=tumour)


def test_a_file_in_doubt_holds_the_layer_that_is_left(study):
    rna, protein, _ = assays(seed=1)
    needed = [name.removeprefix("protein:") for name in study[1].model.features if "protein:" in name]
    few = study[1].predict({"x": protein[["ERBB2", *set(needed) - {"ERBB2"}]]}, join={"y": rna})
    np.testing.assert_allclose(
        few["score"], study[1].predict({"protein": protein}, join={"rna": rna})["score"]
    )


def test_ct_is_said_of_its_own_layer(said):
    rna, protein, sheet = assays()
    tables = {"rna": rna, "qpcr": protein + 28}
    data = fslib.read_dataset(tables, "status", sheet, quantity="qpcr=Ct")
    signs = dict(zip(data.features, data.abundance_signs, strict=True))
    assert (signs["rna:ERBB2"], signs["qpcr:ERBB2"]) == (1, -1)
    assert said(data, "cycles").startswith('In "qpcr"')
    with pytest.raises(fslib.InputError, match="far too large to be Ct"):
        fslib.read_dataset(tables, "status", sheet, quantity="Ct")


def test_one_table_of_three_kinds_is_three_layers():
    rna, protein, sheet = assays()
    sites = pd.DataFrame(
        np.random.default_rng(0).beta(2, 2, (60, 12)), rna.index, [f"cg{j:08}" for j in range(12)]
    )
    data = fslib.read_dataset({"s": rna.join(protein.iloc[:, 10:25]).join(sites).join(sheet)}, "status")
    sizes = {name: len(own.names) for name, own in data.members.items()}
    assert sizes == {"s_counts": 120, "s_methylation": 12, "s_rest": 15}


def test_a_price_without_a_layer_holds_in_every_layer(study, write):
    prices = read_prices(write("name,cost\nERBB2,5\nprotein:ERBB2,40\nR1,2\n"), study[1].data)
    assert prices == {"protein:ERBB2": 40, "rna:ERBB2": 5, "rna:R1": 2}


def test_a_whole_layer_can_be_excluded():
    rna, protein, sheet = assays()
    data = fslib.read_dataset({"rna": rna, "protein": protein}, "status", sheet, exclude="layer:protein")
    assert data.layer_names == ("rna",)
