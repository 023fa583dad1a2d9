"""Numbers and phrases as a sentence or a table gives them."""

import math
import re

from fslib.dataset.dataset import Dataset
from fslib.errors import counted

NO_VALUE = "–"
INTERVALS = "Brackets give 95% intervals."

# A vowel, a letter whose name begins with one, or a number that is spoken as eight, eleven or eighteen.
_VOWEL_SOUND = re.compile(r"[aeiou]|[AEFHILMNORSX](?![a-z])|8|1[18](?!\d)")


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
