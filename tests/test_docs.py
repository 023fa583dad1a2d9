import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fslib.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    page.name: re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.S) for page in PAGES
}
FLAG = r"(?<![\w-])--[a-z][a-z-]+"
ABOUT_OTHER_PROGRAMS = ("benchmarks.md", "developing.md", "papers.md")


@pytest.mark.slow
@pytest.mark.parametrize("page", [name for name, found in EXAMPLES.items() if found])
def test_the_examples_run_and_print_what_their_page_quotes(page, cli, cohort, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = cohort(d=12)
    genes = list(table.filter(like="G"))
    saved(table)
    saved(cohort(d=12, seed=1), "new.csv")
    saved(cohort(d=6, seed=2).filter(like="G").assign(sample=table["sample"]).iloc[:, ::-1], "proteins.csv")
    saved(pd.DataFrame({"gene": genes, "cost": 80}), "costs.csv")
    saved((2 ** table.set_index("sample")[genes]).round().T.reset_index(names="gene"), "counts.csv")
    saved(table[["sample", "class"]].rename(columns={"class": "condition"}), "samples.csv")
    notes = np.where(table["class"] == "tumour", "a mass was seen today", "the scan was clear today")
    saved(table[["sample", "class"]].assign(note=notes), "notes.csv")
    names, printed = {}, ""
    for language, code in EXAMPLES[page]:
        if language == "python":
            exec(code, names)
        for line in code.splitlines() if language == "sh" else ():
            program, *words = shlex.split(line, comments=True)
            assert program == "fslib"
            out = cli(*(ROOT / word if word.startswith("assets/") else word for word in words)).out
            assert out
            printed += out
    text = next(path for path in PAGES if path.name == page).read_text("utf-8")
    for quotation in re.findall(r"(?:^> .*\n)+", text, re.M):
        assert " ".join(line.removeprefix("> ") for line in quotation.splitlines()) in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert heading in [title.lower().replace(" ", "-") for title in titles], f"{path}#{heading}"


def test_every_option_that_the_manual_names_exists(capsys):
    for command in ("app", "inspect", "rank", "curve", "select", "compare", "predict", "manuscript"):
        with pytest.raises(SystemExit):
            main([command, "--help"])
    offered = set(re.findall(FLAG, capsys.readouterr().out))
    for page in PAGES:
        if page.name not in ABOUT_OTHER_PROGRAMS:
            assert set(re.findall(FLAG, page.read_text("utf-8"))) - {"--network"} <= offered, page.name
