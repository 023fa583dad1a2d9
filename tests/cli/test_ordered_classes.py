"""Classes that have an order keep it, and gain a concordance over ordered pairs."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import somersd

import fslib
from fslib.dataset.class_order import natural_order
from fslib.report.blocks import Figure, TextTable
from fslib.report.outline import results

RISKS = ["low", "intermediate", "high"]


def graded(names=RISKS, seed=0, n=60):
    rng = np.random.default_rng(seed)
    place = np.arange(n) % len(names)
    table = pd.DataFrame(rng.normal(8, 1, (n, 25)).round(3), [f"S{seed}x{i}" for i in range(n)]).add_prefix(
        "G"
    )
    table["G0"] += 1.5 * place
    table["G1"] += 3 * (place == 1)
    return table.rename_axis("sample").assign(risk=np.array(names)[place])


@pytest.mark.parametrize(
    ("target", "ordered"),
    [
        ("outcome", ["Stage I", "Stage IIA", "Stage IIB", "stage III", "Stage IV"]),
        ("tumor_grade", ["G1", "G2", "G3"]),
        ("Gleason", ["6", "7", "9", "10"]),
        ("pathologic stage", ["I", "II", "III", "IV"]),
        ("class", ["healthy", "mild", "moderate", "severe"]),
        ("class", ["low-risk", "Intermediate risk", "high_risk"]),
        ("class", ["well differentiated", "moderately differentiated", "poorly differentiated"]),
        ("response", ["PD", "SD", "PR", "CR"]),
        ("class", ["Normal", "Stage I", "Stage II"]),
        ("class", ["Gleason 3+3", "Gleason 3+4", "Gleason 4+3"]),
    ],
)
def test_an_order_is_read_from_the_names(target, ordered):
    assert natural_order(sorted(ordered), target) == tuple(ordered)


@pytest.mark.parametrize(
    ("target", "classes"),
    [
        ("cluster", ["1", "2", "3"]),
        ("group", ["G1", "G2", "G3"]),
        ("subtype", ["Basal", "Her2", "LumA"]),
        ("type", ["type I", "type II", "type III"]),
        ("grade", ["G1", "G2", "GX"]),
        ("class", ["low", "high", "unknown"]),
        ("class", ["low", "high"]),
    ],
)
def test_other_classes_have_none(target, classes):
    assert natural_order(classes, target) == ()


def test_an_ordered_factor_gives_its_order(cases):
    names = ["seedling", "flower", "fruit"]
    table = graded(names)
    assert fslib.read_dataset(table, "risk").class_order == ()
    assert fslib.read_dataset(cases / "r" / "ordered_factor.rds", "growth").class_order == tuple(names)
    table["risk"] = pd.Categorical(table["risk"], names, ordered=True)
    assert fslib.read_dataset(table, "risk").class_order == tuple(names)
    assert fslib.read_dataset(table.drop(columns="risk"), "risk", table[["risk"]]).class_order == tuple(names)


@pytest.fixture(scope="module")
def result():
    return fslib.select(graded(), target="risk", repeats=1, max_features=2, jobs=1)


def test_tables_and_figures_keep_the_order(result):
    blocks = [block for section in results(result) for block in section.blocks]
    tables = {block.caption.split(",")[0]: block for block in blocks if isinstance(block, TextTable)}
    figures = {block.name: block for block in blocks if isinstance(block, Figure)}
    assert list(tables["Participants"].headings[2:]) == RISKS
    assert [row[0] for row in tables["Calls against the true class"].rows] == RISKS
    assert list(figures["panel"].plot[0].x.ticks.values()) == RISKS
    assert [series.name for series in figures["roc"].plot.series[1:4]] == RISKS
    assert [name for name in result.predict(graded(seed=1)) if name.startswith("p_")] == [
        f"p_{c}" for c in RISKS
    ]


def test_a_direction_follows_the_order_only_if_every_step_does(result):
    directions = result.panel.set_index("feature")["direction"]
    assert directions["G0"].startswith("rises with risk; ")
    assert directions["G1"] == "higher in intermediate"


def test_the_concordance_is_that_of_somers_d(result):
    new = graded(seed=1)
    found = fslib.predict(result, new)
    expected = found.table[[f"p_{name}" for name in RISKS]].to_numpy() @ [0, 1, 2]
    d = somersd(new["risk"].map(RISKS.index), expected).statistic
    concordance = found.cohort.performance.metrics["ordinal_concordance"]
    assert concordance.value == pytest.approx((d + 1) / 2)
    assert concordance.low < concordance.value < concordance.high
    assert "ordinal_concordance" in result.analysis.nested.performance.metrics
