"""What is withheld from a new cohort, and what its run keeps of it."""

import docx
import numpy as np
import pytest

import fslib
from fslib.report.sentences.choices import choice_caveats

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def result(cohort):
    return fslib.select(cohort(n=80), target="class", max_features=2, repeats=1, folds=3)


def moved(table):
    genes = table.filter(regex="^G")
    return table.assign(**(2 * genes + 3))


def test_another_scale_gives_the_auc_and_nothing_that_needs_calls(result, cohort, saved, cli, tmp_path):
    result.save(tmp_path / "run")
    printed = cli("predict", tmp_path / "run", saved(moved(cohort(seed=1))), "--out", tmp_path / "new")
    assert "--prevalence" in printed.err
    assert "AUC is" in printed.out
    assert "ensitivity" not in printed.out + (tmp_path / "new" / "performance.csv").read_text()


def test_one_stray_sample_is_withheld_alone_and_its_marker_named(result, cohort):
    new = cohort(n=6, seed=1)[["sample", "G0", "G1"]]
    new.loc[2, "G1"] *= 10
    found = result.predict(new)
    assert found["prediction"].isna().tolist() == [False, False, True, False, False, False]
    assert found["outside_range"][2] == "G1"
    assert result.predict(new, align="none")["prediction"].notna().all()


@pytest.mark.parametrize("rows", [1, 8, 30])
def test_a_file_of_the_panel_alone_is_checked_by_its_ranges(result, cohort, rows):
    new = cohort(n=rows, seed=1)[["sample", "G0", "G1"]]
    assert result.predict(new)["prediction"].notna().all()
    assert result.predict(moved(new))["prediction"].isna().all()


def test_a_cohort_of_cases_on_the_training_scale_is_predicted(result, cohort):
    cases = cohort(n=60, seed=1).query("`class` == 'tumour'")[["sample", "G0", "G1"]]
    assert (result.predict(cases)["prediction"] == "tumour").mean() > 0.9


def test_references_of_the_wrong_class_are_refused(result, cohort):
    new = moved(cohort(seed=1))
    with pytest.raises(fslib.InputError, match='must be of the class "normal", but S1x001 is "tumour"'):
        result.predict(new, reference_samples=new["sample"][1::2].tolist())


@pytest.mark.parametrize("prevalence", [-0.1, 5])
def test_a_prevalence_is_a_share(result, cohort, prevalence):
    with pytest.raises(fslib.InputError, match="from 0 to 1"):
        result.predict(cohort(seed=1), prevalence=prevalence)


@pytest.mark.slow
def test_the_manuscript_lists_every_validation_and_takes_none_of_another_panel(
    result, cohort, saved, cli, tmp_path
):
    result.save(tmp_path / "run")
    for name, table in {"good": cohort(seed=1), "bad": cohort(seed=2, shift=0)}.items():
        cli("predict", tmp_path / "run", saved(table, f"{name}.csv"), "--out", tmp_path / name)
    tried = ["--validation", tmp_path / "good", "--validation", tmp_path / "bad"]
    cli("manuscript", tmp_path / "run", *tried, "--out", tmp_path / "paper")
    paragraphs = [one.text for one in docx.Document(tmp_path / "paper" / "manuscript.docx").paragraphs]
    abstract = paragraphs[paragraphs.index("Abstract") + 1]
    assert 'in "good.csv" (40 samples) the AUC was' in abstract
    assert "which is not clear of chance" in abstract.partition('"bad.csv"')[2]
    assert "validation" not in paragraphs[0]
    assert b"S1x0" not in (tmp_path / "good" / "validation.json").read_bytes()

    fslib.select(cohort(seed=5), target="class", validate=False).save(tmp_path / "other")
    assert (
        "another panel"
        in cli("manuscript", tmp_path / "other", *tried, "--out", tmp_path / "p", status=2).err
    )


def test_a_platforms_genes_are_no_optimistic_choice_but_the_top_of_a_ranking_is(cohort):
    table = cohort(d=400)
    options = {"target": "class", "max_features": 2, "validate": False}
    on_platform = fslib.select(table, only=[f"G{j}" for j in range(0, 400, 4)], **options)
    assert not choice_caveats(on_platform)
    top = fslib.select(table, **options).genes.nsmallest(100, "p_value")["feature"]
    assert "optimistic" in choice_caveats(fslib.select(table, only=list(top), **options))[0]


@pytest.mark.parametrize("spell", [str.lower, lambda name: name.replace("-", "."), lambda name: f"X{name}"])
def test_a_name_is_matched_only_if_one_feature_fits(cohort, spell):
    def named(table):
        return table.rename(columns={"G0": "7-Ab"})

    result = fslib.select(named(cohort()), target="class", panel=["7-Ab"], validate=False)
    new = named(cohort(seed=1))
    respelled = new.rename(columns={"7-Ab": spell("7-Ab")})
    assert np.array_equal(result.predict(respelled)["score"], result.predict(new)["score"])
    with pytest.raises(fslib.InputError, match="lack 1 of"):
        result.predict(respelled.rename(columns={"G5": "7_ab"}))


def test_cts_are_refused_by_a_panel_whose_values_rose_with_abundance(result, cohort, saved):
    new = cohort(seed=1)
    with pytest.raises(fslib.InputError, match="reversed"):
        result.predict(saved(new.assign(**35 - new.filter(regex="^G"))), quantity="Ct", align="cohort")
