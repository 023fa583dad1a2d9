"""What a feature's test allows for."""

from dataclasses import dataclass

import numpy as np

from fslib.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Design:
    """Samples are compared only with others in their block, and at equal covariates."""

    blocks: Ints  # numbered from 0
    covariates: Floats  # samples × columns, without gaps


def gap_patterns(seen: Mask) -> tuple[Mask, Ints]:
    """The distinct columns of `seen`, and which of them each feature has. Those alike share their work."""
    packed = np.ascontiguousarray(np.packbits(seen, axis=0).T)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, pattern_of = np.unique(keys, return_index=True, return_inverse=True)
    return seen[:, first], pattern_of
