from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fslib
from fslib import Dataset, read_dataset
from fslib.dataset.clinical import Role, clinical_columns
from fslib.errors import InputError
from fslib.evaluation.baselines import Baseline
from fslib.evaluation.review.checks import CHECKS
from fslib.evaluation.scoring.assessment import Assessment
from fslib.outcomes.records import Calibration, Estimate
from fslib.report.result import Result
from fslib.report.sections.limitations import data_checks_section
from fslib.report.sections.panel import panel_remarks
from fslib.report.sentences.verdict import concern, verdict

FLAWS = {"patients", "batch", "total_signal", "missingness", "confounder"}
SAMPLES = 72


def study(task="classification", seed=0):
    """Noise, and a standard normal risk that the outcome follows."""
    rng = np.random.default_rng(seed)
    risk = rng.normal(size=SAMPLES)
    death = rng.exponential(np.exp(-2 * risk))
    outcomes = {
        "classification": (risk > 0).astype(int),
        "regression": risk,
        "survival": np.column_stack([np.minimum(death, 4), death < 4]),
    }
    data = Dataset.from_arrays(rng.normal(8, 1, (SAMPLES, 40)), outcomes[task], task=task)
    clinical = {"age": rng.normal(60, 10, SAMPLES), "site": rng.choice(["north", "south", "west"], SAMPLES)}
    return replace(data, clinical=pd.DataFrame(clinical)), risk, rng


def shifted(data, by, columns=slice(0, 3)):
    values = data.values.copy()
    values[:, columns] += by[:, None]
    return replace(data, values=values)


def sound(data, risk, rng):
    return shifted(data, risk)


def batch(data, risk, rng):
    site = np.digitize(risk + rng.normal(0, 0.6, SAMPLES), [-0.5, 0.5])
    return replace(shifted(data, 2.0 * site), clinical=data.clinical.assign(site=site))


def total_signal(data, risk, rng):
    return shifted(data, risk + rng.normal(0, 0.6, SAMPLES), slice(None))


def missingness(data, risk, rng):
    values = data.values.copy()
    values[:, :8][(rng.random((SAMPLES, 8)) < 0.6) & (risk[:, None] > 0)] = np.nan
    return replace(data, values=values)


def confounder(data, risk, rng):
    age = risk + rng.normal(0, 0.7, SAMPLES)
    return replace(shifted(data, 1.5 * age), clinical=data.clinical.assign(age=60 + 8 * age))


def patients(data, risk, rng):
    thrice = data.take(np.arange(SAMPLES) // 3)
    values = thrice.values + rng.normal(0, 0.2, thrice.values.shape)
    return replace(thrice, values=values, samples=data.samples, clinical=None)


@pytest.fixture
def reviewed(run):
    def items(data, other_runs=None, **choices):
        result = Result(run(data, folds=5, **choices), data, other_runs=other_runs)
        return {item.id: item for item in result.review}

    return items


def flaws_in(items):
    return {name for name in FLAWS if items[name].is_concern}


@pytest.mark.parametrize("task", ["classification", "regression", "survival"])
def test_a_sound_study_answers_every_question_and_raises_no_flaw(reviewed, task):
    items = reviewed(sound(*study(task)))
    assert list(items) == list(CHECKS)
    assert flaws_in(items) == set()
    assert {items[name].status for name in ("signal", "batch", "confounder")} == {"pass"}
    assert items["added_value"].status == "not_checked"
    assert "so weak a clinical model" in items["added_value"].message


@pytest.mark.parametrize(
    ("plant", "task", "option"),
    [
        (batch, "classification", "--batch site"),
        (batch, "survival", "--batch site"),
        (total_signal, "regression", "--normalise"),
        (missingness, "classification", "--max-missing 0"),
        (confounder, "classification", "--covariates age"),
        (confounder, "survival", "--covariates age"),
    ],
)
def test_a_planted_flaw_is_named_by_its_own_check_with_its_remedy(reviewed, plant, task, option):
    item = reviewed(plant(*study(task)))[plant.__name__]
    assert item.is_concern
    assert item.remedy.option.startswith(option)


def test_the_estimate_across_an_undeclared_batch_is_what_declaring_it_gives(run):
    data = batch(*study())
    across = run(data).across_batches
    declared = run(replace(data, batches=tuple(map(str, data.clinical["site"]))))
    assert across.column == "site"
    assert across.estimate == declared.estimate


def test_a_column_that_came_after_the_outcome_is_neither_confounder_nor_baseline(run):
    data = confounder(*study())
    result = Result(run(data), replace(data, after_outcome=("age",)))
    assert "confounder" not in [item.id for item in result.concerns]
    assert "clinical" not in [baseline.name for baseline in result.baselines]


def test_an_association_is_the_partial_correlations_test(run):
    data = sound(*study("regression"))
    scores = Result(run(data), data).evidence.scores
    age = data.clinical[["age"]].to_numpy()
    found = scores.association(age, scores.outcome, np.ones((SAMPLES, 1)))
    expected = stats.pearsonr(age[:, 0], data.y)
    assert (found.share, found.p) == pytest.approx((expected.statistic**2, expected.pvalue))


def test_a_panel_that_works_in_one_sex_only_is_said_to(reviewed):
    data, risk, _ = study()
    female = np.arange(SAMPLES) % 2 == 0
    data = replace(shifted(data, 4 * np.sign(risk) * female), clinical=pd.DataFrame({"sex": 1.0 * female}))
    item = reviewed(data)["subgroups"]
    assert item.status == "warn" and '"sex" is 0' in item.message


def test_only_the_best_of_several_runs_is_called_optimistic(run):
    data = sound(*study())
    analysis = run(data)
    statuses = [
        next(item.status for item in Result(analysis, data, other_runs=others).review if item.id == "choices")
        for others in (None, (), (0.6, 0.7), (0.6, 1.0))
    ]
    assert statuses == ["not_checked", "pass", "warn", "pass"]


@pytest.mark.parametrize("size", [2, 4])
def test_a_study_too_small_to_validate_is_told_so_and_gets_its_differences(run, table, size):
    data = table((size, size), genes=200, planted=20, effect=12)
    result = Result(run(data), data)
    differing = (result.genes["moderated_fdr"] <= 0.05).sum()
    assert 20 <= differing <= 24
    assert "too small to validate a classifier. It can show differences" in verdict(result)
    assert f"{differing} features pass" in verdict(result)
    assert "No reliable signal" not in verdict(result)


def test_clinical_columns_are_read_with_their_roles_and_leave_the_digest_alone(cohort, saved):
    table = cohort(d=60)
    sheet = pd.DataFrame(
        {
            "sample": table["sample"],
            "age": np.arange(40) + 30,
            "plate": np.arange(40) // 10,
            "Plate ID (second panel)": np.arange(40) % 2,
            "scan date": [f"2020-{1 + i // 4:02}-{1 + i % 4:02}" for i in range(40)],
            "source": table["class"].str.upper(),
            "tau": np.arange(40) % 7,
        }
    )
    path = saved(table)
    data = read_dataset(path, "class", saved(sheet, "sheet.csv"), after_outcome=["tau"], batch="none")
    columns = {column.name: column for column in clinical_columns(data)}
    assert {name: column.role for name, column in columns.items()} == {
        "age": Role.CHARACTERISTIC,
        "plate": Role.BATCH,
        "Plate ID (second panel)": Role.BATCH,
        "scan date": Role.BATCH,
        "source": Role.OUTCOME,
        "tau": Role.OUTCOME,
    }
    assert columns["scan date"].cells.value_counts().tolist() == [10] * 4
    assert data.digest == read_dataset(path, "class").digest
    with pytest.raises(InputError, match="cannot also be a covariate"):
        read_dataset(path, "class", path.with_name("sheet.csv"), after_outcome=["tau"], covariates=["tau"])


def test_two_probes_that_vary_together_are_named_when_their_genes_are_unknown(run):
    data, risk, rng = study()
    data = shifted(shifted(data, 3 * np.sign(risk)), rng.normal(0, 2, SAMPLES), slice(0, 2))
    data = replace(data, features=tuple(f"2000{j:02}_at" for j in range(40)))
    result = Result(run(data, force=data.features[:2]), data)
    assert "200000_at and 200001_at vary together" in " ".join(panel_remarks(result))


def test_follow_up_taken_as_a_plain_number_is_said_beside_the_verdict(run, cohort, saved):
    table = cohort().drop(columns="class").assign(_OS_MONTHS=np.arange(40) + 1.5)
    data = read_dataset(saved(table), "_OS_MONTHS").in_order()
    warning = next(finding.message for finding in data.findings if finding.kind == "censored")
    assert warning in concern(Result(run(data), data))


def test_a_covariate_that_the_panel_adds_to_is_no_confounder(run):
    data = confounder(*study())
    data = replace(data, covariates=data.clinical[["age"]])
    analysis = run(data, folds=5)

    def status(low):
        gained = replace(analysis, added_by_features=Estimate("auc", 0.1, low, 0.2))
        return next(item.status for item in Result(gained, data).review if item.id == "confounder")

    assert (status(-0.02), status(0.02)) == ("fail", "pass")


@pytest.mark.parametrize(
    ("leads", "status"),
    [
        ({"best_single": 0.1, "lasso": 0, "all_features": 0}, "pass"),
        ({"best_single": 0.1, "lasso": 0, "all_features": -0.1}, "warn"),
        ({"best_single": 0.1, "lasso": -0.1, "all_features": 0}, "warn"),
        ({"best_single": 0, "lasso": 0, "all_features": 0}, "warn"),
        ({"best_single": 0.03, "lasso": 0, "all_features": 0}, "not_checked"),
    ],
)
def test_the_baseline_check_passes_only_if_one_marker_is_worse_and_nothing_better(table, run, leads, status):
    data = table()
    baselines = tuple(
        Baseline(name, Estimate("auc", 0.85, 0.7, 0.95), Estimate("auc", lead, lead - 0.05, lead + 0.05))
        for name, lead in leads.items()
    )
    result = Result(replace(run(data, force=("g0000", "g0001")), baselines=baselines), data)
    assert next(item.status for item in result.review if item.id == "baseline") == status


@pytest.mark.parametrize(
    ("slope", "status"),
    [
        ((0.46, 0.2, 0.7), "warn"),
        ((2.31, 1.5, 3.1), "warn"),
        ((2.31, 0.9, 3.7), "not_checked"),
        ((0.46, -0.2, 1.1), "not_checked"),
        ((1.1, 0.7, 1.5), "pass"),
    ],
)
def test_calibration_passes_only_near_a_slope_of_one(table, run, monkeypatch, slope, status):
    found = Calibration(
        Estimate("calibration_slope", *slope), Estimate("calibration_intercept", 0, -1, 1), 0.01
    )
    monkeypatch.setattr(Assessment, "calibration", found)
    data = table()
    assert next(item.status for item in Result(run(data), data).review if item.id == "calibration") == status


@pytest.mark.parametrize("validate", [True, False])
def test_a_warning_from_before_the_run_is_the_reviews_own_item(shared, validate):
    file = shared / "data" / "formats" / "metabolomics" / "human_cachexia.csv"
    result = fslib.select(file, target="Muscle loss", validate=validate, repeats=1)
    assert "totals" in [finding.id for finding in result.findings]
    assert next(item for item in result.review if item.id == "total_signal").is_concern
    assert not any("totals follow" in block.text for block in data_checks_section(result).blocks)


@pytest.mark.parametrize(("low", "said"), [(0.503, "is only just clear"), (0.6, "is clear")])
def test_an_interval_that_is_shown_to_start_at_chance_is_only_just_clear(run, low, said):
    data = sound(*study())
    analysis = run(data)
    performance = analysis.nested.performance
    metrics = {**performance.metrics, "auc": Estimate("auc", 0.7, low, 0.9)}
    nested = replace(analysis.nested, performance=replace(performance, metrics=metrics))
    review = Result(replace(analysis, nested=nested), data).review
    assert said in next(item.message for item in review if item.id == "signal")
