"""Which layer each feature of a Table belongs to, and a Dataset that is taken apart or put together by layer.

Until the user's choices have been applied, features keep their files' names, and their layer is a column of
the annotation. `with_layers` then puts it before each name.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import EVIDENCE
from fslib.dataset.layers import WHOLE_LAYER, Layer, qualified
from fslib.dataset.preparing.logarithms import LARGEST_LOGARITHM
from fslib.reading.table import LAYER, Table

CLINICAL = "clinical"  # the layer of a sample sheet's columns, if they are used as features
LEAST_IN_LAYER = 10  # features, for part of one table to be a layer
LEAST_TOP_COUNT = 1000
UNLIKE = 1000  # times as large as the other features' values
_SAMPLES_SEEN = 50
_NAMES_SEEN = 2000
_PROBE = r"rs\d+|ctl_.*|nv-.*|chr\w+[_:.-]\d+.*"  # what a methylation array has beside its CpG sites
_CLINICAL = f"{words.CLINICAL_MEASURE}|{words.PATIENT_TRAIT}"


def layer_names(files: Sequence[str]) -> list[str]:
    """Each file's name before its first dot. Names that repeat take their next part too, or a number."""
    parts = [re.sub("[:,=]", "_", file).split(".") for file in files]
    firsts = [own[0] for own in parts]
    names: list[str] = []
    for number, own in enumerate(parts, 1):
        name = "_".join(own[:2]) if firsts.count(own[0]) > 1 and len(own) > 2 else own[0].strip() or "table"
        while name in (*names, WHOLE_LAYER, "set"):
            name += f"_{number}"
        names.append(name)
    return names


def in_layers(table: Table, cells: Sequence[str], sources: Mapping[str, Layer] | None = None) -> Table:
    """The table with a layer named for each feature. Each is as in `sources`, or else as the table is."""
    data = table.data
    whole = Layer("", data.feature_kind, data.platform, data.quantity, data.beside_cycles)
    layers = tuple(replace((sources or {}).get(name, whole), name=name) for name in dict.fromkeys(cells))
    annotation = pd.DataFrame() if data.annotation is None else data.annotation
    annotation = annotation.assign(**{LAYER: pd.Series(cells, dtype="str")})
    return replace(table, data=replace(data, annotation=annotation), layers=layers)


def split_by_kind(table: Table, name: str) -> Table:
    """A file's table as one layer, or as several if it mixes kinds of measurement."""
    data = table.data
    cells = np.full(len(data.features), name, object)
    if data.platform or table.is_arff or table.known_features or len(data.features) < 2 * LEAST_IN_LAYER:
        return in_layers(table, cells.tolist())
    values = data.values[:: len(data.samples) // _SAMPLES_SEEN + 1]
    values = np.where(np.isfinite(values), values, 0)
    rest = np.arange(len(data.features))
    while found := _other_kind([data.features[j] for j in rest], values[:, rest]):
        kind, is_of_kind = found
        cells[rest[is_of_kind]] = f"{name}_{kind}"
        rest = rest[~is_of_kind]
        cells[rest] = f"{name}_rest"
        table = replace(table, data=replace(data, feature_kind=Layer.feature_kind))
    return in_layers(table, cells.tolist())


def _other_kind(names: list[str], values: Floats) -> tuple[str, Mask] | None:
    """The features that are plainly of another kind than the rest, by their names or their values."""
    size = np.abs(values).max(axis=0)
    is_signed = values.min(axis=0) < 0
    has_decimals = np.count_nonzero(values != np.rint(values), axis=0) > 0
    glance = words.arrow(names[:: len(names) // _NAMES_SEEN + 1])
    for kind, pattern, _ in EVIDENCE:
        if not 0 < words.matches(glance, pattern).mean() < 1:
            continue
        is_named = words.matches(names, pattern)
        rest = ~is_named & (size > 0) & ~words.matches(names, _PROBE)
        if min(is_named.sum(), rest.sum()) < LEAST_IN_LAYER:
            continue
        low, high = sorted(np.median(size[part]) for part in (is_named, rest))
        gaps = [abs(trait[is_named].mean() - trait[rest].mean()) for trait in (is_signed, has_decimals)]
        if (kind == "methylation" and high > 1) or max(gaps) > 0.9 or high > UNLIKE * low > 0:
            return kind, is_named
    # Estimated counts have decimals in their large values too, and rounded intensities are never small.
    is_count = ~has_decimals & ~is_signed
    is_logged = has_decimals & (size <= LARGEST_LOGARITHM)
    is_deep = (is_count & (size >= LEAST_TOP_COUNT)).sum() >= LEAST_IN_LAYER
    if not is_deep or is_logged.sum() < max(LEAST_IN_LAYER, 0.95 * has_decimals.sum()):
        return None
    is_small = np.count_nonzero((values > 0) & (values < LARGEST_LOGARITHM), axis=0) > 0
    if is_small[is_count].mean() > 0.05 and not words.matches(names, _CLINICAL)[is_logged].mean() > 0.2:
        return "counts", is_count
    return None


def columns_by_layer(table: Table) -> list[Ints]:
    if not table.layers or table.data.annotation is None:
        return [np.arange(len(table.data.features))]
    return [np.asarray(columns) for columns in table.data.annotation.groupby(LAYER).indices.values()]


def without_layers(data: Dataset) -> Dataset:
    """A table's features, less the record of their layers."""
    if data.annotation is None or LAYER not in data.annotation:
        return data
    annotation = data.annotation.drop(columns=LAYER)
    return replace(data, annotation=annotation if len(annotation.columns) else None)


def with_layers(data: Dataset, table: Table, left_out: set[str]) -> Dataset:
    """Some of a table's features, under names that say their layer. `left_out` may hold such names."""
    assert data.annotation is not None
    cells = data.annotation[LAYER].replace("", CLINICAL)
    known = {layer.name: layer for layer in table.layers}
    data = replace(
        without_layers(data),
        features=tuple(map(qualified, cells, data.features)),
        layers=tuple(known.get(name, Layer(name)) for name in sorted(set(cells))),
        platform=None,
        quantity=None,
        beside_cycles=(),
    )
    if left_out.isdisjoint(data.features):
        return data
    return data.select(np.flatnonzero([name not in left_out for name in data.features]))


def side_by_side(left: Dataset, right: Dataset) -> Dataset:
    """The features of two datasets of the same samples."""
    annotation = None
    if left.annotation is not None or right.annotation is not None:
        frames = [
            pd.DataFrame(index=range(len(d.features))) if d.annotation is None else d.annotation
            for d in (left, right)
        ]
        annotation = pd.concat(frames, ignore_index=True).fillna("").astype("str")
    features = left.features + right.features
    rising = np.concatenate([left.abundance_signs, right.abundance_signs]) > 0
    return replace(
        left,
        values=np.hstack([left.values, right.values]),
        features=features,
        quantity=right.quantity if right.falls_with_abundance else left.quantity,
        beside_cycles=() if rising.all() else tuple(compress(features, rising.tolist())),
        categories={**left.categories, **{len(left.features) + j: c for j, c in right.categories.items()}},
        annotation=annotation,
        findings=left.findings + right.findings,
    )


def by_layer(data: Dataset, step: Callable[[Dataset], Dataset]) -> Dataset:
    """The data after a step that takes one table, and may change its features and add findings."""
    if not data.layers:
        return step(data)
    done = {name: step(replace(part, findings=())) for name, part in data.each_layer()}
    parts = [_qualified(name, part) for name, part in done.items()]
    layers = [replace(data.layer_named(name), feature_kind=done[name].feature_kind) for name in done]
    kinds = {layer.feature_kind for layer in layers}
    whole = reduce(side_by_side, parts)
    return replace(
        whole,
        layers=tuple(layers),
        feature_kind=kinds.pop() if len(kinds) == 1 else Layer.feature_kind,
        platform=None,
        quantity=None,
        beside_cycles=(),
        limits={name: limits for part in parts for name, limits in part.limits.items()},
        findings=(*data.findings, *whole.findings),
    )


def _qualified(layer: str, part: Dataset) -> Dataset:
    return replace(
        part,
        features=tuple(qualified(layer, name) for name in part.features),
        limits={qualified(layer, name): limits for name, limits in part.limits.items()},
        findings=tuple(finding.in_layer(layer) for finding in part.findings),
    )


def as_one_table(data: Dataset) -> Dataset:
    """The features under their files' names, as if all were of one assay."""
    parts = [part for _, part in data.each_layer()]
    limits = {name: ends for part in parts for name, ends in part.limits.items()}
    findings = tuple(finding for finding in data.findings if finding.id != "layers")
    return replace(reduce(side_by_side, parts), limits=limits, findings=findings)
