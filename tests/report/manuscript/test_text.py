import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib.catalogue import MODELS, RANKERS, SEARCHES, references
from fslib.dataset.preparing.preparation import Preparation
from fslib.evaluation.review.checks import CHECKS
from fslib.reading.cohorts.pooling import OwnCohort, pool_cohorts
from fslib.report.result import Result
from fslib.report.sections.participants import table_one
from fslib.report.sentences.review import MEANINGS
from fslib.selection.recipe import own_panel
from tests.report.reading import methods


@pytest.fixture(scope="module")
def validated(table, run, paper):
    data = table((24, 16), effect=1.0)
    analysis = run(data, folds=2)
    return analysis, paper(analysis, data)


def test_the_two_by_two_table_and_its_ratios_count_the_held_out_calls(validated):
    analysis, paper = validated
    truth = np.concatenate([analysis.nested.y[fold.rows] for fold in analysis.nested.folds]) == 1
    called = np.concatenate([fold.called for fold in analysis.nested.folds]) == 1
    hits = (truth & called).sum()
    false_alarms = (~truth & called).sum()
    assert paper.table("Calls against")[1:] == [
        ["1", f"{hits}", f"{16 - hits}", "16"],
        ["0", f"{false_alarms}", f"{24 - false_alarms}", "24"],
    ]
    stated = re.search(r"positive likelihood ratio was (\S+)", paper.text)[1]
    assert float(stated) == pytest.approx((hits / 16) / (false_alarms / 24), rel=0.05)


def test_the_estimate_is_stated_and_the_panels_effects_have_no_p_values(validated):
    analysis, paper = validated
    found = analysis.estimate
    assert f"AUC was {found.value:.2f} (95% interval {found.low:.2f} to {found.high:.2f})" in paper.text
    headings, *rows = paper.table("effects estimated after selection")
    assert headings[1:] == ["Direction", "Mean difference", "Odds ratio per SD", "Evidence", "Chosen again"]
    assert {row[0] for row in rows} == set(analysis.selection.panel.features)
    assert len(paper.table("simpler models")) == 5
    assert "Ethics and consent: [Author:" in paper.text
    assert {"TRIPOD+AI", "STARD"} <= paper.tables.keys()


def test_references_and_tables_are_numbered_as_they_are_first_mentioned(validated):
    _, paper = validated
    body, listed = paper.text.split("\nReferences\n")
    cited = list(dict.fromkeys(re.findall(r" \[(\d+)\]", body)))
    assert cited == re.findall(r"^(\d+)\. ", listed.partition("Appendix")[0], re.M)
    mentioned = list(dict.fromkeys(re.findall(r"Table (\d+)", body)))
    assert mentioned == [str(number + 1) for number in range(len(mentioned))]


def test_a_study_too_small_to_validate_says_so_and_lists_what_differs(table, run, paper):
    data = table((4, 4), effect=8)
    written = paper(run(data, folds=2), data)
    assert "too small to validate a classifier" in written.text.partition("Introduction")[0]
    assert {row[0] for row in written.table("most strongly")[1:4]} == {"g0000", "g0001", "g0002"}
    assert "likelihood ratio" not in written.text


def test_a_planted_confounder_is_named_in_the_abstract_and_the_limitations(table, run, paper):
    data = table((30, 30), planted=0)
    age = 50 + 12 * data.y + np.random.default_rng(1).normal(0, 6, 60)
    data = replace(data, values=data.values + np.outer(age, np.arange(30) < 3) / 2)
    data = replace(data, clinical=pd.DataFrame({"age": age}))
    text = paper(run(data, folds=2), data).text
    assert MEANINGS["confounder"] in text.partition("Introduction")[0]
    assert f'{MEANINGS["confounder"]} The outcome follows "age"' in text
    assert "say so" not in text
    assert MEANINGS.keys() == CHECKS.keys()


def test_table_one_counts_each_patient_once_and_says_what_is_missing(table):
    clinical = pd.DataFrame(
        {
            "age": np.repeat([30, 40, 50, 60, 70, np.nan], 2),
            "sex": np.repeat(["F", "F", "M", "M", "M", "M"], 2),
        }
    )
    data = table((6, 6), groups=tuple("aabbccddeeff"), clinical=clinical)
    rows = table_one({"All": data, "well": data.take(np.arange(6)), "ill": data.take(np.arange(6, 12))}).rows
    assert [[cell.strip() for cell in row] for row in rows] == [
        ["Samples", "12", "6", "6"],
        ["Patients", "6", "3", "3"],
        ["Age", "50 (40 to 60)", "40 (35 to 45)", "65 (62.5 to 67.5)"],
        ["Missing", "1", "0", "1"],
        ["Sex", "", "", ""],
        ["F", "2 (33%)", "2 (67%)", "0 (0%)"],
        ["M", "4 (67%)", "1 (33%)", "3 (100%)"],
    ]


@pytest.mark.parametrize(
    ("fields", "choices", "said", "unsaid"),
    [
        (
            {},
            {},
            ["was not validated", "ranked by the UFS", "retained 30 features"],
            ["45%", "cross-validation [", "AUC"],
        ),
        ({}, own_panel(["g0000"]), ["specified by the authors"], ["least-angle", "set aside"]),
        (
            {},
            {"force": ("g0009",), "never": ("g0001",)},
            ["included g0009", "not allowed to choose g0001"],
            [],
        ),
        ({}, {"picked": True, "picked_size": 2}, ["fixed at 2", "optimistic"], ["standard errors"]),
        ({}, {"test_share": 0.25}, ["30 samples outside", "10 samples held out"], ["all 40"]),
        ({}, {"search": "none", "keep": 2, "ranker": "inf_fs"}, ["supervised form"], ["further from"]),
        ({}, {"preparation": Preparation(scale="none")}, [], ["standardised"]),
        ({"ordered": True}, {"validate": True}, ["2 contiguous folds", "Bartlett"], ["stratified"]),
    ],
)
def test_the_methods_follow_the_recipe(table, run, fields, choices, said, unsaid):
    data = table(**fields)
    data = replace(data, outcome=np.arange(40) % 2)
    text, _ = methods(Result(run(data, **{"validate": False, "folds": 2} | choices), data))
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []


def test_the_methods_claim_no_allowance_that_was_not_computed(table, run):
    data = table(batches=tuple("ab" * 20))
    analysis = run(data, folds=2)
    assert "jackknife" in methods(Result(analysis, data))[0]
    old, _ = methods(Result(replace(analysis, baselines=(), not_computed=("baselines", "dependence")), data))
    assert "jackknife" not in old
    assert "lasso" not in old


def test_several_cohorts_get_their_own_estimates_and_a_summary(cohort, saved, run, paper):
    files = {name: saved(cohort(24, 10, seed, shift=1), f"{name}.csv") for seed, name in enumerate("abc")}
    cohorts = [OwnCohort(name, fslib.read_dataset(file), Preparation()) for name, file in files.items()]
    data = pool_cohorts(cohorts, align="cohort")
    analysis = run(data)
    written = paper(analysis, data)
    rows = written.table("The cohorts")[1:]
    estimates = [*(one.estimate for one in analysis.cohorts.each), analysis.cohorts.summary.average]
    assert [row[0] for row in rows] == ["a", "b", "c", "Random-effects average"]
    assert [row[-1][:4] for row in rows] == [f"{estimate.value:.2f}" for estimate in estimates]
    assert "prediction interval" in written.text
    assert "Knapp G" in written.text
    assert "wide, from 3 cohorts." in written.text
    answers = {question: answer for question, _, answer in written.table("Checks of this run")}
    assert "from 3 cohorts. It allows for how cohorts differ" in answers["Were there enough patients?"]
    assert " as measured" not in written.text
    assert "as it was measured" not in written.text


def test_every_cited_method_has_a_full_reference():
    known = {value for name, value in vars(references).items() if name.isupper()}
    cited = {entry.citation for catalogue in (MODELS, RANKERS, SEARCHES) for entry in catalogue.values()}
    assert cited - {""} <= known
    assert SEARCHES["greedy"].citation.endswith("doi:10.1080/08839514.2022.2034293")


def test_predictions_from_noise_are_not_called_too_extreme(table, run, paper):
    data = table((40, 40), effect=0.0)
    analysis = run(data, folds=5)
    result = Result(analysis, data)
    assert result.calibration.slope.low < 0
    assert result.calibration.slope.high < 1
    assert "did not clearly follow the outcome" in paper(analysis, data).text
    assert "quote none" in next(item.message for item in result.review if item.id == "calibration")
