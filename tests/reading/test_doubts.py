"""A table is read rightly, or the reader asks. A clean one is never asked anything."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from fslib.errors import InputError
from fslib.reading import platforms
from fslib.reading.read import load, read_dataset
from tests.reading.exports import CLEAN, MISLEADING, Truth, across, down, with_second_quantity

DRAWS = [(12, 40, "numbered"), (6, 120, "grouped"), (16, 30, "irregular")]
# For each question, the shapes that must raise it. Those under None are read rightly without one.
SHAPES = {
    None: ["long", "features with a class", "features with a group"],
    "unlike_samples": [
        "a length", "a count of peptides", "a score at the end", "a mass", "a contrast", "an empty column",
        "a constant column", "a numbered statistic", "a mean in another language", "limits at the foot",
        "words at the foot",
    ],
    "statistic_as_sample": [
        "means of groups", "two scales run together", "statistics at the foot", "limits under the header",
        "one sample's quantities",
    ],
    "several_quantities.samples": [
        "p-values by suffix", "two scales by prefix", "two scales by suffix", "one name twice",
        "calls beside signals", "repeated names over quantities", "quantities in rows",
        "the same names over two blocks",
    ],
    "several_quantities.features": ["quality beside each feature"],
    "unnumbered_samples": ["unnamed means of groups"],
    "unnamed_samples": [
        "merged names over quantities", "merged features over quantities", "a stepped header",
    ],
    "several_tables": ["sections", "another table below"],
    "long_table": [
        "long, in another language", "long, in triplicate", "long, with gaps",
        "long, with gaps and no known word",
    ],
    "numbers_as_text": ["units in a column", "a feature that is mostly absent"],
    "sample_as_annotation": ["a sample that is mostly absent"],
    "bookkeeping": ["wells and dilutions", "weights above the measurements"],
    "headings_as_features": ["an instrument's records"],
    "settings_as_features": ["settings before the measurements"],
    "attributes_as_features": ["lane attributes above the counts"],
    "feature_names.numbers": ["names in the second column"],
    "sample_names.absent": ["names under the heading of an outcome", "names under numbers"],
    "total_as_feature": ["a sum at the foot"],
}  # fmt: skip
QUESTION_ABOUT = {shape: question for question, shapes in SHAPES.items() for shape in shapes}
SAMPLES_IN_ROWS = ("merged features over quantities", "quantities in rows")

# Each file, with the question that it must raise and the part of the file that the question must quote.
REAL_EXPORTS = {
    "qpcr/data_Ct_long.txt": ("long_table", '"Sample" and "Target"'),
    "nanostring/RCCCollector1_rat_tcdd.xls": ("bookkeeping", "Binding Density"),
    "methylation/GSE122909_test.xlsx": ("several_quantities.features", "Detection Pval"),
    "fragpipe/combined_protein.tsv": ("several_quantities.samples", "Spectral Count"),
    "spectronaut/SN_unit_test_subset.tsv": ("several_quantities.samples", "PG.QValue"),
    "diann/PXD028735.pg_matrix.tsv.gz": ("unlike_samples", "First.Protein.Description"),
    "diann/PXD028735.report.tsv": ("long_table", '"File.Name" and "Protein.Group"'),
    "maxquant/billing19.proteingroups.txt": ("several_quantities.samples", "Ratio M/L"),
    "somascan/example_data10.adat.gz": ("unlike_samples", "PlateId"),
    "olink/npx_data1.xlsx": ("statistic_as_sample", "LOD"),
    "olink/Example_NPX_Data_3K.zip": ("long_table", "SampleID"),
    "luminex/10JAN07_plate_1.xls": ("statistic_as_sample", "Std Dev"),
    "metabolon/atkin.metabolon.xlsx": ("feature_names.numbers", "column 2"),
    "msdial/HILIC_neg_sample.xlsx": ("feature_names.repeated", "Alignment ID"),
    "mzmine/FeatureMatrix.csv": ("control_as_sample", "PPL_blank"),
    "lefse/LEfSe_crc_zeller_msb_mocat_specI.tsv": ("feature_names.repeated", "healthy"),
}


@pytest.fixture(autouse=True)
def no_adapters(monkeypatch):
    monkeypatch.setattr(platforms, "ADAPTERS", ())


@pytest.fixture
def sheet(write):
    def save(rows, name="export.csv"):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return write(text.getvalue(), name)

    return save


@pytest.fixture
def with_a_score(sheet):
    truth = Truth.draw(0)
    return sheet(across(truth, after={"Score": truth.column("share")}))


def oriented(path, samples_in):
    """The table after a truthful answer to any question about which way it lies."""
    table = load(path)
    if any(question.id.startswith("orientation") for question in table.questions):
        return load(path, samples_in=samples_in)
    return table


@pytest.mark.parametrize("shape", MISLEADING)
def test_a_misleading_export_is_read_rightly_or_its_own_fault_is_asked_about(sheet, shape):
    for seed, draw in enumerate(DRAWS[::2]):
        truth = Truth.draw(seed, *draw)
        table = oriented(sheet(MISLEADING[shape](truth)), "rows" if shape in SAMPLES_IN_ROWS else "columns")
        if QUESTION_ABOUT[shape]:
            assert QUESTION_ABOUT[shape] in [question.id for question in table.questions], draw
        else:
            assert not table.questions
            assert not table.data.categories
            assert sorted(table.samples) == sorted(truth.samples)
            assert sorted(table.data.features) == sorted(truth.features)


@pytest.mark.parametrize("shape", CLEAN)
def test_a_clean_table_is_asked_nothing(sheet, shape):
    for seed, draw in enumerate(DRAWS):
        truth = Truth.draw(seed, *draw)
        assert list(read_dataset(sheet(CLEAN[shape](truth))).samples) == truth.samples


@pytest.mark.parametrize("name", REAL_EXPORTS)
def test_a_real_export_without_its_adapter_is_asked_about_what_misleads_in_it(shared, name):
    table = oriented(shared / "data" / "platforms" / name, "columns")
    expected, quoted = REAL_EXPORTS[name]
    assert quoted in {question.id: question.message for question in table.questions}[expected]


def test_a_merged_salmon_table_is_read_rightly_without_its_adapter(shared):
    folder, name = shared / "data" / "platforms", "salmon/salmon.merged.gene_counts.tsv.gz"
    expected = pd.read_csv(folder / "expected.csv", index_col="file").loc[name]
    samples, features = read_dataset(folder / name).values.shape
    assert expected.samples_min <= samples <= expected.samples_max
    assert expected.features_min <= features <= expected.features_max


def test_inspect_shows_its_guess_and_every_other_command_stops(cli, with_a_score):
    seen = json.loads(cli("inspect", with_a_score, "--json").out)
    assert (seen["samples"], seen["findings"][0]["level"]) == (13, "question")
    refusal = cli("rank", with_a_score, status=2).err
    assert all(words in refusal for words in ('"Score"', "--drop-samples", "--layout guess"))
    with pytest.raises(InputError, match="Score"):
        read_dataset(with_a_score)


def test_the_guess_can_be_confirmed_or_the_doubted_column_left_out(with_a_score):
    assert len(read_dataset(with_a_score, layout="guess").samples) == 13
    assert len(read_dataset(with_a_score, drop_samples=["Score"]).samples) == 12


@pytest.mark.parametrize("pair", [("{}_tumour", "{}_normal"), ("{}-pre", "{}-post"), ("{}.1", "{}.2")])
def test_paired_samples_are_not_taken_for_two_quantities(sheet, pair):
    truth = Truth.draw(0)
    again = truth.values * truth.rng.lognormal(0, 0.4, truth.values.shape)
    assert len(read_dataset(sheet(with_second_quantity(truth, *pair, again.round(2)))).samples) == 24


def test_a_sample_sheet_vouches_for_the_samples_that_it_lists(sheet, with_a_score):
    names = [*Truth.draw(0).samples, "Score"]
    labels = sheet([["sample", "class"], *zip(names, "ab" * 7, strict=False)], "samples.csv")
    assert len(read_dataset(with_a_score, labels=labels).samples) == 13


@pytest.mark.parametrize("layout", [across, down])
@pytest.mark.parametrize("names", [["Counts"], ["new patient"], ["Ann", "Bo"]])
def test_new_samples_for_a_panel_are_asked_nothing(sheet, layout, names):
    drawn = Truth.draw(0)
    truth = Truth(names, drawn.features, drawn.values[: len(names)], drawn.rng)
    data = read_dataset(sheet(layout(truth)), known_features=drawn.features[:5])
    np.testing.assert_array_equal(data.values, truth.values)


def test_a_doubt_about_a_joined_table_is_raised_too(sheet, with_a_score):
    first = sheet(across(Truth.draw(1), "gene"), "first.csv")
    with pytest.raises(InputError, match=r"export\.csv"):
        read_dataset([first, with_a_score])


def test_a_table_that_goes_on_in_another_sheet_is_asked_about(clean, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "plates.xlsx") as writer:
        clean[:7].to_excel(writer, sheet_name="plate 1")
        clean[7:].to_excel(writer, sheet_name="plate 2")
    with pytest.raises(InputError, match='go on in "plate 2"'):
        read_dataset(path)
    assert len(read_dataset(path, sheet="plate 1").samples) == 7


def test_a_row_of_totals_needs_no_question_if_it_has_no_outcome(clean, write, said):
    data = read_dataset(write(clean.to_csv() + "Total,90,80,70,60,\n"))
    assert data.samples == tuple(clean.index)
    assert "Total" in said(data, "missing_outcome")


@pytest.mark.parametrize("layout", [across, down])
def test_a_first_sample_may_have_a_name_without_a_number(sheet, layout):
    truth = Truth.draw(0)
    truth.samples[0] = "Zoë"
    assert read_dataset(sheet(layout(truth))).samples[0] == "Zoë"


def test_rs_short_header_is_understood_when_every_line_ends_in_a_separator(write):
    data = read_dataset(write("S1,S2,\nTP53,1,2,\nMYC,3,4,\nKRAS,5,7,\n"))
    assert (data.samples, data.values[1].tolist()) == (("S1", "S2"), [2, 4, 7])


def test_a_rule_of_dashes_is_no_sample_and_unnamed_totals_are_asked_about(write):
    rows = "date,A,B\n-,-,-\n" + "".join(f"2020-01-0{i},{i}.5,{i * i}\n" for i in range(1, 8))
    assert read_dataset(write(rows)).values.shape == (7, 2)
    with pytest.raises(InputError, match='starts with "Total"'):
        read_dataset(write(rows + "Total,31.5,140\n"))


def test_peaks_without_names_are_not_taken_for_samples(sheet):
    counts = np.random.default_rng(0).poisson(400, (60, 8))
    rows = [[f"chr{i % 4}", 1000 * i, 1000 * i + 400, *row] for i, row in enumerate(counts)]
    header = ["seqnames", "start", "end", *(f"P{i}" for i in range(8))]
    with pytest.raises(InputError, match="describe features"):
        read_dataset(sheet([header, *rows]))


def test_the_first_answer_about_a_long_table_opens_it(cohort, saved):
    wide = cohort(n=12, d=8)
    long = wide.drop(columns="class").melt("sample", var_name="gene", value_name="level")
    path = saved(long.assign(well=np.arange(96) % 7), "long.csv")
    (alone,) = load(path).questions
    assert read_dataset(path, **alone.answers[0]).values.tolist() == wide.filter(like="G").to_numpy().tolist()
