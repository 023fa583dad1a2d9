"""Word the columns that are no features, in one language and with one choice of units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .measurements import Study
from .naming import Names, pick

DAYS_IN = {"days": 1, "months": 30.4375, "years": 365.25}
IDENTIFIERS = ("full_name", "birth_date", "hospital_number", "phone", "postcode")
HEADINGS = {
    "as listed": str,
    "capitals": str.upper,
    "snake case": lambda heading: heading.lower().replace(" ", "_"),
    "as R writes": lambda heading: heading.replace(" ", "."),
}


@dataclass(frozen=True)
class Columns:
    """The worded columns.

    Attributes
    ----------
    cells : a column for each role that the study has, such as "outcome" or "age".
    headings : what the file calls each role, and the column of the samples' names.
    levels : the words for the classes, or for censored and the event.
    """

    cells: pd.DataFrame
    headings: dict[str, str]
    levels: tuple[str, ...]


def word_columns(study: Study, names: Names, words: dict[str, Any], rng: np.random.Generator) -> Columns:
    samples = study.samples
    headings = {role: pick(choices, rng) for role, choices in words["headings"].items()}
    outcome = pick(words[study.design.kind], rng)
    headings["outcome"] = outcome["heading"]
    levels = tuple(outcome.get("levels", ()))
    is_untidy = rng.random() < 0.2

    cells: dict[str, Any] = {}
    if names.patients:
        cells["patient"] = names.patients
    if levels:
        cells["outcome"] = _worded(samples["outcome"], levels, is_untidy and "time" not in samples, rng)
    else:
        cells["outcome"] = (samples["outcome"] * rng.choice([0.1, 1, 10])).round(2)
    if "time" in samples:
        headings["time"] = outcome["time"]
        cells["time"] = (samples["time"] / DAYS_IN[outcome["unit"]]).round(3)
    if "relapse_time" in samples:
        cells["relapse_time"] = (samples["relapse_time"] / DAYS_IN[outcome["unit"]]).round(3)
    cells |= {role: samples[role] for role in ("relapse", "consequence") if role in samples}
    if "age" in samples:
        cells["age"] = samples["age"]
        if rng.random() < 0.3:
            cells["age"] = samples["age"].map(words["age_with_unit"].format)
        cells["sex"] = _worded(samples["sex"], pick(words["sexes"], rng), is_untidy, rng)
    if "batch" in samples:
        cells["batch"] = (samples["batch"] + 1).map(pick(words["batches"], rng).format)
    if study.design.has("merged_cohorts"):
        cells["cohort"] = _worded(samples["cohort"], pick(words["cohorts"], rng), False, rng)
    if study.design.has("identifiers"):
        cells |= _identifiers(study, words)

    restyle = HEADINGS[rng.choice(list(HEADINGS), p=[0.55, 0.15, 0.15, 0.15])]
    headings = {role: restyle(headings[role]) for role in ("sample", *cells)}
    return Columns(pd.DataFrame(cells), headings, levels)


def _worded(
    codes: pd.Series, levels: tuple[str, ...], is_untidy: bool, rng: np.random.Generator
) -> pd.Series:
    """Give each code its word. In an untidy column a few are in another letter case."""
    cells = codes.map(dict(enumerate(levels)))
    if not is_untidy:
        return cells
    other_case = cells.str.lower().where(~cells.str.islower(), cells.str.capitalize())
    return cells.mask(rng.random(len(cells)) < 0.15, other_case)


def _identifiers(study: Study, words: dict[str, Any]) -> dict[str, np.ndarray]:
    """Make up who the patients are. The hospital numbers rise in the order of registration."""
    rng = study.design.random("identifiers")
    patients = study.samples.drop_duplicates("patient")
    count = len(patients)
    days_old = patients["age"] * 365 + rng.integers(15, 365, count)
    born = pd.Timestamp("2022-01-01") - pd.to_timedelta(days_old, unit="D")
    numbers = 4_000_000 + rng.integers(50, 5000, count).cumsum()
    syllables = rng.choice(["an", "be", "dor", "el", "ka", "lin", "mo", "ra", "sen", "ti"], (count, 5))
    columns = {
        "full_name": [f"{a}{b} {c}{d}{e}".title() for a, b, c, d, e in syllables],
        "birth_date": born.dt.strftime(words["date"]),
        "hospital_number": numbers[patients["registered"] - 1],
        "phone": [words["phone"].format(number) for number in rng.integers(10**6, 10**7, count)],
        "postcode": rng.integers(10_000, 99_999, count),
    }
    return {role: np.asarray(cells)[study.samples["patient"]] for role, cells in columns.items()}
