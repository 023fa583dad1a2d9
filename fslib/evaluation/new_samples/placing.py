"""New samples on a panel's scale, and how far their predictions can then be trusted."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from fslib.arrays import Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.logarithms import LARGEST_LOGARITHM
from fslib.dataset.scales import LEAST_TO_ALIGN
from fslib.errors import InputError
from fslib.evaluation.cohorts.alignment import OnScale, as_cohort, for_mix, put_on_scale
from fslib.evaluation.new_samples.checks import refuse_unusable, scale_advice
from fslib.selection.panel import Panel
from fslib.selection.ranges import Strays, strays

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


@dataclass(frozen=True)
class Placing:
    placed: OnScale
    shifted: tuple[str, ...]  # the features that, as measured, lay outside their usual range in most samples
    strays: Strays  # as placed
    mix: float | None  # the share of cases that the samples were aligned for, if it was given
    is_withheld: bool  # nothing but the order of the samples can be trusted
    untrusted: Mask  # the samples that get a score and no more


def place(panel: Panel, data: Dataset, adaptation: Adaptation) -> Placing:
    """`panel` has been followed to the names of `data`."""
    _check_prevalence(panel, adaptation.prevalence)
    if panel.ratios:
        return _of_ratios(panel, data, adaptation)
    if adaptation.values:
        raise InputError("Only a panel of ratios takes values in other units. Give them as in training.")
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
    is_withheld = is_doubtful and adaptation.leaves_it_open and mix is None and not adaptation.recalibrate
    found = _strays(placed)
    is_judged = adaptation.align != "none" and not adaptation.is_test_set
    return Placing(placed, shifted, found, mix, is_withheld, is_withheld | (found.untrusted & is_judged))


def in_their_units(panel: Panel, data: Dataset, said: str | None) -> Panel:
    """A panel of ratios, set to the units of these samples."""
    if panel.ratios is None or data.cohorts:
        return panel
    part = data.select(panel.columns_in(data))
    name = said or panel.ratios.in_new_samples(part)
    return replace(panel, ratios=replace(panel.ratios, name=name))


def _of_ratios(panel: Panel, data: Dataset, adaptation: Adaptation) -> Placing:
    """Ratios have no scale to be put on. A sample needs every value, in its cohort's units."""
    if adaptation.align == "cohort" or adaptation.reference_samples:
        raise InputError("A panel of ratios takes each sample on its own, so there is nothing to align.")
    placed = OnScale(in_their_units(panel, data, adaptation.values), data)
    assert placed.panel.ratios
    values = data.values[:, panel.columns_in(data)]
    unusable = np.isnan(values)
    if placed.panel.ratios.name != "raw":
        unusable |= np.abs(values) > LARGEST_LOGARITHM
    found = Strays(np.zeros(len(panel.features), bool), unusable, unusable, np.asarray(unusable.any(axis=1)))
    return Placing(placed, (), found, None, False, found.untrusted & (not adaptation.is_test_set))


def _strays(placed: OnScale) -> Strays:
    panel = placed.panel
    values = panel.inputs(placed.data).values[:, : len(panel.features)]
    return strays(np.full((4, len(panel.features)), np.nan) if panel.ranges is None else panel.ranges, values)


def _check_prevalence(panel: Panel, prevalence: float | None) -> None:
    if prevalence is None:
        return
    if len(panel.classes) != 2:
        raise InputError("A prevalence is for a panel of two classes. Recalibrate on known outcomes instead.")
    if not 0 <= prevalence <= 1:
        raise InputError(f"The prevalence is a share from 0 to 1, such as 0.05 for 5%, not {prevalence:g}.")
