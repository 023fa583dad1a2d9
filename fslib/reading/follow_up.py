"""A status column and a follow-up time, found and read as one survival outcome."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import FollowUp
from fslib.errors import InputError, counted, listed
from fslib.findings import Finding, worded
from fslib.reading.choices import Reading
from fslib.reading.containers.numerals import parse_numbers
from fslib.reading.statuses import are_statuses, event_values
from fslib.reading.table import Column, Table

_GAP = r"[-_. ]?"
_UNIT = r"(days?|weeks?|months?|years?)"
_ENDPOINT = (
    rf"(os|dss|dfs|dfi|pfs|pfi|rfs|efs|dmfs|fu|surv|(overall|\w+{_GAP}free)?{_GAP}survival"
    "|relapse|recurrence|progression|metastasis|death)"
)
_STATUS = (
    rf"_?({_ENDPOINT}({_GAP}(status|event|censor(ed)?))?|(vital|event|fu){_GAP}(stat|status|indicator)"
    rf"|(event|e){_GAP}{_ENDPOINT}|status|event|dead|deceased|died|alive|cnsr|(is{_GAP})?cens(or.*)?)"
)
_TIME_OF_EVENT = rf"_?{_UNIT}{_GAP}to{_GAP}death"
_LAST_CONTACT = rf"_?{_UNIT}{_GAP}(to{_GAP})?last{_GAP}(follow{_GAP}up|contact|known{_GAP}alive)"
_TIME = (
    rf"_?(({_ENDPOINT}|event){_GAP}\(?(time|{_UNIT}).*|(t|time){_GAP}{_ENDPOINT}|.*follow{_GAP}up.*"
    rf"|(time|{_UNIT}){_GAP}to{_GAP}(event|last.*|{_ENDPOINT}).*|time({_GAP}\(?{_UNIT}\)?)?|{_UNIT})"
)
# Too vague to be offered as an outcome, but not to be used as features. EFS and TTR are genes.
_OTHER_TIME = "_?(os|dss|dfs|dfi|pfs|pfi|rfs|dmfs|ttp)"
_OTHER_STATUS = "_?(progressed|relapsed|recurred|metastasi[sz]ed)"
_NOT_OF_THE_ENDPOINT = rf"time|t|e|to|{_UNIT}|status|stat|event|indicator|censor(ed)?|cens|vital|overall"

_VITAL = r"(\d:)?(alive|living|dead|deceased|died|censored)"
_NOT_RECORDED = r"\[(unknown|discrepancy|completed)\]|not reported|unknown"
_MOST_STATUSES = 6


class Pair(NamedTuple):
    status: str
    time: str


class Survival(NamedTuple):
    y: Floats  # a time and an event for each of the table's samples; NaN where either is not known
    follow_up: FollowUp
    columns: tuple[str, ...]  # the time columns that were used
    findings: list[Finding]


def follow_up_pairs(table: Table) -> list[Pair]:
    """Each status column, with the time that goes with it."""
    times = _time_columns(table)
    statuses = _status_columns(table)
    pairs = []
    for status in statuses:
        fitting = [time for time in times if _endpoint(time) == _endpoint(status)]
        if not fitting and (len(statuses) == 1 or not _endpoint(status)):
            fitting = words.matching(times, _LAST_CONTACT) or times
        if len(fitting) == 1:
            pairs.append(Pair(status, fitting[0]))
    deaths = words.matching(times, _TIME_OF_EVENT)
    contacts = words.matching(times, _LAST_CONTACT)
    if not pairs and deaths and contacts:
        return [Pair(deaths[0], contacts[0])]
    return pairs


def follow_up_columns(table: Table) -> list[str]:
    """All that is learnt during follow-up, and so must not help to predict it."""
    statuses = _status_columns(table, f"{_STATUS}|{_OTHER_STATUS}")
    times = _time_columns(table, f"{_TIME}|{_OTHER_TIME}")
    return list(dict.fromkeys([*statuses, *times]))


def statuses_of(table: Table, status: str) -> list[str]:
    """The values that could mean the event; none if the column holds the event's time instead."""
    values = sorted(set(_recorded(table.column(status))) - {""})
    return [] if _holds_times(status, values) else values


def read_survival(table: Table, pair: Pair, reading: Reading) -> Survival:
    if pair.status == pair.time:
        raise InputError(f'"{pair.time}" cannot be both the time and the event. Choose the status column.')
    if statuses := statuses_of(table, pair.status):
        survival = _from_statuses(table, pair, statuses, reading)
    else:
        survival = _from_event_times(table, pair, reading)
    wanted = ~np.isin(table.samples, reading.drop_samples)
    _refuse_negative(table, survival, wanted)
    survival.findings.extend(_unknown(table, pair, survival.y, wanted))
    return survival


def censoring_ignored(table: Table, target: str, is_number: bool) -> Iterator[Finding]:
    """A warning if the outcome is one half of a survival outcome."""
    action = "Analyse it as survival"
    for pair in [*follow_up_pairs(table), *_pairs_by_values(table, target)]:
        if target not in pair and not (is_number and words.matching([target], _TIME_OF_EVENT)):
            continue
        remedy = {"target": pair.status, "time": pair.time, "task": None, "positive": None}
        if is_number:
            fault = "is a follow-up time, but was taken as a plain number. A patient who was still well at "
            fault += "the last visit then counts as having had the event that day."
        else:
            fault = "looks like a survival status, but was taken as classes. A patient who was followed "
            fault += "briefly then counts as event-free, though their outcome is censored."
        advice = (
            f'For a survival analysis, give "{pair.status}" as the outcome and "{pair.time}" as the time.'
        )
        yield worded("censored", f'"{target}" {fault} {advice}', action=action, choices=remedy)
        return
    if is_number and words.matching([target], _TIME) and _endpoint(target):
        yield worded(
            "censored",
            f'"{target}" looks like a follow-up time, but was taken as a plain number. If any patient was '
            "censored, give their status as the outcome and this column as the time.",
        )


def _pairs_by_values(table: Table, target: str) -> list[Pair]:
    """A column of "dead" and "alive" is a status, whatever it is called."""
    if target not in table.columns or not words.matching(statuses_of(table, target), _VITAL):
        return []
    return [Pair(target, time) for time in _time_columns(table)]


def _from_statuses(table: Table, pair: Pair, statuses: list[str], reading: Reading) -> Survival:
    cells = _recorded(table.column(pair.status))
    statuses = [
        status
        for status, number in zip(statuses, parse_numbers(statuses), strict=True)
        if number != reading.missing_code
    ]
    meaning_event = event_values(pair.status, statuses, reading.positive)
    event = np.where(np.isin(cells, statuses), np.isin(cells, meaning_event), np.nan)
    columns = _with_partner(table, pair.time)
    if len(columns) == 1:
        time = _times(table, pair.time, reading)
        source = f'"{pair.time}"'
    else:
        of_event, of_contact = (_times(table, name, reading) for name in columns)
        time = np.where((event == 1) & ~np.isnan(of_event), of_event, of_contact)
        source = f'"{columns[0]}" or, without an event, "{columns[1]}"'
    counts = Counter(cells)
    events = _values_meaning(meaning_event, counts)
    others = _values_meaning([value for value in statuses if value not in meaning_event], counts)
    message = f'In "{pair.status}", {events} the event and {others} censored. '
    message += f"The time is {source}."
    guessed = reading.positive is None and statuses == ["1", "2"]
    if reading.positive is None:
        message += " If the event is another value, name that as the positive one."
    first_event = next(iter(meaning_event), "")
    follow_up = FollowUp(pair.time, first_event, _unit(pair.time), tuple(statuses), tuple(meaning_event[1:]))
    return Survival(np.c_[time, event], follow_up, columns, [worded("event", message, warning=guessed)])


def _values_meaning(values: Sequence[str], counts: Counter[str]) -> str:
    """``"DOD" (12) and "DOC" (3) mean``."""
    if not values:
        return "no value means"
    verb = "means" if len(values) == 1 else "mean"
    return listed(f'"{value}" ({counts[value]:,})' for value in values) + f" {verb}"


def _from_event_times(table: Table, pair: Pair, reading: Reading) -> Survival:
    """One column has the time of the event, and the other the last contact with those who had none."""
    if words.matching([pair.time], _TIME_OF_EVENT):
        pair = Pair(pair.time, pair.status)
    of_event = _times(table, pair.status, reading)
    of_contact = _times(table, pair.time, reading)
    event = ~np.isnan(of_event)
    if event.all() and not words.matching([pair.status], _TIME_OF_EVENT):
        raise InputError(
            f'"{pair.status}" holds many different numbers, so it cannot say who had the event. The outcome '
            "is the status column, such as 1 and 0, and the time is named beside it."
        )
    message = (
        f'A time in "{pair.status}" means the event ({event.sum():,}). The other patients are censored at '
        f'their time in "{pair.time}".'
    )
    y = np.c_[np.where(event, of_event, of_contact), event]
    follow_up = FollowUp(pair.time, "", _unit(pair.time))
    return Survival(y, follow_up, tuple(pair), [worded("event", message, warning=False)])


def _times(table: Table, name: str, reading: Reading) -> Floats:
    cells = _recorded(table.column(name))
    times = parse_numbers(cells)
    wordy = np.flatnonzero(np.isnan(times) & ~words.matches(cells, words.NO_NUMBER))
    wordy = wordy[~np.isin(np.array(table.samples)[wordy], reading.drop_samples)]
    if len(wordy):
        raise InputError(
            f'The time "{name}" holds "{cells[wordy[0]]}" for {table.samples[wordy[0]]}, which is not a '
            "number. Give each patient's length of follow-up, not a date, all in one unit."
        )
    return np.where(times == reading.missing_code, np.nan, times)


def _refuse_negative(table: Table, survival: Survival, wanted: Mask) -> None:
    times = survival.y[:, 0]
    if negative := [f"{table.samples[i]} ({times[i]:g})" for i in np.flatnonzero(wanted & (times < 0))]:
        raise InputError(
            f'The time "{survival.follow_up.time}" is negative for {listed(negative)}. Follow-up starts when '
            "the sample is taken. Correct those times, or leave those samples out."
        )


def _unknown(table: Table, pair: Pair, y: Floats, wanted: Mask) -> Iterator[Finding]:
    unknown = [table.samples[i] for i in np.flatnonzero(wanted & np.isnan(y).any(axis=1))]
    if len(unknown) == wanted.sum():
        raise InputError(f'No sample has both a status in "{pair.status}" and a time in "{pair.time}".')
    if unknown:
        yield worded(
            "missing_outcome",
            f'Left out because the time ("{pair.time}") or the status ("{pair.status}") is missing: '
            f"{counted(len(unknown), 'sample')}, {listed(unknown, 10)}. A patient without the event needs "
            "the time of their last visit.",
        )


def _with_partner(table: Table, time: str) -> tuple[str, ...]:
    """Registries such as TCGA keep the time of death and that of the last contact in two columns."""
    deaths = words.matching(table.columns, _TIME_OF_EVENT)
    contacts = words.matching(table.columns, _LAST_CONTACT)
    if time in deaths and contacts and _unit(contacts[0]) == _unit(time):
        return (time, contacts[0])
    if time in contacts and deaths and _unit(deaths[0]) == _unit(time):
        return (deaths[0], time)
    return (time,)


def _status_columns(table: Table, pattern: str = _STATUS) -> list[str]:
    """EFS is a gene as well as an endpoint, so the name is not enough."""
    named = table.columns_matching(pattern)
    return [name for name in named if are_statuses(statuses_of(table, name))]


def _time_columns(table: Table, pattern: str = _TIME) -> list[str]:
    named = table.columns_matching(pattern)
    return [name for name in named if _holds_times(name, set(_recorded(table.column(name))))]


def _holds_times(name: str, values: list[str] | set[str]) -> bool:
    numbers = parse_numbers(list(values))
    enough = 1 if words.matching([name], _TIME_OF_EVENT) else _MOST_STATUSES
    return bool((~np.isnan(numbers)).sum() > enough)


def _recorded(cells: Column) -> list[str]:
    return np.where(words.matches(cells, _NOT_RECORDED), "", np.array(cells, object)).tolist()


def _endpoint(name: str) -> list[str]:
    """The words that tell one endpoint from another: "os" in both OS_STATUS and OS_MONTHS."""
    parts = re.findall(r"[a-z]+", name.casefold())
    return [part for part in parts if not re.fullmatch(_NOT_OF_THE_ENDPOINT, part)]


def _unit(name: str) -> str:
    found = re.search(r"day|week|month|year", name.casefold())
    return f"{found[0]}s" if found else ""
