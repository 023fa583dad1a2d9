"""New samples' follow-up, in the unit that a survival panel was trained in."""

from dataclasses import replace

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.outcomes.survival.follow_up import DAYS, SUSPECT_RATIO, times
from fslib.selection.panels.prognosis import Prognosis


def in_training_unit(prognosis: Prognosis | None, data: Dataset) -> tuple[Dataset, list[str]]:
    """The samples, and what must be said of their times."""
    if prognosis is None or data.follow_up is None or data.outcome is None:
        return data, []
    wanted = prognosis.follow_up.unit
    given = data.follow_up.unit
    if not (wanted and given):
        return data, _unlike_lengths(prognosis, data)
    if wanted == given:
        return data, []
    y = data.y.copy()
    y[:, 0] *= DAYS[given] / DAYS[wanted]
    converted = replace(data, outcome=y, follow_up=replace(data.follow_up, unit=wanted))
    return converted, [f"The new samples' times were converted from {given} to {wanted}, the panel's unit."]


def _unlike_lengths(prognosis: Prognosis, data: Dataset) -> list[str]:
    length = float(np.max(times(data.y)))
    if max(length, prognosis.longest) <= SUSPECT_RATIO * min(length, prognosis.longest):
        return []
    return [
        f"The times may be in different units: they run to {prognosis.longest:,.4g} in training, and to "
        f"{length:,.4g} in the new samples. If so, the C-index holds, but nothing at the horizon does, nor "
        "a recalibration. Convert the times, or put the unit in both columns' names, as in os_months."
    ]
