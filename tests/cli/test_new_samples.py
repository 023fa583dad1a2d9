"""New samples and test files are read as the training samples were, and are asked the same questions."""

import json

import numpy as np
import pandas as pd
import pytest

import fslib

QUICK = ("--max-features", 2, "--no-validate")


def with_footer(table):
    genes = table.filter(like="G")
    footer = pd.DataFrame([genes.mean(), genes.std()]).round(4).assign(sample=["Mean", "SD"])
    return pd.concat([table, footer])


def test_footer_rows_are_asked_about_and_never_predicted(cli, saved, cohort, tmp_path):
    cli("select", saved(cohort()), *QUICK, "--out", run := tmp_path / "run")
    new = with_footer(cohort(seed=1))
    printed = cli("predict", run, saved(new, "new.csv"), status=2)
    assert ("--drop-samples Mean,SD" in printed.err, printed.out) == (True, "")
    result = fslib.load(run)
    with pytest.raises(fslib.InputError, match=r"drop_samples=\['Mean', 'SD'\]"):
        result.predict(new)
    assert list(result.predict(new, drop_samples=["Mean", "SD"])["sample"]) == list(new["sample"][:40])


def test_a_question_about_a_test_file_has_an_answer_that_works(cli, saved, cohort):
    test = cohort(seed=1).astype(str)
    test.loc[:4, "G9"] = "(8.1)"
    command = ("select", saved(cohort()), *QUICK, "--test", saved(test, "test.csv"))
    assert "--test-layout guess" in cli(*command, status=2).err
    assert "test set" in cli(*command, "--test-layout", "guess").out


def twice(table, seed=0):
    """Each patient measured twice, under names that only the rule "first-6" reads rightly."""
    rng = np.random.default_rng(seed)
    genes = table.filter(like="G").columns
    again = table.assign(**{gene: table[gene] + rng.normal(0, 3, len(table)) for gene in genes})
    return pd.concat(
        [table.assign(sample=table["sample"] + "17"), again.assign(sample=table["sample"] + "42")]
    )


def test_predict_keeps_the_patient_rule_of_training(cli, saved, cohort, tmp_path):
    data = saved(twice(cohort(shift=1)))
    new = saved(twice(cohort(seed=1, shift=1), seed=7), "new.csv")
    cli("select", data, "--patient-rule", "first-6", *QUICK, "--out", run := tmp_path / "run")

    def interval(model, **options):
        return fslib.predict(model, new, align="none", **options).cohort.performance.metrics["auc"]

    alone = (run / "model.json").with_name("alone.json")
    alone.write_bytes((run / "model.json").read_bytes())
    by_patient = interval(alone, patient_rule="first-6")
    assert interval(run) == interval(fslib.load(run)) == by_patient != interval(alone, group="none")


def test_a_patient_column_that_was_found_unasked_is_saved_with_its_role(cli, saved, cohort, tmp_path):
    table = cohort().assign(patient_id=[f"P{i // 2}" for i in range(40)])
    assert "--group none" in cli("select", saved(table), *QUICK, "--out", tmp_path / "run").err
    recipe = json.loads((tmp_path / "run" / "recipe.json").read_text("utf-8"))
    assert (recipe["reading"]["group"], recipe["data"]["roles"]["patient_id"]) == ("patient_id", "patient")


def test_a_covariate_is_matched_whatever_its_capitals(cohort):
    def with_sex(table):
        return table.assign(sex=np.where((table["class"] == "tumour") ^ (table.index % 5 == 0), "F", "M"))

    new = with_sex(cohort(seed=1, shift=1))
    lower = new.assign(Sex=new["sex"].str.lower()).drop(columns="sex")
    options = {"covariates": "sex", "max_features": 2, "validate": False}
    result = fslib.select(with_sex(cohort(shift=1)), **options, test=new)
    pd.testing.assert_frame_equal(result.predict(lower), result.predict(new))
    assert fslib.select(with_sex(cohort(shift=1)), **options, test=lower).estimate == result.estimate
    with pytest.raises(fslib.InputError, match="test file needs each patient's sex"):
        fslib.select(with_sex(cohort()), **options, test=cohort(seed=1))


def test_python_warns_of_what_the_command_warns_of(cohort):
    result = fslib.select(cohort(), max_features=2, validate=False)
    with pytest.warns(UserWarning, match="helped to train this panel"):
        result.predict(cohort())
