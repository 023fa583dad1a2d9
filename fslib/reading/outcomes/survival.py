"""A status and its follow-up, read as one survival outcome."""

from collections import Counter
from itertools import compress
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import FollowUp
from fslib.errors import InputError, counted, listed
from fslib.findings import Finding, note, question, warning
from fslib.outcomes.survival.follow_up import COMPETING
from fslib.reading.choices import NONE, StudyDesign
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.outcomes.durations import read_durations
from fslib.reading.outcomes.follow_up import (
    CONTACT,
    DEATH,
    RELAPSE,
    Pair,
    endpoint_of,
    recorded,
    statuses_of,
    survival_answers,
    times_of,
    unit_of,
)
from fslib.reading.outcomes.labels import Outcome
from fslib.reading.outcomes.statuses import chosen_among, competing_values, event_values, named_among
from fslib.reading.sample_sheets import barcodes
from fslib.reading.table import Table

_FEWEST_TO_BIAS = 5  # patients of one status without a time


class _Survival(NamedTuple):
    y: Floats  # a time and an event for each of the table's samples; NaN where either is not known
    follow_up: FollowUp
    columns: list[str]  # the time columns that were used
    findings: list[Finding]
    contradictory: Mask  # the samples whose status and times disagree


def read_survival(table: Table, pair: Pair, reading: StudyDesign) -> Outcome:
    if pair.status == pair.time:
        raise InputError(f'"{pair.time}" cannot be both the time and the event. Choose the status column.')
    if statuses := statuses_of(table, pair.status):
        y, follow_up, columns, findings, contradictory = _from_statuses(table, pair, statuses, reading)
    else:
        y, follow_up, columns, findings, contradictory = _from_event_times(table, pair, reading)
    times = tuple(filter(None, [*columns, follow_up.start]))
    wanted = ~np.isin(table.samples, reading.drop_samples)
    time = y[:, 0]
    if any(finding.kind == "dates" and finding.level == "question" for finding in findings):
        time[:] = np.abs(time)  # It is only a guess until that is answered.
    if barcodes.detail_of(table.samples):  # TCGA has a few negative times, and its users cannot mend them.
        contradictory[time < 0] = True
    time[contradictory] = np.nan
    _refuse_negative(table, follow_up, time, wanted)
    _refuse_one_sided(pair, y[wanted])

    known = ~np.isnan(y).any(axis=1)
    if not (wanted & known).any():
        raise InputError(f'No sample has both a status in "{pair.status}" and a time in "{pair.time}".')
    if reading.target is None:
        findings.insert(0, note("outcome.survival", **pair._asdict()))
    if lost := list(compress(table.samples, wanted & contradictory)):
        findings.append(
            warning("missing_outcome.contradictory", samples=lost, status=pair.status, times=times)
        )
    if lost := list(compress(table.samples, wanted & ~known & ~contradictory)):
        findings.append(warning("missing_outcome.survival", samples=lost, **pair._asdict()))
    return Outcome(pair.status, np.where(known, "known", "").tolist(), y, findings, follow_up, times)


def _from_statuses(table: Table, pair: Pair, statuses: list[str], reading: StudyDesign) -> _Survival:
    cells = recorded(table.column(pair.status))
    statuses = list(compress(statuses, parse_numbers(statuses) != reading.missing_code))
    competing = []
    if reading.competing not in (None, NONE):
        competing = chosen_among(pair.status, statuses, reading.competing)
    if both := named_among(competing, reading.positive or ""):
        raise InputError(f'In "{pair.status}", {listed(both)} cannot be both the event and a competing one.')
    possible = [status for status in statuses if status not in competing]
    meaning_event = event_values(pair.status, possible, reading.positive)
    is_guess = meaning_event is None
    if meaning_event is None:
        meaning_event = possible[-1:]
    others = [status for status in statuses if status not in meaning_event]
    unclear: list[str] = []
    if reading.competing is None:
        competing, unclear = competing_values(pair.status, others)
    event = np.where(np.isin(cells, statuses), np.isin(cells, meaning_event), np.nan)
    event[np.isin(cells, competing)] = COMPETING

    own, otherwise = _with_partners(table, pair.time, endpoint_of(pair.status, meaning_event), reading)
    columns = list(dict.fromkeys([*own, *otherwise]))
    durations = read_durations(table, columns, reading)
    time = durations.latest(otherwise)
    contradictory = np.zeros(len(time), bool)
    if own and not is_guess:
        of_event = durations.latest(own)
        time = np.where(event == 1, of_event, time)
        # Among three statuses, one that is not the event may well be a death of another kind.
        denies = (event == 0) & (words.matches(cells, "(0:)?(alive|living).*") | (len(statuses) <= 2))
        contradictory = np.where(np.isnan(of_event), event == 1, denies)

    counts = Counter(compress(cells, ~np.isin(table.samples, reading.drop_samples)))
    events = {status: counts[status] for status in meaning_event}
    censored = {status: counts[status] for status in others if status not in competing}
    facts = {"competing": {status: counts[status] for status in competing}} if competing else {}
    finding = note("event", status=pair.status, times=columns, events=events, censored=censored, **facts)
    if unclear:
        choices = dict.fromkeys(",".join([*competing, *some]) for some in (*zip(unclear), unclear))
        answers = [{"competing": choice} for choice in (*choices, ",".join(competing) or NONE)]
        finding = question("event.competing", *answers, status=pair.status, statuses=unclear)
    if is_guess:
        answers = survival_answers(table, pair)
        finding = question("event.unclear", *answers, status=pair.status, statuses=statuses)
    follow_up = FollowUp(
        time=pair.time,
        event=next(iter(meaning_event), ""),
        unit=durations.unit,
        statuses=tuple(statuses),
        other_events=tuple(meaning_event[1:]),
        competing=tuple(competing),
        start=durations.start,
    )
    return _Survival(np.c_[time, event], follow_up, columns, [finding, *durations.findings], contradictory)


def _from_event_times(table: Table, pair: Pair, reading: StudyDesign) -> _Survival:
    """One column has the time of the event, and the other the last contact with those who had none."""
    of_events = [*times_of(table, DEATH), *times_of(table, RELAPSE)]
    if pair.time in of_events and pair.status not in of_events:
        pair = Pair(pair.time, pair.status)
    if (pair.status in table.date_columns) != (pair.time in table.date_columns):
        raise InputError(f'Only one of "{pair.status}" and "{pair.time}" holds dates. Choose two of a kind.')
    _, otherwise = _with_partners(table, pair.time, None, reading)
    durations = read_durations(table, list(dict.fromkeys([*otherwise, pair.status])), reading)
    of_event = durations.of[pair.status]
    event = ~np.isnan(of_event)
    if event.all() and pair.status not in of_events:
        raise InputError(
            f'"{pair.status}" holds many different values, so it cannot say who had the event. The outcome '
            "is the status column, such as 1 and 0, and the time is named beside it."
        )
    y = np.c_[np.where(event, of_event, durations.latest(otherwise)), event]
    follow_up = FollowUp(pair.time, "", durations.unit, start=durations.start)
    findings = [note("event.by_time", events=int(event.sum()), **pair._asdict()), *durations.findings]
    return _Survival(y, follow_up, list(durations.of), findings, np.zeros(len(y), bool))


def _with_partners(
    table: Table, time: str, endpoint: str | None, reading: StudyDesign
) -> tuple[list[str], list[str]]:
    """The event's own column of times, if any, and those whose latest ends anyone else's follow-up.

    Registries and clinics keep the time of an event and that of the last contact in separate columns.
    """
    excluded = set(map(table.find, reading.exclude)) - {time}

    def alike(role: str) -> list[str]:
        names = [name for name in times_of(table, role) if name not in excluded]
        return [name for name in names if _scale(table, name) == _scale(table, time)]

    contacts, deaths, relapses = map(alike, (CONTACT, DEATH, RELAPSE))
    if not contacts or time not in (*contacts, *deaths, *relapses):
        return [], [time]
    own = [time] if time in relapses else {DEATH: deaths, RELAPSE: relapses, None: []}[endpoint]
    return own[:1], [*contacts, *deaths]


def _scale(table: Table, name: str) -> str:
    return "dates" if name in table.date_columns else unit_of(name)


def _refuse_negative(table: Table, follow_up: FollowUp, times: Floats, wanted: Mask) -> None:
    if negative := [f"{table.samples[i]} ({times[i]:g})" for i in np.flatnonzero(wanted & (times < 0))]:
        start = f'on "{follow_up.start}"' if follow_up.start else "when the sample is taken"
        raise InputError(
            f'The time "{follow_up.time}" is negative for {listed(negative)}. Follow-up starts '
            f"{start}. Correct those times, or leave those samples out."
        )


def _refuse_one_sided(pair: Pair, y: Floats) -> None:
    """Refuse times that are lacking mostly for one status.

    To leave out most patients of one status, and few of the other, would falsify every risk.
    """
    lacks = {"with": np.isnan(y[y[:, 1] == 1, 0]), "without": np.isnan(y[y[:, 1] == 0, 0])}
    mostly = [side for side, gaps in lacks.items() if 2 * gaps.sum() > len(gaps)]
    if len(mostly) == 1 and (count := int(lacks[mostly[0]].sum())) >= _FEWEST_TO_BIAS:
        needed = "their event" if mostly == ["with"] else "their last visit, such as days_to_last_follow_up"
        raise InputError(
            f'By "{pair.status}", {counted(count, "patient")} {mostly[0]} the event have no time, which is '
            f"most of them. Leaving them out would falsify every risk. Add the time of {needed}."
        )
