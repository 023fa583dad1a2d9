"""The expected symbols and identifiers are those of NCBI Gene, Ensembl and UniProt."""

import random

import pytest

from fslib.errors import InputError
from fslib.genes import reference
from fslib.genes.finding import find, why_not_found
from fslib.genes.matching import match_features
from fslib.genes.recognition import recognise

SYMBOLS = ["TP53", "ESR1", "EGFR", "BRCA1"]
ENSEMBL = ["ENSG00000141510", "ENSG00000091831", "ENSG00000146648", "ENSG00000012048"]
ENTREZ = ["7157", "2099", "1956", "672"]
UNIPROT = ["P04637", "P03372", "P00533", "P38398"]


@pytest.mark.parametrize(
    "names",
    [
        SYMBOLS,
        ENSEMBL,
        [f"{name}.12" for name in ENSEMBL],
        [f"{symbol}_{name}" for symbol, name in zip(SYMBOLS, ENSEMBL, strict=True)],
        [f"{symbol}|{number}" for symbol, number in zip(SYMBOLS, ENTREZ, strict=True)],
        [f"{symbol} ({number})" for symbol, number in zip(SYMBOLS, ENTREZ, strict=True)],
        [f"{name};{name}-2" for name in UNIPROT],
        [f"sp|{name}|X_HUMAN" for name in UNIPROT],
        ["NM_000546.6", "NM_000125", "NM_005228", "NM_007294"],
    ],
    ids=lambda names: names[0],
)
def test_each_way_of_writing_a_gene_gives_its_symbol_and_full_name(names):
    genes = recognise(names)
    assert list(genes.symbols) == SYMBOLS
    assert genes.descriptions[:2] == ("tumor protein p53", "estrogen receptor 1")
    assert (genes.species, genes.matched) == ("human", 4)


@pytest.mark.parametrize(
    "names",
    [["Trp53", "Actb", "Gapdh"], ["ENSMUSG00000059552", "ENSMUSG00000029580", "ENSMUSG00000057666"]],
)
def test_mouse_genes_are_told_from_human_ones(names):
    genes = recognise(names)
    assert (genes.species, genes.symbols) == ("mouse", ("Trp53", "Actb", "Gapdh"))
    assert genes.links(0)["NCBI Gene"].endswith("/22059")


@pytest.mark.parametrize(
    "names",
    [
        ["ATP", "ADP", "AMP", "NAD", "GABA", "PC", "SAM", "DOPA"],
        ["C2", "C3", "C5", "C6", "C7", "C9"],
        ["MAP", "MAF", "RPM", "IAT", "TPS", "ECT"],
        [f"CA{i}" for i in range(1, 13)],
        [f"F{i}" for i in range(1, 13)],
        [f"X{i}" for i in range(20_000)],
        [f"P{i:05}" for i in range(1000, 1040)],
        *([str(i) for i in range(first, last)] for first, last in [(1, 9), (1, 3727), (5000, 5200)]),
        [str(i) for i in random.Random(0).sample(range(1, 9000), 2000)],
    ],
    ids=lambda names: f"{names[0]}-{len(names)}",
)
def test_metabolites_sensors_and_row_numbers_are_never_renamed(names):
    genes = recognise(names)
    assert genes.species is None
    assert not any(genes.symbols)


def test_integers_are_entrez_identifiers_on_good_evidence_or_when_stated():
    assert recognise(ENTREZ).species is None
    assert list(recognise(ENTREZ, identifiers="entrez").symbols) == SYMBOLS
    lowest = [str(number) for number in reference.entrez_numbers("human")[:2000]]
    assert recognise(lowest).symbols[:2] == ("A1BG", "A2M")
    assert recognise(SYMBOLS, identifiers="none").species is None
    with pytest.raises(InputError, match="ensembl"):
        recognise(SYMBOLS, identifiers="refseq")


def test_an_old_symbol_is_brought_up_to_date_but_a_doubtful_name_is_left_alone():
    others = ["GATA3", "FOXA1", "KRT5", "MKI67", "CD274", "ERBB2"]
    doubtful = ["ATP", "AGE", "Rest", "COX1", "HER2"]  # COX1 is PTGS1 or MT-CO1; ERBB2 is there already
    genes = recognise(["PVRL2", "HLA.DRA", *doubtful, *SYMBOLS, *others])
    assert genes.symbols[:7] == ("NECTIN2", "HLA-DRA", "", "", "", "", "")
    assert [genes.label(j) for j in (0, 2, 7)] == ["NECTIN2 (PVRL2)", "ATP", "TP53"]


def test_probes_are_known_through_their_annotation_and_counted_by_gene():
    probes = ["207608_x_at", "207609_s_at", "201746_at", "205225_at", "AFFX-1"]
    genes = recognise(probes, {"symbol": ["CYP1A2", "CYP1A2", "TP53", "ESR1", "---"]})
    assert genes.by_gene(range(5)) == {"CYP1A2": [0, 1], "TP53": [2], "ESR1": [3]}
    assert genes.count(range(5)) == 4


def test_the_order_of_the_file_does_not_change_what_is_recognised():
    names = reference.shipped("human_alias")["identifier"].to_pylist()[::60]
    names += reference.shipped("human_genes")["symbol"].to_pylist()[::40]
    shuffled = random.Random(0).sample(names, len(names))
    symbols = dict(zip(names, recognise(names).symbols, strict=True))
    assert sum(map(bool, symbols.values())) > 2000
    assert dict(zip(shuffled, recognise(shuffled).symbols, strict=True)) == symbols


@pytest.mark.parametrize("typed", ["TP53", "tp53", "p53", "7157", "P04637", "tumor protein p53", ENSEMBL[0]])
def test_any_of_a_genes_names_finds_it(typed):
    assert find([typed], recognise([f"{name}.3" for name in ENSEMBL])) == {typed: [0]}


def test_one_symbol_of_a_shared_probe_finds_it_in_any_species():
    genes = recognise(["a", "b"], {"symbol": ["hbaa1 /// hbaa2", "gata1a;gata1b"]})
    assert find(["hbaa2", "GATA1A", "hba"], genes) == {"hbaa2": [0], "GATA1A": [1], "hba": []}


def test_an_ambiguous_alias_is_explained_and_not_guessed():
    genes = recognise([*SYMBOLS, "PTGS1"])
    assert find(["COX1"], genes) == {"COX1": []}
    assert "MT-CO1 and PTGS1" in why_not_found(["COX1"], genes)


def test_a_set_finds_its_members_in_both_species():
    name = "set:HALLMARK_P53_PATHWAY"
    assert find([name], recognise(["ALB", "TP53", "MDM2", "INS"])) == {name: [1, 2]}
    assert find([name], recognise(["Alb", "Trp53", "Mdm2", "Ins2"])) == {name: [1, 2]}
    with pytest.raises(InputError, match="HALLMARK_P53_PATHWAY"):
        find(["set:hallmark p53"], recognise(SYMBOLS))


def test_features_match_by_name_then_by_gene_and_doubt_is_shown():
    wanted = [f"{name}.1" for name in ENSEMBL]
    assert [match.place for match in match_features(wanted, ENSEMBL[::-1])] == [3, 2, 1, 0]
    probes = recognise(list("abcde"), {"symbol": ["ESR1", "TP53", "ESR1", "TP53 /// WRAP53", "EGFR;ERBB2"]})
    matches = match_features(wanted, probes)
    assert [match.places for match in matches] == [(1,), (0, 2), (4,), ()]
    assert (matches[0].gene, matches[1].place) == ("TP53", None)
    assert not any(match.places for match in match_features(SYMBOLS, ["Trp53", "Esr1", "Egfr", "Brca1"]))


def test_the_shipped_tables_are_small_and_hold_no_restricted_sets():
    assert sum(path.stat().st_size for path in reference.FOLDER.iterdir()) < 10_000_000
    prefixes = {name.partition("_")[0] for name in reference.shipped("sets")["name"].to_pylist()}
    assert prefixes == {"HALLMARK", "REACTOME", "GOBP"}
