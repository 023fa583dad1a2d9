"""The formula is read out of the Word file and applied with pandas, as a reader would with a calculator."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib.dataset.preparing.preparation import Preparation
from fslib.evaluation.new_samples.prediction import Adaptation, predict
from fslib.reading.cohorts.pooling import OwnCohort, pool_cohorts
from fslib.selection.recipe import own_panel

GENES = [f"G{j}" for j in range(8)]


def patients(seed):
    rng = np.random.default_rng(seed)
    levels = rng.normal(size=(60, 8))
    table = pd.DataFrame(
        (200 * 2**levels).round(), columns=GENES, index=[f"S{seed}x{i:02}" for i in range(60)]
    )
    signal = levels[:, 0] - levels[:, 1] + rng.normal(size=60)
    table = table.assign(
        age=rng.integers(30, 80, 60).astype(float),
        stage=rng.choice(["I", "II", "III"], 60),
        two=np.where(signal > 0, "ill", "well"),
        three=np.array(["high", "low", "mid"])[np.digitize(signal, [-0.7, 0.7])],
        number=signal,
        time=rng.exponential(20 * np.exp(-signal / 2)).round(1) + 0.1,
        event=rng.integers(0, 4, 60).clip(0, 1),
    )
    table.iloc[[3, 4], 0] = np.nan
    table.iloc[5, 1] = 1e7
    table.iloc[6, 1] = 0
    table.loc[table.index[7], ["age", "stage"]] = np.nan
    return table.rename_axis("sample")


def scores_by_hand(paper, prepared):
    """A column for each weighted sum."""
    tables = [rows for caption, rows in paper.tables.items() if "The full model" in caption]
    terms = pd.concat([pd.DataFrame(rows[1:], columns=rows[0]).set_index("Input") for rows in tables], axis=1)
    weights = terms.filter(like="Weight").astype(float)
    scores = np.tile(weights.loc["Intercept"], (len(prepared), 1))
    for name, term in terms.drop("Intercept").iterrows():
        if indicator := re.fullmatch(r"\[(\w+) is (\w+)\]", name):
            cells = prepared[indicator[1]]
            value = (cells == indicator[2]).astype(float).where(cells.notna())
        else:
            value = prepared[name]
        value = value.fillna(float(term["If missing"]))
        if " to " in term.get("Usual range", ""):
            low, high = map(float, term["Usual range"].split(" to "))
            value = value.mask(value < low - (high - low), low).mask(value > high + (high - low), high)
        if " to " in term.get("Clipped to", ""):
            value = value.clip(*map(float, term["Clipped to"].split(" to ")))
        scores += np.outer(value, weights.loc[name])
    return scores


def figure_in(paper, pattern):
    return float(re.search(pattern, paper.text)[1])


@pytest.fixture
def fitted(write, run, paper):
    """The paper of one cohort, and Predict's table for another."""

    def fit(target, preparation, time=None, change=lambda table: table, **choices):
        outcomes = [
            name for name in ("two", "three", "number", "time", "event") if name not in (target, time)
        ]
        old, new = (
            fslib.read_dataset(
                write(change(patients(seed).drop(columns=outcomes))),
                target,
                time=time,
                covariates=["age", "stage"],
            ).in_order()
            for seed in (0, 1)
        )
        choices = choices or {"force": ("G0", "G1")}
        analysis = run(old, preparation=preparation, validate=False, **choices)
        return paper(analysis, old), predict(analysis.selection.panel, replace(new, outcome=None)).table

    return fit


def test_the_logistic_formula_gives_predicts_probability_and_call(fitted):
    paper, predicted = fitted("two", Preparation("log2", normalise="total"))
    new = patients(1)
    typical = figure_in(paper, r"Divide each value by the sample's total, and multiply by ([\d.]+\d)")
    assert "then enters as log2(x + 1)" in paper.text
    new[GENES] = np.log2(new[GENES].div(new[GENES].sum(axis=1), axis=0) * typical + 1)
    probability = 1 / (1 + np.exp(-scores_by_hand(paper, new)[:, 0]))
    case, threshold = re.search(r"Call (\w+) if that is ([\d.]+) or more", paper.text).groups()
    assert probability == pytest.approx(predicted[f"p_{case}"], abs=1e-4)
    assert ((probability >= float(threshold)) == (predicted["prediction"] == case)).all()


def test_the_formula_for_several_classes_gives_each_probability(fitted):
    paper, predicted = fitted("three", Preparation("log_cpm"))
    new = patients(1)
    assert "enters as log2(counts per million + 1)" in paper.text
    new[GENES] = np.log2(new[GENES].div(new[GENES].sum(axis=1), axis=0) * 1e6 + 1)
    odds = np.exp(scores_by_hand(paper, new))
    expected = predicted[["p_high", "p_low", "p_mid"]].to_numpy()
    assert odds / odds.sum(axis=1, keepdims=True) == pytest.approx(expected, abs=1e-4)


def test_the_cox_formula_gives_predicts_risk_survival_and_group(fitted):
    paper, predicted = fitted("event", Preparation("log2"), time="time")
    new = patients(1)
    new[GENES] = np.log2(new[GENES] + 1)
    risk = scores_by_hand(paper, new)[:, 0]
    assert risk == pytest.approx(predicted["risk"], abs=1e-4)
    baseline = figure_in(paper, r"= ([\d.]+) \^ exp\(risk\)")
    assert baseline ** np.exp(risk) == pytest.approx(predicted["survival"], abs=1e-4)
    assert ((risk > figure_in(paper, r"high above a risk of (\S+),")) == (predicted["group"] == "high")).all()


def test_the_formula_for_a_number_says_what_an_undetected_value_counts_as(fitted):
    def with_limit(table):
        return table.assign(G0=table["G0"].astype(object).mask(table["G0"] < 80, "<LOD"))

    paper, predicted = fitted("number", Preparation(), change=with_limit, **own_panel(["G0", "G2"]))
    new = patients(1)
    new["G0"] = new["G0"].mask(new["G0"] < 80, figure_in(paper, r"counts as: G0, (\S+) or"))
    assert scores_by_hand(paper, new)[:, 0] == pytest.approx(predicted["prediction"], abs=1e-3)


def test_the_formula_of_aligned_cohorts_begins_by_standardising(write, run, paper):
    def read(seed):
        table = patients(seed)[[*GENES, "two"]]
        return fslib.read_dataset(write(table), "two")

    cohorts = [OwnCohort(f"c{seed}", read(seed), Preparation("log2")) for seed in (2, 3)]
    data = pool_cohorts(cohorts, align="cohort")
    analysis = run(data, validate=False, force=("G0", "G1"))
    written = paper(analysis, data)
    assert "of their kind: log2(x + 1)" in written.text
    assert "subtract its mean in the sample's cohort" in written.text
    logs = np.log2(patients(1)[GENES] + 1)
    scores = scores_by_hand(written, (logs - logs.mean()) / logs.std(ddof=0))[:, 0]
    case = re.search(r"Call (\w+) if", written.text)[1]
    new = fslib.read_dataset(write(logs.assign(two=patients(1)["two"])), "two").in_order()
    predicted = predict(analysis.selection.panel, new, Adaptation("cohort")).table
    assert 1 / (1 + np.exp(-scores)) == pytest.approx(predicted[f"p_{case}"], abs=1e-4)
