"""The choices about genes that are made while a table is read, and what is said about them."""

from collections.abc import Collection
from dataclasses import replace
from itertools import compress

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import WHOLE_LAYER, layer_of, own_name, qualified
from fslib.errors import InputError, listed
from fslib.findings import note, warning
from fslib.genes.finding import find, why_not_found
from fslib.genes.identifiers import KINDS
from fslib.reading.choices import StudyDesign
from fslib.reading.table import LAYER, Table

MOST_MISSING = 0.5  # a feature with more gaps than this stands for its gene only if all others have too


def columns_meant(name: str, table: Table, identifiers: str | None) -> list[str]:
    """The column with this name, or else every feature of the gene that has it. Empty if there is none."""
    if (column := table.find(name)) is not None:
        return [column]
    if layer_of(name) == WHOLE_LAYER and table.layers and table.data.annotation is not None:
        members = compress(table.data.features, table.data.annotation[LAYER] == own_name(name))
        return [qualified(own_name(name), feature) for feature in members]
    if layer_of(name) in [layer.name for layer in table.layers] and own_name(name) in table.data.features:
        return [name]
    data = replace(table.data, identifiers=identifiers)
    return [data.features[j] for j in find([name], data.genes)[name]]


def excluded_columns(table: Table, reading: StudyDesign) -> set[str]:
    excluded = set()
    for name in reading.exclude:
        columns = columns_meant(name, table, reading.identifiers)
        if not columns and (doubt := why_not_found([name], table.data.genes)):
            raise InputError(doubt)
        excluded.update(columns or [table.resolve(name)])
    return excluded


def with_genes(data: Dataset, reading: StudyDesign, kept: Collection[str], is_layer: bool) -> Dataset:
    """The data with its genes recognised and, if asked, one feature for each.

    kept: features that a saved panel needs, which collapsing leaves in.
    is_layer: whether there are other layers, so that this one need have no genes to collapse.
    """
    data = replace(data, identifiers=reading.identifiers)
    genes = data.genes
    findings = []
    if genes.species and genes.kind:
        facts = {"found": genes.matched, "total": len(data.features), "species": genes.species}
        findings.append(note("genes", identifiers=genes.kind, **facts))
    elif data.identifiers in KINDS:
        findings.append(warning("genes.unknown", examples=data.features[:3], identifiers=data.identifiers))
    if reading.collapse == "genes" and (genes.places or not is_layer):
        data = _one_per_gene(data, kept)
        findings.append(note("collapsed", dropped=len(genes.features) - len(data.features)))
    elif genes.species and not kept:
        by_gene = genes.by_gene(range(len(data.features)))
        if repeated := sorted(gene for gene, places in by_gene.items() if len(places) > 1):
            findings.append(note("repeated_genes", {"collapse": "genes"}, genes=repeated))
    return data.with_findings(*findings)


def _one_per_gene(data: Dataset, kept: Collection[str]) -> Dataset:
    """The highest mean marks the probe that is furthest above the background. The outcome plays no part."""
    by_gene = data.genes.by_gene(j for j in range(len(data.features)) if j not in data.categories)
    if not by_gene:
        raise InputError(
            f"The features, such as {listed(data.features[:3])}, were not recognised as genes, so they "
            "cannot be collapsed. Add a table of their symbols (--annotation), "
            "or say what they are (--identifiers)."
        )
    measured = ~np.isnan(data.values)
    counts = measured.sum(axis=0)
    means = np.sum(data.values, axis=0, where=measured) / np.maximum(counts, 1)
    varies = np.fmax.reduce(data.values) > np.fmin.reduce(data.values)
    sound = varies & (counts >= (1 - MOST_MISSING) * len(data.samples))

    keep = np.ones(len(data.features), bool)
    for places in by_gene.values():
        needed = [j for j in places if data.features[j] in kept]
        best = min(places, key=lambda j: (not sound[j], -means[j], data.features[j]))
        keep[places] = False
        keep[needed or [best]] = True
    return data if keep.all() else data.select(np.flatnonzero(keep))
