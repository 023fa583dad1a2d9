"""What a referee would check: that the text gives its own figures, and claims no more than was done."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from sklearn.metrics import r2_score

import fslib
from fslib.report.files.manuscript import write_draft
from fslib.report.render.word import figures_of, to_docx
from fslib.report.result import Result
from fslib.report.sentences.prose import with_article
from tests.report.reading import read_word


def paper_of(result):
    return read_word(to_docx(write_draft(result), []))


def figure_of(result, name):
    return next(figure for figure in figures_of(write_draft(result)) if figure.name == name)


def abstract_of(paper):
    return paper.text.partition("Abstract")[2].partition("Introduction")[0]


def frame(rows):
    return pd.DataFrame(rows[1:], columns=rows[0]).set_index(rows[0][0])


def pregnancies(seed, women):
    """Three samples from each woman, in which two of 40 markers follow the days to labour."""
    rng = np.random.default_rng(seed)
    days = rng.uniform(-100, 0, 3 * women).round()
    table = pd.DataFrame(rng.normal(8, 1, (3 * women, 40))).add_prefix("M")
    table[["M0", "M1"]] += days[:, None] / 25
    woman = [f"W{seed}x{i // 3}" for i in range(3 * women)]
    names = pd.Index([f"S{seed}x{i}" for i in range(3 * women)], name="sample")
    return table.assign(
        days_to_labour=days, patient=woman, _age=rng.normal(30, 4, women).repeat(3)
    ).set_index(names)


@pytest.fixture(scope="module")
def rescaled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labour")
    test = pregnancies(1, 10)
    markers = test.filter(like="M").columns
    test[markers] = 0.5 * test[markers] + 1
    test.to_csv(folder / "test.csv")
    options = {"target": "days_to_labour", "test": folder / "test.csv", "max_features": 2, "repeats": 1}
    fslib.select(pregnancies(0, 20), out=folder / "run", **options)
    return paper_of(fslib.load(folder / "run")), test


def test_the_printed_formula_gives_the_figure_of_a_rescaled_test_set(rescaled):
    paper, test = rescaled
    weights = frame(paper.table("The full model"))["Weight"].astype(float)
    scale = frame(paper.table("put on the training scale")).astype(float)
    measured = test[scale.index]
    moved = (measured - scale["Test mean"]) / scale["Test SD"] * scale["Training SD"] + scale["Training mean"]
    by_hand = r2_score(test["days_to_labour"], moved @ weights[scale.index] + weights["Intercept"])
    assert (
        re.search(r"In the separate test set .*? the R² was (\S+)", abstract_of(paper))[1] == f"{by_hand:.2f}"
    )
    assert by_hand > 0.5 > float(re.search(r"as measured, the R² was (\S+)", abstract_of(paper))[1])
    methods = paper.text.partition("\nMethods\n")[2].partition("\nResults\n")[0]
    assert "first standardised within it" in methods
    assert "Values were taken as measured" not in methods


def test_both_cohorts_are_described_and_each_woman_counts_once(rescaled):
    paper, test = rescaled
    assert paper.text.startswith("Development and validation of a 2-feature panel to predict days to labour")
    assert "60 samples from 20 patients" in abstract_of(paper)
    assert "30 samples from 10 patients" in abstract_of(paper)
    table = frame(paper.table("Participants"))
    assert table.loc["Patients"].to_dict() == {"Development": "20", "Test set": "10"}
    assert table.loc["Age", "Test set"].startswith(f"{test['_age'].median():.3g} (")
    assert not re.search(r"\w_\w|\b_", paper.text)


def test_cross_validation_alone_is_not_called_validation_in_the_title(table, run, paper):
    data = table(planted=8, effect=1)
    title = paper(run(data, max_features=8, force=data.features[:8]), data).text.partition("\n")[0]
    assert title.startswith("Development of an 8-feature panel")
    assert "validat" not in title


@pytest.mark.parametrize(
    "phrase", ["an AUC", "a C-index", "an R²", "an 11-gene", "a 110-gene", "an 80-gene", "a gene"]
)
def test_the_article_follows_the_sound(phrase):
    assert with_article(phrase.partition(" ")[2]) == phrase


def test_table_one_describes_patients_and_not_the_laboratory(table, run, paper):
    rng = np.random.default_rng(0)
    columns = {
        "age": rng.normal(60, 9, 40),
        "RIN": rng.normal(8, 1, 40),
        "data_row_count": rng.normal(size=40),
    }
    columns |= {
        name: rng.choice(["a", "b"], 40) for name in ("plate", "centre", "icd_10", "informed_consent")
    }
    data = table(clinical=pd.DataFrame(columns))
    written = paper(run(data), data)
    assert [row[0] for row in written.table("Participants") if row[0][0].isalpha()][1:] == [
        "Samples",
        "Age",
        "Centre",
    ]
    assert "a clinical model (age)" in abstract_of(written)
    assert re.search(r"Adding the panel changed it by \S+ \(95% interval", abstract_of(written))


def test_an_axis_of_correlations_stays_within_one(table, run):
    data = table(40, effect=5)
    plot = figure_of(Result(run(data, validate=False), data), "volcano").plot
    assert max(map(abs, plot.x.ticks)) <= 1


@pytest.fixture(scope="module")
def prognosis():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(150, 20))).add_prefix("G")
    table["age"] = rng.uniform(40, 80, 150).round()
    table["stage"] = rng.choice(["I", "II", "III"], 150)
    hazard = np.exp(table["G0"] - 0.7 * table["G1"] + 0.04 * (table["age"] - 60))
    failure = rng.exponential(60 / hazard)
    censoring = rng.uniform(20, 120, 150)
    table = table.assign(
        months=np.minimum(failure, censoring).round(2), event=(failure < censoring).astype(int)
    )
    options = {
        "target": "event",
        "time": "months",
        "covariates": ["age", "stage"],
        "max_features": 2,
        "repeats": 1,
    }
    return fslib.select(table, **options), table


@pytest.mark.slow
def test_a_prognostic_paper_has_its_ratios_its_times_and_its_intervals(prognosis):
    result, _ = prognosis
    paper = paper_of(result)
    own = frame(paper.table("Hazard ratios in")).loc["The panel's part of the score, per SD"]
    assert all(float(re.search(r"\((\S+) to", cell)[1]) > 1 for cell in own)
    assert "adjusted for age and stage" in abstract_of(paper)
    assert "each feature alone" not in paper.text
    aucs = frame(paper.table("time-dependent AUC"))["AUC"]
    at_horizon = frame(paper.table("Performance in held-out")).loc["AUC at the horizon"].iloc[0]
    assert len(aucs) >= 3
    assert at_horizon in list(aucs)
    for name in ("survival", "calibration"):
        assert any(series.low is not None for series in figure_of(result, name).plot.series)
    assert "By the clinical model" in [
        series.name for series in figure_of(result, "decision-curve").plot.series
    ]


@pytest.mark.slow
def test_the_nomogram_read_with_a_ruler_gives_the_models_probability(prognosis):
    result, table = prognosis
    plot = figure_of(result, "nomogram").plot
    scales = dict(zip(plot.y.ticks.values(), plot.series, strict=True))

    def ticks(name):
        pairs = sorted(
            (float(label), x) for label, x in zip(scales[name].labels, scales[name].x, strict=True) if label
        )
        return np.array(pairs).T

    patients = table[:40]
    points = sum(np.interp(patients[name], *ticks(name)) for name in ("G0", "G1", "age"))
    stage = scales["stage"]
    places = {
        level: x for label, x in zip(stage.labels, stage.x, strict=True) for level in re.findall(r"I+", label)
    }
    points += patients["stage"].map(places).to_numpy()
    chances, where = ticks("Probability")
    totals, along = ticks("Total points")
    read = np.interp(points * along[1] / totals[1], where, chances)
    with pytest.warns(UserWarning, match="helped to train"):
        survival = result.predict(patients.drop(columns=["months", "event"]))["survival"]
    assert read == pytest.approx(1 - survival, abs=0.04)


def order_by_the_appendix(X, y, size):
    """Steps 1 to 4, with a plain least-angle regression on the Gram matrix."""

    def unit(columns):
        return columns / np.linalg.norm(columns, axis=0)

    Z = stats.zscore(X).clip(-2.5, 2.5)
    Z = unit(Z - Z.mean(axis=0))
    variances, axes = np.linalg.eigh(np.eye(len(Z)) + Z @ Z.T / (0.05 * Z.shape[1]))
    damping = axes / np.sqrt(variances) @ axes.T
    Z = unit(damping @ Z)
    gram = 0.4 * Z.T @ Z + 0.6 * np.eye(Z.shape[1])
    correlations = Z.T @ damping @ unit(y - y.mean())
    active = [int(np.abs(correlations).argmax())]
    while len(active) < size:
        level = abs(correlations[active[0]])
        slopes = gram[:, active] @ np.linalg.solve(
            gram[np.ix_(active, active)], np.sign(correlations[active])
        )
        with np.errstate(all="ignore"):
            steps = np.array([(level - correlations) / (1 - slopes), (level + correlations) / (1 + slopes)])
        steps[:, active] = np.inf
        steps = np.where(steps > 0, steps, np.inf).min(axis=0)
        correlations = correlations - steps.min() * slopes
        active.append(int(steps.argmin()))
    return active


@pytest.mark.parametrize("seed", range(3))
def test_the_appendix_gives_the_panel_and_the_interval(table, run, paper, seed):
    data = table((25, 35), genes=200, planted=8, effect=0.9, seed=seed)
    factor = np.random.default_rng(seed).normal(size=(60, 1))
    data = replace(data, values=data.values + factor * (np.arange(200) % 3 == 0))
    analysis = run(data, max_features=6)
    text = paper(analysis, data).text
    for constant in (
        "±2.5",
        "(0.05 p)",
        "0.4 Z′Z + 0.6 I",
        "1.3 towards worse",
        "f is 1.5",
        "1 + 0.3 × min(1, 200",
    ):
        assert constant in text
    chosen = analysis.selection.columns
    assert set(order_by_the_appendix(data.values, data.y.astype(float), len(chosen))) == set(chosen)

    auc = analysis.estimate.value

    def excess(theta, f):
        variance = (
            theta * (1 - theta) / (25 * 35) * (1 + 29 * ((1 - theta) / (2 - theta) + theta / (1 + theta)))
        )
        return abs(auc - theta) - 1.96 * f * np.sqrt(variance)

    assert analysis.estimate.low == pytest.approx(optimize.brentq(excess, 0.01, auc, (1.3,)), abs=1e-3)
    high = stats.norm.cdf(1.3 * stats.norm.ppf(optimize.brentq(excess, auc, 1, (1.5,))))
    assert analysis.estimate.high == pytest.approx(high, abs=1e-3)
