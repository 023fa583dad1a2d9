"""Whether the features were already picked by this outcome, which no validation can undo."""

import numpy as np
import pandas as pd

from fslib.arrays import Floats
from fslib.checks.associations import indicators, outcome_terms, p_of_each, residuals
from fslib.checks.totals import totals_shift
from fslib.dataset import vocabulary as words
from fslib.dataset.clinical import outcomes_in_each
from fslib.dataset.dataset import Dataset
from fslib.dataset.near_identical import profiles
from fslib.dataset.preparing.preparation import suggest_preparation

LEAST_FEATURES = 10
LIKE_NOISE = 0.25  # three quarters of the features that mean nothing have a larger p-value
MOST_LIKE_NOISE = 0.03  # of the features, since a filtered table may keep a few others for reference
MOST_IN_COMMON = 0.8  # of the variance, above which the features are one measurement made many times
ALL_ONE_WAY = 0.9  # of the features, as under a dilution, which the review has a check for
PLAINLY_REAL = 1e-6  # a median p-value that no filter on noise reaches
SMALL_PANEL = 1000  # features, among which the reference genes count for something
_HOUSEKEEPING = "gapdh|actb|b2m|hprt1?|rplp0|tbp|gusb|ppia|pgk1|ubc|ywhaz|sdha|rpl13a|tfrc|18s|u6"


def largest_p_if_prefiltered(data: Dataset) -> float | None:
    """The features' largest p-value, if hardly any of them looks like noise."""
    if len(data.features) <= SMALL_PANEL:
        data = data.select(np.flatnonzero(~words.matches(data.features, _HOUSEKEEPING)))
    values = profiles(data, even_depth=False)
    if values.shape[1] < LEAST_FEATURES:
        return None
    outcome = outcome_terms(data)
    p_values = _least_p(data, values, outcome)
    if suggest_preparation(data).transform == "log_cpm" and (evened := profiles(data)).shape == values.shape:
        p_values = np.minimum(p_values, _least_p(data, evened, outcome))
    if (p_values > LIKE_NOISE).mean() > MOST_LIKE_NOISE:
        return None
    if len(data.class_counts) > 2 and np.median(p_values) < PLAINLY_REAL:  # as among several tissues
        return None
    if (shift := totals_shift(data)) and shift.following > ALL_ONE_WAY:
        return None
    variances = np.linalg.svd(residuals(values, outcome), compute_uv=False) ** 2
    if variances[0] > MOST_IN_COMMON * variances.sum():
        return None
    return float(p_values.max())


def _least_p(data: Dataset, values: Floats, outcome: Floats) -> Floats:
    """The test that picked the features is not known, so each has its best of the usual ones."""
    constant = outcome[:, :1]
    tests = [
        p_of_each(values, outcome, constant),
        p_of_each(pd.DataFrame(values).rank().to_numpy(), outcome, constant),
    ]
    patients = outcomes_in_each(data.groups or data.samples, data.y)
    is_paired = (patients > 1).mean() > 0.5
    if data.groups and is_paired and len(patients) <= 500:
        tests.append(p_of_each(values, outcome, indicators(data.groups)))
    return np.min(tests, axis=0)
