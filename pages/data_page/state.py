"""How far a study, or one of its cohorts, could be understood."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.findings import Finding, OpenQuestions
from fslib.reading.assemble import open_questions
from fslib.reading.read import Table
from fslib.study.guide import Guide
from fslib.study.study import Study
from pages.common import cached, session
from pages.common.widgets import said


@dataclass(frozen=True)
class State:
    study: Study
    table: Table | None = None  # None if the files cannot be read, or for several cohorts together
    data: Dataset | None = None  # the best guess; None if the choices cannot be applied
    findings: Sequence[Finding] = ()
    questions: Sequence[Finding] = ()
    problem: str = ""  # why it cannot be analysed yet
    is_in_doubt: bool = False  # whether a question is open about where the table lies

    @property
    def is_ready(self) -> bool:
        return not (self.problem or self.questions)


def of_one(study: Study) -> State:
    """The state of a study of one cohort, or of one cohort alone."""
    state = State(study)
    try:
        table = cached.table(study, study.record.source)
        state = State(study, table, is_in_doubt=bool(open_questions(table, study.reading)))
        data = cached.best_guess(study, study.record.source, study.reading)
    except InputError as error:
        return _stopped(state, error)
    if questions := [finding for finding in data.findings if finding.level == "question"]:
        return replace(state, data=data, questions=questions)
    return _checked(state, data)


def of_all(study: Study) -> State:
    """The state of several cohorts together."""
    try:
        return _checked(State(study), session.data_of(study))
    except InputError as error:
        return _stopped(State(study), error)


def _checked(state: State, data: Dataset) -> State:
    state = replace(state, data=data)
    try:
        guide = Guide(data, session.preparation_of(state.study, data))
        state = replace(state, findings=guide.findings)
        cached.kept(guide.check, "ready", data.digest, guide.preparation)
    except InputError as error:
        return _stopped(state, error)
    return state


def _stopped(state: State, error: InputError) -> State:
    if isinstance(error, OpenQuestions):
        return replace(state, questions=error.questions)
    return replace(state, problem=said(error))
