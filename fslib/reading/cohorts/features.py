"""The features that every cohort measured, whatever each calls them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.scales import Moments
from fslib.errors import InputError, counted, listed
from fslib.genes.matching import match_features

ABSENT = -1


def holds_abundances(data: Dataset) -> bool:
    """Whether a feature without a column was looked for and not found, rather than not measured."""
    return data.feature_kind == "microbes" and not np.any(data.values < 0)


def with_zeros(data: Dataset, names: tuple[str, ...]) -> Dataset:
    """An abundance table with a column of zeros for each of these names that it lacks."""
    present = set(data.features)
    absent = tuple(name for name in dict.fromkeys(names) if name not in present)
    if not absent:
        return data
    values = np.pad(data.values, ((0, 0), (0, len(absent))))
    annotation = data.annotation
    if annotation is not None:
        annotation = annotation.reindex(range(values.shape[1]), fill_value="")
    return replace(data, values=values, features=data.features + absent, annotation=annotation)


def shared_features(cohorts: Mapping[str, Dataset]) -> tuple[Dataset, dict[str, Ints]]:
    """The shared features without any sample, and where each cohort has them.

    They match by name, or else by gene. Of several probes for one gene, the highest mean is taken.
    """
    by_symbol = [name for name, data in cohorts.items() if data.genes.kind == "symbol"]
    named_by = next(iter(by_symbol or cohorts))
    first = cohorts[named_by]
    places = {name: _places(first, data) for name, data in cohorts.items()}
    everywhere = np.flatnonzero(np.all([found != ABSENT for found in places.values()], axis=0))
    if not len(everywhere):
        raise InputError(_why_none(cohorts, named_by, places))
    in_order = sorted(everywhere.tolist(), key=first.features.__getitem__)
    columns = {name: found[in_order] for name, found in places.items()}
    parts = {name: data.take(np.arange(0)).select(columns[name]) for name, data in cohorts.items()}
    categories = {
        j: tuple(sorted({level for part in parts.values() for level in part.categories[j]}))
        for j in parts[named_by].categories
    }
    return replace(parts[named_by], categories=categories), columns


def _places(wanted: Dataset, offered: Dataset) -> Ints:
    """For each wanted feature, its column among the offered ones. No column serves twice."""
    matches = match_features(wanted.genes, offered.genes)
    wanted_means = _means(wanted)
    offered_means = _means(offered)
    places = np.full(len(matches), ABSENT)
    taken = set()
    # A match by name goes before one by gene.
    by_gene = np.array([bool(match.gene) for match in matches])
    for j in np.lexsort((-wanted_means, by_gene)).tolist():
        alike = [k for k in matches[j].places if (k in offered.categories) == (j in wanted.categories)]
        best = max(alike, key=offered_means.__getitem__, default=ABSENT)
        if best not in taken:
            places[j] = best
            taken.add(best)
    return places


def _means(data: Dataset) -> Floats:
    return np.nan_to_num(Moments.of(data.values).mean, nan=-np.inf)


def _why_none(cohorts: Mapping[str, Dataset], named_by: str, places: Mapping[str, Ints]) -> str:
    examples = "; ".join(f'"{name}" has {listed(data.features[:3])}' for name, data in cohorts.items())
    overlaps = [
        f'{counted(int((found != ABSENT).sum()), "feature")} with "{name}"'
        for name, found in places.items()
        if name != named_by
    ]
    return (
        f'No gene or other feature is shared by all the cohorts: "{named_by}" shares {listed(overlaps, 20)}. '
        f"For example, {examples}. If some names are probes, add a table of their symbols (--annotation); "
        "otherwise leave out the cohort that measured other things."
    )
