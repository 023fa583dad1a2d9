"""Made-up studies with a known truth, for interval_coverage.py."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import lfilter

from fslib import Dataset
from fslib.arrays import Floats, Ints

BLOCK = 10  # features that are correlated with one another
IN_BLOCK = 0.3
IN_PATIENT = 0.7
FRESH = 4000  # samples on which the truth is measured


@dataclass(frozen=True)
class Patients:
    """Independent patients, perhaps measured several times each."""

    patients: tuple[int, ...]  # in each class; a single number stands for a numeric outcome
    genes: int = 0  # planted, each in a block of its own
    effect: float = 0.0  # in standard deviations, for a class or for a unit of the outcome
    replicates: int = 1
    features: int = 300
    mistyped: bool = False  # one cell of the first gene is 10 to 10,000 standard deviations out

    def study(self, rng: np.random.Generator) -> Dataset:
        data = self._draw(rng, scale=1, replicates=self.replicates)
        if not self.mistyped:
            return data
        values = data.values.copy()
        typed = rng.choice([-1, 1]) * 10 ** rng.uniform(1, 4)
        values[rng.integers(len(values)), data.features.index("x0")] = typed
        return replace(data, values=values)

    def fresh(self, rng: np.random.Generator) -> list[Dataset]:
        return [self._draw(rng, scale=FRESH // sum(self.patients), replicates=1)]

    def _draw(self, rng: np.random.Generator, scale: int, replicates: int) -> Dataset:
        classes = len(self.patients)
        count = scale * sum(self.patients)
        if classes > 1:
            y = np.arange(classes).repeat(scale * np.array(self.patients))
        else:
            y = rng.normal(size=count)
        patient = np.arange(count).repeat(replicates)
        y = y[patient]
        X = _noise(rng, count, self.features)[patient]
        groups = None
        if replicates > 1:
            X = IN_PATIENT**0.5 * X + (1 - IN_PATIENT) ** 0.5 * _noise(rng, len(y), self.features)
            groups = patient
        _plant(X, y, classes, self.genes, self.effect)
        return _dataset(X, y, classes, groups).in_order()


@dataclass(frozen=True)
class Sites:
    """Batches that each shift every feature. The truth is the performance at many new sites."""

    sizes: tuple[int, ...]
    classes: int = 2  # 1 stands for a numeric outcome
    genes: int = 0
    effect: float = 0.0
    disagreement: float = 0.0  # the standard deviation of the effect between sites
    features: int = 50

    def study(self, rng: np.random.Generator) -> Dataset:
        sites = [self._site(rng, size) for size in self.sizes]
        X = np.vstack([site.values for site in sites])
        y = np.concatenate([site.y for site in sites])
        batches = tuple(f"site {i}" for i, size in enumerate(self.sizes) for _ in range(size))
        return replace(_dataset(X, y, self.classes), batches=batches).in_order()

    def fresh(self, rng: np.random.Generator) -> list[Dataset]:
        return [self._site(rng, 60) for _ in range(FRESH // 60)]

    def _site(self, rng: np.random.Generator, size: int) -> Dataset:
        y = np.arange(size) % self.classes if self.classes > 1 else rng.normal(size=size)
        X = _noise(rng, size, self.features) + rng.normal(0, 0.3, self.features)
        _plant(X, y, self.classes, self.genes, rng.normal(self.effect, self.disagreement))
        return _dataset(X, y, self.classes)


@dataclass(frozen=True)
class Series:
    """Rows in time order, whose features drift. The truth is the performance in stretches of new series."""

    rows: int
    memory: float  # the correlation of neighbouring rows; 1 is a random walk
    run: int = 0  # rows before the class changes; 0 stands for a numeric outcome, which drifts too
    classes: int = 2
    effect: float = 0.0  # of one marker, whose own noise has a memory of at most 0.9
    jitter: float = 0.0  # independent noise on top of the drift
    features: int = 30

    def study(self, rng: np.random.Generator) -> Dataset:
        classes = self.classes if self.run else 1
        if self.run:
            y = np.arange(self.rows) // self.run % classes
        else:
            y = _drift(rng, self.rows, 1, self.memory)[:, 0]
        X = _drift(rng, self.rows, self.features, self.memory)
        X += self.jitter * rng.normal(size=X.shape)
        if self.effect:
            X[:, :1] = _drift(rng, self.rows, 1, min(self.memory, 0.9))
            X[:, 0] += self.effect * y
        return replace(_dataset(X, y, classes), ordered=True).in_order()

    def fresh(self, rng: np.random.Generator) -> list[Dataset]:
        series = [self.study(rng) for _ in range(FRESH // self.rows)]
        return [data.take(rows) for data in series for rows in np.array_split(np.arange(self.rows), 5)]


def _noise(rng: np.random.Generator, rows: int, features: int) -> Floats:
    shared = rng.normal(size=(rows, features // BLOCK)).repeat(BLOCK, axis=1)
    return IN_BLOCK**0.5 * shared + (1 - IN_BLOCK) ** 0.5 * rng.normal(size=(rows, features))


def _drift(rng: np.random.Generator, rows: int, features: int, memory: float) -> Floats:
    steps = rng.normal(size=(rows, features))
    steps[1:] *= 0.2 if memory == 1 else np.sqrt(1 - memory**2)
    return lfilter([1], [1, -memory], steps, axis=0)


def _plant(X: Floats, y: np.ndarray, classes: int, genes: int, effect: float) -> None:
    for gene in range(genes):
        X[:, gene * BLOCK] += effect * (y == gene % classes if classes > 1 else y)


def _dataset(X: Floats, y: np.ndarray, classes: int, groups: Ints | None = None) -> Dataset:
    return Dataset.from_arrays(X, y, groups=groups, task="classification" if classes > 1 else "regression")
