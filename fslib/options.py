"""How an option is declared, and how its value is checked. `fslib.spec` gathers the options themselves."""

import csv
import difflib
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from pathlib import Path
from typing import Any, Self

from fslib.errors import InputError

Names = tuple[str, ...]
Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class OptionType:
    """What sort of value an option takes.

    Attributes
    ----------
    wanted : the sort, in words, for the message about a wrong value.
    convert : gives a Python value in the form that is kept, or raises TypeError or ValueError.
    parse : gives the Python value of what was typed. A switch has none.
    placeholder : stands for the value in ``--help``.
    unsaid : the value of an option that was not given. If it is ``()``, values add up.
    """

    wanted: str
    convert: Callable[[Any], Any]
    parse: Callable[[str], Any] | None
    placeholder: str = ""
    unsaid: Any = None

    def checked(self, name: str, value: Any) -> Any:
        """The value of the option `name`, in the form that is kept."""
        if value is None:
            return self.unsaid
        try:
            return self.convert(value)
        except InputError:
            raise
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"The option {name} takes {self.wanted}, not {_shown(value)}.") from error


@dataclass(frozen=True)
class Option:
    """An option's declaration. `default` is what holds if nothing is said, where that needs no data."""

    help: str
    kind: OptionType
    placeholder: str
    choices: Names
    default: Any

    def checked(self, name: str, value: Any) -> Any:
        converted = self.kind.checked(name, value)
        if self.choices and converted not in (None, *self.choices):
            raise InputError(f'Unknown {name} "{converted}". Choose from: {", ".join(self.choices)}.')
        return converted


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) < 60 else f"this {type(value).__name__}"


def _text(value: Any) -> str:
    if not isinstance(value, str) and isinstance(value, Iterable):
        raise TypeError
    return str(value)


def _number(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError
    return float(value)


def whole_number(value: Any) -> int:
    if not _number(value).is_integer():
        raise ValueError
    return int(value)


def _truth(value: Any) -> bool:
    if value not in (True, False):
        raise ValueError
    return bool(value)


def several(convert: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    """A conversion of one value, made to take a list of them too."""

    def convert_each(given: Any) -> tuple[Any, ...]:
        is_one = isinstance(given, str | os.PathLike | Real)
        return tuple(dict.fromkeys(map(convert, [given] if is_one else given)))

    return convert_each


def _pairs(given: Any) -> Pairs:
    pairs = dict(given).items()
    return tuple(sorted((str(key), "" if value is None else str(value).strip()) for key, value in pairs))


def names(text: str) -> Names:
    """The names in a text that has commas between them. A name that holds one goes in double quotes."""
    cells = next(csv.reader([text], skipinitialspace=True), [])
    return tuple(cell.strip() for cell in cells if cell.strip())


def numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, names(text)))


def pairs(text: str) -> Pairs:
    return _pairs(pair.rsplit("=", 1) for pair in names(text))


def one_file(text: str) -> Names:
    return (text,)


TEXT = OptionType("one name", _text, str, "NAME")
NAMES = OptionType("a list of names", several(_text), names, "A,B", ())
PAIRS = OptionType("a dict of names", _pairs, pairs, "OLD=NEW,OLD=NEW", ())
COUNT = OptionType("a whole number", whole_number, int, "N")
NUMBER = OptionType("a number", _number, float, "X")
SHARE = replace(NUMBER, placeholder="SHARE")
NUMBERS = OptionType("a list of numbers", several(_number), numbers, "X,Y", ())
SWITCH = OptionType("True or False", _truth, None, unsaid=False)
SWITCH_OFF = replace(SWITCH, unsaid=None)
PATH = OptionType("a path", Path, str, "FILE")
PATHS = OptionType("a list of paths", several(Path), one_file, "FILE", ())


def option(
    help: str, kind: OptionType = TEXT, placeholder: str = "", *, choices: Names = (), default: Any = None
) -> Any:
    """Declare a field of an `Options` record as an option."""
    declared = Option(help, kind, placeholder or kind.placeholder, choices, default)
    return field(default=kind.unsaid, metadata={"option": declared})


def options_of(record: type["Options"]) -> dict[str, Option]:
    """The options that a class of record declares, by name."""
    return {one.name: one.metadata["option"] for one in fields(record) if "option" in one.metadata}


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, known, 1)
            advice = f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(sorted(known))}."
            raise InputError(f'There is no option "{name}" here. {advice}')


@dataclass(frozen=True)
class Options:
    """A record of options. Lists and dicts are accepted and kept as tuples, so that it can be a cache key."""

    def __post_init__(self) -> None:
        for name, declared in options_of(type(self)).items():
            object.__setattr__(self, name, declared.checked(name, getattr(self, name)))

    @property
    def given(self) -> dict[str, Any]:
        """The options that were said, by name."""
        return {
            name: getattr(self, name)
            for name, declared in options_of(type(self)).items()
            if getattr(self, name) != declared.kind.unsaid
        }

    def answered(self, answer: Mapping[str, Any]) -> Self:
        """The record with one of a finding's answers applied. A list is added to, and None clears."""
        declared = options_of(type(self))
        refuse_unknown(answer, declared)
        changes = {name: declared[name].checked(name, value) for name, value in answer.items()}
        for name, value in answer.items():
            if isinstance(value, list | tuple | dict) and declared[name].kind.unsaid == ():
                changes[name] = (*getattr(self, name), *changes[name])
        return replace(self, **changes)
