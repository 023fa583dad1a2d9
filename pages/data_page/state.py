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


def state_of(study: Study) -> State:
    """The state of a whole study, or of one of its cohorts alone. It keeps all that came before a refusal."""
    state = State(study)
    try:
        if study.record.other_cohorts:
            data = session.data_of(study)
        else:
            source, reading = study.record.source, study.reading
            table = cached.table(study, source)
            state = replace(state, table=table, is_in_doubt=bool(open_questions(table, reading)))
            state = replace(state, data=cached.best_guess(study, source, reading))
            data = cached.assembled(study, source, reading)
        state = replace(state, data=data)
        guide = Guide(data, session.preparation_of(study, data))
        state = replace(state, findings=guide.findings)
        cached.kept(guide.check, "ready", data.digest, guide.preparation)
    except OpenQuestions as error:
        return replace(state, questions=error.questions)
    except InputError as error:
        return replace(state, problem=said(error))
    return state
