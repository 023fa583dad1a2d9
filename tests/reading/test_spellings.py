"""However a table is saved, it gives the same values; however it is damaged, only an InputError."""

import csv
import gzip
import io
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fslib.errors import InputError
from fslib.reading.containers import delimited
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.read import read_dataset

quick = settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
GENES = ["TP53", "NA", "007", "1,6-Anhydro", "IL-1β", 'say "hi"', "a;b", "HLA-A*02:01", "1e5", "Größe", "x y"]
SPELLINGS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t| "),
        "decimal": st.sampled_from(".,"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "missing": st.sampled_from(["NA", "", "NaN", "#N/A"]),
        "preamble": st.sampled_from(["", "# made by a tool, v2", "Results", "\n"]),
        **dict.fromkeys(["flipped", "short_header", "blank_row", "zipped"], st.booleans()),
    }
)


def spelled(samples, genes, values, classes, how):
    missing = how["missing"] or "NA" * (how["separator"] == " ")
    cells = [[missing if x != x else repr(x).replace(".", how["decimal"]) for x in row] for row in values]
    rows = [
        ["sample", *genes, "class"],
        *([s, *r, c] for s, r, c in zip(samples, cells, classes, strict=True)),
    ]
    rows = [list(row) for row in zip(*rows, strict=True)] if how["flipped"] else rows
    rows[0] = rows[0][how["short_header"] :]
    rows[2:2] = [[]] * how["blank_row"]
    text = io.StringIO()
    csv.writer(text, delimiter=how["separator"], quoting=how["quoting"], lineterminator="\n").writerows(rows)
    content = (how["preamble"] + "\n" * bool(how["preamble"]) + text.getvalue()).replace("\n", how["newline"])
    return (gzip.compress if how["zipped"] else bytes)(content.encode(how["encoding"]))


@quick
@given(SPELLINGS, st.integers(4, 60), st.integers(2, 11), st.integers(0, 999))
@pytest.mark.slow
def test_a_table_in_any_ordinary_spelling_reads_back_the_same(write, how, n, d, seed):
    rng = np.random.default_rng(seed)
    genes = [str(g) for g in rng.permutation(GENES)[:d]]
    genes = [g.replace("β", "b") for g in genes] if how["encoding"] == "cp1252" else genes
    values = (rng.normal(size=(n, d)) * 10.0 ** rng.integers(-1, 4, d)).round(rng.choice([1, 2, 4, 12]))
    values[rng.random((n, d)) < 0.05] = np.nan
    samples, classes = [f"P{i:03}" for i in range(n)], (["sévère", "léger"] * n)[:n]
    data = read_dataset(write(spelled(samples, genes, values.tolist(), classes, how)))
    assert (data.samples, data.features) == (tuple(samples), tuple(genes))
    assert [data.classes[k] for k in data.y] == classes
    np.testing.assert_array_equal(data.values, values)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_survive_in_text_that_is_nothing_like_prose(write, encoding):
    text = "sample|P0|P1|P2|P3\nGröße|1.5|NA|-3.1|2\nNA|1|2|5|4\nclass|sévère|léger|sévère|léger\n"
    data = read_dataset(write(text.encode(encoding)))
    assert (data.features, data.classes) == (("Größe", "NA"), ("léger", "sévère"))


def test_a_first_sample_with_no_values_is_not_taken_for_the_header(write):
    data = read_dataset(write("A,B,class\nP0,NA,NA,x\nP1,1,2,y\nP2,3,5,x\nP3,4,1,y\n"))
    assert (data.samples[0], data.features) == ("P0", ("A", "B"))


def test_a_sample_with_a_class_and_no_values_is_still_a_sample(write):
    data = read_dataset(write("gene,P1,P2,P3,P4\nclass,x,y,x,y\nA,1,NA,3,7\nB,4,NA,6,2\n"))
    assert data.samples == ("P1", "P2", "P3", "P4")


@pytest.mark.parametrize("name", ['"a,b"', '"a ""b"""', '"a\nb"', '"a"', 'a"'])
def test_quoted_cells_far_down_a_file_are_read_as_csv_means_them(write, monkeypatch, name):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 500)
    text = "gene,A,B\n" + "".join(f"{name if i == 150 else f'g{i}'},{i}.5,1e-3\n" for i in range(200))
    data = read_dataset(write(text), layout="guess")
    assert list(data.features) == [row[0] for row in csv.reader(io.StringIO(text))][1:]
    assert data.values.tolist() == [[i + 0.5 for i in range(200)], [0.001] * 200]


def test_a_short_row_far_down_a_file_is_refused_by_line(write, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 500)
    rows = [f"g{i},1,2\n" for i in range(300)]
    rows[250:252] = ["short,1\n", "long,1,2,3\n"]
    with pytest.raises(InputError, match="line 252 has 2 cells"):
        read_dataset(write("gene,A,B\n" + "".join(rows)))


@pytest.fixture
def originals(cases, clean):
    workbook, parquet = io.BytesIO(), clean.to_parquet()
    clean.to_excel(workbook)
    text = (cases / "clean.csv").read_bytes()
    return [
        *(text, gzip.compress(text, mtime=0), text.decode().encode("utf-16"), workbook.getvalue(), parquet),
        *((cases / name).read_bytes() for name in ("french-excel.csv", "gene-named-na.tsv")),
        b"@relation r\n@attribute a real\n@attribute class {x,y}\n@data\n1,x\n2,y\n{0 3,1 y}\n",
        b"#1.3\n2\t2\t1\t1\nid\tsym\tA\tB\nclass\tna\tx\ty\np1\tG1\t1\t2\np2\tG2\t3\t4\n",
        b'!Series_title\t"t"\n!Sample_geo_accession\t"A"\t"B"\n!Sample_characteristics_ch1\t"k: x"\t"k: y"\n'
        b'!series_matrix_table_begin\n"ID_REF"\t"A"\t"B"\n"p"\t1\t2\n!series_matrix_table_end\n',
        b"12 2 1\n# a b\n0 0 0 0 0 0 1 1 1 1 1 1\n",
    ]


@settings(quick, max_examples=400)
@given(st.data())
@pytest.mark.slow
def test_a_corrupted_file_raises_only_input_error(write, cases, originals, drawn):
    content = drawn.draw(st.sampled_from(originals))
    for _ in range(drawn.draw(st.integers(1, 3))):
        start, length = (
            drawn.draw(st.integers(0, len(content))),
            drawn.draw(st.sampled_from([0, 1, 9, 10**6])),
        )
        junk = drawn.draw(st.binary(max_size=3) | st.sampled_from([b'"', b"\n", b",", b"\t", b"\r", b"#"]))
        content = content[:start] + junk + content[start + length :]
    role = drawn.draw(st.sampled_from(["path", "path", "labels", "annotation"]))
    with suppress(InputError):
        read_dataset(**{"path": cases / "clean.csv", role: write(content)})


@pytest.mark.parametrize(
    ("cell", "decimal", "number"),
    [
        *[("1,234", ".", 1234), ("1,234", ",", 1.234), ("1.234", ",", 1234), ("1.234,5", ".", 1234.5)],
        *[("4,5", ".", 4.5), ("4.5", ",", 4.5), ("1 234,5", ",", 1234.5), ("1'234.5", ".", 1234.5)],
        *[("−2", ".", -2), (" +2 ", ".", 2), ("1,5E-03", ",", 0.0015), ("45%", ".", 0.45)],
        *[("5.", ".", 5), (".5", ".", 0.5), ("", ".", np.nan), ("0x1F", ".", np.nan), ("1/2", ".", np.nan)],
        *[("1-2", ".", np.nan), ("1.2.3", ".", np.nan), ("1e999", ".", np.nan), ("1 2", ".", np.nan)],
    ],
)
def test_numbers_are_read_as_people_spell_them(cell, decimal, number):
    np.testing.assert_equal(parse_numbers([cell, "7"], decimal), [number, 7])


@pytest.mark.parametrize(("other", "number"), [("2,345", 1.234), ("56", 1234)])
def test_a_doubtful_comma_is_never_settled_in_silence(write, said, other, number):
    data = read_dataset(write(f"sample\tA\tB\nP1\t1,234\t{other}\nP2\t5,678\t{other}\n"))
    assert data.values[0, 0] == number
    assert '"1,234"' in said(data, "decimal_mark")


@pytest.mark.parametrize("flipped", [False, True])
def test_a_large_table_is_read_in_blocks_without_losing_names(write, monkeypatch, flipped):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 200_000)
    values = np.random.default_rng(0).normal(size=(130, 2500)).round(3)
    values[77, 1234] = np.nan
    frame = pd.DataFrame(values, [f"{i:04}" for i in range(130)], [f"0{j}" for j in range(2500)])
    frame = frame.rename_axis("sample").assign(**{"class": ["01", "02"] * 65})
    data = read_dataset(write(frame.T.rename_axis("gene") if flipped else frame))
    assert (data.samples, data.features) == (tuple(frame.index), tuple(frame.columns[:-1]))
    assert data.classes == ("01", "02")
    np.testing.assert_array_equal(data.values, values)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "Pilot study,2024,v2\n\n" + text,
        lambda text: "sep=,\n" + text,
        lambda text: "# " + text,
        lambda text: text + "\nExported by the lab\n",
        lambda text: text + ",,,,,\nValues in ng/ml,,,,,\n",
        lambda text: text.replace("P07", text.split("\n")[0] + "\nP07"),
        lambda text: text.replace("\n", ",\n"),
        lambda text: text.replace("\n", ",\n").replace("class,", "class"),
        lambda text: text.replace(",", ", "),
        lambda text: text.replace(",", "   "),
        lambda text: text.replace("class\n", "class\nunit,ng/ml,ng/ml,mg,mg,\n"),
        lambda text: "\n".join(f",{line}" for line in text.splitlines()),
        lambda text: "\n".join(f"{i or ''},{line}" for i, line in enumerate(text.splitlines())),
    ],
)
def test_titles_notes_and_padding_change_nothing(write, cases, change):
    clean, data = (
        read_dataset(cases / "clean.csv"),
        read_dataset(write(change((cases / "clean.csv").read_text()))),
    )
    assert (data.samples, data.features, data.class_counts) == (
        clean.samples,
        clean.features,
        clean.class_counts,
    )
    np.testing.assert_array_equal(data.values, clean.values)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n\n", "is empty"),
        (b"\x1f", "is empty"),
        (
            b"sample,gene,a,b\n" + b"".join(b"P%d,G%d,%d,%d\n" % (*divmod(i, 4), i, -i) for i in range(16)),
            "a long table",
        ),
        (b"sample,A,class\n", "no rows"),
        (b"P1,1.5,2.5,x\nP2,3.5,1.5,y\n", "no header: line 1"),
        (b"sample,A,B\nP1,1,2\nP2,1,2,3\nP3,1,2\n", "line 3 has 4 cells"),
        (b'sample,A,class\nP1,1,x\nP2,2,"y\nP3,3,x\n', "line 3 has a quotation mark"),
        (b"%PDF-1.7 ...", "a PDF"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b"\x80\x04\x95cos\nsystem", "pickle"),
        (bytes(range(256)) * 4, "binary"),
        (gzip.compress(b"sample,A\n" + b"P1,1\n" * 99, mtime=0)[:-12], "cut short"),
        (b"PK\3\4 half a workbook", "cut short"),
        (b"#1.2\n3\t2\nName\tDescription\tA\tB\ng\tna\t1\t2\n", "promises 3 features"),
        (b"@relation r\n@attribute a real\n@attribute c {x}\n@data\n1,x\n2,z\n", "line 6"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read_dataset(write(content))


@pytest.mark.parametrize("stray", ["\x01", "\x07", "\x1b"])
def test_a_control_character_in_a_name_does_not_make_the_file_binary(write, stray):
    rows = "".join(f"P{i},{i}.5,{-i}.25,{'xy'[i % 2]}\n" for i in range(8))
    data = read_dataset(write(f"sample,A{stray},B,class\n{rows}"))
    np.testing.assert_array_equal(data.values[3], [3.5, -3.25])


def test_a_missing_file_or_a_folder_is_an_input_error(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot open"):
            read_dataset(path)


def test_a_table_past_the_limit_is_refused_before_it_is_parsed(write):
    with pytest.raises(InputError, match="too large"):
        read_dataset(write("sample" + ",g" * 1000 + "\n" + "P,1\n" * 200_000))


def test_an_archive_that_expands_past_the_limit_is_refused(write, tmp_path):
    for line in (b"1,2\n", b"1,2,", b"0," * 50_000 + b"\n"):
        with pytest.raises(InputError, match="too large"):
            read_dataset(write(gzip.compress(line * (2**22 // len(line))) * 2000))
    with zipfile.ZipFile(tmp_path / "far.xlsx", "w") as workbook:
        workbook.writestr("xl/worksheets/sheet1.xml", '<c r="XFD1048576"><v>1</v></c>')
    with pytest.raises(InputError, match="too large"):
        read_dataset(tmp_path / "far.xlsx")
