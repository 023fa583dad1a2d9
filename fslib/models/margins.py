"""From a linear model's scores to probabilities."""

import numpy as np
from scipy.special import softmax

from fslib.arrays import Floats


def from_margins(margins: Floats) -> Floats:
    """Probabilities from a margin for each class, or from the second class's alone."""
    margins = margins.reshape(len(margins), -1)
    if margins.shape[1] == 1:
        margins = np.c_[np.zeros(len(margins)), margins]
    return softmax(margins, axis=1)
