"""What follows from neighbouring rows of a time series being alike."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.models.splitter import Split, units

WIDEST_GAP = 0.1  # of the series, on each side of a test stretch
CAUTION = 1.4  # a short series understates its own autocorrelation; chosen by simulation


def with_gaps(data: Dataset, splits: list[Split]) -> list[Split]:
    """The splits without the training rows that adjoin a test stretch, and so share its outcome and drift.

    The gap lasts as long as the outcome remembers itself. A split that cannot spare the rows keeps them.
    """
    targets = _targets(data, data.model_classes)
    memory = max(_lags_while_positive(_autocorrelation(column)) for column in targets.T)
    gap = min(memory, int(WIDEST_GAP * len(targets)))
    unit = units(data)
    spaced = []
    for train, test in splits:
        apart = train[(train < test.min() - gap) | (train > test.max() + gap)]
        if _can_train(data, unit, targets, apart):
            spaced.append(Split(apart, test))
        else:
            spaced.append(Split(train, test))
    return spaced


def independent_rows(data: Dataset, classes: tuple[str, ...], predictions: Floats) -> float:
    """How many independent samples would tell as much as this series does (Bartlett 1935).

    Chance agreement between two series grows with the sum of the products of their autocorrelations. Here
    they are the outcome, and the part of the prediction that the outcome does not explain.
    """
    inflation = 1.0
    for target, prediction in zip(_targets(data, classes).T, predictions.T, strict=False):
        design = np.c_[np.ones(len(target)), target]
        noise = prediction - design @ np.linalg.lstsq(design, prediction)[0]
        of_target = _autocorrelation(target)
        of_noise = _autocorrelation(noise)
        lags = min(_lags_while_positive(of_target), _lags_while_positive(of_noise))
        inflation = max(inflation, 1 + CAUTION * 2 * float(of_target[:lags] @ of_noise[:lags]))
    return len(predictions) / inflation


def _targets(data: Dataset, classes: tuple[str, ...]) -> Floats:
    return data.kind.targets(data.coded(classes), len(classes) or 1)


def _can_train(data: Dataset, unit: Ints, targets: Floats, rows: Ints) -> bool:
    if not len(rows) or not np.ptp(targets[rows], axis=0).all():
        return False
    scarcest = data.kind.scarcest(data.y[rows], unit[rows], data.classes)
    return scarcest.units >= data.kind.least_units(2)


def _autocorrelation(series: Floats) -> Floats:
    """The autocorrelation at lags of 1, 2 and so on; 0 throughout for a constant."""
    spectrum = np.fft.rfft(series - series.mean(), 2 * len(series))
    covariance = np.fft.irfft(np.abs(spectrum) ** 2)[: len(series)]
    return covariance[1:] / (covariance[0] or 1)


def _lags_while_positive(autocorrelation: Floats) -> int:
    return int(np.argmax(np.append(autocorrelation, 0) <= 0))
