"""One declaration of each option serves the command line, Python and a finding's answers."""

import shlex

import numpy as np
import pytest

from fslib import InputError, Spec
from fslib.cli.arguments import parser
from fslib.cli.flags import as_flags, spec_of
from fslib.selection.from_spec import recipe_of
from fslib.spec import OPTIONS, TAKEN_BY


def typed(flags, command="select"):
    return spec_of(parser().parse_args([command, "t.csv", *shlex.split(flags)]))


def test_flags_and_keywords_make_the_same_spec():
    flags = "--never A,B --max-features 4 --no-validate --omega 0,.5 --merge-classes a=x --labels s.csv"
    keywords = {"never": ["A", "B"], "max_features": np.int64(4), "validate": False, "omega": [0, 0.5]}
    assert typed(flags) == Spec("t.csv", **keywords, merge_classes={"a": "x"}, labels="s.csv")


def test_every_option_is_taken_by_some_job():
    assert {"data"}.union(*TAKEN_BY.values()) == OPTIONS.keys()


def test_the_curve_keeps_its_short_flags():
    expected = Spec("t.csv", curve_models=["knn"], curve_metric="auc", curve_folds=3)
    assert typed("--model knn --metric auc --folds 3", "curve") == expected


@pytest.mark.parametrize(
    "answer",
    [
        {"drop_samples": ["Mean", "S.D., n=3", 'the "pool"']},
        {"exclude": ["-log p"]},
        {"group": "none", "prefiltered": "yes"},
        {"target": "vital status", "time": "OS (days)", "positive": "-"},
        {"missing_code": -999.0},
        {"merge_classes": {"G1": "low", "G2": "low"}},
        {"long": ["Sample Name", "Target", "Ct"]},
        {"layout": "guess", "ordered": True},
    ],
    ids=as_flags,
)
def test_an_answer_added_to_a_command_does_what_it_does_to_a_spec(answer):
    command = "--drop-samples P1 --exclude age"
    assert typed(f"{command} {as_flags(answer)}") == typed(command).answered(answer)


def test_an_answer_adds_to_a_list_and_none_clears():
    spec = Spec(exclude=["age"], time="days").answered({"exclude": ["sex"], "time": None})
    assert spec.given == {"exclude": ("age", "sex")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_feature": 3}, 'no option "max_feature" here. Did you mean "max_features"'),
        ({"max_features": "ten"}, "max_features takes a whole number or \"auto\", not 'ten'"),
        ({"folds": 2.5}, "folds takes a whole number"),
        ({"seed": True}, "seed takes a whole number"),
        ({"validate": "no"}, "True or False"),
        ({"target": ["a", "b"]}, "target takes one name"),
        ({"prefiltered": True}, "Choose from: yes, no"),
        ({"merge_classes": ["a", "b"]}, "takes a dict"),
        ({"labels": 3}, "labels takes a path"),
        ({"data": np.zeros((3, 3))}, "data takes a path, a pandas DataFrame or an AnnData"),
        ({"jobs": 0}, "1 or more"),
        ({"test": "t.csv", "test_share": 0.2}, "not both"),
    ],
)
def test_a_wrong_keyword_or_value_is_named(options, message):
    with pytest.raises(InputError, match=message):
        Spec(**options)


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({}, 10),
        ({"method": "lasso"}, 10),
        ({"max_features": 25}, 25),
        ({"max_features": "auto"}, None),
        ({"force": [f"g{j:04}" for j in range(12)]}, None),
        *[({"method": name}, None) for name in ("uefs", "gpf-hts", "biodiscml", "compression")],
    ],
)
def test_a_panel_has_at_most_ten_features_unless_a_paper_or_the_user_says_otherwise(table, options, limit):
    assert recipe_of(Spec(**options), table()).max_features == limit
