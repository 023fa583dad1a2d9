"""Whether the samples of one outcome simply hold more of everything."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fslib.arrays import Floats
from fslib.checks.associations import association, outcome_terms
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing import sizes
from fslib.dataset.preparing.normalisation import describe_normalisation, holds_logarithms, numeric_features
from fslib.dataset.preparing.preparation import Preparation, fitting_normalisation, shares_one_unit
from fslib.findings import Finding, note, warning

_LEAST_SAMPLES = 4
_LEAST_FOLD = 1.2
_LEAST_FOLLOWING = 2 / 3
_PROBED = 2000


@dataclass(frozen=True)
class TotalsShift:
    """How the samples' totals follow the outcome."""

    expected: Floats  # each sample's log2 total, as its outcome alone predicts it
    following: float  # the share of the features that go up and down with the totals


def totals_shift(data: Dataset) -> TotalsShift | None:
    """The evidence, if the totals follow the outcome clearly and most features follow with them."""
    if data.outcome is None or not shares_one_unit(data):
        return None
    levels = log_totals(data)
    known = np.isfinite(levels)
    if known.sum() < _LEAST_SAMPLES:
        return None
    design = outcome_terms(data)
    if not association(levels[known, None], design[known], design[known, :1], known.sum()).is_clear:
        return None
    expected = design @ np.linalg.lstsq(design[known], levels[known])[0]
    if np.ptp(np.quantile(expected, [0.05, 0.95])) < np.log2(_LEAST_FOLD):
        return None
    following = _share_following(data, expected)
    return TotalsShift(expected, following) if following >= _LEAST_FOLLOWING else None


def check_totals(data: Dataset) -> Iterator[Finding]:
    if data.platform == "qPCR":
        yield note("reference_genes")
    shift = totals_shift(data)
    if shift is None:
        return
    method = fitting_normalisation(data)
    facts = {"following": shift.following, "features": len(data.features), **_contrast(data, shift)}
    yield warning("totals", {"normalise": method}, method=describe_normalisation(method), **facts)


def with_findings_under(data: Dataset, preparation: Preparation) -> Dataset:
    """The data, with the warning about totals turned into a note if this preparation answers it."""
    findings = tuple(_under(found, preparation) for found in data.findings)
    return data if findings == data.findings else replace(data, findings=findings)


def _under(finding: Finding, preparation: Preparation) -> Finding:
    is_evened = preparation.of(finding.facts.get("layer", "")).evens_out_samples
    if finding.kind == "totals" and finding.warning and is_evened:
        return replace(finding, id="totals.evened", level="note", answers=())
    return finding


def log_totals(data: Dataset) -> Floats:
    """Each sample's log2 total. Of values that are logarithms already, the mean stands for the total."""
    if holds_logarithms(data):
        return sizes.row_means(data.values, numeric_features(data))
    return np.log2(sizes.positive(sizes.totals(data.values, numeric_features(data))))


def _share_following(data: Dataset, expected: Floats) -> float:
    columns = np.flatnonzero(numeric_features(data))
    by_feature = data.values[:, columns[:: len(columns) // _PROBED + 1]].T
    centred = np.nan_to_num(by_feature - sizes.row_means(by_feature)[:, None])
    slopes = centred[centred.any(axis=1)] @ (expected - expected.mean())
    return float((slopes > 0).sum() / max(len(slopes), 1))


def _contrast(data: Dataset, shift: TotalsShift) -> dict[str, object]:
    if not data.class_counts:
        return {"target": data.target}
    return {
        "highest": data.classes[data.y[shift.expected.argmax()]],
        "lowest": data.classes[data.y[shift.expected.argmin()]],
        "gap": float(np.ptp(shift.expected)),
        "logarithms": holds_logarithms(data),
    }
