"""Numbers, names and phrases as a document gives them. CSV and JSON keep users' names whole."""

import math
import re

from fslib.dataset.dataset import Dataset
from fslib.errors import counted

NO_VALUE = "–"
INTERVALS = "Brackets give 95% intervals."

# A vowel, a letter whose name begins with one, or a number that is spoken as eight, eleven or eighteen.
_VOWEL_SOUND = re.compile(r"[aeiou]|[AEFHILMNORSX](?![a-z])|8|1[18](?!\d)")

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


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def number(value: float) -> str:
    """Three significant digits, with no exponent unless the value is tiny."""
    if math.isnan(value):
        return NO_VALUE
    if math.isinf(value):
        return "∞"
    if 100 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value:z.3g}"


def with_article(phrase: str) -> str:
    """The phrase with its article, such as ``a C-index``, ``an AUC``, ``an 8-gene panel``."""
    return f"{'an' if _VOWEL_SOUND.match(phrase) else 'a'} {phrase}"


def verb(plural: str, subjects: int) -> str:
    """The form that agrees with this many subjects."""
    if subjects != 1:
        return plural
    return {"were": "was", "are": "is", "have": "has", "pass": "passes"}.get(plural, f"{plural}s")


def samples_of(data: Dataset) -> str:
    """The samples in words, such as ``150 samples from 53 patients``."""
    samples = counted(len(data.samples), "sample")
    if data.ordered or data.text:
        return samples
    return f"{samples} from {counted(len(set(data.patients or data.samples)), 'patient')}"
