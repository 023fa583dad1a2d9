"""Characters that XML forbids, in every kind of name, through every file that is XML or HTML."""

import os
import sys
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from plotly.offline import get_plotlyjs

from fslib import InputError, read_dataset
from fslib.report.sentences.prose import printable

# The production "Char" of XML 1.0, section 2.2.
ALLOWED = [(0x9, 0xA), (0xD, 0xD), (0x20, 0xD7FF), (0xE000, 0xFFFD), (0x10000, 0x10FFFF)]
FORBIDDEN = {chr(code) for code in range(0x10000) if not any(low <= code <= high for low, high in ALLOWED)}
# NUL marks a file as binary, and UTF-8 has no surrogates.
ODD = "".join(sorted(FORBIDDEN - {"\0", *map(chr, range(0xD800, 0xE000))}))


def odd(name):
    return f"{name[0]}{ODD}{name[1:]}"


def check_documents(folder):
    """Gives the kinds of file that were checked."""
    checked = set()
    for path in folder.rglob("*.*"):
        if path.suffix in (".xlsx", ".docx"):
            with zipfile.ZipFile(path) as archive:
                for member in [name for name in archive.namelist() if name.endswith(".xml")]:
                    ElementTree.fromstring(archive.read(member))
        elif path.suffix == ".svg":
            ElementTree.parse(path)
        elif path.suffix == ".html":
            assert FORBIDDEN.isdisjoint(path.read_text("utf-8").replace(get_plotlyjs(), "")), path.name
        else:
            continue
        checked.add(path.suffix)
    return checked


def test_no_character_that_xml_forbids_is_printable_and_every_letter_is():
    assert printable("".join(FORBIDDEN)).strip() == ""
    assert printable("IL-1β 癌 𝛂\tx\ny") == "IL-1β 癌 𝛂\tx\ny"


def test_a_non_character_in_a_name_stops_no_export(shared, cli, tmp_path):
    cli("select", shared / "cases/hard/non-character-in-name.csv", "--repeats", 1, "--out", tmp_path / "out")
    assert check_documents(tmp_path / "out") == {".xlsx", ".html"}
    assert "\uffff" in (tmp_path / "out/all_features.csv").read_text("utf-8")


@pytest.mark.parametrize("task", ["classes", "number", "survival"])
@pytest.mark.slow
def test_every_document_is_well_formed_whatever_the_names_hold(task, cohort, saved, cli, tmp_path):
    files = []
    for seed in (0, 1):
        plain = cohort(n=40, d=6, seed=seed)
        rng = np.random.default_rng(seed)
        table = plain.filter(like="G").rename(columns=odd)
        table.insert(0, "sample", plain["sample"].map(odd))
        table[odd("_smokes")] = rng.choice([odd("never"), odd("daily")], 40)
        if task == "classes":
            table[odd("result")] = plain["class"].map(odd)
        elif task == "number":
            table[odd("result")] = plain["G0"] + rng.normal(size=40)
        else:
            table[odd("result")] = np.where(rng.random(40) < 0.8, odd("gone"), odd("here"))
            table[odd("wait")] = rng.exponential(np.exp(8 - plain["G0"]))
        files.append(saved(table, f"site\uffff{seed}.csv"))
    options = ["--target", odd("result"), "--covariates", odd("_smokes"), "--max-features", 2, "--repeats", 1]
    if task == "survival":
        options += ["--time", odd("wait"), "--positive", odd("gone")]
    out = tmp_path / "out"

    cli("select", *files, *options, "--out", out)
    cli("manuscript", out, "--out", out / "paper")
    cli("predict", out, files[0], "--out", out / "new")

    assert check_documents(out) == {".xlsx", ".docx", ".svg", ".html"}
    assert odd("G0") in set(pd.read_csv(out / "panel.csv")["feature"])


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets a file's name be any bytes.")
def test_a_file_whose_name_is_not_text_is_refused_with_the_remedy(cohort, saved):
    path = saved(cohort(), os.fsdecode(b"donn\xe9es.csv"))
    with pytest.raises(InputError, match=r"donn\?es.csv .* Rename the file"):
        read_dataset(path)
