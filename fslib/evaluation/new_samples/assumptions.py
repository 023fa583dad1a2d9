"""What was done about new samples' scale, and what that assumes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.logarithms import UNITS
from fslib.dataset.preparing.scales import LEAST_TO_ALIGN
from fslib.errors import InputError, counted, listed
from fslib.evaluation.new_samples.placing import Adaptation, Placing
from fslib.findings import Finding, warning
from fslib.selection.panels.panel import Panel

UNLIKE_MIX = 0.2  # the gap between a class's assumed share of the new samples and its known one
ENOUGH_REFERENCES = 10
_DIFFERS = (
    "By the features outside the panel, these samples are on a different scale from the training samples."
)
_UNCHECKED = (
    "The scale could not be checked in full, since the file has too few features from outside the panel."
)


class ScaleRemark(NamedTuple):
    text: str = ""
    mark: str = ""  # of a warning, for each row of the predictions, which may be passed on without the text


def scale_remark(panel: Panel, placing: Placing, adaptation: Adaptation) -> ScaleRemark:
    """What to say of the samples' scale: nothing, if there was nothing to judge and nothing was done."""
    placed = placing.placed
    if units := placed.panel.ratios:
        return ScaleRemark(f"The values were taken as {UNITS[units.name]}, and each sample on its own.")
    seen = _seen(placing)
    if placing.is_withheld:
        return ScaleRemark(f"{seen or _UNCHECKED} {_withheld(panel, placing)}", "scores only: scale in doubt")
    if placed.done == "cohort":
        mark = "aligned as a cohort" + ("" if placing.mix is None else f" with {_percent(placing.mix)} cases")
        return ScaleRemark(f"{seen} {_aligned_as_cohort(panel, placing, adaptation)}".strip(), mark)
    if placed.done == "references":
        text = _aligned_on_references(panel, len(set(adaptation.reference_samples)))
        return ScaleRemark(text, "aligned on reference samples")
    if seen:
        why = "As you asked, they were" if adaptation.align == "none" else "They were"
        trust = "" if adaptation.recalibrate else ", so do not trust the predictions"
        return ScaleRemark(f"{seen} {why} not aligned{trust}.", "not aligned: on another scale")
    if placed.differs is False:
        like = f'the scale of the training cohort "{placed.like}"' if placed.like else "the training scale"
        return ScaleRemark(
            f"These samples are on {like}, so each was predicted on its own, without alignment."
        )
    if placed.like:
        text = (
            f"{_UNCHECKED} The samples were not aligned, but taken to be measured like the training cohort "
            f'"{placed.like}", which they are nearest to. If they were not, do not trust the predictions.'
        )
        return ScaleRemark(text, "not aligned: scale unchecked")
    if panel.scale and panel.scale.reference_features and placed.data.cohorts is None:
        return ScaleRemark(f"{_UNCHECKED} They were not aligned, so they must be measured as in training.")
    return ScaleRemark()


def stray_warnings(placing: Placing) -> Iterator[Finding]:
    """About the single samples that get no prediction."""
    rows = np.flatnonzero(placing.untrusted)
    if len(rows) and not placing.is_withheld:
        placed = placing.placed
        features = np.array(placed.panel.features)[placing.outside[rows].any(axis=0)].tolist()
        name = "prediction.unpaired" if placed.panel.ratios else "prediction.outside"
        yield warning(name, samples=[placed.data.samples[i] for i in rows], markers=features)


def check_references(panel: Panel, known: Dataset, references: tuple[str, ...]) -> None:
    """Against the outcomes in their own file."""
    rows = np.flatnonzero(np.isin(known.samples, references))
    if not panel.classes or not known.classes or not len(rows):
        return
    classes = np.array(known.classes)[known.y[rows]]
    if len(panel.classes) == 2 and (wrong := classes != panel.classes[0]).any():
        named = listed(
            f'{known.samples[i]} is "{name}"' for i, name in zip(rows[wrong], classes[wrong], strict=True)
        )
        raise InputError(
            f'Reference samples must be of the class "{panel.classes[0]}", but {named}. Name others, or give '
            f'the share of "{panel.classes[1]}" as the prevalence.'
        )
    if len(panel.classes) > 2 and len(rows) == len(set(references)) and len(set(classes)) == 1:
        raise InputError(
            f'Reference samples must be a mix like the training one, but these are all "{classes[0]}".'
        )


def unlike_mix(panel: Panel, known: Dataset, mix: float | None) -> list[str]:
    """A warning for an aligned cohort whose outcomes show that the assumption failed."""
    shares = panel.shares if mix is None else (1 - mix, mix)
    for name, assumed in reversed(list(zip(panel.classes, shares, strict=True))):
        share = known.class_counts.get(name, 0) / len(known.samples)
        if abs(share - assumed) > UNLIKE_MIX:
            return [
                f'"{name}" is {share:.0%} of the known outcomes here, and the alignment assumed '
                f"{assumed:.0%}. Do not trust the calls or probabilities."
            ]
    return []


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def _seen(placing: Placing) -> str:
    sentences = [_DIFFERS] if placing.placed.differs else []
    if placing.shifted:
        sentences.append(
            f"In most of them, {listed(placing.shifted, 30)} lay outside the usual range in training."
        )
    return " ".join(sentences)


def _withheld(panel: Panel, placing: Placing) -> str:
    remedies = []
    if placing.placed.done == "cohort":
        if panel.scale and panel.scale.controls:
            remedies.append(f'give the share of "{panel.classes[1]}" among them')
        remedies.append("say that their mix of patients is like the training one")
    if panel.scale or len(panel.classes) != 2:
        remedies.append(f"name reference samples that are like {panel.reference_class}")
    remedies.append("put the values on the training scale")
    return (
        "So each has only a score, which orders it among the others. For predictions, "
        f"{listed(remedies, conjunction='or')}."
    )


def _aligned_as_cohort(panel: Panel, placing: Placing, adaptation: Adaptation) -> str:
    sentences = [
        "They were aligned: each feature was standardised within this cohort, without using any outcome."
    ]
    if placing.mix is not None:
        sentences.append(f'That rests on {_percent(placing.mix)} of them being "{panel.classes[1]}".')
    elif not adaptation.recalibrate:
        mix = listed(f"{share:.0%} {name}" for name, share in zip(panel.classes, panel.shares, strict=True))
        sentences += [
            f"That assumes a mix of patients like the training one{f' ({mix})' if mix else ''}.",
            "If the mix differs, the order of the samples holds but the predictions do not.",
        ]
    if len(placing.placed.data.samples) < LEAST_TO_ALIGN:
        sentences.append(f"With under {LEAST_TO_ALIGN} samples the alignment is rough in any case.")
    return " ".join(sentences)


def _aligned_on_references(panel: Panel, count: int) -> str:
    text = (
        f"The samples were aligned on {counted(count, 'reference sample')}. That assumes that the references "
        f"are like {panel.reference_class}, and were measured with the others. They do not count in the "
        "performance."
    )
    if count < ENOUGH_REFERENCES:
        return f"{text} With under {ENOUGH_REFERENCES} references the alignment is rough."
    return text
