"""A saved panel, followed to a table that names its genes differently."""

from collections.abc import Sequence
from dataclasses import replace

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, LackingFeatures, counted, listed
from fslib.genes.matching import Match, match_features
from fslib.genes.recognition import Genes, recognise, recognise_few
from fslib.selection.panels.panel import Panel, copies_of

LEAST_MATCHED_READS = 0.8  # for the new table to count as a whole library, like the training one
REFIT = "Select again among the features that this file has, and report the result as a different panel."


def follow(panel: Panel, data: Dataset) -> tuple[Panel, list[str]]:
    """The panel under the names of `data`, and a remark on those that changed. Any doubt is refused."""
    present = set(data.features)
    absent = [i for i, name in enumerate(panel.features) if name not in present]
    if present.issuperset(panel.needed) or data.text or panel.text:
        return panel, []
    blank = ("",) * len(panel.features)
    wanted = Genes(panel.features, panel.genes or ((),) * len(blank), blank, blank, panel.species)
    offered = data.genes
    if wanted.species and data.identifiers is None:
        offered = recognise_few(offered)
    matches = match_features(wanted, offered)
    _refuse_doubt(wanted, matches, absent, data)

    features = list(panel.features)
    copies = list(panel.copies)
    pairs = []
    for i in absent:
        place = matches[i].places[0]
        features[i] = data.features[place]
        copies[i] = copies_of(data, [place])[0]
        pairs.append(f"{wanted.label(i)} is read from {offered.label(place)}")
    notes = []
    if pairs:
        how = "gene" if any(matches[i].gene for i in absent) else "spelling"
        notes = [
            f"{counted(len(pairs), 'feature')} had another name here, and matched by {how}: "
            f"{'; '.join(pairs)}."
        ]
    renamed = dict(zip(panel.features, features, strict=True))
    panel = replace(
        panel,
        features=tuple(features),
        copies=tuple(copies),
        library=_library(panel.library, offered),
        limits={renamed.get(name, name): limits for name, limits in panel.limits.items()},
    )
    if normaliser := panel.normaliser:
        names = _under_new_names(normaliser.features, offered)
        panel = replace(panel, normaliser=replace(normaliser, features=names))
    if fingerprints := panel.fingerprints:
        names = _under_new_names(fingerprints.features, offered)
        panel = replace(panel, fingerprints=replace(fingerprints, features=names))
    return panel, notes


def _refuse_doubt(wanted: Genes, matches: Sequence[Match], absent: Sequence[int], data: Dataset) -> None:
    if missing := [wanted.label(i) for i in absent if not matches[i].places]:
        advice = "Check that the file uses the same identifiers."
        if wanted.species and data.genes.species not in (None, wanted.species):
            advice = f"The panel's genes are {wanted.species}, and the file's are {data.genes.species}."
        elif wanted.species and data.genes.species:
            advice = "No other name of those genes is in the file."
        elif wanted.species:
            advice += " If they are probes, add a table of their symbols (--annotation)."
        raise LackingFeatures(
            f"These samples lack {len(missing)} of the panel's {counted(len(matches), 'feature')}: "
            f"{listed(missing, 30)}. {advice} {REFIT}",
            data.genes,
        )
    doubts = [
        f"{wanted.label(i)} could be {listed(data.labels[j] for j in matches[i].places)}"
        for i in absent
        if matches[i].place is None
    ]
    if doubts:
        raise InputError(
            f"The match by gene is ambiguous: {'; '.join(doubts)}. Leave out those that you do not want "
            "(--exclude), or keep the one with the highest mean for each gene (--collapse genes)."
        )


def _under_new_names(names: tuple[str, ...], offered: Genes) -> tuple[str, ...]:
    """A feature without one clear match keeps its name, and so counts as absent."""
    matches = match_features(recognise_few(recognise(names)), offered)
    return tuple(
        name if match.place is None else offered.features[match.place]
        for name, match in zip(names, matches, strict=True)
    )


def _library(library: dict[str, float] | None, offered: Genes) -> dict[str, float] | None:
    """The library for the new table. It is None, which counts all reads, if the main genes are there.

    Otherwise the shares under the new names, so that the panel can say which genes are lacking.
    """
    if library is None:
        return None
    renamed: dict[str, float] = {}
    matched = 0.0
    for (name, share), match in zip(library.items(), match_features(list(library), offered), strict=True):
        if match.places:
            name = offered.features[match.places[0]]
            matched += share
        renamed[name] = renamed.get(name, 0) + share
    return None if matched >= LEAST_MATCHED_READS else renamed
