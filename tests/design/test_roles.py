"""Which columns are features, who is one patient, and what is asked, on small made-up tables."""

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib import InputError, read_dataset
from fslib.findings import OpenQuestions
from fslib.reading.outcomes.labels import likely_case, tells_the_case
from fslib.reading.values import typed

RNG = np.random.default_rng(1)
ROWS = np.arange(60)


@pytest.fixture
def study():
    values = np.random.default_rng(0).normal(8, 1, (60, 80)).round(3)
    frame = pd.DataFrame(values, [f"S{i:02}" for i in ROWS], [f"m{j}" for j in range(80)])
    return frame.rename_axis("sample").assign(**{"class": ["case"] * 30 + ["control"] * 30})


def with_effects(study, group, size=2.0):
    """The table with a shift in every feature that the samples of a group share."""
    shifts = np.random.default_rng(2).normal(0, size, (group.max() + 1, 80))[group]
    return study.assign(**(study.iloc[:, :80] + shifts).round(3))


def asked(path, *arguments, **options):
    with pytest.raises(OpenQuestions) as raised:
        read_dataset(path, *arguments, **options)
    return raised.value.questions[0]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("ikä", RNG.integers(20, 80, 60)),
        ("体重", RNG.normal(70, 9, 60).round(1)),
        ("T1", RNG.integers(0, 2, 60)),
        ("tumour purity", RNG.normal(8, 1, 60).round(3)),
        ("roken", RNG.choice(["ja", "nee"], 60)),
    ],
)
def test_a_column_unlike_the_measurements_is_clinical_in_any_language(study, write, name, cells):
    path = write(study.assign(**{name: cells}))
    data = read_dataset(path, "class")
    assert len(data.features) == 80
    assert data.roles == {"sample": "identifier", "class": "outcome", name: "clinical"}
    assert name in read_dataset(path, "class", include=[name]).features


@pytest.mark.parametrize("name", ["marker", "CRP", "c-Kit", "HLA_DRA", "glucose", "true signal"])
def test_an_oddly_named_measurement_stays_a_feature(study, write, name):
    assert name in read_dataset(write(study.rename(columns={"m0": name})), "class").features


def test_age_is_a_fair_feature_among_clinical_measurements_and_a_batch_is_not(study, write):
    names = dict(zip(study.columns, ["CRP", "albumin", "glucose", "ALT"], strict=False))
    frame = (
        study[[*names, "class"]].rename(columns=names).assign(age=RNG.integers(20, 80, 60), batch=ROWS % 3)
    )
    assert set(read_dataset(write(frame), "class").features) == {*names.values(), "age"}


def test_a_column_of_any_name_that_repeats_with_the_profile_is_the_patient(study, write):
    frame = with_effects(study, ROWS // 3, 0.8).assign(potilas=[f"k{i // 3}" for i in ROWS])
    data = read_dataset(write(frame), "class")
    assert len(set(data.groups)) == 20
    assert data.roles["potilas"] == "patient"


def test_numbered_names_are_one_animal_only_if_profiles_or_outcomes_agree(study, write):
    names = pd.Index([f"{300 + i // 3}_{i % 3 + 1}" for i in ROWS], name="sample")
    assert len(set(read_dataset(write(study.set_axis(names)), "class").groups)) == 20
    unrelated = study.sample(frac=1, random_state=0).set_axis(names)
    assert read_dataset(write(unrelated), "class").groups is None


def test_hospital_numbers_group_the_patients_without_being_copied(study, write):
    data = read_dataset(write(study.assign(MRN=7700100 + ROWS // 2)), "class")
    assert len(set(data.groups)) == 30
    assert "7700" not in repr([data.groups, data.clinical.to_dict(), data.findings])


def test_a_batch_is_validated_across_only_if_it_follows_the_outcome(study, write):
    assert read_dataset(write(study.assign(plate=ROWS % 3)), "class").batches is None
    following = np.where(ROWS % 6 == 0, ROWS < 30, ROWS >= 30).astype(int)
    path = write(study.assign(plate=following))
    assert set(read_dataset(path, "class").batches) == {"0", "1"}
    undone = read_dataset(path, "class", batch="none")
    assert undone.batches is None
    assert "plate" not in undone.features


def test_a_column_of_any_name_that_shifts_every_feature_is_a_batch(study, write):
    batch = np.where(ROWS % 6 == 0, ROWS < 30, ROWS >= 30).astype(int)
    assert (
        read_dataset(write(with_effects(study, batch).assign(ajokerta=batch)), "class").roles["ajokerta"]
        == "batch"
    )


@pytest.mark.parametrize("options", [{}, {"batch": "plate"}])
def test_a_batch_that_is_the_class_gives_a_panel_and_no_estimate(study, write, run, options):
    data = read_dataset(write(with_effects(study, ROWS // 30).assign(plate=ROWS // 30)), "class", **options)
    analysis = run(data.in_order())
    assert analysis.selection.columns
    assert analysis.estimate is None


def test_a_duration_that_is_shorter_in_one_class_is_asked_about(study, write):
    time = np.random.default_rng(0).exponential(np.where(ROWS < 30, 10, 60)).round(1)
    frame = study.drop(columns="class").assign(tila=["kuollut"] * 30 + ["elossa"] * 30, seuranta=time)
    question = asked(write(frame), "tila")
    assert {"target": "tila", "time": "seuranta", "task": None, "positive": "kuollut"} in question.answers


@pytest.mark.parametrize(
    ("control", "case"),
    [
        ("uninfected", "infected"),
        ("HC", "AD"),
        ("latent", "active"),
        ("ER-", "ER+"),
        ("unaffected", "affected"),
        ("cancer-free", "cancer"),
        ("non-responder", "responder"),
        ("Liver Non-Tumor Tissue", "Liver Tumor Tissue"),
        ("0", "1"),
    ],
)
def test_the_names_tell_the_case(control, case):
    assert likely_case([control, case]) == likely_case([case, control]) == case
    assert tells_the_case([control, case])


@pytest.mark.parametrize("names", [("ALL", "AML"), ("1", "2")])
def test_where_they_do_not_it_is_asked_only_for_a_wanted_sensitivity(study, write, run, names):
    path = write(study.assign(**{"class": np.repeat(names, 30)}))
    data = read_dataset(path, "class").in_order()
    assert run(data, validate=False).selection.columns
    with pytest.raises(OpenQuestions, match="class to detect"):
        run(data, validate=False, sensitivity=0.9)
    assert run(read_dataset(path, "class", positive=names[0]), validate=False, sensitivity=0.9)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["62 years", "1 year", "70", "58y"], [62, 1, 70, 58]),
        (["62,5 Jahre", "70 Jahre", "1,25 Jahre"], [62.5, 70, 1.25]),
        (["F", "f", "F", "M", "m", "M"], ["F", "F", "F", "M", "M", "M"]),
        (["2A", "2B", "3A"], ["2A", "2B", "3A"]),
        (["1st", "2nd", "1st"], ["1st", "2nd", "1st"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
    ],
)
def test_a_column_is_read_as_people_type_it(cells, expected):
    assert typed(cells).tolist() == expected


def test_a_covariate_in_two_units_is_refused(study, write):
    ages = [f"{i + 1} {'months' if i < 9 else 'years'}" for i in ROWS]
    with pytest.raises(InputError, match="mixes units"):
        read_dataset(write(study.assign(age=ages)), "class", covariates=["age"])


def test_an_exponent_is_no_unit():
    assert typed(["12", "2.5e-05", "1E+03", "3e2 cells"]).tolist() == [12, 2.5e-05, 1000, 300]


def test_a_lone_age_in_months_is_not_taken_for_years():
    assert typed([*map(str, range(30, 50)), "6 months"]).isna().tolist() == [False] * 20 + [True]


@pytest.mark.parametrize("in_a_sheet", [False, True])
def test_a_time_with_a_decimal_comma_is_not_read_as_thousands(study, tmp_path, in_a_sheet):
    times = np.random.default_rng(3).uniform(0.1, 60, 60).round(3)
    clinical = pd.DataFrame({"months": times, "died": ROWS % 2, "dose": times[::-1]}, study.index)
    table = study.drop(columns="class")
    (table if in_a_sheet else table.join(clinical)).to_csv(tmp_path / "t.csv", sep=";", decimal=",")
    clinical.to_csv(tmp_path / "s.csv", sep=";", decimal=",")
    sheets = [tmp_path / "s.csv"] if in_a_sheet else []
    data = read_dataset(tmp_path / "t.csv", "died", sheets, time="months", covariates=["dose"])
    assert data.y[:, 0].tolist() == times.tolist()
    assert data.covariates["dose"].tolist() == times[::-1].tolist()


MIXED = np.where(ROWS % 6 == 0, ROWS < 30, ROWS >= 30).astype(int)  # a batch that follows the class


def test_a_column_that_coincides_with_the_class_and_with_many_features_is_asked_about(study):
    origin = np.repeat(["Lyon", "Oslo"], 30)
    assert read_dataset(study.assign(origin=origin), "class").roles["origin"] == "after_outcome"
    shifted = with_effects(study, ROWS // 30, size=0.7).assign(origin=origin)
    assert asked(shifted, "class").answers == ({"batch": "origin"}, {"after_outcome": ["origin"]})
    assert read_dataset(shifted, "class", batch="origin").withheld == "batch"


@pytest.mark.parametrize(("name", "form"), [("Date received", "%m/%d/%Y"), ("päivä", "%d.%m.%Y")])
def test_dates_that_follow_the_outcome_are_validated_across_as_periods(study, name, form):
    days = pd.Timestamp("2016-01-01") + pd.to_timedelta(2000 * MIXED + 5 * ROWS, "D")
    table = with_effects(study, MIXED).assign(**{name: days.strftime(form)})
    found = read_dataset(table, "class")
    assert sorted(set(found.batches)) == [f"period {k}" for k in (1, 2, 3, 4)]
    assert read_dataset(table, "class", batch=name).batches == found.batches


def test_a_plate_in_the_names_is_a_batch(study):
    study.index = [f"Plate{plate + 1}_{row}" for row, plate in enumerate(MIXED)]
    assert set(read_dataset(study, "class").batches) == {"Plate1", "Plate2"}


def test_a_recipe_repeats_many_small_batches_as_they_were_pooled(study, write, tmp_path):
    path = write(study.assign(site=[f"s{2 * (row % 8) + batch}" for row, batch in enumerate(MIXED)]))
    first = fslib.select(path, target="class", validate=False, out=tmp_path / "out")
    again = fslib.select(path, recipe=tmp_path / "out" / "recipe.json")
    assert len(set(first.data.batches)) == 10
    assert again.data.batches == first.data.batches


@pytest.mark.parametrize("spellings", [("P{:02}", "P-{:02}", "p{}"), ("P{}", "", "")])
def test_an_untidy_patient_column_still_keeps_each_patient_together(study, spellings):
    patient = [spellings[row % 3].format(row // 3) for row in ROWS]
    data = read_dataset(with_effects(study, ROWS // 3, size=0.7).assign(Patient=patient), "class")
    assert pd.factorize(np.array(data.groups))[0].tolist() == (ROWS // 3).tolist()


def test_the_replicates_of_a_condition_are_not_one_patient(study):
    study.index = [f"{'KO' if row < 30 else 'WT'}_{row % 30 // 6}h_{row % 6}" for row in ROWS]
    assert read_dataset(study, "class").groups is None


def test_a_hospital_number_is_no_site(study):
    data = read_dataset(study.assign(**{"Hospital No": 4_000_000 + 37 * ROWS}), "class")
    assert (data.batches, data.roles["Hospital No"]) == (None, "identifier")


def test_a_protein_with_a_long_name_is_a_feature_and_months_among_logarithms_are_not(study):
    others = {"Procalcitonin": study["m0"][::-1].to_numpy(), "XYZ": RNG.uniform(1, 90, 60).round(1)}
    features = read_dataset(study.assign(**others), "class").features
    assert ("Procalcitonin" in features, "XYZ" in features) == (True, False)


def test_zeros_among_large_intensities_are_gaps_that_can_explain_a_result(study):
    values = (2 ** (study.iloc[:, :80] + 10)).round()
    lost = np.random.default_rng(4).random((60, 80)) < np.where(ROWS < 30, 0.05, 0.6)[:, None]
    lost[:, 20:] = False
    result = fslib.select(study.assign(**values.mask(lost, 0.0) + 0.5 * ~lost), target="class", repeats=1)
    assert result.conclusion != "signal"


def test_a_high_code_for_missing_is_missing(study):
    study.iloc[:4, 3] = 9999
    assert read_dataset(study, "class").missing == 4


def test_predict_does_not_score_the_patients_of_the_study(study):
    people = with_effects(study, ROWS).iloc[np.argsort(ROWS % 30, kind="stable")]
    result = fslib.select(people[:40], target="class", validate=False)
    again = people[20:].assign(**(people.iloc[20:, :80] + RNG.normal(0, 0.5, (40, 80))))
    found = fslib.predict(result, again.rename(index="visit 2 of {}".format))
    assert (len(found.table), len(found.cohort.samples)) == (40, 20)


def test_a_cohort_with_a_plate_for_each_class_gives_no_estimate(study):
    plates = study.assign(plate=np.repeat(["P1", "P2"], 30))
    result = fslib.select([plates[::2], plates[1::2]], target="class")
    assert (result.conclusion, result.estimate) == ("explained_otherwise", None)
    assert "plate" in result.concern


def test_a_number_for_each_patient_is_not_asked_about_as_a_batch(study):
    table = with_effects(with_effects(study, ROWS // 3), ROWS // 30).assign(indiv=ROWS // 3 * 7 % 23)
    assert len(set(read_dataset(table, "class").groups)) == 20


def test_the_training_samples_alone_get_predictions_and_no_performance(study, tmp_path):
    fslib.select(study, target="class", validate=False, out=tmp_path / "out")
    (tmp_path / "lone.json").write_bytes((tmp_path / "out" / "model.json").read_bytes())
    for model in (tmp_path / "out", tmp_path / "lone.json"):
        found = fslib.predict(model, study)
        assert (len(found.table), found.cohort) == (60, None)


def test_a_protein_that_is_named_like_a_batch_stays_a_feature(cohort, saved):
    table = cohort().rename(columns={"G7": "CHIP"})
    assert "CHIP" in fslib.read_dataset(saved(table)).features
    assert "CHIP" not in fslib.read_dataset(saved(table.assign(CHIP=[7.1, 7.2, 8.1, 8.2] * 10))).features
