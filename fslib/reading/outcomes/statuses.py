"""Which values of a status column mean that the event happened."""

import re
from itertools import compress

from fslib.dataset import vocabulary as words
from fslib.errors import InputError, listed

# Statuses that say what happened, and those that only answer the question in the column's name.
_CENSORED = r"0:.*|(alive|living|censored|ned|awd|no[-_ ].+|non.+|not[-_ ].+|.*free|lost.*)([^a-z].*)?"
_EVENT = (
    r"1:.*|(dead|deceased|died|death|dod|event|relapsed?|recurred|recurrence|progressed|progression"
    r"|metastasis|failed|failure)([^a-z].*)?"
)
_OTHER_CAUSE = (
    r"(doc|dooc|doo|nrm|trm|competing|.*other.*(death|cause|disease)|(dea(d|th)|died).*other)([^a-z].*)?"
)
_DEATH = r"(\d:)?(dead|deceased|died|death|dod)([^a-z].*)?|.*[-_ ](death|mortality)"
_YES = r"1([.,]0+)?|y|yes|t|true|ja|oui|s[iíì]|sim|tak|да|是"
_NO = r"0([.,]0+)?|n|no|f|false|nein|nee|non|não|nie|нет|否"
_ASKS_IF_CENSORED = r"(.*[^a-z])?(censored|cnsr|alive|living|survived|survivor)|.*free"
# Under these names, 1 is the event in some studies and censoring in others.
_ASKS_EITHER = r"(.*[^a-z])?cens(or|oring)?([^a-z].*)?|_?(overall[-_. ]?)?survival"
# A key in the column's name, as in "Status (0=dead, 1=alive)" or "Status (dead: 0, alive: 1)".
_CODE_FIRST = r"\b(?P<code>\d) ?[=:] ?(?P<meaning>[a-z][a-z -]*)"
_CODE_LAST = r"(?P<meaning>[a-z][a-z -]*)[=:] ?(?P<code>\d)\b"


def are_statuses(values: list[str]) -> bool:
    """Most of them must say whether an event was seen: a status of "tumour" or "normal" does not."""
    telling = words.matches(values, f"{_CENSORED}|{_EVENT}|{_YES}|{_NO}|2")
    return bool(values) and telling.mean() > 0.5


def say_what_happened(values: list[str]) -> bool:
    """Whether they are words such as "dead" and "alive", which make a column a status under any name."""
    worded = [value for value in values if not re.match(r"\d", value)]
    censored = words.matching(worded, _CENSORED)
    events = [value for value in words.matching(worded, _EVENT) if value not in censored]
    return bool(events and censored) and len(events) + len(censored) == len(values)


def event_values(column: str, statuses: list[str], chosen: str | None) -> list[str] | None:
    """The statuses that mean the event, or None if only the user can know.

    `chosen` is the user's word on it: one status, or several with commas between them.
    """
    if chosen is not None:
        return chosen_among(column, statuses, chosen)
    key = _key_in(column)
    meanings = [key.get(status, status) for status in statuses]
    question = re.split(r"[(\[]", column)[0].strip()
    events = _evident(question, meanings)
    if events is None:
        return None
    return [status for status, meaning in zip(statuses, meanings, strict=True) if meaning in events]


def competing_values(column: str, others: list[str]) -> tuple[list[str], list[str]]:
    """Of the statuses that are not the event, those that plainly forestall it, and those that might."""
    key = _key_in(column)
    meanings = [key.get(status, status) for status in others]
    is_alone = len(others) == 1  # The only other status is censoring, unless it says otherwise.
    competes = words.matches(meanings, _OTHER_CAUSE if is_alone else f"{_OTHER_CAUSE}|{_DEATH}")
    is_unclear = ~competes & ~words.matches(meanings, f"{_CENSORED}|{_NO}")
    if (~competes).sum() == 1:
        is_unclear[:] = False
    return list(compress(others, competes)), list(compress(others, is_unclear))


def chosen_among(column: str, statuses: list[str], chosen: str) -> list[str]:
    named = named_among(statuses, chosen)
    if not named or _between_commas(",".join(named)) != _between_commas(chosen):
        raise InputError(f'"{column}" has no value "{chosen}". Choose from: {listed(statuses)}.')
    return named


def named_among(statuses: list[str], chosen: str) -> list[str]:
    """A status may hold commas itself."""
    whole = [status for status in statuses if status.casefold() == chosen.casefold()]
    return whole or [status for status in statuses if _between_commas(status) <= _between_commas(chosen)]


def _between_commas(text: str) -> set[str]:
    """A column with blanks is often written with 1.0 for 1."""
    return {re.sub(r"(?<=^\d)[.]0+$", "", part.strip()) for part in text.casefold().split(",")}


def _key_in(column: str) -> dict[str, str]:
    name = column.casefold()
    entries = list(re.finditer(_CODE_FIRST, name)) or list(re.finditer(_CODE_LAST, name))
    return {entry["code"]: entry["meaning"].strip() for entry in entries}


def _evident(question: str, statuses: list[str]) -> list[str] | None:
    """The events, or None if the statuses could be read both ways."""
    censored = words.matching(statuses, _CENSORED)
    events = [status for status in words.matching(statuses, _EVENT) if status not in censored]
    if len(censored) + len(events) == len(statuses):
        return events
    if words.fits(question, _ASKS_EITHER):
        return None
    yes = words.matching(statuses, _YES)
    no = words.matching(statuses, _NO)
    reverse = words.fits(question, _ASKS_IF_CENSORED)
    if len(yes) + len(no) == len(statuses):
        return no if reverse else yes
    return None
