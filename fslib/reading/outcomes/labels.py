"""Each sample's label, and what the names of two classes say about which of them is the case."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from fslib.arrays import Floats
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import FollowUp
from fslib.findings import Finding

_AROUND = r"(.*[^\pL])?({})([^\pL].*)?"
# These deny whatever else the name says, as in "non-tumour" and "cancer-free".
_DENIAL = (
    _AROUND.format(r"non.+|(no|not|without|kein|keine|sans|sin|nicht)[^\pL].*|.*free|neg|negati[vf][eo]?")
    + r"|un(infected|affected|treated|exposed|impaired|mutated|stimulated|vaccinated)|.*\pL\d? ?[-−]|0:.*"
)
_CONTROL = (
    _AROUND.format(
        "controls?|ctrl|ctl|con|hc|hd|hv|nc|normal|healthy|benign|wt|wild.?type|vehicle|mock|sham|placebo"
        "|baseline|before|living|alive|survived|survivors?|good|censored|mild|low|absent|latent|ltbi|adjacent"
        "|asymptomatic|kontrolle|gesund|t[ée]moin|contr[oô]le|sain|sano|controllo|b[ée]nin|benigno"
    )
    + "|no|n|nein|non|none|false|ham|0|-1|-"
)
_CASE = (
    _AROUND.format(
        "tumou?r|tumeur|cancer|carcinoma|malignant|cases?|diseased?|ill|sick|patients?|positi[vf][eo]?|pos|mut"
        "|mutant|ko|treated|severe|sévère|poor|bad|high|relapsed?|died|dead|deceased|yes|true|impaired|infected"
        "|affected|active|symptomatic|fall|krank|cas|caso|malade|enfermo"
    )
    + r"|.*\+|1|ja|oui|s[ií]"
)


@dataclass
class Outcome:
    """Each sample's label. A blank one means that the sample is left out."""

    name: str
    labels: list[str]
    numbers: Floats | None = None  # for a measurement, or for survival
    findings: list[Finding] = field(default_factory=list)
    follow_up: FollowUp | None = None
    time_columns: tuple[str, ...] = ()
    dropped: int = 0  # samples of the classes that were left out


def likely_case(classes: Sequence[str]) -> str:
    """Of two classes, the one named like a disease, or else the later in name order."""
    return max(zip(_leanings(classes), classes, strict=True))[1]


def tells_the_case(classes: Sequence[str]) -> bool:
    """Whether the names of two classes leave no doubt about which is the case."""
    first, second = _leanings(classes)
    return first != second


def _leanings(classes: Sequence[str]) -> list[int]:
    """The more a class's name is like a case's, the higher."""
    if all(re.fullmatch(r"[1-9]\d*", name) for name in classes):  # 1 and 2 are coded both ways
        return [0] * len(classes)
    denied = words.matches(classes, _DENIAL)
    control = words.matches(classes, _CONTROL)
    case = words.matches(classes, _CASE)
    leanings = []
    for i, name in enumerate(classes):
        negates = any(re.fullmatch(f"(?i)(un|in|a|non|n)-?{re.escape(other)}", name) for other in classes)
        leanings.append(-2 if denied[i] or negates else -1 if control[i] else int(case[i]))
    return leanings
