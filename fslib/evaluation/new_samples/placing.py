"""New samples on a panel's scale, and how far their predictions can then be trusted."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from fslib.arrays import Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.logarithms import LARGEST_LOGARITHM, TOP_CT, UNITS
from fslib.dataset.preparing.scales import LEAST_TO_ALIGN
from fslib.dataset.vocabulary import is_cycle
from fslib.errors import InputError
from fslib.evaluation.cohorts.alignment import (
    OnScale,
    as_cohort,
    for_mix,
    joined,
    joining_order,
    put_on_scale,
)
from fslib.evaluation.new_samples.checks import refuse_unusable, scale_advice
from fslib.findings import OpenQuestions, question
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.ranges import Strays, believable_halves, strays

MOST_UNUSUAL = 0.3  # the share of the values


@dataclass(frozen=True)
class Adaptation:
    """How a panel is fitted to a new cohort. `put_on_scale` explains the first two."""

    align: str = "auto"
    reference_samples: tuple[str, ...] = ()
    recalibrate: bool = False  # on the samples whose outcome is known
    prevalence: float | None = None  # the share of cases among the new samples
    values: str | None = None  # for a panel of ratios, the samples' units
    is_test_set: bool = False  # whose figures are reported with what was done, and are for no patient

    @property
    def leaves_it_open(self) -> bool:
        """Whether it is for fslib to judge the scale, and to withhold what it cannot trust."""
        return self.align == "auto" and not self.reference_samples and not self.is_test_set

    @property
    def withholds_strays(self) -> bool:
        """Whether a single sample that lies far from the training ones gets only a score."""
        return self.align != "none" and not self.is_test_set


@dataclass(frozen=True)
class Placing:
    placed: OnScale
    outside: Mask  # samples × features, as placed: clearly outside all the training values
    untrusted: Mask  # the samples that get a score and no more
    shifted: tuple[str, ...] = ()  # the features that, as measured, were outside their usual range in most
    mix: float | None = None  # the share of cases that the samples were aligned for, if it was given
    has_only_order: bool = False  # that can be trusted, until they are recalibrated
    is_withheld: bool = False  # nor are they


def place(panel: Panel, data: Dataset, adaptation: Adaptation) -> Placing:
    """Put new samples on the panel's scale, and judge how far to trust them.

    `panel` has been followed to the names of `data`.
    """
    _check_prevalence(panel, adaptation.prevalence)
    if panel.ratios:
        return _of_ratios(panel, data, adaptation)
    if adaptation.values:
        raise InputError("Only a panel of ratios takes values in other units. Give them as in training.")
    _refuse_cts(panel, data)
    placed = put_on_scale(panel, data, adaptation.align, adaptation.reference_samples)
    refuse_unusable(placed.panel, placed.panel.inputs(placed.data))
    shifted: tuple[str, ...] = ()
    is_doubtful = bool(placed.differs)
    if placed.done in ("nothing", "training cohort"):
        as_measured = _strays(placed)
        shifted = tuple(compress(panel.features, as_measured.shifted))
        # Raw values are so skewed that their logarithms can lie within their range.
        can_be_slip = panel.transform == "none" or as_measured.unusual.mean() > MOST_UNUSUAL
        is_slip = can_be_slip and bool(scale_advice(placed.panel, placed.data))
        is_only_nearest = bool(placed.like) and placed.differs is None
        is_doubtful |= bool(shifted) or is_slip or is_only_nearest
        if is_doubtful and adaptation.leaves_it_open and len(data.samples) >= LEAST_TO_ALIGN:
            with suppress(InputError):
                placed = replace(as_cohort(panel, data), differs=placed.differs)
    mix = None
    if placed.done == "cohort" and adaptation.prevalence is not None and panel.scale and panel.scale.controls:
        mix = adaptation.prevalence
        placed = for_mix(panel, placed, mix)
    has_only_order = is_doubtful and adaptation.leaves_it_open and mix is None
    is_withheld = has_only_order and not adaptation.recalibrate
    found = _strays(placed)
    untrusted = is_withheld | (found.untrusted & adaptation.withholds_strays)
    return Placing(placed, found.outside, untrusted, shifted, mix, has_only_order, is_withheld)


def all_together(panel: Panel, layers: Mapping[str, Placing]) -> Placing:
    """The placings of a panel's layers as one. A doubt about any layer is a doubt about the predictions."""
    if not panel.layers:
        return layers[""]
    each = list(layers.values())
    return Placing(
        placed=joined(panel, {name: one.placed for name, one in layers.items()}),
        outside=np.hstack([one.outside for one in each])[:, joining_order(panel)],
        mix=next((one.mix for one in each if one.mix is not None), None),
        has_only_order=any(one.has_only_order for one in each),
        is_withheld=any(one.is_withheld for one in each),
        untrusted=np.any([one.untrusted for one in each], axis=0),
    )


def in_their_units(panel: Panel, data: Dataset, adaptation: Adaptation) -> Panel:
    """A panel of ratios, set to the units of these samples. Each is judged alone, and all must agree."""
    if panel.ratios is None or data.cohorts:
        return panel
    name = adaptation.values or ("ct" if data.falls_with_abundance else None)
    if name == "ct" and panel.ratios.may_be_ct:
        raise InputError(
            "The training values were taken as logarithms, but lay where Ct values do. If they were Ct "
            "values, select again with the quantity Ct, or every call would be reversed."
        )
    if name is None:
        measured = [row for row in data.values[:, panel.columns_in(data)] if not np.isnan(row).all()]
        guesses = Counter(map(panel.ratios.guess, measured)) or Counter(["log"])
        if len(guesses) == 1 or adaptation.is_test_set:
            name = guesses.most_common()[0][0]
    if name is None and adaptation.is_test_set:
        raise InputError(
            "The test file could hold Ct values or logarithms. Test the panel on it with Predict."
        )
    if name is None:
        raise OpenQuestions([question("prediction.units", *({"values": units} for units in UNITS))])
    return replace(panel, ratios=replace(panel.ratios, name=name))


def _of_ratios(panel: Panel, data: Dataset, adaptation: Adaptation) -> Placing:
    """Ratios have no scale to be put on. A sample needs a believable ratio for every pair."""
    if adaptation.align == "cohort" or adaptation.reference_samples:
        raise InputError("A panel of ratios takes each sample on its own, so there is nothing to align.")
    placed = OnScale(in_their_units(panel, data, adaptation), data)
    halves = placed.panel.inputs(data).values[:, : len(panel.features)]
    low, high = believable_halves(panel.ranges)
    unusable = ~((low <= halves) & (halves <= high))
    return Placing(placed, unusable, np.asarray(unusable.any(axis=1)) & adaptation.withholds_strays)


def _strays(placed: OnScale) -> Strays:
    panel = placed.panel
    values = panel.inputs(placed.data).values[:, : len(panel.features)]
    return strays(np.full((4, len(panel.features)), np.nan) if panel.ranges is None else panel.ranges, values)


def _refuse_cts(panel: Panel, data: Dataset) -> None:
    """A panel that was trained on a plain table of Ct values does not know it, but its ranges show it."""
    if not data.falls_with_abundance or is_cycle(panel.quantity) or panel.ranges is None or panel.normaliser:
        return
    if panel.transform != "none" or not TOP_CT[0] <= np.nanmax(panel.ranges, initial=0) <= LARGEST_LOGARITHM:
        raise InputError(
            "These are Ct values, which fall as a gene rises, and the panel's rose with it. Every prediction "
            "would be reversed. For qPCR, select a test for one patient: a panel of ratios."
        )


def _check_prevalence(panel: Panel, prevalence: float | None) -> None:
    if prevalence is None:
        return
    if len(panel.classes) != 2:
        raise InputError("A prevalence is for a panel of two classes. Recalibrate on known outcomes instead.")
    if not 0 <= prevalence <= 1:
        raise InputError(f"The prevalence is a share from 0 to 1, such as 0.05 for 5%, not {prevalence:g}.")
