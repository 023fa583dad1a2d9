"""Whether new samples suit a saved panel: measured alike, on its scale, and really new."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from fslib.arrays import Floats, Mask, has_decimals
from fslib.dataset.dataset import Dataset
from fslib.dataset.vocabulary import is_cycle
from fslib.errors import InputError, counted, listed
from fslib.evaluation.cohorts.alignment import OnScale
from fslib.models.saved import Refitted
from fslib.outcomes.survival.follow_up import DAYS, SUSPECT_RATIO, times
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.prognosis import Prognosis

LARGEST_LOGARITHM = 30
PLAINLY_RAW = 100
WIDE = 50  # features, from which a table as a whole shows its scale


def check_inputs(panel: Panel, data: Dataset) -> list[str]:
    """Warnings about the panel's features and covariates. Raises InputError if it cannot be applied."""
    inputs = panel.inputs(data)
    refuse_unusable(panel, inputs)
    return [*(() if panel.ratios else _gaps(inputs)), *_new_categories(panel, inputs)]


def check_scale(panel: Panel, data: Dataset, placed: OnScale) -> list[str]:
    """Warnings about the values of one table, as they were read and as they were `placed`."""
    if panel.ratios:
        return []
    warnings = [*_other_quantity(panel, data), *scale_advice(placed.panel, placed.data)]
    if placed.panel.transform != "none" and not data.text and (placed.data.values < 0).any():
        warnings.append("The new file has negative values, but the panel expects them before any logarithm.")
    if placed.done in ("cohort", "references") and not (panel.scale and panel.scale.aligned):
        with suppress(InputError):  # Aligning hides a slip, so look before it too.
            warnings += scale_advice(panel, data)
    return list(dict.fromkeys(warnings))


def _other_quantity(panel: Panel, data: Dataset) -> list[str]:
    if not panel.quantity or not data.quantity or panel.quantity.casefold() == data.quantity.casefold():
        return []
    if data.falls_with_abundance and is_cycle(panel.quantity):
        return []
    return [
        f'The panel was trained on "{panel.quantity}", but these samples were read as "{data.quantity}". '
        "Unless those are the same thing, the predictions are not valid: read the quantity "
        f'"{panel.quantity}".'
    ]


def trained_on(panel: Panel, data: Dataset, placed: OnScale) -> list[str]:
    """The training samples among these, which aligning may hide or reveal."""
    rows = _training_rows(placed.panel, placed.data)
    with suppress(InputError):
        rows = rows or _training_rows(panel, data)
    return [data.samples[row] for row in rows]


def refuse_unusable(panel: Panel, inputs: Dataset) -> None:
    blank = np.asarray(np.isnan(inputs.values).all(axis=0))
    changed = [
        name
        for j, name in enumerate(inputs.features)
        if (j in panel.encoder.categories) != (j in inputs.categories) and not blank[j]
    ]
    if changed:
        raise InputError(
            f"{listed(changed)} held numbers in one file and text in the other. Make them alike."
        )
    if blank.all():
        raise InputError(
            f"These samples have no values for the panel's features, such as {listed(inputs.features, 3)}."
        )


def _gaps(inputs: Dataset) -> list[str]:
    names = np.array(inputs.features)
    gaps = np.isnan(inputs.values)
    warnings = []
    if len(gaps) > 1 and gaps.all(axis=0).any():
        blank = listed(names[gaps.all(axis=0)])
        warnings.append(f"No sample has a value for {blank}, so expect the panel to do worse.")
    if gaps.any():
        where = listed(names[gaps.any(axis=0)])
        warnings.append(
            f"{counted(gaps.sum(), 'missing value')} in {where} took the training samples' fill value."
        )
    return warnings


def _new_categories(panel: Panel, inputs: Dataset) -> list[str]:
    warnings = []
    for j, categories in inputs.categories.items():
        known = panel.encoder.categories.get(j, categories)
        if new := [name for name in categories if name not in known]:
            warnings.append(
                f"{inputs.features[j]} has categories that training lacked, which count as missing: "
                f"{listed(new)}."
            )
    return warnings


def scale_advice(panel: Panel, data: Dataset) -> list[str]:
    """If the panel's own features are plainly on another scale, the likely cause and its remedy."""
    if panel.typical is None:
        return []
    encoder = panel.encoder
    inputs = panel.inputs(data)
    encoded = replace(encoder, usual=None).apply(inputs)  # winsorising would hide another scale
    mean, deviation = panel.typical
    measured = np.isnan(inputs.values).mean(axis=0) < 0.5
    judged = (encoder.indicates < 0) & (deviation > 0) & measured[encoder.owners]
    z = (encoded[:, judged] - mean[judged]) / deviation[judged]
    names = np.array(inputs.features)[encoder.owners[judged]]
    own = encoder.owners[judged] < len(panel.features)  # covariates have no logarithm
    high_in_training = ((mean + 2 * deviation) * encoder.spread + encoder.centre)[judged]
    if own.any() and _look_logged(panel, data, high_in_training[own], z[:, own]):
        return [
            "These values look like logarithms, but the panel was trained on raw values, which are on a very "
            "different scale. Give the values as they were before any logarithm."
        ]
    odd = _shifted_or_stretched(z)
    if not odd.any() or odd.mean() < 0.3:
        return []
    advice = "Check the units, the normalisation and whether logarithms were taken"
    trained_on_small = panel.transform == "none" and (high_in_training[odd] <= LARGEST_LOGARITHM).all()
    if trained_on_small and _high_value(panel, data) >= PLAINLY_RAW:
        advice = "They look raw, and the training values may have been logarithms. Put them on that scale"
    return [
        "These samples are on a very different scale from the training samples for "
        f"{listed(names[odd])}. {advice}."
    ]


def _shifted_or_stretched(z: Floats) -> Mask:
    """A cohort of one class may sit two standard deviations from the training mean, so the bar is higher."""
    most_shift = 3 if len(z) >= 5 else 5
    odd = np.abs(np.median(z, axis=0)) > most_shift
    if len(z) >= 10:
        odd |= (z.std(axis=0) > 4) | (z.std(axis=0) < 0.1)
    return odd


def _look_logged(panel: Panel, data: Dataset, high_in_training: Floats, z: Floats) -> bool:
    """Raw values are so skewed that their logarithms can lie within two standard deviations of their mean."""
    if _high_value(panel, data) > LARGEST_LOGARITHM:
        return False
    if not has_decimals(data.values).any():  # whole numbers are low counts
        return False
    if panel.transform == "log_cpm":
        return True
    if panel.transform == "log2":
        high_in_training = np.exp2(high_in_training) - 1
        if len(data.features) >= WIDE:
            return bool(high_in_training.max() > LARGEST_LOGARITHM or np.median(z) < -0.5)
    return z.size >= 3 and bool(np.mean(high_in_training >= PLAINLY_RAW) >= 0.3)


def _high_value(panel: Panel, data: Dataset) -> float:
    """A value that few of the file's exceed. A narrow table mixes units, so only the panel's count there."""
    if len(data.features) >= WIDE:
        values = data.values[:, :: len(data.features) // 2000 + 1]
    else:
        values = data.values[:, np.isin(data.features, panel.features)]
    return float(np.nanquantile(values, 0.98))


def _training_rows(panel: Panel, data: Dataset) -> list[int]:
    """The rows that were training samples.

    Without fingerprints, a panel still knows its training means, and some models their training rows.
    """
    encoded = panel.encoder.apply(panel.inputs(data))
    found = panel.fingerprints.found_in(data) if panel.fingerprints else None
    if found is not None:
        return found
    if panel.typical is not None and len(encoded) > 2:
        moments = np.array([encoded.mean(axis=0), encoded.std(axis=0)])
        if np.allclose(moments, panel.typical, rtol=1e-9, atol=1e-9):
            return list(range(len(encoded)))
    for member in panel.members:
        if isinstance(member.model, Refitted) and _are_all_different(member.model.X):
            known = {row.tobytes() for row in member.model.X.round(9)}
            rows = encoded[:, list(member.columns)].round(9)
            return [i for i, row in enumerate(rows) if row.tobytes() in known]
    return []


def _are_all_different(X: Floats) -> bool:
    """Whether the rows are told apart so finely that a new sample would not match one by chance."""
    return sum(len(np.unique(column)) > 0.8 * len(X) for column in X.T) >= 3


def in_training_unit(prognosis: Prognosis | None, data: Dataset) -> tuple[Dataset, list[str]]:
    """The samples with their follow-up in the panel's unit, and what must be said of their times."""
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
