"""A run as a Word file and print-quality figures.

Importing this loads matplotlib and python-docx, so do it only once a manuscript has been asked for.
"""

import io
import zipfile

from fslib.report.manuscript.figures.printing import print_figure
from fslib.report.manuscript.outline import write_draft
from fslib.report.manuscript.word import to_docx
from fslib.report.methods.material import Material

DOCUMENT = "manuscript.docx"


def manuscript_files(material: Material) -> dict[str, bytes]:
    """The Word file, and each figure as PDF, SVG and PNG, by their paths within a folder.

    Args:
        material: A finished run, as from ``Material(result)``.
    """
    draft = write_draft(material)
    printed = [print_figure(figure) for figure in draft.figures]
    files = {DOCUMENT: to_docx(draft, printed)}
    for number, one in enumerate(printed, 1):
        for extension, content in one.files.items():
            files[f"figures/figure-{number}-{one.figure.name}.{extension}"] = content
    return files


def manuscript_zip(material: Material) -> bytes:
    """The same files in one archive."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in manuscript_files(material).items():
            archive.writestr(name, content)
    return buffer.getvalue()
