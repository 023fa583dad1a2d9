"""A preparation in words: what was done to the values, and what a prediction will need."""

from collections.abc import Callable, Iterable

from fslib.dataset.preparing.normalisation import Normaliser, describe_normalisation
from fslib.dataset.preparing.preparation import TRANSFORMS, Preparation
from fslib.dataset.preparing.scales import LEAST_TO_ALIGN
from fslib.errors import counted, listed
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.panel_layers import each_layer
from fslib.selection.panels.training_scale import TrainingScale

AS_MEASURED = "Take each value as it was measured."
_SIZES = {
    "total": "the sample's total",
    "median": "the median of the sample's values above zero",
    "pqn": "the sample's median quotient against the training profile in model.json",
    "tmm": "the sample's total times its TMM factor against the training profile in model.json",
}


def describe_preparation(preparation: Preparation) -> str:
    """A few words, for a heading."""
    if preparation.layers:
        return "; ".join(f"{describe_preparation(own)} in {name}" for name, own in preparation.layers)
    if preparation.normalise == "none":
        return TRANSFORMS[preparation.transform]
    normalised = f"normalised by {describe_normalisation(preparation.normalise)}"
    if preparation.transform == "none" or preparation.normalise == "clr":
        return normalised
    return f"{TRANSFORMS[preparation.transform]}, {normalised}"


def prediction_needs(panel: Panel) -> str | None:
    """What must be measured in a new sample beyond the panel itself, if anything."""
    if panel.layers:
        return " ".join(_in_each_layer(panel, lambda part: filter(None, [prediction_needs(part)]))) or None
    if panel.scale and panel.scale.aligned:
        return (
            "The panel takes each feature in standard deviations from its cohort's mean. To predict, give "
            f"whole profiles: at least {LEAST_TO_ALIGN} samples of a new cohort, or any number that were "
            "measured like a training cohort."
        )
    normaliser = panel.normaliser
    own = f"not only the panel's {len(panel.features):,}"
    if normaliser is None and panel.transform == "log_cpm":
        return f"To predict, a new sample needs every gene's count, {own}, since they make up its total."
    if normaliser is None:
        return None
    if normaliser.method == "reference":
        return f"To predict, a new sample also needs {listed(normaliser.features, 12)}, to be normalised by."
    profile = counted(len(normaliser.features), "feature")
    return (
        f"To predict, a new sample needs its whole profile of {profile}, "
        f"{own}, since it is normalised by {describe_normalisation(normaliser.method)}."
    )


def detection_notes(panel: Panel) -> list[str]:
    """What an undetected value counts as, before anything else is done to it."""
    if panel.layers:
        return _in_each_layer(panel, detection_notes)
    limits = {name: panel.limits[name] for name in panel.features if name in panel.limits}
    if not limits:
        return []
    numbers = "; ".join(f"{name}, {limit.lower:z.6g} or {limit.upper:.6g}" for name, limit in limits.items())
    notes = [f"A value below or above the limits of detection counts as: {numbers}."]
    if panel.normaliser is not None:
        size = panel.normaliser.typical_size
        notes.append(f"To normalise such a value, use {size:.6g} in place of the sample's own figure.")
    return notes


def formula_notes(panel: Panel) -> list[str]:
    """How a measurement becomes the number that a formula takes, step by step."""
    if panel.layers:
        return _in_each_layer(panel, lambda part: formula_notes(part) or [AS_MEASURED])
    notes = []
    normaliser = panel.normaliser
    if normaliser is not None:
        notes.append(_normalisation_step(normaliser, panel.transform))
    if normaliser and (floors := [name for name in panel.features if name in normaliser.floors]):
        numbers = "; ".join(f"{name}, {normaliser.floors[name]:z.6g}" for name in floors)
        notes.append(f"Then raise any value to at least its floor: {numbers}.")
    if panel.transform != "none" and not (normaliser and _replaces_transform(normaliser, panel.transform)):
        then = "then " if normaliser else ""
        notes.append(f"Each measured feature {then}enters as {TRANSFORMS[panel.transform]}.")
    if panel.scale and panel.scale.aligned:
        notes += _alignment_steps(panel.scale)
    if needs := prediction_needs(panel):
        notes.append(needs)
    return notes


def about_layer(layer: str, sentence: str) -> str:
    """The sentence, said of one layer. The blank name is that of a study's only table."""
    return f"For {layer}: {sentence[0].lower()}{sentence[1:]}" if layer else sentence


def _in_each_layer(panel: Panel, say: Callable[[Panel], Iterable[str]]) -> list[str]:
    return [about_layer(name, text) for name, part in each_layer(panel).items() for text in say(part)]


def _alignment_steps(scale: TrainingScale) -> list[str]:
    steps = []
    used = [Preparation(cohort.transform, normalise=cohort.normalise) for cohort in scale.cohorts]
    if any(preparation != Preparation() for preparation in used):
        ways = "; or ".join(dict.fromkeys(map(describe_preparation, used)))
        steps.append(f"Take the cohort's values like those of a training cohort of their kind: {ways}.")
    steps.append(
        "From each feature, subtract its mean in the sample's cohort, and divide by its standard deviation "
        "there (with n, not n - 1)."
    )
    return steps


def _replaces_transform(normaliser: Normaliser, transform: str) -> bool:
    return normaliser.method == "clr" or transform == "log_cpm"


def _normalisation_step(normaliser: Normaliser, transform: str) -> str:
    size = _size_in_words(normaliser)
    if normaliser.logarithms and normaliser.method in ("reference", "clr"):
        return f"From each value, subtract {size}."
    if normaliser.logarithms:
        return f"From each value, subtract {size}, and add {normaliser.typical_size:.6g}."
    if normaliser.method == "clr":
        return f"Each value enters as log2(value / {size}), with {normaliser.least:.6g} in place of a zero."
    if transform == "log_cpm":
        factor = 1e6 * normaliser.typical_size / normaliser.typical_total
        return f"Each count enters as log2({factor:.6g} × count / size + 1), where the size is {size}."
    return f"Divide each value by {size}, and multiply by {normaliser.typical_size:.6g}."


def _size_in_words(normaliser: Normaliser) -> str:
    mean = "mean" if normaliser.logarithms else "geometric mean"
    if normaliser.method == "clr":
        return f"the sample's {mean}"
    if normaliser.method == "reference" and len(normaliser.features) == 1:
        return f"the sample's {normaliser.features[0]}"
    if normaliser.method == "reference":
        return f"the {mean} of the sample's {listed(normaliser.features, 12)}"
    if normaliser.method == "pqn" and normaliser.logarithms:
        return "the sample's median difference from the training profile in model.json"
    if normaliser.method == "median" and normaliser.logarithms:
        return "the sample's median"
    return _SIZES[normaliser.method]
