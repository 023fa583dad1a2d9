"""Which character parts the cells of a text file."""

import re

from fslib.reading.containers.header import is_comment

_MARKS = "\t;,|"


def find_separator(head: list[str]) -> str:
    """The separator of a file that starts with these lines.

    Left to itself, the library parts a table at the bars of GENCODE's names, so it gets only likely marks.
    """
    plain = "".join(line[:20_000] + "\n" for line in head if not is_comment(line))
    lines = [line for line in re.sub(r'"[^"]*"', "a", plain).split("\n") if line.strip()]
    # Titles and the spaces within names mislead the sniffer, so it chooses among the marks of the last rows.
    last = lines[len(lines) // 2 :]
    marks = [mark for mark in _MARKS if _is_usual(mark, lines, last)]
    if _parted_by_spaces(last, marks):
        return " "
    marks = [mark for mark in marks if not _only_within_names(mark, marks, lines)] or marks
    if len(marks) < 2:
        return "".join(marks) or ","
    import clevercsv  # Late, since it is slow to import and most files do without it.

    sample = "\n".join(line[:300] for line in lines[:4] + last[-4:])
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=marks)
    return (dialect and dialect.delimiter) or marks[0]


def is_prose(head: list[str]) -> bool:
    """Whether these lines are sentences from the first on, as the header of a table never is."""
    lines = [line[:2000] for line in head if line.strip()]
    words = " ".join(lines).split()
    plain_words = [word for word in words if re.fullmatch(r"\W?[^\W\d_]+\W{0,2}", word)]
    if len(words) < 8 or len(plain_words) < 0.8 * len(words):
        return False
    has_header = re.search(r"\t|[,;|]\S", lines[0])
    return not has_header and len(words) > 4 * len(lines)


def _is_usual(mark: str, lines: list[str], last: list[str]) -> bool:
    in_last_rows = sum(mark in line for line in last) >= len(last) / 2 > 0
    return in_last_rows and sum(mark in line for line in lines) >= min(len(lines), 2)


def _parted_by_spaces(rows: list[str], marks: list[str]) -> bool:
    if not rows or not all(" " in row.strip() for row in rows):
        return False
    text = "\n".join(rows)
    decimal_commas = len(re.findall(r" -?\d+,\d+(?!\S)", text))
    commas_are_decimal = decimal_commas > max(0.7 * text.count(","), 1.2 * len(rows))
    return not marks or (marks == [","] and commas_are_decimal)


def _only_within_names(mark: str, marks: list[str], lines: list[str]) -> bool:
    """Whether the mark starts under a header that another mark parts, as the bars of GENCODE's names do."""
    first = next(k for k, line in enumerate(lines) if mark in line)
    if first == 0:
        return False
    for other in set(marks) - {mark}:
        in_header = lines[first - 1].count(other)
        in_rows = {line.count(other) for line in lines[first:]}
        if in_header and in_rows in ({in_header}, {in_header + 1}):  # R's header is one cell short
            return True
    return False
