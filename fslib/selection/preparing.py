"""The Preparation that a Spec asks for. It imports no model, since a job that only reads a file uses it."""

from dataclasses import replace

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import Preparation, after_pooling, suggest_preparation
from fslib.spec import PreparationOptions, Spec


def preparation_of(spec: Spec, data: Dataset) -> Preparation:
    """The suggested preparation, under the options that were given."""
    suggested = suggest_preparation(data)
    if spec.transform:  # Whoever names the scale gets it, and no normalisation that they did not name.
        suggested = replace(suggested, normalise="none")
    if spec.transform not in (None, suggested.transform):
        suggested = replace(suggested, min_detected=0.0)
    return after_pooling(data, replace(suggested, **spec.given_of(PreparationOptions)))
