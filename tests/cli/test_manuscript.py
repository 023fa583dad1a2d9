import json
import zipfile
from pathlib import Path

import docx
import pytest

from fslib import load
from fslib.report.blocks import Paragraph
from fslib.report.files import manuscript
from fslib.report.files.manuscript import write_draft

RELEASED = Path(__file__).parents[1] / "released" / "format-1"


def prose(folder):
    blocks = [block for section in write_draft(load(folder)) for block in section.blocks]
    return " ".join(str(part) for block in blocks if isinstance(block, Paragraph) for part in block.parts)


def unpacked(name, folder):
    with zipfile.ZipFile(RELEASED / name) as archive:
        archive.extractall(folder)
    return folder


@pytest.mark.slow
def test_an_out_folder_alone_gives_the_manuscript_and_an_edited_one_is_kept(
    cli, cohort, saved, tmp_path, monkeypatch
):
    table = saved(cohort(d=6))
    cli("select", table, "--max-features", 2, "--folds", 2, "--repeats", 1, "--out", tmp_path / "run")
    table.unlink()
    out = tmp_path / "paper"
    cli("manuscript", tmp_path / "run", "--out", out)
    names = ["1-flow", "2-panel", "3-roc", "4-calibration", "5-decision-curve", "6-sizes", "7-volcano"]
    names.append("8-nomogram")
    expected = {f"figure-{name}.{extension}" for name in names for extension in ("pdf", "svg", "png")}
    assert {path.name for path in (out / "figures").iterdir()} == expected
    document = docx.Document(out / "manuscript.docx")
    assert [round(shape.width.mm) for shape in document.inline_shapes] == [85] * 6 + [170] * 2
    estimate = json.loads((tmp_path / "run" / "result.json").read_text("utf-8"))["estimate"]
    assert any(f"AUC was {estimate['value']:.2f}" in paragraph.text for paragraph in document.paragraphs)

    (out / "manuscript.docx").write_bytes(b"my edits")
    (out / "figures" / "mine.png").write_bytes(b"my figure")
    fewer = {manuscript.DOCUMENT: b"new", "figures/figure-1-flow.pdf": b"new"}
    monkeypatch.setattr("fslib.api.manuscript.manuscript_files", lambda result: fewer)
    cli("manuscript", tmp_path / "run", "--out", out)
    assert (out / "manuscript.earlier-1.docx").read_bytes() == b"my edits"
    assert {path.name for path in (out / "figures").iterdir()} == {"figure-1-flow.pdf", "mine.png"}


def test_a_study_of_the_first_release_lacks_only_what_it_never_computed(tmp_path):
    text = prose(unpacked("study.zip", tmp_path) / "runs" / "select-2758ba4d45e39f5c")
    assert "Not computed in this run: the baselines and the checks of clinical columns." in text
    assert "at a false discovery rate of 5%" in text


@pytest.mark.parametrize(("unfinished", "said"), [(False, "no saved selection"), (True, "did not finish")])
def test_a_folder_without_a_finished_run_is_refused(cli, tmp_path, unfinished, said):
    folder = tmp_path / "auto-status"
    if unfinished:
        (unpacked("runs.zip", tmp_path) / "auto-status" / "work" / "finished.json").unlink()
    assert said in cli("manuscript", folder, "--out", tmp_path / "paper", status=2).err
    assert not (tmp_path / "paper").exists()
