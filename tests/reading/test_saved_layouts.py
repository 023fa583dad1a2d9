"""A layout cuts nothing off in silence, and families of columns can be chosen by name."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest

from fslib import InputError, read_dataset
from fslib.cli.flags import as_flags
from fslib.findings import OpenQuestions
from fslib.reading.marking.parts import with_landmarks
from fslib.reading.marking.proposal import could_be_marked
from fslib.reading.marking.reader import raw_sheet
from fslib.reading.opening import Layout, ReadOptions

ROWS = "".join(f"G{j}\t{j}.5\t{j}.25\t{j}.75\n" for j in range(30))
HEADER = "ID_REF\tGSM1\tGSM2\tGSM3\n"


@pytest.fixture
def plates(shared):
    return shared / "cases/exports/saved-layout"


def first_question(path, **options):
    with pytest.raises(OpenQuestions) as asked:
        read_dataset(path, **options)
    return asked.value.questions[0]


def test_a_layout_reads_its_own_sheet_unasked(plates):
    assert read_dataset(plates / "plateA.csv", layout=plates / "layout.json").values.shape == (16, 40)


@pytest.mark.parametrize(
    ("plate", "as_marked", "whole"),
    [("C", (21, 55), (20, 55)), ("D", (8, 40), (16, 40)), ("E", (16, 20), (16, 40))],
)
def test_on_another_sheet_it_asks_and_either_answer_works_as_typed(plates, cli, plate, as_marked, whole):
    path = plates / f"plate{plate}.csv"
    mending, keeping = first_question(path, layout=plates / "layout.json").answers
    assert read_dataset(path, **keeping).values.shape == as_marked
    flags = ["--layout", plates / "layout.json", *shlex.split(as_flags(mending))]
    flags += ["--drop-samples", "QC_pool"] if plate == "D" else []
    found = json.loads(cli("inspect", path, "--json", *flags).out)
    assert (found["samples"], found["features"]) == whole
    assert [finding for finding in found["findings"] if finding["level"] == "question"] == []


def test_what_the_user_left_out_while_looking_at_the_sheet_is_not_asked_about(write):
    path = write(HEADER + ROWS)
    part = Layout(samples_in="columns", last_row=11, last_column=3)
    assert first_question(path, layout=part).facts["names"] == ["GSM3", *(f"G{j}" for j in range(10, 30))]
    seen = with_landmarks(raw_sheet(path, ReadOptions()), part)
    assert read_dataset(path, layout=seen).values.shape == (2, 10)


@pytest.mark.parametrize(
    ("text", "header_row"),
    [
        ("!Series_title\tA\n!series_matrix_table_begin\n" + HEADER + ROWS, 3),
        ("#1.2\n31\t3\n" + HEADER + ROWS, 3),
        (HEADER + ROWS[:-9], 1),
    ],
)
def test_a_file_that_is_cut_short_cannot_be_marked_into_a_whole_one(write, text, header_row):
    path = write(text)
    assert not could_be_marked(path, ReadOptions())
    with pytest.raises(InputError, match="cut short"):
        read_dataset(path, layout=Layout(samples_in="columns", header_row=header_row))


@pytest.mark.parametrize(
    ("first", "second", "offered"),
    [
        ("{} Area", "{} Height", ["Area", "Height"]),
        ("Peak area: {}", "Peak height: {}", ["Peak area", "Peak height"]),
        ("{}", "{}.detP", ["value", "detP"]),
    ],
)
def test_families_of_columns_are_the_answers_and_quantity_takes_them(write, first, second, offered):
    samples = [f"S{k:02}" for k in range(8)]
    values = np.random.default_rng(0).lognormal(8, 1, (30, 16)).round(1)
    headings = [form.format(sample) for sample in samples for form in (first, second)]
    path = write(pd.DataFrame(values, [f"m{j}" for j in range(30)], headings).rename_axis("Compound"))
    assert [answer.get("quantity") for answer in first_question(path).answers] == [*offered, None]
    for place, quantity in enumerate(offered):
        data = read_dataset(path, quantity=quantity)
        assert (list(data.samples), data.quantity) == (samples, quantity)
        np.testing.assert_array_equal(data.values, values[:, place::2].T)
