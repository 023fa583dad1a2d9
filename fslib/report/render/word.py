"""Sections as a Word file. It uses Word's own styles, so that a journal's template can restyle it."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime

import docx
import numpy as np
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Length, Mm, Pt, RGBColor
from docx.table import Table as WordTable
from docx.text.paragraph import Paragraph as WordParagraph

from fslib.report.blocks import Cited, Figure, Gap, Paragraph, Section, Text, TextTable
from fslib.report.render.printing import Printed
from fslib.report.sentences.prose import on_one_line

TEXT_WIDTH_MM = 170
SHORT_TABLE = 14  # rows, which are kept on one page

# In letters of a table's text.
LETTERS_ACROSS = 100
LONGEST_WORD = 32
LONGEST_CELL = 70
MARGIN = 3

BLACK = RGBColor(0, 0, 0)
MISSING_LETTERS = "no font on this computer has some letters of this figure, so use its SVG file"
_STYLES = {
    "body": "Normal",
    "bullet": "List Bullet",
    "step": "Numbered line",
    "code": "Code",
    "note": "Note to the author",
}


def figures_of(sections: Sequence[Section]) -> list[Figure]:
    """The sections' figures in the order of their numbers."""
    return [block for section in sections for block in section.blocks if isinstance(block, Figure)]


def to_docx(sections: Sequence[Section], figures: Sequence[Printed]) -> bytes:
    """The figures stand between the paper and its appendices, whose tables have no number."""
    paper = [section for section in sections if not section.is_appendix]
    tables = [block for section in paper for block in section.blocks if isinstance(block, TextTable)]
    labels = {id(table): f"Table {number}" for number, table in enumerate(tables, 1)}
    labels |= {id(figure): f"Figure {number}" for number, figure in enumerate(figures_of(paper), 1)}
    document = _blank_document()
    for section in paper:
        _add_section(document, section, labels)
    _add_figures(document, figures)
    for section in sections[len(paper) :]:
        _add_section(document, section, labels)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _add_section(document: Document, section: Section, labels: dict[int, str]) -> None:
    document.add_heading(on_one_line(section.title), section.level)
    for block in section.blocks:
        if isinstance(block, Paragraph):
            parts = [_with_labels(part, labels) for part in block.parts]
            _write(document.add_paragraph(style=_STYLES[block.style]), parts)
        elif isinstance(block, TextTable):
            _add_table(document, labels.get(id(block), ""), block)


def _with_labels(part: Text, labels: dict[int, str]) -> Text:
    if isinstance(part, Cited) and (cited := [labels[id(one)] for one in part.exhibits if id(one) in labels]):
        return f"{part.sentence} ({', '.join(cited)})."
    return part


def _blank_document() -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.author = ""
    properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)

    page = document.sections[0]
    page.page_width = Mm(210)
    page.page_height = Mm(297)
    page.left_margin = page.right_margin = Mm((210 - TEXT_WIDTH_MM) / 2)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t/></w:r></w:fldSimple>'))
    _add_styles(document)
    return document


def _add_styles(document: Document) -> None:
    styles = document.styles
    styles["Normal"].font.name = "Arial"
    styles["Normal"].font.size = Pt(10)
    for name in ("Title", "Heading 1", "Heading 2", "Caption"):
        styles[name].font.color.rgb = BLACK
    styles["Title"].font.size = Pt(18)
    styles["Caption"].paragraph_format.keep_with_next = True
    styles["Caption"].paragraph_format.space_before = Pt(8)
    styles["Caption"].paragraph_format.space_after = Pt(4)

    sizes = {"Numbered line": 10, "Code": 8, "Note to the author": 9, "Table text": 8, "Table note": 8}
    for name, size in sizes.items():
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = styles["Normal"]
        style.font.size = Pt(size)
    styles["Numbered line"].paragraph_format.left_indent = Mm(6)
    styles["Numbered line"].paragraph_format.first_line_indent = Mm(-6)
    styles["Numbered line"].paragraph_format.space_after = Pt(4)
    styles["Code"].font.name = "Courier New"
    styles["Code"].paragraph_format.space_after = Pt(0)
    styles["Note to the author"].font.italic = True
    styles["Note to the author"].font.highlight_color = WD_COLOR_INDEX.YELLOW
    styles["Table text"].paragraph_format.line_spacing = 1
    styles["Table text"].paragraph_format.space_before = Pt(2)
    styles["Table text"].paragraph_format.space_after = Pt(2)
    styles["Table note"].paragraph_format.space_before = Pt(4)


def _write(paragraph: WordParagraph, parts: Sequence[Text]) -> None:
    for place, part in enumerate(parts):
        if place:
            paragraph.add_run(" ")
        run = paragraph.add_run(on_one_line(str(part)))
        if isinstance(part, Gap):
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW


def _add_table(document: Document, label: str, table: TextTable) -> None:
    caption = ". ".join(filter(None, [label, table.caption]))
    document.add_paragraph(on_one_line(caption), style="Caption")
    widths = _column_widths(table)
    grid = document.add_table(rows=0, cols=len(widths))
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    # Finding a style by its name is slow, so it is done once for the whole table.
    style = document.styles["Table text"].style_id
    for number, texts in enumerate([table.headings, *table.rows]):
        for cell, text in zip(grid.add_row().cells, texts, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style
            paragraph.paragraph_format.keep_with_next = number == 0 or len(table.rows) <= SHORT_TABLE
            _write(paragraph, [text])
            paragraph.runs[0].bold = number == 0
    _add_rules(grid)
    document.add_paragraph(on_one_line(table.note), style="Table note")


def _column_widths(table: TextTable) -> list[Length]:
    """Each column has room for its longest word. What is left goes to those whose cells would wrap."""
    least = []
    wanted = []
    for place, heading in enumerate(table.headings):
        cells = [str(row[place]) for row in table.rows]
        longest_word = max((len(word) for text in (heading, *cells) for word in text.split()), default=0)
        least.append(MARGIN + min(longest_word, LONGEST_WORD))
        wanted.append(max(least[-1], MARGIN + min(max(map(len, cells), default=0), LONGEST_CELL)))
    share = np.clip((LETTERS_ACROSS - sum(least)) / max(sum(wanted) - sum(least), 1), 0, 1)
    lengths = np.add(least, share * np.subtract(wanted, least))
    return [Mm(TEXT_WIDTH_MM * length / lengths.sum()) for length in lengths]


def _add_rules(grid: WordTable) -> None:
    """A journal's three lines, and a heading row that repeats on each page. python-docx has neither."""
    namespace = nsdecls("w")
    line = 'w:val="single" w:sz="6" w:color="000000"'
    for cell in grid.rows[0].cells:
        borders = f"<w:tcBorders {namespace}><w:top {line}/><w:bottom {line}/></w:tcBorders>"
        cell._tc.get_or_add_tcPr().append(parse_xml(borders))
    for cell in grid.rows[-1].cells if len(grid.rows) > 1 else ():
        cell._tc.get_or_add_tcPr().append(
            parse_xml(f"<w:tcBorders {namespace}><w:bottom {line}/></w:tcBorders>")
        )
    grid.rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {namespace}/>"))


def _add_figures(document: Document, figures: Sequence[Printed]) -> None:
    document.add_heading("Figures and legends", 1).paragraph_format.page_break_before = True
    for number, printed in enumerate(figures, 1):
        holder = document.add_paragraph()
        holder.paragraph_format.keep_with_next = True
        holder.add_run().add_picture(io.BytesIO(printed.files["png"]))
        legend = document.add_paragraph()
        legend.paragraph_format.keep_together = True
        legend.add_run(f"Figure {number}. ").bold = True
        parts: list[Text] = [printed.figure.legend]
        if printed.lacks_letters:
            parts.append(Gap(MISSING_LETTERS))
        _write(legend, parts)
