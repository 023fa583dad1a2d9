"""Several assays on the same samples. Each is a layer, and a feature's name starts with its layer's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from fslib.arrays import Ints
from fslib.errors import InputError
from fslib.findings import OpenQuestions

T = TypeVar("T")
WHOLE_LAYER = "layer"  # in a list of features, layer:NAME stands for all of that layer's


@dataclass(frozen=True)
class Layer:
    """What a Dataset of one table would say of its measurements."""

    name: str
    feature_kind: str = "features"
    platform: str | None = None
    quantity: str | None = None
    beside_cycles: tuple[str, ...] = ()


class Members(NamedTuple):
    """The features of one layer: their positions, and their names as their file has them."""

    columns: Ints
    names: tuple[str, ...]


def qualified(layer: str, name: str) -> str:
    return f"{layer}:{name}"


def layer_of(feature: str) -> str:
    return feature.partition(":")[0]


def own_name(feature: str) -> str:
    return feature.partition(":")[2]


def in_layer_only(by_feature: Mapping[str, T], layer: str) -> dict[str, T]:
    """The entries of one layer's features, under their own names."""
    return {own_name(name): entry for name, entry in by_feature.items() if layer_of(name) == layer}


def whole_layer(name: str) -> str:
    """The entry for `only` or `never` that means every feature of this layer."""
    return qualified(WHOLE_LAYER, name)


@contextmanager
def in_layer(name: str) -> Iterator[None]:
    """Say of any refusal which layer it is about."""
    try:
        yield
    except InputError as error:
        if name and not isinstance(error, OpenQuestions):
            error.args = (f'In "{name}": {error}',)
        raise


# Every fold of a validation asks about the same names.
@lru_cache(maxsize=16)
def members_of(features: tuple[str, ...]) -> dict[str, Members]:
    """The features of each layer, with the layers in name order."""
    places = defaultdict(list)
    names = defaultdict(list)
    for j, feature in enumerate(features):
        layer, _, name = feature.partition(":")
        places[layer].append(j)
        names[layer].append(name)
    return {layer: Members(np.array(places[layer]), tuple(names[layer])) for layer in sorted(places)}
