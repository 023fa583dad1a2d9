import io
from dataclasses import dataclass

import docx
import pytest

from fslib.report.manuscript.outline import write_draft
from fslib.report.manuscript.word import to_docx
from fslib.report.methods.material import Material
from fslib.report.result import Result


@dataclass
class Paper:
    """A Word file as a reader sees it."""

    text: str
    tables: dict[str, list[list[str]]]  # by caption

    def table(self, words):
        return next(rows for caption, rows in self.tables.items() if words in caption)


@pytest.fixture(scope="session")
def read_paper():
    def read(content):
        document = docx.Document(io.BytesIO(content))
        tables = {}
        previous = None
        for block in document.iter_inner_content():
            if isinstance(block, docx.table.Table):
                tables[previous.text] = [[cell.text for cell in row.cells] for row in block.rows]
            previous = block
        return Paper("\n".join(paragraph.text for paragraph in document.paragraphs), tables)

    return read


@pytest.fixture(scope="session")
def paper(read_paper):
    """The Word file of a run, without the figures, which are slow to print."""

    def write(analysis, data):
        return read_paper(to_docx(write_draft(Material(Result(analysis, data))), []))

    return write
