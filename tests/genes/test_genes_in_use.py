"""Gene identity from the file to the exports, by command."""

import json

import numpy as np
import pandas as pd
import pytest

from fslib import read_dataset
from fslib.errors import InputError
from fslib.reading.demos import DEMOS
from fslib.reading.features.gene_lists import features_in_file

GENES = {
    "ERBB2": "ENSG00000141736",
    "ESR1": "ENSG00000091831",
    "TP53": "ENSG00000141510",
    "EGFR": "ENSG00000146648",
    "MDM2": "ENSG00000135679",
    "GATA3": "ENSG00000107485",
}
QUICK = ("--no-validate", "--jobs", 1)


@pytest.fixture
def named(cohort, saved):
    """Saves a table whose first two features follow the outcome, under these names."""

    def save(names, file="data.csv", seed=0):
        table = cohort(d=len(names), seed=seed)
        table.columns = ["sample", *names, "class"]
        return saved(table, file)

    return save


@pytest.fixture
def probes(named, saved):
    """Two probes of ERBB2, and one of each other gene."""
    symbols = ["ERBB2", *GENES]
    names = [f"{200 + j}_at" for j in range(len(symbols))]
    return named(names, "probes.csv"), saved(
        pd.DataFrame({"probe": names, "symbol": symbols}), "platform.csv"
    )


def test_the_golub_demo_shows_symbols():
    data = read_dataset(DEMOS["golub"].path, annotation=DEMOS["golub"].annotation)
    assert {"CST3 (M27891_at)", "ZYX (X95735_at)", "CD33 (M23197_at)"} <= set(data.labels)
    assert data.genes.matched > 0.7 * len(data.features)


def test_the_panel_keeps_the_files_names_beside_symbol_and_description(cli, named, tmp_path):
    path = named([f"{name}.7" for name in GENES.values()])
    printed = cli("select", path, "--panel", "her2,2099", "--exclude", "p53", "--out", tmp_path / "o", *QUICK)
    assert "5 of 5 features were recognised as human genes, from Ensembl identifiers" in printed.err
    panel = pd.read_csv(tmp_path / "o" / "panel.csv").set_index("feature")
    assert panel.loc["ENSG00000091831.7", ["symbol", "description"]].tolist() == [
        "ESR1",
        "estrogen receptor 1",
    ]
    assert set((tmp_path / "o" / "panel.txt").read_text().split()) == {"ERBB2", "ESR1"}
    assert "TP53" not in (tmp_path / "o" / "background.txt").read_text()


def test_an_ambiguous_alias_in_an_option_is_refused_with_its_meanings(cli, named):
    for option in ("--force", "--exclude"):
        assert "MT-CO1 and PTGS1" in cli("select", named([*GENES, "PTGS1"]), option, "COX1", status=2).err


def test_a_gene_held_twice_is_reported(cli, probes):
    printed = cli("select", probes[0], "--annotation", probes[1], "--panel", "ERBB2,ESR1", *QUICK)
    assert "3 features measure 2 genes" in printed.out


def test_collapsing_keeps_the_highest_mean_whatever_the_outcome(probes, saved):
    table = pd.read_csv(probes[0])
    table["201_at"] = 12 + np.random.default_rng(0).normal(size=len(table))  # high, and says nothing
    data = read_dataset(saved(table), annotation=probes[1], collapse="genes")
    assert data.features == tuple(f"{number}_at" for number in range(201, 207))
    with pytest.raises(InputError, match="not recognised as genes"):
        read_dataset(probes[0], collapse="genes")


def test_what_is_known_of_genes_changes_the_digest_only_when_the_user_states_it(named):
    path = named(list(GENES))
    data = read_dataset(path)
    assert data.annotation is None
    assert data.genes.species == "human"
    unnamed = read_dataset(path, identifiers="none")
    assert unnamed.genes.species is None
    assert unnamed.digest != data.digest


@pytest.mark.parametrize(
    "content",
    [
        "her2\r\nP04637\r\nNOTAGENE\r\n",
        "ERBB2, TP53",
        "rank,gene,score\n1,ERBB2,0.5\n2,TP53,0.4\n",
        "Entrez ID,note\n2064,a\n7157,b\n",
        "gene\ts1\ts2\ts3\nERBB2\t1.5\t2.5\t3\nTP53\t4\t5.5\t6\nALB\t4\t2\t1\nINS\t1\t7\t1\nAFP\t3\t2\t9\n",
        "sample,ERBB2,TP53,ALB,INS\na,1,2,3,4\nb,2,3,4,5\nc,5,1,2,8\n",
    ],
)
def test_a_list_or_another_platforms_table_names_features_by_gene(content, named, write):
    data = read_dataset(named(list(GENES.values())))
    assert features_in_file(write(content, "next.csv"), data) == (GENES["ERBB2"], GENES["TP53"])


def test_a_search_is_restricted_to_a_file_a_shipped_set_or_an_own_set(cli, named, write, tmp_path):
    path = named(list(GENES.values()))
    sets = write("mine\tna\tTP53\t4193\n", "mine.gmt")
    for number, only in enumerate(
        [write("TP53\nMDM2\n", "list.txt"), "set:mine", "set:HALLMARK_P53_PATHWAY"]
    ):
        out = tmp_path / f"out{number}"
        cli("select", path, "--gene-sets", sets, "--only", only, "--out", out, *QUICK)
        assert set((out / "background.txt").read_text().split()) == {"TP53", "MDM2"}
    assert "no file" in cli("select", path, "--only", "absent.txt", status=2).err


def test_lists_for_other_tools_have_one_symbol_a_line_and_no_ranking_for_three_classes(
    cli, cohort, saved, tmp_path
):
    table = cohort(n=45, d=3).assign(**{"class": list("abc") * 15})
    symbols = pd.DataFrame({"id": ["G0", "G1", "G2"], "symbol": ["hba1;hba2", "x /// y", "z"]})
    cli("select", saved(table), "--annotation", saved(symbols, "s.csv"), "--out", tmp_path / "o", *QUICK)
    assert (tmp_path / "o" / "background.txt").read_text().split("\n") == ["hba1", "x", "z", ""]
    assert not (tmp_path / "o" / "ranking.rnk").exists()


@pytest.mark.parametrize("saved_genes", [True, False], ids=["new model", "model of the first release"])
def test_predict_follows_genes_to_other_names_and_lists_each_match(saved_genes, cli, named, tmp_path):
    cli("select", named(list(GENES)), "--panel", "ERBB2,ESR1", "--out", tmp_path / "o", *QUICK)
    model = json.loads((tmp_path / "o" / "model.json").read_text())
    if not saved_genes:
        del model["panel"]["scale"], model["panel"]["genes"], model["panel"]["species"]
        model["format"] = 1
    (tmp_path / "model.json").write_text(json.dumps(model))
    same = cli("predict", tmp_path / "model.json", named(list(GENES), "same.csv", seed=1))
    other = cli("predict", tmp_path / "model.json", named(list(GENES.values()), "other.csv", seed=1))
    assert other.out == same.out
    assert "ERBB2 is read from ERBB2 (ENSG00000141736)" in other.err
    assert "ESR1 is read from ESR1 (ENSG00000091831)" in other.err
    mouse = named(["Erbb2", "Esr1", "Trp53", "Egfr"], "mouse.csv")
    assert "the file's are mouse" in cli("predict", tmp_path / "model.json", mouse, status=2).err


def test_predict_refuses_two_probes_for_one_gene_until_one_is_chosen(cli, named, probes, tmp_path):
    cli("select", named(list(GENES)), "--panel", "ERBB2", "--out", tmp_path / "o", *QUICK)
    command = ("predict", tmp_path / "o", probes[0], "--annotation", probes[1])
    assert "ERBB2 (200_at) and ERBB2 (201_at)" in cli(*command, status=2).err
    assert "from ERBB2 (201_at)" in cli(*command, "--exclude", "200_at").err
    assert "from ERBB2 (200_at)" in cli(*command, "--collapse", "genes").err


def test_a_panel_of_probes_remembers_its_genes(cli, named, probes, tmp_path):
    cli("select", probes[0], "--annotation", probes[1], "--panel", "200_at", "--out", tmp_path / "o", *QUICK)
    assert (
        "ERBB2 (200_at) is read from ERBB2" in cli("predict", tmp_path / "o", named(list(GENES), seed=1)).err
    )
