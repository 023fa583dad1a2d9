"""The shape of a catalogue and of its entries."""

from dataclasses import KW_ONLY, dataclass
from typing import TypeVar

from fslib.errors import InputError

CLASSES = ("classification",)
NUMBERS = ("regression",)
TIMES = ("survival",)
UNCENSORED = CLASSES + NUMBERS
EVERY_TASK = UNCENSORED + TIMES
OUTCOME_NAMES = {"classification": "classes", "regression": "a numeric outcome", "survival": "survival times"}


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    _: KW_ONLY
    function: str = ""  # "module:name", for pkgutil.resolve_name
    citation: str = ""
    tasks: tuple[str, ...] = UNCENSORED


E = TypeVar("E", bound=Entry)


class Catalogue(dict[str, E]):
    def __init__(self, kind: str, entries: dict[str, E]) -> None:
        super().__init__(entries)
        self.kind = kind

    def offered(self, task: str | None) -> list[str]:
        """The names that suit this kind of outcome, or all of them."""
        return [name for name, entry in self.items() if task is None or task in entry.tasks]

    def find(self, name: str, task: str | None = None) -> E:
        """The entry, or a message that lists the choices."""
        if name in self.offered(task):
            return self[name]
        if task and task not in EVERY_TASK:
            raise InputError(f'The task "{task}" is unknown. Choose from: {", ".join(EVERY_TASK)}.')
        problem = "is unknown"
        if name in self and task:
            problem = f"does not apply to {OUTCOME_NAMES.get(task)}"
        raise InputError(f'The {self.kind} "{name}" {problem}. Choose from: {", ".join(self.offered(task))}.')
