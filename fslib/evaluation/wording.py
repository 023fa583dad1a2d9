"""Figures and names as a sentence gives them."""

from collections.abc import Sequence

from fslib.catalogue import METRICS
from fslib.errors import listed
from fslib.outcomes.records import Estimate

SMALLEST_P = 0.001


def with_interval(estimate: Estimate) -> str:
    """``0.81 (95% interval 0.62 to 0.94)``."""
    value, low, high = (figure(estimate.metric, x) for x in (estimate.value, estimate.low, estimate.high))
    return f"{value} (95% interval {low} to {high})"


def figure(metric: str, value: float) -> str:
    return METRICS[metric].shown(value) if metric in METRICS else f"{value:z.2f}"


def metric_title(estimate: Estimate) -> str:
    return METRICS[estimate.metric].title


def p_value(p: float) -> str:
    return f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p = {p:.2g}"


def quoted(names: Sequence[str], conjunction: str = "and") -> str:
    """``"age", "sex" and "stage"``, or the first few and a count of the rest."""
    items = [f'"{name}"' for name in names]
    if len(items) < 2:
        return listed(items)
    most = 6
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
