"""What a reader finds in each form of a result."""

import html
import io
import re
from dataclasses import dataclass

import docx

from fslib.report.methods import methods_sections
from fslib.report.methods.bibliography import Bibliography


@dataclass
class Paper:
    """A Word file or a report as a reader sees it."""

    text: str
    tables: dict[str, list[list[str]]]  # by caption

    def table(self, words):
        return next(rows for caption, rows in self.tables.items() if words in caption)


def read_word(content):
    document = docx.Document(io.BytesIO(content))
    tables = {}
    previous = None
    for block in document.iter_inner_content():
        if isinstance(block, docx.table.Table):
            tables[previous.text] = [[cell.text for cell in row.cells] for row in block.rows]
        previous = block
    return Paper("\n".join(paragraph.text for paragraph in document.paragraphs), tables)


def read_html(page):
    def inside(tag, text):
        return re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", text, re.S)

    page = re.sub(r"<script.*?</script>", "", page, flags=re.S)
    tables = {
        html.unescape(inside("caption", table)[0]): [
            list(map(html.unescape, inside("t[hd]", row))) for row in inside("tr", table)
        ]
        for table in inside("table", page)
    }
    return Paper(html.unescape("\n".join(inside("(?:p|figcaption)", page))), tables)


def methods(result):
    """The methods as one text, and their references."""
    bibliography = Bibliography()
    sections = methods_sections(result, bibliography)
    return " ".join(block.text for section in sections for block in section.blocks), bibliography.references
