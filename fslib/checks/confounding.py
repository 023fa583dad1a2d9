"""What follows the outcome and is not biology: the batch, and which values are missing."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.errors import listed
from fslib.findings import Finding, worded

SIGNIFICANT = 0.01
STRONG = 0.15  # the share of the outcome's variation that a batch accounts for, beyond chance
MOST_CLASSES = 100


def confounded_batches(data: Dataset, columns: Mapping[str, Sequence[str]]) -> Iterator[Finding]:
    sources = {f'The batch "{name}"': columns[name] for name in words.matching(list(columns), words.BATCH)}
    if data.batches:
        sources = {"The batch": data.batches}
    for source, cells in sources.items():
        known = np.array(cells) != ""
        names, batch = np.unique(np.array(cells)[known], return_inverse=True)
        if not 2 <= len(names) <= len(batch) / 2:
            continue
        if data.classes:
            evidence = _classes_by_batch(np.array(data.classes)[data.y[known]], names, batch)
        else:
            evidence = _variation_by_batch(data.kind.as_number(data.y[known]), batch)
        if evidence:
            yield worded(
                "batch_confounded",
                f"{source} is confounded with the outcome: {evidence}. A panel may detect the batch and not "
                "the biology. Validate by batch, and if the batches hardly overlap in outcome, measure "
                "mixed ones.",
            )


def _classes_by_batch(labels: np.ndarray, names: np.ndarray, batch: Ints) -> str | None:
    """The most lopsided batch, if the classes follow the batches."""
    classes, y = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        return None
    counts = np.zeros((len(names), len(classes)))
    np.add.at(counts, (batch, y), 1)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(y)
    excess = (counts - expected) / np.sqrt(expected)
    chi2 = (excess**2).sum()
    freedom = (len(names) - 1) * (len(classes) - 1)
    cramers_v_squared = (chi2 - freedom) / (len(y) * (min(counts.shape) - 1))
    follows = cramers_v_squared > STRONG and _p_value(chi2, freedom) < SIGNIFICANT
    one_class_each = (np.count_nonzero(counts, axis=1) == 1).all()
    if not (follows or one_class_each):
        return None
    i, k = np.unravel_index(excess.argmax(), counts.shape)
    return f'{counts[i, k]:g} of {counts[i].sum():g} samples in {names[i]} are "{classes[k]}"'


def _variation_by_batch(y: Floats, batch: Ints) -> str | None:
    """How much of the outcome the batches account for, if that is a lot."""
    if np.ptp(y) == 0:
        return None
    share = _share_between(y / np.ptp(y), batch)
    chi2 = share * (len(y) - 1)
    freedom = int(batch.max())
    if (chi2 - freedom) / len(y) > STRONG and _p_value(chi2, freedom) < SIGNIFICANT:
        return f"it accounts for {share:.0%} of the outcome's variation"
    return None


def missing_by_class(data: Dataset) -> Iterator[Finding]:
    if not 2 <= len(data.class_counts) <= MOST_CLASSES:
        return
    gappy = np.flatnonzero(np.isnan(data.values.sum(axis=0)))
    if not gappy.size:
        return
    _, y, sizes = np.unique(data.y, return_inverse=True, return_counts=True)
    gaps, share_of_sample = _count_gaps(data.values, gappy, y)
    follows = _gaps_follow_class(gaps, sizes)
    if follows.any():
        share_of_class = gaps[:, follows].mean(axis=1) / sizes
        where = listed(data.labels[j] for j in gappy[follows].tolist())
    else:
        share_of_class = np.bincount(y, share_of_sample) / sizes
        where = "the table as a whole"
        chi2 = len(y) * _share_between(share_of_sample, y)
        if np.ptp(share_of_class) <= 0.05 or _p_value(chi2, len(sizes) - 1) >= SIGNIFICANT / 10:
            return
    worst = list(data.class_counts)[share_of_class.argmax()]
    yield worded(
        "missing_by_class",
        f'Missing values follow the class in {where}: they are commonest in "{worst}". A panel may pick '
        "up how the samples were handled. Leave out features that are missing for technical reasons.",
    )


def _count_gaps(values: Floats, columns: Ints, y: Ints) -> tuple[Floats, Floats]:
    """The missing values of these columns by class, and the share of each sample that is missing."""
    gaps = np.zeros((y.max() + 1, values.shape[1]), np.int32)
    shares = np.empty(len(y))
    for i, row in enumerate(values):
        missing = np.isnan(row)
        gaps[y[i]] += missing
        shares[i] = np.count_nonzero(missing) / len(row)
    return gaps[:, columns].astype(float), shares


def _gaps_follow_class(gaps: Floats, sizes: Ints) -> np.ndarray:
    """For each column of `gaps`, whether the classes differ in it."""
    overall = gaps.sum(axis=0) / sizes.sum()
    by_class = gaps / sizes[:, None]
    chi2 = sizes @ (by_class - overall) ** 2 / np.maximum(overall * (1 - overall), 1e-12)
    # One gap in a tiny class is significant by the chi-squared approximation, and means nothing.
    large = (np.ptp(by_class, axis=0) >= 0.3) & (gaps.max(axis=0) >= 4)
    return large & (_p_value(chi2, len(sizes) - 1) < SIGNIFICANT / gaps.shape[1])


def _share_between(values: Floats, group: Ints) -> float:
    """The share of the values' variance that lies between the groups' means."""
    means = np.bincount(group, values) / np.bincount(group)
    return float(means[group].var() / max(values.var(), 1e-12))


def _p_value(chi2: Floats | float, freedom: int) -> Floats:
    from scipy.special import chdtrc  # slow to import, and most tables never need it

    return chdtrc(freedom, chi2)
