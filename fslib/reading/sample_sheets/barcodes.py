"""The barcodes of TCGA and TARGET, which give a sample's patient and its kind of tissue."""

import re
from collections import Counter
from collections.abc import Sequence

# How much a barcode says: TCGA-A3-3306, then -01, then A, then -01R-0864-07.
PATIENT, SAMPLE, VIAL, ALIQUOT = 1, 2, 3, 4

_BARCODE = re.compile(
    r"(TCGA-[A-Z\d]{2}-[A-Z\d]{4}|TARGET-\d\d-[A-Z\d]{6})(?:(-\d\d)(?:([A-Z])(-[-A-Z\d]+)?)?)?"
)
_TISSUES = dict.fromkeys([*range(1, 10), 40], "tumour") | dict.fromkeys(range(10, 20), "normal")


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


def tissue(name: str) -> str:
    """Tumour or normal; "other" for a control or a cell line; blank if the barcode does not say."""
    parts = _parts(name)
    if len(parts) < SAMPLE:
        return ""
    return _TISSUES.get(int(parts[1].lstrip("-")), "other")


def _parts(name: str) -> list[str]:
    """R writes a point for each hyphen."""
    match = _BARCODE.fullmatch(re.sub("[._]", "-", name.upper()))
    return list(filter(None, match.groups())) if match else []
