"""The barcodes of TCGA and TARGET, which give a sample's patient and its kind of tissue."""

import re
from collections import Counter
from collections.abc import Sequence

# How much a barcode says: TCGA-A3-3306, then -01, then A, then -01R-0864-07.
PATIENT, SAMPLE, VIAL, ALIQUOT = 1, 2, 3, 4
TUMOUR = "tumour"
NORMAL = "normal"

_BARCODE = re.compile(
    r"(TCGA-[A-Z\d]{2}-[A-Z\d]{4}|TARGET-\d\d-[A-Z\d]{6})(?:(-\d\d)(?:([A-Z])(-[-A-Z\d]+)?)?)?"
)
_TUMOUR_CODES = (*range(1, 10), 40)
_NORMAL_CODES = range(10, 20)


def detail_of(names: Sequence[str]) -> int:
    """How much most of these barcodes say. It is 0 unless a fair part of the names are barcodes."""
    filled = list(filter(None, names))
    if not any(name[:2].upper() in ("TC", "TA") for name in filled):
        return 0
    details = Counter(len(parts) for parts in map(_parts, filled) if parts)
    if 4 * details.total() <= len(filled):
        return 0
    return details.most_common(1)[0][0]


def shortened(names: Sequence[str], detail: int) -> list[str]:
    """Each barcode in its usual spelling, with no more than this detail. Other names stay as they are."""
    return ["".join(_parts(name)[:detail]) or name for name in names]


def tissues(names: Sequence[str]) -> list[str]:
    """Tumour or normal for each barcode; "other" for a control or a cell line; blank if it does not say."""
    return [_tissue(_parts(name)) for name in names]


def _tissue(parts: list[str]) -> str:
    if len(parts) < SAMPLE:
        return ""
    code = int(parts[1].lstrip("-"))
    if code in _TUMOUR_CODES:
        return TUMOUR
    return NORMAL if code in _NORMAL_CODES else "other"


def _parts(name: str) -> list[str]:
    """R writes a point for each hyphen."""
    match = _BARCODE.fullmatch(re.sub("[._]", "-", name.upper()))
    return list(filter(None, match.groups())) if match else []
