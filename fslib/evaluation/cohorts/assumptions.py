"""What was done about new samples' scale, and what that assumes."""

from dataclasses import dataclass

from fslib.dataset.dataset import Dataset
from fslib.dataset.scales import LEAST_TO_ALIGN
from fslib.errors import counted, listed
from fslib.evaluation.cohorts.alignment import OnScale
from fslib.selection.panel import Panel

UNLIKE_MIX = 0.2  # the gap between a class's shares of the training samples and of the new ones
ENOUGH_REFERENCES = 10
_DIFFERS = (
    "By the features outside the panel, these samples are on a different scale from the training samples."
)
_REMEDIES = (
    "align on known controls (--reference-samples), or recalibrate on some known outcomes (--recalibrate)"
)


@dataclass(frozen=True)
class ScaleRemark:
    text: str
    warning: bool = False
    mark: str = ""  # for each row of the predictions, which may be passed on without the text


def scale_remark(panel: Panel, placed: OnScale, align: str, references: int) -> ScaleRemark | None:
    """None if there was nothing to judge and nothing was done."""
    if placed.done == "cohort":
        return ScaleRemark(_aligned_as_cohort(panel, placed), True, "aligned as a cohort")
    if placed.done == "references":
        return ScaleRemark(_aligned_on_references(panel, references), True, "aligned on reference samples")
    if placed.differs:
        return ScaleRemark(_left_on_another_scale(placed, align), True, "not aligned: on another scale")
    if placed.differs is False:
        like = f'the scale of the training cohort "{placed.like}"' if placed.like else "the training scale"
        return ScaleRemark(
            f"These samples are on {like}, so each was predicted on its own, without alignment."
        )
    unchecked = "The scale could not be checked, since the file has too few features from outside the panel."
    if placed.like:
        text = (
            f"{unchecked} The samples were not aligned, but taken to be measured like the training cohort "
            f'"{placed.like}", which they are nearest to. If they were not, do not trust the predictions: '
            "use --align cohort for a whole cohort, or --reference-samples."
        )
        return ScaleRemark(text, True, "not aligned: scale unchecked")
    if panel.scale and panel.scale.witnesses and placed.data.cohorts is None:
        return ScaleRemark(f"{unchecked} They were not aligned, so they must be measured as in training.")
    return None


def _aligned_as_cohort(panel: Panel, placed: OnScale) -> str:
    mix = listed(f"{share:.0%} {name}" for name, share in zip(panel.classes, panel.shares, strict=True))
    sentences = [_DIFFERS] if placed.differs else []
    sentences += [
        "They were aligned: each feature was standardised within this cohort, without using any outcome.",
        f"That assumes a mix of patients like the training one{f' ({mix})' if mix else ''}.",
        "If the mix differs, as in a cohort of cases only, the order of the samples holds but the "
        f"predictions do not: {_REMEDIES}.",
    ]
    if len(placed.data.samples) < LEAST_TO_ALIGN:
        sentences.append(f"With under {LEAST_TO_ALIGN} samples the alignment is rough in any case.")
    return " ".join(sentences)


def _aligned_on_references(panel: Panel, count: int) -> str:
    like = "the training samples as a whole"
    if len(panel.classes) == 2:
        like = f'the training samples of the class "{panel.classes[0]}"'
    text = (
        f"The samples were aligned on {counted(count, 'reference sample')}. That assumes that the references "
        f"are like {like}, and were measured with the others. They do not count in the performance."
    )
    if count < ENOUGH_REFERENCES:
        return f"{text} With under {ENOUGH_REFERENCES} references the alignment is rough."
    return text


def _left_on_another_scale(placed: OnScale, align: str) -> str:
    if align == "none":
        why = "As you asked, they were not aligned"
    elif len(placed.data.samples) < LEAST_TO_ALIGN:
        why = f"Under {LEAST_TO_ALIGN} samples are too few to align as a cohort"
    else:
        why = "They were not aligned"
    return (
        f"{_DIFFERS} {why}, so do not trust the predictions. Put the values on the training scale, or "
        "measure known controls beside them and align on those (--reference-samples)."
    )


def unlike_mix(panel: Panel, known: Dataset) -> list[str]:
    """For an aligned cohort whose outcomes show that the assumption failed."""
    for name, trained in reversed(list(zip(panel.classes, panel.shares, strict=True))):
        share = known.class_counts.get(name, 0) / len(known.samples)
        if abs(share - trained) > UNLIKE_MIX:
            return [
                f'"{name}" is {share:.0%} of the known outcomes here, against {trained:.0%} in training, so '
                f"the alignment's assumption fails. Do not trust the calls or probabilities: {_REMEDIES}."
            ]
    return []
