"""How a finding's facts are put into its sentence."""

from collections.abc import Callable, Iterable, Mapping
from string import Formatter
from typing import Any

from fslib.errors import counted, listed

# A template as for `str.format`, or a function of the facts where the sentence has to branch.
Wording = str | Callable[..., str]
BLANK = "[name {}]"  # stands for a sample in a file that goes to other people
_LONGEST_NAME = 60


def quoted(names: Iterable[str], most: int = 6) -> str:
    """Names in quotation marks. A long one keeps its end, which is what tells paths and quantities apart."""
    ends = (
        name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}" for name in map(str, names)
    )
    return listed((f'"{name}"' for name in ends), most)


class _Formatter(Formatter):
    """Adds ``{names:listed}``, ``{names:quoted}`` and ``{names:counted sample}`` to the usual formats.

    The first two may be followed by the most names to show, and the last takes a list or a number.
    """

    def format_field(self, value: Any, format_spec: str) -> str:
        style, _, detail = format_spec.partition(" ")
        if style == "listed":
            return listed(value, int(detail or 6))
        if style == "quoted":
            return quoted(value, int(detail or 6))
        if style == "counted":
            return counted(value if isinstance(value, int) else len(value), detail)
        return format(value, format_spec)


def filled(wording: Wording, facts: Mapping[str, Any]) -> str:
    if isinstance(wording, str):
        return _Formatter().vformat(wording, (), facts)
    return wording(**facts)
