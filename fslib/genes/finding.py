"""The features that a user means by the names that they type."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from fslib.errors import InputError, listed
from fslib.genes.identifiers import meanings, parts_of
from fslib.genes.recognition import Genes
from fslib.genes.sets import find_shipped_set, set_named, shipped_membership


def find(names: Collection[str], genes: Genes) -> dict[str, list[int]]:
    """The features that each name means. A name that means none, or is an ambiguous alias, has none.

    names: features' own names, labels or symbols, any other name of a gene, or "set:" and a shipped set.
    genes: of the table to look in.
    """
    exact = _by_spelling(genes)
    found = {name: exact.get(name, []) for name in names}
    if unknown := [name for name in names if not found[name]]:
        found |= _in_any_case(unknown, genes)
    if unknown := [name for name in names if not found[name]]:
        found |= _by_identity(unknown, genes)
    return {name: list(dict.fromkeys(places)) for name, places in found.items()}


def _in_any_case(names: list[str], genes: Genes) -> dict[str, list[int]]:
    """One symbol of a cell such as "A /// B" is enough."""
    places: dict[str, list[int]] = defaultdict(list)
    for spelling, found in _by_spelling(genes).items():
        places[spelling.casefold()] += found
    for j, cell in enumerate(genes.given_symbols):
        for symbol in parts_of(cell):
            places[symbol.casefold()].append(j)
    return {name: places[name.strip().casefold()] for name in names}


def _by_identity(names: list[str], genes: Genes) -> dict[str, list[int]]:
    found = {name: _in_set(wanted, genes) for name in names if (wanted := set_named(name))}
    if genes.species:
        for name, symbols in meanings(names, genes.species).items():
            if len(symbols) == 1:
                found[name] = genes.places.get(symbols[0], [])
    return found


def why_not_found(names: Collection[str], genes: Genes) -> str:
    """Sentences about those of these names that are ambiguous aliases, or nothing."""
    if genes.species is None:
        return ""
    sentences = [
        f'"{name}" is a name of several genes ({listed(symbols)}): use the symbol of the one you mean.'
        for name, symbols in meanings(names, genes.species).items()
        if len(symbols) > 1
    ]
    return " ".join(sentences[:3])


def candidates(text: str, genes: Genes) -> list[int]:
    """For a search box: the features of every gene that this text can mean."""
    if genes.species is None:
        return []
    symbols = meanings([text], genes.species).get(text, [])
    return [j for symbol in symbols for j in genes.places.get(symbol, [])]


@lru_cache(maxsize=2)
def _by_spelling(genes: Genes) -> dict[str, list[int]]:
    places = defaultdict(list)
    for spellings in (genes.features, genes.labels, genes.given_symbols, genes.own_names):
        for j, spelling in enumerate(spellings):
            if spelling:
                places[spelling].append(j)
    return places


def _in_set(name: str, genes: Genes) -> list[int]:
    place = find_shipped_set(name)
    if genes.species is None:
        raise InputError(
            f'The features were not recognised as human or mouse genes, so the set "{name}" cannot be found '
            "among them. Add a table of their symbols, or say what kind of identifier the names are."
        )
    symbols = list(genes.places)
    members = shipped_membership(symbols, genes.species)[[place]].indices
    return sorted({j for i in members for j in genes.places[symbols[i]]})
