"""What the reader could not settle. A question stops everything but a look at the best guess."""

from collections.abc import Sequence
from dataclasses import dataclass

from fslib.dataset.dataset import Finding
from fslib.errors import InputError

HOW_TO_ANSWER = (
    "To say where the table is, mark it on the app's Data page, save its layout and give --layout FILE. "
    "If `fslib inspect` shows that it was read rightly after all, give --layout guess."
)
GIVE_A_ROLE = "Leave them out with --exclude, or keep them with --include."


@dataclass(frozen=True)
class Question(Finding):
    """Its message says what is in doubt, in words that suit both the app and the command line."""

    option: str = ""  # how the command line answers it, where there is a shorter way than a layout
    samples: tuple[str, ...] = ()  # leaving all these out answers it
    columns: tuple[str, ...] = ()  # so does giving each of these a role

    @property
    def with_answer(self) -> str:
        return " ".join(filter(None, [self.message, self.option, HOW_TO_ANSWER]))


def level_of(finding: Finding) -> str:
    """``note``, ``warning`` or ``question``."""
    if isinstance(finding, Question):
        return "question"
    return "warning" if finding.warning else "note"


def refusal(questions: Sequence[Question]) -> InputError:
    """One message for the first few questions, with the ways to answer them."""
    parts = [part for question in questions[:3] for part in (question.message, question.option)]
    return InputError(" ".join(filter(None, [*parts, HOW_TO_ANSWER])))
