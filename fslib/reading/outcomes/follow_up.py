"""A status column and a follow-up time, found among a table's columns by their names and values."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from fslib.dataset import vocabulary as words
from fslib.findings import Changes
from fslib.reading.grid.dates import DAY_FIRST, parse_dates
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.outcomes.labels import tells_the_case
from fslib.reading.outcomes.statuses import are_statuses, event_values, say_what_happened
from fslib.reading.table import Column, Table
from fslib.reading.values import carries_time_unit, without_unit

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
# The GDC puts a table's name before each heading, as in demographic.days_to_death, and Xena after it.
_TABLES = "(cases|demographic|diagnoses|follow_ups|patient)"
_IN = rf"_?({_TABLES}[.])?"
_OF = rf"([.]{_TABLES})?"
_STATUS = (
    rf"{_IN}({_ENDPOINT}({_GAP}(status|event|censor(ed)?))?|(vital|event|fu){_GAP}(stat|status|indicator)"
    rf"|(event|e){_GAP}{_ENDPOINT}|(overall{_GAP})?(status|event)|dead|deceased|died|alive|cnsr"
    rf"|(is{_GAP})?cens(or.*)?)({_GAP}[(\[].*)?{_OF}"
)
TIME_OF_DEATH = rf"{_IN}({_UNIT}{_GAP}to{_GAP}death|death_days_to){_OF}"
LAST_CONTACT = (
    rf"{_IN}({_UNIT}{_GAP}(to{_GAP})?last{_GAP}(follow{_GAP}up|contact|known{_GAP}alive)"
    rf"|last_contact_days_to|days_to_follow_up){_OF}"
)
_PLAINLY_A_TIME = (
    rf"_?(({_ENDPOINT}|event){_GAP}\(?(time|zeit|{_UNIT}).*|(t|time){_GAP}{_ENDPOINT}"
    rf"|.*(follow{_GAP}up|nachbeobachtung|seguimiento).*|suivi.*|(time|{_UNIT}){_GAP}to{_GAP}(event|last.*|{_ENDPOINT}).*)"
)
_TIME = rf"{_PLAINLY_A_TIME}|{TIME_OF_DEATH}|{LAST_CONTACT}|_?(time({_GAP}\(?{_UNIT}\)?)?|{_UNIT})"
# Too vague to be offered as an outcome, but not to be used as features. EFS and TTR are genes.
_OTHER_TIME = rf"{_IN}(os|dss|dfs|dfi|pfs|pfi|rfs|dmfs|ttp|(time|{_UNIT}){_GAP}(to|until|bis){_GAP}.*)"
_VAGUE_TIME = rf"_?({_ENDPOINT}|duration|observ.*)"
_BEFOREHAND = ".*(birth|diagnosis|collection|procurement)"
_OTHER_STATUS = "_?(progressed|relapsed|recurred|metastasi[sz]ed)"
_NOT_OF_THE_ENDPOINT = rf"time|t|e|to|{_UNIT}|status|stat|event|indicator|censor(ed)?|cens|vital|overall|zeit"

DEATH = "death"
RELAPSE = "relapse"
CONTACT = "contact"
START = "start"
_COMPOSITE = r"(.*[^a-z])?(dss|dfs|dfi|pfs|pfi|rfs|efs|dmfs|free|specific|new.tumou?r)([^a-z].*)?"
# What a column of dates is, by the first of these that its name fits. Any other could be the start.
_DATES = {
    CONTACT: (
        r".*((last|latest|letzte|derni[eè]r|[uú]ltim|laatste).*(visit|contac|conta[tk]t|kontakt|seen|known|alive"
        r"|news|nouvelle|review|besuch|control|kontroll|consult|exam|appoint|obs)|follow|suivi|seguimiento|censor).*"
        r"|(.*[^a-z])?(l?fup?|exit|(study|obs[a-z]*).end|end.of.(study|obs[a-z]*))([^a-z].*)?|end.?date|date.?end"
    ),
    DEATH: (
        r".*(death|died|deceased|sterbe|todes|verstorben|d[ée]c[èe]s|muerte|fallec|defunci|morte|[óo]bito"
        r"|overlijd).*|dod|event.?date|date.(of.)?event"
    ),
    RELAPSE: r".*(relaps|recur|progress|metasta|rezidiv|r[ée]cidiv|rechute|reca[ií]da).*",
    "neither": (
        r".*(birth|born|geb|naissance|nacimiento|nasc|update|submi|complet|scan|assay|extrac|process|sequenc"
        r"|hybridi|batch).*|(.*[^a-z])?(dob|run)([^a-z].*)?"
    ),
}
_NOT_RECORDED = r"\[(unknown|discrepancy|completed)\]|not reported|unknown"
_MOST_STATUSES = 6


class Pair(NamedTuple):
    status: str
    time: str


def follow_up_pairs(table: Table) -> list[Pair]:
    """Each status column, with the time that goes with it."""
    times = _time_columns(table)
    statuses = _status_columns(table)
    pairs = []
    for status in statuses:
        fitting = [time for time in times if _endpoint(time) == _endpoint(status)]
        if not fitting and (len(statuses) == 1 or not _endpoint(status)):
            fitting = words.matching(times, LAST_CONTACT)[:1] or times
        if len(fitting) == 1:
            pairs.append(Pair(status, fitting[0]))
    deaths = words.matching(times, TIME_OF_DEATH)
    contacts = words.matching(times, LAST_CONTACT)
    if not pairs and deaths and contacts:
        return [Pair(deaths[0], contacts[0])]
    if not pairs and (visits := dates_of(table, CONTACT)) and dates_of(table, START):
        return [Pair(status, visits[0]) for status in statuses or dates_of(table, DEATH, RELAPSE)]
    return pairs


def follow_up_columns(table: Table) -> list[str]:
    """All that is learnt during follow-up, and so must not help to predict it."""
    statuses = _status_columns(table, f"{_STATUS}|{_OTHER_STATUS}")
    times = _time_columns(table, f"{_TIME}|{_OTHER_TIME}")
    times = [name for name in times if not words.fits(name, _BEFOREHAND)]
    return list(dict.fromkeys([*statuses, *times]))


def statuses_of(table: Table, status: str) -> list[str]:
    """The values that could mean the event; none if the column holds the event's time instead."""
    if table.resolve(status) in table.date_columns:
        return []
    values = sorted(set(recorded(table.column(status))) - {""})
    return [] if _holds_times(status, values) else values


def is_named_as_a_time(name: str, plainly: bool = False) -> bool:
    """Whether it could be a duration; or with `plainly`, whether it can only be a follow-up time."""
    pattern = (
        _PLAINLY_A_TIME if plainly else rf"{_TIME}|.*(time|zeit|dur[ée]e|tiempo|tempo|{_UNIT})([^\pL].*)?"
    )
    return words.fits(name, pattern)


def pairs_with(table: Table, target: str, is_number: bool) -> list[Pair]:
    """The survival outcomes of which this column is one half."""
    pairs = follow_up_pairs(table)
    if is_number and words.fits(target, TIME_OF_DEATH):
        return pairs
    if found := [pair for pair in pairs if target in pair]:
        return found
    statuses = statuses_of(table, target)
    is_named = words.fits(target, _STATUS) and len(statuses) == 2 and not tells_the_case(statuses)
    is_status = is_named or say_what_happened(statuses) or target in _status_columns(table)
    times = _time_columns(table) if is_status else []
    return [Pair(target, time) for time in times or _possible_ends(table, statuses)]


def survival_answers(table: Table, *pairs: Pair) -> list[Changes]:
    """The options that analyse each pair as survival: one set for each status that could be the event."""
    answers: list[Changes] = []
    for pair in pairs:
        statuses = statuses_of(table, pair.status)
        is_clear = not statuses or event_values(pair.status, statuses, None) is not None
        for event in [None] if is_clear else statuses:
            answers.append({"target": pair.status, "time": pair.time, "task": None, "positive": event})
    return answers


def times_of(table: Table, role: str) -> list[str]:
    """The columns with the day or date of a DEATH, a RELAPSE or the last CONTACT."""
    pattern = {DEATH: TIME_OF_DEATH, CONTACT: LAST_CONTACT}.get(role)
    return [*(_time_columns(table, pattern) if pattern else ()), *dates_of(table, role)]


def dates_of(table: Table, *roles: str) -> list[str]:
    """The columns of dates that have one of these roles."""
    return [name for name in table.date_columns if _role_of_date(name) in roles]


def endpoint_of(status: str, values: list[str]) -> str | None:
    """DEATH or RELAPSE; or None for an endpoint that is made of several, such as disease-free survival."""
    if words.fits(status, _COMPOSITE):
        return None
    return RELAPSE if words.matching([status, *values], _DATES[RELAPSE]) else DEATH


def _possible_ends(table: Table, statuses: list[str]) -> list[str]:
    """Beside "dead" or "alive", the later of two dates likely ends the follow-up, whatever its name."""
    if not words.matching(statuses, "alive|living|dead|deceased|died"):
        return []
    if named := dates_of(table, CONTACT, DEATH):
        return named[:1]
    if len(dates := dates_of(table, START)) < 2:
        return []
    return [max(dates, key=lambda name: pd.Series(parse_dates(table.column(name), DAY_FIRST)).median())]


def _role_of_date(name: str) -> str:
    return next((role for role, pattern in _DATES.items() if words.fits(name, pattern)), START)


def _status_columns(table: Table, pattern: str = _STATUS) -> list[str]:
    """EFS is a gene too, so a name needs values that fit. Words like "dead" need no name."""
    named = table.columns_matching(pattern)
    found = [name for name in named if _could_be_statuses(name, statuses_of(table, name))]
    others = [name for name in table.outcome_candidates if name not in found]
    return found or [name for name in others if say_what_happened(statuses_of(table, name))]


def _could_be_statuses(name: str, values: list[str]) -> bool:
    """Whether these values could be statuses.

    Under a name such as OS_STATUS, any two words will do, in whatever language.
    """
    return are_statuses(values) or (len(values) == 2 and bool(_endpoint(name)) and not tells_the_case(values))


def _time_columns(table: Table, pattern: str = _TIME) -> list[str]:
    named = table.columns_matching(pattern)
    if pattern == _TIME:  # A vague name will do for cells that carry their unit.
        vague = table.columns_matching(_VAGUE_TIME)
        named += [name for name in vague if carries_time_unit(table.column(name))]
    named = [name for name in dict.fromkeys(named) if name not in table.date_columns]
    return [name for name in named if _holds_times(name, set(recorded(table.column(name))))]


def _holds_times(name: str, values: list[str] | set[str]) -> bool:
    numbers = parse_numbers(without_unit(list(values)))
    enough = 1 if words.fits(name, TIME_OF_DEATH) else _MOST_STATUSES
    return bool((~np.isnan(numbers)).sum() > enough)


def recorded(cells: Column) -> list[str]:
    """The cells with a blank for "unknown" and the like."""
    return np.where(words.matches(cells, _NOT_RECORDED), "", np.array(cells, object)).tolist()


def _endpoint(name: str) -> list[str]:
    """The words that tell one endpoint from another: "os" in both OS_STATUS and OS_MONTHS."""
    parts = re.findall(r"[a-z]+", re.sub(rf"^{_TABLES}[.]|[.]{_TABLES}$", "", name.casefold()))
    return [part for part in parts if not re.fullmatch(_NOT_OF_THE_ENDPOINT, part)]


def unit_of(name: str) -> str:
    return next((unit for unit, pattern in _UNITS.items() if re.search(pattern, name.casefold())), "")
