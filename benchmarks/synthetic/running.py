"""Analyse a written study as its author would: name the outcome, and answer truthfully when asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

import fslib

from .truth import Options
from .writing import Written

MOST_ROUNDS = 5  # of questions


@dataclass(frozen=True)
class Run:
    """How an analysis ended.

    Attributes
    ----------
    conclusion : fslib's own, or "refused", "unanswerable" or "crashed" with a `message`.
    estimate : its value, low and high, unless it was withheld.
    asked : the ids of the questions.
    class_order : the classes in the order of their names, in which they are dealt into folds.
    """

    conclusion: str
    estimate: Sequence[float] = ()
    panel: Sequence[str] = ()
    asked: Sequence[str] = ()
    answers: Options = field(default_factory=dict)
    message: str = ""
    class_order: Sequence[int] = ()

    @property
    def has_stopped(self) -> bool:
        return self.conclusion in ("refused", "unanswerable", "crashed")

    def found(self, markers: Sequence[str]) -> bool:
        """Whether it claims a signal, with a true marker in its panel."""
        return self.conclusion == "signal" and not set(markers).isdisjoint(self.panel)

    def agrees_with(self, other: "Run") -> bool:
        if self.has_stopped or self.conclusion != other.conclusion or set(self.panel) != set(other.panel):
            return False
        if len(self.estimate) != len(other.estimate):
            return False
        return np.allclose(self.estimate, other.estimate, atol=1e-4)


def analyse(written: Written, expert: bool = False) -> Run:
    """Run `fslib.select` with default options, or with those of an expert."""
    from fslib.findings import OpenQuestions

    options = written.options | (written.truth.options if expert else {})
    asked: list[str] = []
    answers: Options = {}
    for _ in range(MOST_ROUNDS):
        try:
            result = fslib.select(written.tables, jobs=1, **(options | answers))
        except OpenQuestions as error:
            asked += [question.id for question in error.questions]
            before, message = answers, str(error)
            for question in error.questions:
                answers = _with_answer(answers, written.truth.answer(question.answers))
            if answers == before:
                break
        except fslib.InputError as error:
            return Run("refused", asked=asked, answers=answers, message=str(error))
        else:
            estimate = result.estimate
            figures = (estimate.value, estimate.low, estimate.high) if estimate else ()
            levels = [level.casefold() for level in written.truth.levels]
            order = [levels.index(name.casefold()) for name in result.data.classes]
            panel = result.panel["feature"].tolist()
            return Run(result.conclusion, figures, panel, asked, answers, class_order=order)
    return Run("unanswerable", asked=asked, answers=answers, message=message)


def _with_answer(options: Options, answer: Options) -> Options:
    """Apply an answer. A list is added to the option's list, and any other value replaces the option's."""
    added = {
        name: list(dict.fromkeys([*(options.get(name) or ()), *value]))
        for name, value in answer.items()
        if isinstance(value, list)
    }
    return options | answer | added
