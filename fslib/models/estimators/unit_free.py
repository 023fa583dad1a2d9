"""A support vector regressor that does not mind the outcome's units."""

from typing import Any, Self

import numpy as np
from sklearn.svm import SVR

from fslib.arrays import Floats


class UnitFreeSVR(SVR):
    """SVR's C and epsilon are in the outcome's units, so it is fitted to the standardised outcome."""

    def fit(self, X: Any, y: Any) -> Self:
        self.centre_ = np.mean(y)
        self.spread_ = np.std(y) or 1.0
        return super().fit(X, (np.asarray(y) - self.centre_) / self.spread_)

    def predict(self, X: Any) -> Floats:
        return super().predict(X) * self.spread_ + self.centre_
