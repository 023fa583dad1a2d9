"""One extreme cell must cost the recommended method neither its marker nor its run."""

import re
from dataclasses import replace

import numpy as np
import pytest

from fslib.dataset.preparing.outliers import usual_range, winsorise
from fslib.evaluation.signal import has_signal
from fslib.evaluation.wording import figure
from fslib.report.result import Result
from fslib.report.sentences.verdict import lead


def with_cell(data, row, column, value):
    values = data.values.copy()
    values[row, column] = value
    return replace(data, values=values)


def test_only_a_lone_value_further_out_than_the_others_range_is_tamed():
    steps = np.arange(12.0)
    columns = [
        [*steps, 23],  # 12 beyond a range of 11
        [*steps, 22],
        [*steps, -12],
        [*steps[:-1], 99, 99],
        [*np.zeros(12), 99],
    ]
    values = np.array(columns).T
    winsorise(values, usual_range(values))
    assert values[-1].tolist() == [11, 22, 0, 99, 99]


@pytest.mark.parametrize("sizes", [(20, 20), (14, 14, 14), 40])
@pytest.mark.parametrize("typed", [30, -1e4, 1e25])
def test_a_mistyped_cell_does_not_hide_the_marker(table, run, sizes, typed):
    clean = table(sizes, planted=1, effect=3.5)
    mistyped = with_cell(clean, 3, 0, typed)
    analysis = run(mistyped)
    assert 0 in analysis.selection.columns
    assert has_signal(analysis, mistyped)
    assert analysis.estimate.value > 0.6


@pytest.mark.parametrize("method", ["auto", "uefs"])
@pytest.mark.parametrize("other", [0, 0.5])
def test_a_column_of_vanishing_values_does_no_harm(table, run, method, other):
    data = with_cell(table(planted=1), slice(None), 7, 0)
    data = with_cell(with_cell(data, 2, 7, 1e-300), 9, 7, other)
    assert 0 in run(data, method=method).selection.columns


def test_no_sentence_quotes_an_r2_in_the_millions(table, run):
    data = table(40)
    data = replace(data, outcome=np.r_[1e6, data.y[1:]])
    analysis = run(data)
    sentences = " ".join(lead(Result(analysis, data)))
    assert figure("r2", analysis.selection.search_score) == "far below 0"
    assert not re.search(r"\d[\d,]{3}", sentences)
