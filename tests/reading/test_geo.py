"""A sequencing series on GEO: its counts come apart from the series matrix that describes them."""

import numpy as np
import pandas as pd
import pytest

from fslib import InputError, read_dataset
from tests.reading.gdc import tarred

LINES = {
    "title": "Liver {k} [T{k}x]",
    "geo_accession": "GSM10{k}",
    "characteristics_ch1": "disease: {disease}; age: 4{k}, time: 10:30",
    "description": "Library name: lib{k}x",
    "relation": "SRA: https://www.ncbi.nlm.nih.gov/sra?term=SRX90{k}",
    "supplementary_file_1": "ftp://ftp.ncbi.nlm.nih.gov/suppl/GSM10{k}_run{k}x.counts.txt.gz",
}
ORDER = [5, 0, 3, 1, 4, 2]
COUNTS = np.random.default_rng(0).poisson(50, (30, 6))


@pytest.fixture
def series(write):
    lines = ['!Series_title\t"A study"']
    for label, form in LINES.items():
        cells = [form.format(k=k, disease="cirrhosis" if k < 3 else "healthy") for k in range(6)]
        lines.append("\t".join([f"!Sample_{label}", *(f'"{cell}"' for cell in cells)]))
    return write(
        "\n".join([*lines, "!series_matrix_table_begin", '"ID_REF"', "!series_matrix_table_end\n"]), "s.txt"
    )


def check(data):
    assert [data.classes[y] for y in data.y] == ["cirrhosis" if k < 3 else "healthy" for k in ORDER]
    assert list(data.clinical["age"]) == [40 + k for k in ORDER]


@pytest.mark.parametrize("form", ["GSM10{}", "T{}x", "lib{}x", "SRX90{}", "run{}x"])
def test_counts_join_by_whichever_line_holds_their_names_and_packed_pairs_are_split(series, write, form):
    counts = pd.DataFrame(COUNTS, [f"G{j}" for j in range(30)], [form.format(k) for k in ORDER])
    check(read_dataset(write(counts.rename_axis("gene")), "disease", series))


def test_the_tar_of_each_samples_file_joins_by_the_accessions_in_their_names(series, tmp_path):
    texts = ["".join(f"G{j}\t{count}\n" for j, count in enumerate(column)) for column in COUNTS.T]
    files = {f"GSM10{k}_anything.txt": text for k, text in zip(ORDER, texts, strict=True)}
    check(read_dataset(tarred(tmp_path / "GSE1_RAW.tar", files), "disease", series))


def test_gse60450_joins_by_its_second_line_of_descriptions(shared):
    folder = shared / "data/public/geo"
    counts, series = (
        folder / "GSE60450_Lactation-GenewiseCounts.txt.gz",
        folder / "GSE60450_series_matrix.txt",
    )
    data = read_dataset(counts, "immunophenotype", series)
    assert data.values.shape == (12, 27_179)
    # The series matrix lists the luminal samples, MCL1-L…, first, and the counts have them last.
    assert [data.classes[y].split()[0] for y in data.y] == ["basal"] * 6 + ["luminal"] * 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("probe,symbol\n1007_s_at,DDR1\n", "may be the wrong annotation file.*starts with 1007_s_at"),
        ("gene\nG1\nG2\n", "only lists features"),
    ],
)
def test_a_wrong_annotation_file_is_the_one_that_is_blamed(noise, write, tmp_path, text, message):
    annotation = tmp_path / "other.csv"
    annotation.write_text(text)
    with pytest.raises(InputError, match=f"other.csv {message}"):
        read_dataset(write(noise), annotation=annotation)
