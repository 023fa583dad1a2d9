"""The features that a user means by the names that they type."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from fslib.arrays import grouped
from fslib.errors import InputError, listed
from fslib.genes.identifiers import meanings, parts_of
from fslib.genes.recognition import Genes
from fslib.genes.sets import find_shipped_set, set_named, shipped_membership

LONGEST_SYMBOL = 5  # of those without a digit, with few exceptions


def find(names: Collection[str], genes: Genes) -> dict[str, list[int]]:
    """The features that each name means. A name that means none, or is an ambiguous alias, has none.

    names: features' own names, labels or symbols, any other name of a gene, or "set:" and a shipped set.
    genes: of the table to look in.
    """
    exact = _by_spelling(genes)
    found = {name: exact.get(name, []) for name in names}
    for search in (_in_any_case, _by_identity):
        if unknown := [name for name in names if not found[name]]:
            found |= search(unknown, genes)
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


def look_up(text: str, genes: Genes) -> list[list[int]]:
    """For a search box: the features that this text can mean, in groups from the likeliest.

    They are those that it names, those that have it as whole words of their description, and those that have
    it within a name or within a description.
    """
    symbols = meanings([text], genes.species).get(text, []) if genes.species else []
    named = [*find([text], genes)[text], *(j for symbol in symbols for j in genes.places.get(symbol, []))]
    sought = text.casefold()
    in_name = [j for j, label in enumerate(genes.labels) if sought in label.casefold()]
    return [named, _described_by(text, genes), in_name, _holding(sought, genes)]


def described_as(text: str, genes: Genes) -> list[int]:
    """The features whose description is this text, or else has it as whole words.

    What could be a symbol must be the whole description, since many a description mentions another gene.
    """
    found = _described_by(text, genes)
    exact = [j for j in found if genes.descriptions[j].casefold() == text.casefold()]
    is_word = text.isalpha() and not text.isupper() and len(text) > LONGEST_SYMBOL
    return exact or (found if " " in text or is_word else [])


def _described_by(text: str, genes: Genes) -> list[int]:
    words = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)
    return [j for j in _holding(text.casefold(), genes) if words.search(genes.descriptions[j])]


def _holding(sought: str, genes: Genes) -> list[int]:
    return [j for j, description in enumerate(genes.descriptions) if sought in description.casefold()]


@lru_cache(maxsize=2)
def _by_spelling(genes: Genes) -> dict[str, list[int]]:
    kinds = (genes.features, genes.labels, genes.given_symbols, genes.own_names)
    return grouped((name, j) for names in kinds for j, name in enumerate(names) if name)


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
