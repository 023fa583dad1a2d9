"""What sample names say about patients and classes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from fslib.errors import InputError

_GAP = r"[-_./ ]"
_PATTERNS = {
    "drop-last-letter": rf"(.*\d){_GAP}?[A-Za-z]",
    "drop-last-part": rf"(.*\d.*){_GAP}[^-_./ ]+",
    "first-part": rf"(.+?){_GAP}.*",
    "last-part": rf".*{_GAP}(.+)",
    "first-number": r"\D*(\d+).*",
}
NAME_RULES = tuple(_PATTERNS)
WHOLE_NAME = "whole-name"
FILL_DOWN = "fill-down"
NEAR_IDENTICAL = "near-identical"  # the one rule that looks at the measurements, and leaves names whole
PATIENT_RULES = {
    "drop-last-letter": "without the final letter: 03-212A becomes 03-212",
    "drop-last-part": "without the last part: NET_002_V1 becomes NET_002",
    "first-part": "the first part: P7_left_2 becomes P7",
    "last-part": "the last part: tumour_P7 becomes P7",
    "first-number": "the first number: T07 and N07 become 07",
    WHOLE_NAME: "the whole name, where a patient's samples have the same one",
    FILL_DOWN: "a blank is the patient above, as merged cells leave it",
    "first-12": "the first 12 characters, or any other number: TCGA-A3-3306-01 becomes TCGA-A3-3306",
    NEAR_IDENTICAL: "not from a name: samples with near-identical measurements go together",
}


def derive_patients(identifiers: Sequence[str], rule: str) -> tuple[str, ...]:
    """Each identifier's patient under one of `PATIENT_RULES`. One that the rule does not fit stays whole."""
    if rule in (NEAR_IDENTICAL, WHOLE_NAME):
        return tuple(identifiers)
    if rule == FILL_DOWN:
        return tuple(accumulate(identifiers, lambda above, name: name or above))
    if length := re.fullmatch(r"first-([1-9]\d{0,2})", rule):
        return tuple(name[: int(length[1])] for name in identifiers)
    if rule not in _PATTERNS:
        raise InputError(f'Unknown patient rule "{rule}". Choose from: {", ".join(PATIENT_RULES)}.')
    pattern = re.compile(_PATTERNS[rule])
    return tuple(found[1] if (found := pattern.fullmatch(name)) else name for name in identifiers)


def spelled_alike(identifiers: Sequence[str]) -> list[str]:
    """The identifiers with one spelling for P01, P-01 and p1: the first in name order."""

    def parts(name: str) -> tuple[str, ...]:
        return tuple(part.lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", name.casefold())) or (name,)

    usual = {parts(name): name for name in sorted(set(identifiers), reverse=True)}
    return [usual[parts(name)] for name in identifiers]


def suggest_patient_rules(identifiers: Sequence[str]) -> tuple[str, ...]:
    """The rules under which many of these samples share a patient with a few others, likeliest first."""
    names = sorted(set(filter(None, identifiers)))[:2000]
    barcodes = all(name.startswith("TCGA") for name in names)
    rules = ["first-12"] if barcodes else [rule for rule in NAME_RULES if rule != "first-number"]
    return tuple(rule for rule in rules if _like_patients(derive_patients(names, rule), any_repeat=barcodes))


def guess_classes(samples: Sequence[str]) -> tuple[str, ...]:
    """The part of each name that divides the samples into a few groups (HBR_1, UHR_1), or blanks."""
    parts = [re.findall(r"[^\W\d_]+", name) or [""] for name in samples]
    for guess in ([" ".join(p) for p in parts], [p[0] for p in parts], [p[-1] for p in parts]):
        sizes = Counter(guess)
        if 2 <= len(sizes) <= 10 and min(sizes.values()) >= 2 and "" not in sizes:
            return tuple(guess)
    return ("",) * len(samples)


def _like_patients(patients: Sequence[str], any_repeat: bool) -> bool:
    sizes = Counter(patients)
    shared = {name: size for name, size in sizes.items() if size > 1}
    if any_repeat or not shared:
        return bool(shared)
    # A bare word is a class (liver_1, liver_2), and a bare number is its count (liver_1, colon_1).
    coded = all(re.search(r"\d", name) and not re.fullmatch(r"(?i)(rep|r)?\d\d?", name) for name in shared)
    return (
        coded and len(shared) >= 3 and max(shared.values()) <= 8 and sum(shared.values()) >= len(patients) / 4
    )
