import pandas as pd
import pytest

from fslib.genes import reference
from fslib.genes.sets import find_shipped_set, shipped_sets
from pages.common.widgets import without_repeated_symbols

FIRST = ["ERBB2", "ESR1", "TP53", "MDM2"]


@pytest.fixture
def study(new_study, cohort):
    """ERBB2 and ESR1 follow the outcome. The other genes are noise, and one of them is there twice."""
    rows = shipped_sets().holds[[find_shipped_set("HALLMARK_PEROXISOME")]].indices
    others = reference.shipped("human_genes")["symbol"].take(rows).to_pylist()[:60]
    table = cohort(d=65)
    table.columns = ["sample", *FIRST, *others, others[0], "class"]
    return new_study(table)


def test_data_says_what_was_recognised_and_can_keep_one_feature_for_each_gene(study, open_page):
    tab = open_page("data", study)
    assert "65 of 65 features were recognised as human genes" in tab.text
    assert tab.change("Measured").set("Keep one feature for each gene", True).shape == (40, 64)
    tab.set("Keep one feature for each gene", False)
    assert "recognised as human" not in tab.set("names are", "none").text


def test_rank_finds_a_gene_by_an_alias(study, open_page):
    tab = open_page("rank", study).set("Find a", "her2")
    assert tab.tables[0]["feature"].tolist() == ["ERBB2"]


def test_search_takes_its_list_from_a_file_or_a_gene_set(study, open_page, write):
    tab = open_page("search", study)

    def open_the_lists():
        tab.app.session_state[f"search-lists-{study.id}"] = True

    open_the_lists()
    tab.run()
    open_the_lists()
    tab.upload("of a file", write("p53\nENSG00000135679\nGATA3\n", "next.txt"))
    assert study.spec.only == ("MDM2", "TP53")
    open_the_lists()
    tab.set("Or a gene set", "HALLMARK_P53_PATHWAY")
    assert study.spec.only == ("set:HALLMARK_P53_PATHWAY",)
    assert not tab.said("error")


def test_biology_links_the_panels_genes_and_tests_a_users_sets(study, finish, open_page, write):
    run = finish(study, validate=False)
    tab = open_page("results", study, tab="Biology")
    links = tab.tables[1].set_index("feature")
    assert links.loc["ESR1", "NCBI Gene"] == "https://www.ncbi.nlm.nih.gov/gene/2099"
    assert "The background was the 64 measured genes" in tab.text
    assert "MSigDB 7.5.1" in tab.text

    tested = len(study.result(run).enrichment.table)
    tab.upload("A GMT file", write("just a line", "wrong.gmt"))
    assert "Line 1 of wrong.gmt" in tab.said("error")
    tab.upload("A GMT file", write("receptors\tna\tHER2\tESR1\n", "mine.gmt"))
    assert f"so {tested + 1} sets were tested" in tab.text
    tab.click("Remove")
    assert study.record.gene_sets == ()
    tab.click("Undo")
    assert len(study.record.gene_sets) == 1


def test_symbols_have_a_column_only_where_they_differ_from_the_names(study, finish, open_page):
    assert "symbol" not in open_page("rank", study).tables[0]
    finish(study, validate=False)
    for name in ("Genes", "Biology"):
        assert not any("symbol" in table for table in open_page("results", study, tab=name).tables)
    probes = pd.DataFrame({"feature": ["ERBB2", "205225_at"], "symbol": ["ERBB2", "ESR1"]})
    assert "symbol" in without_repeated_symbols(probes)


def test_biology_says_why_unnamed_features_have_no_sets(new_study, finish, open_page):
    study = new_study()
    finish(study, validate=False)
    assert "not recognised as human or mouse genes" in open_page("results", study, tab="Biology").said("info")


def test_predict_takes_the_new_platforms_symbols_and_asks_about_two_probes(
    study, finish, open_page, cohort, write
):
    finish(study, validate=False, force=("ERBB2",), only=("ERBB2",))
    tab = open_page("predict", study)
    platform = write("id,symbol\nG0,ERBB2\nG1,ERBB2\nG2,TP53\nG3,ESR1\n", "platform.csv")
    tab.upload("New samples", platform, write(cohort(d=4, seed=1), "new.csv"))
    assert "--" not in tab.said("error")
    assert "ERBB2 could be ERBB2 (G0) and ERBB2 (G1)" in tab.said("error")
    assert "ERBB2 is read from ERBB2 (G0)" in tab.set("highest mean", True).said("warning")


def test_rank_puts_the_gene_that_is_named_first_and_describes_each_quietly(open_page):
    tab = open_page("rank", demo="golub")
    found = tab.set("Find a gene", "MPO").tables[0]
    assert found["symbol"].iloc[0] == "MPO"
    assert tab.set("Find a gene", "FAH").tables[0]["description"].iloc[0] == "Fumarylacetoacetate"
    assert tab.set("Find a gene", "J04990_at").tables[0]["description"].tolist() == ["Cathepsin G precursor"]
