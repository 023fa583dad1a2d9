"""Columns that identify a person. They are never modelled, described or copied."""

from collections.abc import Sequence

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.reading.grid.dates import holds_dates

_GAP = "[-_. ]*"
_NUMBER = "(ids?|no|nr|num|number|nummer|num[eé]ro|#)[.]?"
_PERSONAL = (
    rf"(.*[^\pL])?(mrn|ssn|nhs|uhid|dob|yob|dni|cpf|bsn|nir|ipp|zip({_GAP}code)?|post(al)?{_GAP}code|plz|postleitzahl"
    rf"|c[oó]d(e|igo){_GAP}postal|address|adress?e|anschrift|direcci[oó]n|street|e-?mail|(tele|cell)?phone"
    rf"|t[eé]l[eé](fono?|phone)|initials|passport|(date|year){_GAP}of{_GAP}birth|birth{_GAP}(date|day|year)"
    rf"|geburts(datum|tag|jahr)|geb[.]?{_GAP}datum|(date|fecha|data){_GAP}d[ei]{_GAP}(naissance|nacimiento|nasc\pL*)"
    rf"|(hospital|insurance|(medical{_GAP})?record|chart|social{_GAP}security|national|fall){_GAP}{_NUMBER})"
    rf"({_GAP}{_NUMBER})?"
    rf"|_?((full|first|last|family|given|sur|patient|vor|nach){_GAP})?name|_?(pr[eé])?nom|_?nombre|_?apellidos?"
    rf"|_?(\pL+{_GAP})?(consultant|surgeon|physician|doctor|clinician|pathologist|oncologist|arzt|m[eé]decin)"
    "|姓名|氏名|出生日期|生年月日|住院号|фио|дата рождения"
)
_TELLING_VALUES = (
    r"\d{3}-\d\d-\d{4}|\d{3} \d{3} \d{4}|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|[^@ ]+@[^@ ]+[.]\pL+"
    r"|\+\d[\d ()-]{7,}|0\d{2,4}[ /-][\d -]{5,}|(dr|prof|mrs?|ms)[.]? \pL.*"
)
_NATIONAL_NUMBER = "_?(chi|nhi|hcn|urn?|cpr|ahv|pnr|pesel|amka)"  # which are also names of genes
_COUNTED = r".*(reads|counts?|size|depth|total|cells|platelets?|plt|load|copies|cost|income|days).*"


def is_personal(name: str, cells: Sequence[str]) -> bool:
    """Whether the column's name, or the form of its values, marks a name, an address or a personal number."""
    return are_personal([name], [cells])[0]


def are_personal(names: Sequence[str], columns: Sequence[Sequence[str]]) -> list[bool]:
    """The same for many columns. Each pattern is slow to compile, so it is tried on them all at once."""
    filled = [list(filter(None, cells[:500])) for cells in columns]
    is_named = words.matches(names, _PERSONAL)
    is_national = words.matches(names, _NATIONAL_NUMBER)
    is_telling = words.matches([cell for cells in filled for cell in cells], _TELLING_VALUES)
    telling = np.split(is_telling, np.cumsum([len(cells) for cells in filled]))
    answers = []
    for j, cells in enumerate(filled):
        if is_named[j]:  # NHS and NIR are also a gene and an assay.
            answers.append(not words.matching(cells, r"-?\d{1,3}[.,]\d+"))
        elif is_national[j] and cells and _are_serial_numbers(cells):
            answers.append(True)
        else:
            answers.append(bool(cells and telling[j].mean() > 0.8))
    return answers


def is_identifier(name: str, cells: Sequence[str]) -> bool:
    """Whether a column that is known to be no measurement tells who a sample came from."""
    if is_personal(name, cells):
        return True
    if words.fits(name, words.BATCH_LIKE):
        return False
    if words.fits(name, words.IDENTIFIER):
        return True
    filled = list(filter(None, cells))
    if 4 * len(set(filled)) <= len(cells) or len(filled) < 4:
        return False
    is_date = words.matches(filled, words.DATE_OR_TIME).mean() > 0.8 or holds_dates(name, filled)
    return bool(is_date or (_are_serial_numbers(filled) and not words.fits(name, _COUNTED)))


def pseudonyms(names: Sequence[str]) -> tuple[str, ...]:
    """A number in place of each name. They sort as the names do, so the folds stay the same."""
    distinct, places = np.unique(names, return_inverse=True)
    digits = len(str(len(distinct)))
    return tuple(f"patient {place + 1:0{digits}}" for place in places)


def _are_serial_numbers(cells: list[str]) -> bool:
    """Long whole numbers of one length, which are not rounded as a measurement would be."""
    is_long = words.matches(cells, r"\d{5,}").all()
    return bool(is_long and len(set(map(len, cells))) == 1 and not words.matches(cells, ".*0").all())
