"""A status column and a follow-up time, found and read as one survival outcome."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import FollowUp
from fslib.errors import InputError, listed
from fslib.findings import Changes, Finding, note, question, warning
from fslib.outcomes.follow_up import COMPETING
from fslib.reading.choices import NONE, Reading
from fslib.reading.containers.numerals import parse_numbers
from fslib.reading.labels import tells_the_case
from fslib.reading.statuses import (
    are_statuses,
    chosen_among,
    competing_values,
    event_values,
    named_among,
    say_what_happened,
)
from fslib.reading.table import Column, Table
from fslib.reading.values import refuse_mixed_units, units_in, without_unit

_GAP = r"[-_. ]?"
_UNITS = {
    "days": "days?|tagen?|jours|d[ií]as|giorni|dagen",
    "weeks": "weeks?|wochen|semaines|semanas",
    "months": "months?|monaten?|mois|meses|mesi|maanden",
    "years": "years?|jahren?|années|años|anni",
}
_UNIT = f"({'|'.join(_UNITS.values())})"
_ENDPOINT = (
    rf"(os|dss|dfs|dfi|pfs|pfi|rfs|efs|dmfs|fu|surv|(overall|\w+{_GAP}free)?{_GAP}survival"
    "|relapse|recurrence|progression|metastasis|death|(gesamt)?(ü|ue)berlebens?|survie|supervivencia)"
)
_STATUS = (
    rf"_?({_ENDPOINT}({_GAP}(status|event|censor(ed)?))?|(vital|event|fu){_GAP}(stat|status|indicator)"
    rf"|(event|e){_GAP}{_ENDPOINT}|(overall{_GAP})?(status|event)|dead|deceased|died|alive|cnsr"
    rf"|(is{_GAP})?cens(or.*)?)({_GAP}[(\[].*)?"
)
_TIME_OF_EVENT = rf"_?{_UNIT}{_GAP}to{_GAP}death"
_LAST_CONTACT = rf"_?{_UNIT}{_GAP}(to{_GAP})?last{_GAP}(follow{_GAP}up|contact|known{_GAP}alive)"
_PLAINLY_A_TIME = (
    rf"_?(({_ENDPOINT}|event){_GAP}\(?(time|zeit|{_UNIT}).*|(t|time){_GAP}{_ENDPOINT}"
    rf"|.*(follow{_GAP}up|nachbeobachtung|seguimiento).*|suivi.*|(time|{_UNIT}){_GAP}to{_GAP}(event|last.*|{_ENDPOINT}).*)"
)
_TIME = rf"{_PLAINLY_A_TIME}|_?(time({_GAP}\(?{_UNIT}\)?)?|{_UNIT})"
# Too vague to be offered as an outcome, but not to be used as features. EFS and TTR are genes.
_OTHER_TIME = rf"_?(os|dss|dfs|dfi|pfs|pfi|rfs|dmfs|ttp|(time|{_UNIT}){_GAP}(to|until|bis){_GAP}.*)"
_BEFOREHAND = ".*(birth|diagnosis|collection|procurement)"
_OTHER_STATUS = "_?(progressed|relapsed|recurred|metastasi[sz]ed)"
_NOT_OF_THE_ENDPOINT = rf"time|t|e|to|{_UNIT}|status|stat|event|indicator|censor(ed)?|cens|vital|overall|zeit"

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
    times = [name for name in times if not words.matching([name], _BEFOREHAND)]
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


def is_named_as_a_time(name: str, plainly: bool = False) -> bool:
    """Whether it could be a duration; or with `plainly`, whether it can only be a follow-up time."""
    pattern = (
        _PLAINLY_A_TIME if plainly else rf"{_TIME}|.*(time|zeit|dur[ée]e|tiempo|tempo|{_UNIT})([^\pL].*)?"
    )
    return bool(words.matching([name], pattern))


def pairs_with(table: Table, target: str, is_number: bool) -> list[Pair]:
    """The survival outcomes of which this column is one half."""
    pairs = follow_up_pairs(table)
    if is_number and words.matching([target], _TIME_OF_EVENT):
        return pairs
    if found := [pair for pair in pairs if target in pair]:
        return found
    statuses = statuses_of(table, target)
    is_named = words.matching([target], _STATUS) and len(statuses) == 2 and not tells_the_case(statuses)
    if is_named or say_what_happened(statuses) or target in _status_columns(table):
        return [Pair(target, time) for time in _time_columns(table)]
    return []


def survival_answers(table: Table, pair: Pair) -> list[Changes]:
    """The options that analyse this pair as survival: one set for each status that could be the event."""
    survival = {"target": pair.status, "time": pair.time, "task": None}
    statuses = statuses_of(table, pair.status)
    if not statuses or event_values(pair.status, statuses, None) is not None:
        return [survival | {"positive": None}]
    return [survival | {"positive": status} for status in statuses]


def _from_statuses(table: Table, pair: Pair, statuses: list[str], reading: Reading) -> Survival:
    cells = _recorded(table.column(pair.status))
    statuses = [
        status
        for status, number in zip(statuses, parse_numbers(statuses), strict=True)
        if number != reading.missing_code
    ]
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
    columns = _with_partner(table, pair.time)
    if len(columns) == 1:
        time = _times(table, pair.time, reading)
    else:
        of_event, of_contact = (_times(table, name, reading) for name in columns)
        time = np.where((np.abs(event) == 1) & ~np.isnan(of_event), of_event, of_contact)
    counts = Counter(cells)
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
    first_event = next(iter(meaning_event), "")
    unit = _unit(pair.time) or _unit(" ".join(units_in(table.column(pair.time))))
    follow_up = FollowUp(
        pair.time, first_event, unit, tuple(statuses), tuple(meaning_event[1:]), tuple(competing)
    )
    return Survival(np.c_[time, event], follow_up, columns, [finding])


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
    y = np.c_[np.where(event, of_event, of_contact), event]
    follow_up = FollowUp(pair.time, "", _unit(pair.time))
    return Survival(
        y, follow_up, tuple(pair), [note("event.by_time", events=int(event.sum()), **pair._asdict())]
    )


def _times(table: Table, name: str, reading: Reading) -> Floats:
    refuse_mixed_units(name, table.column(name))
    cells = without_unit(_recorded(table.column(name)))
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
        yield warning("missing_outcome.survival", samples=unknown, **pair._asdict())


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
    """EFS is a gene too, so a name needs values that fit. Words like "dead" need no name."""
    named = table.columns_matching(pattern)
    found = [name for name in named if _could_be_statuses(name, statuses_of(table, name))]
    others = [name for name in table.outcome_candidates if name not in found]
    return found or [name for name in others if say_what_happened(statuses_of(table, name))]


def _could_be_statuses(name: str, values: list[str]) -> bool:
    """Under a name such as OS_STATUS, any two words will do, in whatever language."""
    return are_statuses(values) or (len(values) == 2 and bool(_endpoint(name)) and not tells_the_case(values))


def _time_columns(table: Table, pattern: str = _TIME) -> list[str]:
    named = table.columns_matching(pattern)
    return [name for name in named if _holds_times(name, set(_recorded(table.column(name))))]


def _holds_times(name: str, values: list[str] | set[str]) -> bool:
    numbers = parse_numbers(without_unit(list(values)))
    enough = 1 if words.matching([name], _TIME_OF_EVENT) else _MOST_STATUSES
    return bool((~np.isnan(numbers)).sum() > enough)


def _recorded(cells: Column) -> list[str]:
    return np.where(words.matches(cells, _NOT_RECORDED), "", np.array(cells, object)).tolist()


def _endpoint(name: str) -> list[str]:
    """The words that tell one endpoint from another: "os" in both OS_STATUS and OS_MONTHS."""
    parts = re.findall(r"[a-z]+", name.casefold())
    return [part for part in parts if not re.fullmatch(_NOT_OF_THE_ENDPOINT, part)]


def _unit(name: str) -> str:
    return next((unit for unit, pattern in _UNITS.items() if re.search(pattern, name.casefold())), "")
