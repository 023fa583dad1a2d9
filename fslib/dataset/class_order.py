"""Classes that have an order, such as stages or grades."""

import re
from collections.abc import Sequence

import pandas as pd

LEAST_CLASSES = 3
_SCALE = r"stage|stadium|grad[eo]?|gleason|isup|severity|score|ecog|nyha|kdigo|bi-?rads|[cpy]{0,2}[tn]|g|f"
_NUMBERED = re.compile(
    rf"(?:\w+ )??(?P<scale>{_SCALE})?[\s_.:-]*(?P<number>\d{{1,2}}|iv|i{{1,3}})(?P<part>[a-c]\d?)?"
)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_WORDS = (
    ("very low", "low", "intermediate|medium|mid|middle|moderate", "high", "very high"),
    ("none|absent|normal|healthy|control", "asymptomatic|minimal", "mild", "moderate", "severe", "critical"),
    ("well", "moderate|moderately", "poor|poorly", "undifferentiated"),
    ("normal|healthy|control", "early", "intermediate|mid|middle", "late|advanced"),
    ("pd|progressive disease", "sd|stable disease", "pr|partial response", "cr|complete response"),
    (r"3 ?\+ ?3", r"3 ?\+ ?4", r"4 ?\+ ?3", r"4 ?\+ ?4", r"4 ?\+ ?5", r"5 ?\+ ?4", r"5 ?\+ ?5"),
)
_FILLER = re.compile(r"\b(grade|risk|stage|differentiated|gleason)\b")


def natural_order(classes: Sequence[str], target: str, declared: Sequence[str] = ()) -> tuple[str, ...]:
    """The classes from the least to the most, if their factor or their names say so. Otherwise nothing."""
    if len(classes) >= LEAST_CLASSES and set(classes) <= set(declared):
        return tuple(level for level in declared if level in classes)
    names = [" ".join(name.casefold().replace("_", " ").split()) for name in classes]
    for places in (_by_number(names, target), *(_by_word(names, scale) for scale in _WORDS)):
        if len(set(places)) == len(classes) >= LEAST_CLASSES:
            return tuple(name for _, name in sorted(zip(places, classes, strict=True)))
    return ()


def declared_orders(frame: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """The levels of each column that is an ordered factor."""
    return {
        str(name).strip(): tuple(map(str, dtype.categories))
        for name, dtype in frame.select_dtypes("category").dtypes.items()
        if dtype.ordered
    }


def _by_number(names: list[str], target: str) -> list[tuple[int, str]]:
    """Clusters and subtypes are numbered too, so the names or their column must be those of a scale."""
    numbered = next((match for name in names if (match := _NUMBERED.fullmatch(name))), None)
    before_all = f"{numbered['scale'] or ''} 0".strip() if numbered else ""
    names = [before_all if name in ("normal", "healthy", "control") else name for name in names]
    found = [match for name in names if (match := _NUMBERED.fullmatch(name))]
    words = re.findall(r"[^\W\d_]{2,}", target.casefold())
    is_scale = any(re.fullmatch(_SCALE, word) or word.endswith(("stage", "grade")) for word in words)
    scales = {match["scale"] for match in found}
    if len(scales) > 1 or not (is_scale or (all(scales) and scales.isdisjoint("gft"))):
        return []
    return [(_ROMAN.get(match["number"]) or int(match["number"]), match["part"] or "") for match in found]


def _by_word(names: list[str], scale: Sequence[str]) -> list[tuple[int, str]]:
    bare = [_FILLER.sub("", name.replace("-", " ")).strip() for name in names]
    return [(place, "") for name in bare for place, words in enumerate(scale) if re.fullmatch(words, name)]
