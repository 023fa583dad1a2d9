import pytest

from fslib.report.files.manuscript import write_draft
from fslib.report.render.word import to_docx
from fslib.report.result import Result
from tests.report.reading import read_word


@pytest.fixture(scope="session")
def paper():
    """The Word file of a run, without the figures, which are slow to print."""

    def write(analysis, data):
        return read_word(to_docx(write_draft(Result(analysis, data)), []))

    return write
