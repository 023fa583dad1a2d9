"""Whether a column of names, taken as a whole, holds gene identifiers, of which kind and species."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from fslib.genes.identifiers import KINDS, genes_of, identifiers_in
from fslib.genes.reference import SPECIES, entrez_numbers, lookup

SAMPLE_SIZE = 1000
LEAST_SHARE = 0.4
LEAST_SYMBOL_SHARE = 0.5
LEAST_SYMBOL_FAMILIES = 3
FAMILIES_BEYOND_DOUBT = 100  # so many are no coincidence, whatever else the table holds
LEAST_ENTREZ_Z = 4.0
_NEIGHBOURS = 50


@dataclass(frozen=True)
class Naming:
    """A column of names, and one way to read it."""

    names: Sequence[str]
    kind: str
    species: str
    share: float  # of the sampled names that are known
    stated: bool = False  # by the user


def namings(names: Sequence[str]) -> list[Naming]:
    """Each kind of identifier that these names clearly are. A name such as TP53|7157 is of two kinds."""
    sample = _sample(names)
    found = []
    for kind in KINDS:
        written = {name: identifiers for name in sample if (identifiers := identifiers_in(name, kind))}
        if len(written) < min(LEAST_SHARE * len(sample), FAMILIES_BEYOND_DOUBT) or not written:
            continue
        known = {species: _known(written, kind, species) for species in SPECIES}
        species = max(SPECIES, key=lambda species: len(known[species]))
        share = len(known[species]) / len(sample)
        if _convincing(kind, species, share, known[species], written):
            found.append(Naming(names, kind, species, share))
    return found


def stated_naming(names: Sequence[str], kind: str) -> Naming:
    """The species of names whose kind is not in question. Capitals tell human symbols from mouse ones."""
    sample = _sample(names)
    written = {name: identifiers_in(name, kind) for name in sample}
    species = max(SPECIES, key=lambda species: len(_known(written, kind, species)))
    known = genes_of(sample, kind, species, any_case=True)
    return Naming(names, kind, species, len(known) / max(1, len(sample)))


def _sample(names: Sequence[str]) -> list[str]:
    """Evenly spread in name order, so that the order of the file plays no part."""
    distinct = sorted(set(names) - {""})
    return distinct[:: len(distinct) // SAMPLE_SIZE + 1]


def _known(written: dict[str, list[str]], kind: str, species: str) -> list[str]:
    """One known identifier for each name that has any. Aliases are no evidence: any short word may be one."""
    known = lookup(species, kind, {identifier for found in written.values() for identifier in found})
    hits = ([identifier for identifier in found if identifier in known] for found in written.values())
    return [found[0] for found in hits if found]


def _convincing(
    kind: str, species: str, share: float, known: list[str], written: dict[str, list[str]]
) -> bool:
    if kind == "symbol":
        stems = families(known)
        if stems >= FAMILIES_BEYOND_DOUBT:
            return True
        return share >= LEAST_SYMBOL_SHARE and stems >= LEAST_SYMBOL_FAMILIES
    if share < LEAST_SHARE:
        return False
    if kind == "entrez":
        return _beyond_chance([int(found[0]) for found in written.values()], species)
    return kind == "ensembl" or not _counts_up([found[0] for found in written.values()])


def families(symbols: Collection[str]) -> int:
    """C2, C3 and C5 are genes and also acylcarnitines, and CA1 to CA14 may be channels: count stems."""
    return len({re.sub(r"\d+$", "", symbol) for symbol in symbols if not re.fullmatch(r".\d*|..", symbol)})


def _counts_up(identifiers: list[str]) -> bool:
    """P10001, P10002, P10003 and so on are a numbering, however many of them are also accessions."""
    numbers = np.unique([int(re.sub(r"\D", "", identifier)) for identifier in identifiers])
    steps = np.diff(numbers)
    return len(steps) > 1 and np.unique(steps, return_counts=True)[1].max() > 0.8 * len(steps)


def _beyond_chance(numbers: list[int], species: str) -> bool:
    """Most small integers are Entrez numbers, so these must be valid more often than those nearby."""
    valid = entrez_numbers(species)
    given = np.array(numbers)
    lowest = np.maximum(given - _NEIGHBOURS, 1)
    highest = given + _NEIGHBOURS
    nearby = np.searchsorted(valid, highest, side="right") - np.searchsorted(valid, lowest)
    chance = nearby / (highest - lowest + 1)
    excess = np.isin(given, valid).sum() - chance.sum()
    spread = np.sqrt((chance * (1 - chance)).sum())
    return bool(excess > LEAST_ENTREZ_Z * spread and excess > (1 - chance).sum() / 2)
