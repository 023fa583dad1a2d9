"""Numbers and phrases as a paper gives them."""

import math

from fslib.evaluation.wording import figure
from fslib.outcomes.records import Estimate
from fslib.report.methods.material import Material

NO_VALUE = "–"


def number(value: float) -> str:
    """Three significant digits, with no exponent unless the value is tiny."""
    if math.isnan(value):
        return NO_VALUE
    if math.isinf(value):
        return "∞"
    if 100 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value:z.3g}"


def with_ends(estimate: Estimate) -> str:
    """``0.81 (0.62 to 0.94)``, for a table whose heading names the interval."""
    value = figure(estimate.metric, estimate.value)
    return f"{value} ({figure(estimate.metric, estimate.low)} to {figure(estimate.metric, estimate.high)})"


def where_tested(material: Material) -> str:
    """What follows "in": the samples behind the headline."""
    if not material.analysis.test:
        return where_validated(material)
    if material.recipe.test_share:
        return "the held-out test set"
    return "the separate test set"


def where_validated(material: Material) -> str:
    if material.cohorts:
        return "cross-validation across cohorts"
    if material.data.batches:
        return "cross-validation across batches"
    if material.recipe.own_panel:
        return "cross-validation"
    return "nested cross-validation"
