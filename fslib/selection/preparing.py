"""The Preparation that a Spec asks for. It imports no model, since a job that only reads a file uses it."""

import re
from collections.abc import Mapping
from typing import Any

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import Preparation, adapted_preparation, suggest_preparation
from fslib.errors import InputError, listed
from fslib.spec import PreparationOptions, Spec


def preparation_of(spec: Spec, data: Dataset) -> Preparation:
    """The suggested preparation, under the options that were given."""
    return with_options(suggest_preparation(data), spec.given_of(PreparationOptions), data)


def with_options(chosen: Preparation, options: Mapping[str, Any], data: Dataset) -> Preparation:
    """The preparation under these options, of which two may name layers."""
    by_layer = {
        name: _by_layer(options[name], data) for name in ("normalise", "transform") if name in options
    }
    given = {name: value for name, value in options.items() if name not in by_layer}
    for layer in data.layer_names or ("",):
        own = {name: values[layer] for name, values in by_layer.items() if layer in values}
        if "transform" in own:  # Whoever names the scale gets it, and no normalisation unless named.
            own.setdefault("normalise", "none")
            if own["transform"] != chosen.of(layer).transform:
                chosen = chosen.changed(layer, min_detected=0.0)
        chosen = chosen.changed(layer, **own, **given)
    return adapted_preparation(data, chosen)


def _by_layer(choice: str, data: Dataset) -> dict[str, str]:
    """A choice for every layer, or one for each that is named, as in ``rna=tmm,protein=median``."""
    if not data.layers or "=" not in choice:
        return dict.fromkeys(data.layer_names or ("",), choice)
    before, *parts = re.split(rf"(?:^|,) *({'|'.join(map(re.escape, data.layer_names))})=", choice)
    if before:
        raise InputError(f'"{choice}" does not start with a layer. They are {listed(data.layer_names, 12)}.')
    return dict(zip(parts[::2], parts[1::2], strict=True))
