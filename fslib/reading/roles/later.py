"""What was learnt after the sample was taken, and so must not help to predict the outcome."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fslib.arrays import Floats
from fslib.dataset import vocabulary as words
from fslib.findings import Finding, question, warning
from fslib.reading.choices import StudyDesign
from fslib.reading.outcomes.follow_up import (
    Pair,
    follow_up_columns,
    follow_up_pairs,
    is_named_as_a_time,
    pairs_with,
    survival_answers,
)
from fslib.reading.outcomes.labels import Outcome, tells_the_case
from fslib.reading.outcomes.statuses import are_statuses
from fslib.reading.roles.strays import MOST_STRAYS, is_profile
from fslib.reading.table import DATE, STRAY, Table
from fslib.reading.values import typed

LEAST_WITH_TIME = 0.7  # the rank correlation with the follow-up time, from which a column is part of it
LEAST_WITHIN_TIME = 0.4  # the same, for a column that never exceeds the follow-up time
LEAST_Z = 3  # of the rank test between two classes, from which a duration is suspected
_NUMBERED_LABEL = r"(class|label|outcome|target)[-_ ]?\d.*"
_NO_TIME = (
    f"{words.SUBGROUP}|{words.PATIENT_TRAIT}|{words.DISEASE_TRAIT}|{words.BATCH_LIKE}|{words.IDENTIFIER}"
)


def learnt_later(table: Table, outcome: Outcome | None) -> list[str]:
    """Other endpoints, later events and other labels, whether they are among the features or not."""
    if outcome is None:
        return []
    if outcome.numbers is not None and outcome.follow_up:
        following = _following_time(table, outcome.numbers[:, 0])
        return list(dict.fromkeys([*follow_up_columns(table), *following]))
    names = [name for name in follow_up_columns(table) if is_named_as_a_time(name, plainly=True)]
    for pair in follow_up_pairs(table):
        if pair.time in names or outcome.name in pair:
            names += pair
    names += _suspected_times(table, outcome)
    if words.fits(outcome.name, _NUMBERED_LABEL):
        names += table.columns_matching(_NUMBERED_LABEL)
    return list(dict.fromkeys(names))


def censoring_findings(table: Table, outcome: Outcome, reading: StudyDesign) -> Iterator[Finding]:
    """If the outcome is one half of a survival outcome, a question or a warning that offers the whole.

    A user who names a status from a sample sheet has said what they want, and gets classes.
    """
    if outcome.follow_up or reading.assigned or reading.task or table.known_features:
        return
    is_number = outcome.numbers is not None
    pairs = pairs_with(table, outcome.name, is_number)
    pairs += [Pair(outcome.name, time) for time in _suspected_times(table, outcome)]
    named = (*reading.include, *reading.covariates, *reading.exclude, *reading.after_outcome)
    given = set(map(table.find, named))
    pairs = [pair for pair in pairs if given.isdisjoint(pair)]
    if not pairs:
        if is_number and is_named_as_a_time(outcome.name, plainly=True):
            yield warning("censored.no_status", time=outcome.name)
        return
    pair = pairs[0]
    answers = [*survival_answers(table, pair), {"task": "regression" if is_number else "classification"}]
    is_from_a_sheet = pair.time in table.clinical and table.reason_left_out.get(pair.time) not in (
        STRAY,
        DATE,
    )
    if is_number:
        yield question("censored.time", *answers, **pair._asdict())
    elif not is_from_a_sheet or reading.target is None:
        yield question("censored.status", *answers, **pair._asdict())
    else:
        yield warning("censored.classes", *answers, **pair._asdict())


def _suspected_times(table: Table, outcome: Outcome) -> list[str]:
    """Durations that differ between two classes which could be statuses, whatever they are called."""
    labels = np.array(outcome.labels)
    classes = sorted(set(outcome.labels) - {""})
    if outcome.numbers is not None or len(classes) != 2 or table.is_arff:
        return []
    if tells_the_case(classes) and not are_statuses(classes):
        return []
    names = [name for name in table.clinical if table.reason_left_out.get(name) in (STRAY, None)]
    names += [name for name in _mixed_features(table) if is_named_as_a_time(name)]
    names = [name for name in names if not words.fits(name, _NO_TIME)]
    is_first = np.where(labels == "", np.nan, labels == classes[0])
    return [
        name
        for name, values, _, correlation in _durations_against(table, names, is_first)
        if abs(correlation) * np.sqrt(len(values) - 1) > LEAST_Z
    ]


def _following_time(table: Table, time: Floats) -> Iterator[str]:
    names = [*table.clinical, *_mixed_features(table)]
    for name, values, times, correlation in _durations_against(table, names, time):
        is_within = (values <= times).mean() > 0.95 and values.max() > np.median(times)
        is_close = name in table.clinical and correlation > LEAST_WITH_TIME
        if is_close or (is_within and correlation > LEAST_WITHIN_TIME):
            yield name


def _mixed_features(table: Table) -> tuple[str, ...]:
    """The features of a profile have earned their role already."""
    if len(table.data.features) > MOST_STRAYS or is_profile(table.data):
        return ()
    return table.data.features


def _durations_against(
    table: Table, names: list[str], other: Floats
) -> Iterator[tuple[str, Floats, Floats, float]]:
    """Each column that could hold durations: its values and `other` where both are known, and their rank
    correlation.
    """
    for name in names[:MOST_STRAYS]:
        cells = typed(table.column(name))
        if not pd.api.types.is_numeric_dtype(cells):
            continue
        both = pd.DataFrame({"own": cells, "other": other}).dropna()
        values, others = both.to_numpy(float).T
        if len(np.unique(values)) > 6 and values.min() >= 0 and values.std() > 0.3 * values.mean():
            yield name, values, others, both.corr("spearman")["own"]["other"]
