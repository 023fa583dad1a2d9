"""A layout opens any rectangular export, and the next one of its kind."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fslib.errors import InputError
from fslib.reading.containers import raw
from fslib.reading.marking.parts import with_landmarks
from fslib.reading.marking.proposal import propose
from fslib.reading.marking.reader import raw_sheet
from fslib.reading.opening import Layout, ReadOptions
from fslib.reading.read import load, read_dataset


def marks(samples_in, header_row, name_column, first_row, first_column, **more):
    return Layout(
        samples_in=samples_in,
        header_row=header_row,
        name_column=name_column,
        first_row=first_row,
        first_column=first_column,
        **more,
    )


def export(samples=3, notes=1):
    """Notes, a row of units, the samples with their group, and a limit at the foot."""
    rows = "".join(f"P{i};{'ab'[i % 2]};{i},5;{i * 3 + 10}\n" for i in range(samples))
    return "made by a reader\n" * notes + f"Sample;Group;IL6;TNF\nunit;;pg;ng\n{rows}LOD;;0,1;0,2\n"


REAL = {
    "nanostring/RCCCollector1_rat_tcdd.xls": marks("columns", 4, 2, 23, 4),
    "methylation/GSE122909_test.xlsx": marks("columns", 1, 3, 2, 4, family="SAMPLE"),
    "fragpipe/combined_protein.tsv": marks("columns", 1, 1, 2, 2, family="MaxLFQ Intensity"),
    "spectronaut/SN_unit_test_subset.tsv": marks("columns", 1, 3, 2, 4, family="PG.Quantity"),
    "olink/npx_data1.xlsx": marks("rows", 4, 1, 8, 2, last_row=167, last_column=185),
    "mzmine/FeatureMatrix.csv": marks("columns", 1, 1, 2, 2, family="Peak area"),
    "lefse/LEfSe_crc_zeller_msb_mocat_specI.tsv": marks("columns", 7, 1, 8, 2),
}


@pytest.mark.parametrize("name", REAL)
def test_a_marked_real_export_gives_the_cell_that_was_counted_by_hand(shared, name):
    folder = shared / "data" / "platforms"
    expected = pd.read_csv(folder / "expected.csv", index_col="file").loc[name]
    data = load(folder / name, layout=REAL[name]).data
    assert expected.samples_min <= len(data.samples) <= expected.samples_max
    assert expected.features_min <= len(data.features) <= expected.features_max
    row = next(
        i for i, sample in enumerate(data.samples) if expected["sample"].removeprefix("SAMPLE ") in sample
    )
    column = next(j for j, feature in enumerate(data.features) if expected.feature in feature)
    assert data.values[row, column] == pytest.approx(expected.value)


def test_a_saved_layout_fits_the_next_export_with_more_notes_and_more_samples(write, cli):
    first = write(export())
    layout = with_landmarks(raw_sheet(first, ReadOptions()), marks("rows", 2, 1, 4, 3, last_row=6))
    saved = write(layout.to_json(), "layout.json")
    following = write(export(samples=8, notes=3), "next.csv")
    data = read_dataset(following, "Group", layout=saved)
    assert data.values.tolist() == [[i + 0.5, i * 3 + 10] for i in range(8)]
    assert (data.class_counts, data.annotation["unit"].tolist()) == ({"a": 4, "b": 4}, ["pg", "ng"])
    assert json.loads(cli("inspect", following, "--layout", saved, "--json").out)["samples"] == 8
    with pytest.raises(InputError, match='expects a row that starts with "unit"'):
        read_dataset(write("a,b,c,d\n" + "x,1,2,3\n" * 9, "other.csv"), layout=saved)


def test_rows_above_the_block_are_clinical_when_samples_are_columns(write):
    text = ",Diet,fat,lean,fat\nID,Name,A,B,C\n1,ala,1,2,3\n2,gly,4,5,6\n"
    data = read_dataset(write(text), "Diet", layout=marks("columns", 2, 2, 3, 3))
    assert (data.samples, data.features) == (("A", "B", "C"), ("ala", "gly"))
    assert data.class_counts == {"fat": 2, "lean": 1}


def test_a_family_may_be_named_in_a_row_under_merged_names(write):
    text = ",S1,,S2,\nCompound,RT,Area,RT,Area\nala,1.1,10,1.2,20\ngly,2.1,30,2.2,40\n"
    data = read_dataset(write(text), layout=marks("columns", 1, 1, 3, 2, family="Area"))
    assert (data.samples, data.values.tolist()) == (("S1", "S2"), [[10, 30], [20, 40]])


def test_a_family_leaves_out_the_total_and_longer_families(write):
    text = "id,Intensity,Intensity A,Intensity B,LFQ Intensity A,LFQ Intensity B\np,9,1,2,3,4\nq,9,5,6,7,8\n"
    data = read_dataset(write(text), layout=Layout(family="Intensity"))
    assert (data.samples, data.values.tolist()) == (("A", "B"), [[1, 5], [2, 6]])


def test_rows_past_the_first_glance_are_read(write, monkeypatch):
    monkeypatch.setattr(raw, "_GLANCED_ROWS", 20)
    data = read_dataset(write(export(samples=100)), layout=marks("rows", 2, 1, 4, 3, last_row=103))
    np.testing.assert_array_equal(data.values[:, 1], np.arange(100) * 3 + 10)


@pytest.mark.parametrize(
    "content",
    [b"", b"[1]", b"{}", b'{"fslib_layout": 1, "header_row": -3}', b'{"fslib_layout": 1, "family": 2}'],
)
def test_a_file_that_is_no_layout_is_refused(cases, write, content):
    with pytest.raises(InputError, match="is not a layout"):
        read_dataset(cases / "clean.csv", layout=write(content, "layout.json"))


def test_any_layout_gives_a_table_or_a_clear_refusal(write):
    path = write(export(samples=6))
    rng = np.random.default_rng(0)
    read = 0
    for _ in range(150):
        edges = rng.integers(1, 13, 6) // rng.integers(1, 4, 6) + 1
        layout = marks(str(rng.choice(["rows", "columns"])), *(edges[:4] - [0, 1, 0, 0]).tolist())
        layout = replace(layout, last_row=int(edges[4]) + 4, last_column=int(edges[5]))
        try:
            read += bool(load(path, layout=layout).samples)
        except InputError as error:
            assert "data.csv" in str(error)
    assert read > 5


def test_a_saved_family_is_found_when_the_next_export_has_fewer_samples(write):
    def proteins(samples):
        header = [f"S{i} {quantity}" for quantity in ("Count", "Area") for i in range(samples)]
        return write("\n".join(["id," + ",".join(header), *(name + ",1.5" * len(header) for name in "pq")]))

    layout = with_landmarks(
        raw_sheet(proteins(5), ReadOptions()), marks("columns", 1, 1, 2, 7, family="Area")
    )
    assert load(proteins(3), layout=layout).samples == ("S0", "S1", "S2")


def test_a_saved_layout_refuses_an_export_with_another_column_before_its_block(write):
    layout = with_landmarks(
        raw_sheet(write("id,mz,A,B\np,9,1,2\n"), ReadOptions()), marks("columns", 1, 1, 2, 3)
    )
    with pytest.raises(InputError, match='expects the column "mz"'):
        load(write("id,rt,mz,A,B\np,8,9,1,2\n"), layout=layout)


def test_the_first_proposal_finds_a_block_between_its_headings_and_its_footer(write):
    rows = "".join(f"P{i},{i % 3 + 0.5},{i % 2 + 90},{i % 4 + 700}\n" for i in range(9))
    sheet = raw_sheet(write(f"A kit\nPanel,x,x,x\nAssay,IL6,TNF,CRP\n{rows}\nLOD,0.1,1,2\n"), ReadOptions())
    assert propose(sheet) == marks("rows", 3, 1, 4, 2, last_row=12)
