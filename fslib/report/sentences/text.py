"""Users' names, made fit for a workbook, a Word file, a figure or a page. CSV and JSON keep them whole."""

import re

_FORBIDDEN_IN_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_UNSEEN = "\x7f-\x9f\u2028-\u202e\u2066-\u2069"  # among them those that reverse the text after them
_UNPRINTABLE = re.compile(f"[{_FORBIDDEN_IN_XML}{_UNSEEN}]")


def printable(text: str) -> str:
    """The text with a space for each character that a document cannot hold or show."""
    return _UNPRINTABLE.sub(" ", text)


def on_one_line(text: str) -> str:
    """The same, without tabs and line breaks either."""
    return re.sub(r"[\t\n\r]", " ", printable(text))


def shortened(name: str, most: int = 24) -> str:
    """A name as a figure can show it. The middle goes, since names often differ only at their ends."""
    name = on_one_line(name)
    if len(name) <= most:
        return name
    half = (most - 1) // 2
    return f"{name[:half]}…{name[-half:]}"
