"""What reading or checking a study noticed, as data. Only `fslib.report.findings` puts it into words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any, Literal

from fslib.errors import InputError
from fslib.serial import plain

Level = Literal["note", "warning", "question"]
Changes = dict[str, Any]  # options of the Spec, by name, with the values that they are to take
OF_ONE_LAYER = ("normalise", "transform", "quantity")


@dataclass(frozen=True)
class Finding:
    """Something that was noticed about a study.

    Attributes
    ----------
    id : what was noticed, such as "totals". A dot may follow it with the case, as in "left_out.follow_up".
    level : a "note" says what was done, a "warning" what to check, and a "question" stops the run.
    facts : its figures and names.
    answers : each is a change of options that answers the question, or undoes what was done.
    """

    id: str
    level: Level
    facts: dict[str, Any] = field(default_factory=dict, hash=False)
    answers: tuple[Changes, ...] = field(default=(), hash=False)

    @property
    def kind(self) -> str:
        """The id without its case."""
        return self.id.partition(".")[0]

    @property
    def warning(self) -> bool:
        """Whether it is more than a note."""
        return self.level != "note"

    def in_layer(self, layer: str) -> "Finding":
        """The finding as one about this layer alone, and so are the answers that can be."""
        if not layer:
            return self
        answers = tuple(
            {name: f"{layer}={value}" if name in OF_ONE_LAYER else value for name, value in answer.items()}
            for answer in self.answers
        )
        return replace(self, facts=self.facts | {"layer": layer}, answers=answers)

    @property
    def message(self) -> str:
        """The finding in plain words."""
        return resolve_name("fslib.report.findings:message")(self)

    @property
    def shared_message(self) -> str:
        """The same for a file that goes to other people, so that it names no sample."""
        return resolve_name("fslib.report.findings:shared_message")(self)


def note(name: str, /, *answers: Changes, **facts: Any) -> Finding:
    return Finding(name, "note", plain(facts), tuple(plain(answers)))


def warning(name: str, /, *answers: Changes, **facts: Any) -> Finding:
    return Finding(name, "warning", plain(facts), tuple(plain(answers)))


def question(name: str, /, *answers: Changes, **facts: Any) -> Finding:
    return Finding(name, "question", plain(facts), tuple(plain(answers)))


class OpenQuestions(InputError):
    """Work cannot start until these are answered. Each client adds how to answer them in its own terms."""

    def __init__(self, questions: Sequence[Finding]) -> None:
        super().__init__(questions)
        self.questions = tuple(questions)

    def __str__(self) -> str:
        return resolve_name("fslib.report.findings:as_keywords")(self.questions)
