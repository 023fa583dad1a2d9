"""The gene behind each feature of a table, from its name and from what the file says about it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from fslib.arrays import grouped
from fslib.errors import InputError, listed
from fslib.genes import reference
from fslib.genes.evidence import Naming, families, namings, stated_naming
from fslib.genes.identifiers import KINDS, STATED_KINDS, genes_of, parts_of

Names = tuple[str, ...]

_IDENTIFIER_HEADING = re.compile(
    r"symbol|description|.*(entrez|ensembl|uniprot|accession).*|gene.?ids?|gb_acc", re.IGNORECASE
)
_OTHER_SPECIES = re.compile(r"ENS(?!MUS)[A-Z]{3}G\d{11}")
_NO_SYMBOL = re.compile(r"[-.?]*|n/?a|nan|none|null|unknown", re.IGNORECASE)
_WORD_BREAK = re.compile(r"[|;,/_ :]")
_LONG_WORD = re.compile(r"\b([A-Z]{4,}|OF|AND|FOR)\b")  # Shorter words in capitals are mostly acronyms.
_LEAST_DESCRIBED_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Genes:
    """What is known about each feature, in the order of the features."""

    features: Names
    members: tuple[Names, ...]  # current symbols: none, one, or several for a protein group or a shared probe
    given_symbols: Names  # as the file has them, or blank
    given_descriptions: Names
    species: str | None = None  # None if the names were not recognised
    kind: str | None = None  # of the identifiers that named the most features
    matched: int = 0  # features found in the shipped tables
    own_names: Names = ()  # where each feature's name starts with its layer's, the names without that

    @cached_property
    def symbols(self) -> Names:
        """Each feature's symbol, for showing. The file's own comes first."""
        pairs = zip(self.given_symbols, self.members, strict=True)
        return tuple(given or "; ".join(members) for given, members in pairs)

    @cached_property
    def leading(self) -> Names:
        """One symbol for each feature, or a blank: of a group, the first."""
        return tuple(members[0] if members else "" for members in self.members)

    @cached_property
    def full_names(self) -> Names:
        """Each gene's full name from the shipped tables, or blank."""
        if self.species is None:
            return ("",) * len(self.features)
        return tuple(reference.facts(self.species, "name", self.leading))

    @cached_property
    def descriptions(self) -> Names:
        """The file's own description less a leading name and in ordinary type, or the gene's full name."""
        if not any(self.given_descriptions):
            return self.full_names
        return tuple(map(self._description, range(len(self.features))))

    def _description(self, j: int) -> str:
        given = self.given_descriptions[j].removeprefix("GB DEF = ")
        names = (self.features[j], self.symbols[j], *self.members[j])
        first, _, rest = given.partition(" ")
        if given in names:
            given = ""
        elif first in names and not rest[:1].islower():  # "CD33 antigen" needs its first word.
            given = rest
        if given.isupper() and " " in given:
            given = _LONG_WORD.sub(lambda word: word[0].lower(), given)
            given = given[0].upper() + given[1:]
        return given or self.full_names[j]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The features that measure each gene, alone or in a group."""
        return grouped((symbol, j) for j, members in enumerate(self.members) for symbol in members)

    def label(self, j: int) -> str:
        """The feature's name, after its symbol unless the name already shows that."""
        name = self.features[j]
        symbol = self.symbols[j]
        if symbol in ("", name):
            return name
        if not self.given_symbols[j] and set(self.members[j]) <= set(_WORD_BREAK.split(name)):
            return name
        return f"{symbol} ({name})"

    def short_label(self, j: int) -> str:
        """For a sentence: the `label`, with a protein group cut short after its first accession."""
        name = self.features[j]
        first, *others = name.split(";")
        if not others or not self.members[j]:
            return self.label(j)
        return self.label(j).replace(name, f"{first}…")

    @cached_property
    def labels(self) -> Names:
        """A distinct name for each feature: its `label`, numbered if that repeats."""
        labels = [self.label(j) for j in range(len(self.features))]
        for label, places in grouped((label, j) for j, label in enumerate(labels)).items():
            for number, j in enumerate(places if len(places) > 1 else (), 1):
                labels[j] = f"{label} [{number} of {len(places)}]"
        return tuple(labels)

    def by_gene(self, columns: Iterable[int]) -> dict[str, list[int]]:
        """Those of these features whose gene is known, by gene. A group counts as a gene of its own."""
        return grouped(("; ".join(sorted(self.members[j])), j) for j in columns if self.members[j])

    def count(self, columns: Sequence[int]) -> int:
        """The number of distinct genes among these features. One that is not recognised counts as one."""
        return len(columns) - sum(len(places) - 1 for places in self.by_gene(columns).values())

    def links(self, j: int) -> dict[str, str]:
        """The addresses of the feature's gene at NCBI Gene and at UniProt, where it is known."""
        if self.species is None or not self.leading[j]:
            return {}
        return reference.links(self.species, self.leading[j])


def recognise(
    features: Sequence[str],
    annotation: Mapping[str, Iterable[str]] | None = None,
    identifiers: str | None = None,
) -> Genes:
    """Find the gene behind each feature. The names are judged as a whole, so give all that the table has.

    features: the names as the file spelled them. A blank one is never a gene.
    annotation: text columns with a cell for each feature, such as a DataFrame. Those that hold symbols,
        descriptions or identifiers are used.
    identifiers: what the names are, one of STATED_KINDS. By default it is worked out.
    """
    if identifiers is not None and identifiers not in STATED_KINDS:
        raise InputError(f'Unknown kind of identifier "{identifiers}". The kinds are {listed(STATED_KINDS)}.')
    columns = []
    if annotation is not None:
        for heading in filter(_IDENTIFIER_HEADING.fullmatch, annotation):
            cells = tuple(cell if isinstance(cell, str) else "" for cell in list(annotation[heading]))
            columns.append((heading, cells))
    return _recognise(tuple(features), tuple(columns), identifiers)


def joined_genes(features: Names, layers: Sequence[tuple[Iterable[int], Genes]]) -> Genes:
    """The genes of several layers, from each one's positions among the features and its own genes."""
    places = [j for columns, _ in layers for j in columns]
    order = sorted(range(len(places)), key=places.__getitem__)

    def gathered(field: str) -> tuple[Any, ...]:
        cells = [cell for _, genes in layers for cell in getattr(genes, field)]
        return tuple(cells[place] for place in order)

    return replace(
        max((genes for _, genes in layers), key=lambda genes: genes.matched),
        features=features,
        members=gathered("members"),
        given_symbols=gathered("given_symbols"),
        given_descriptions=gathered("given_descriptions"),
        matched=sum(genes.matched for _, genes in layers),
        own_names=gathered("features"),
    )


def recognise_few(genes: Genes) -> Genes:
    """A second look at names that were too few to judge as a whole, given other reason to expect genes."""
    if genes.species:
        return genes
    names = genes.features
    for kind in ("ensembl", "uniprot", "symbol", "accession"):
        naming = stated_naming(names, kind)
        found = genes_of(names, kind, naming.species)
        if len(found) > len(names) / 3 and (kind != "symbol" or families(found)):
            members = tuple(found.get(name, ()) for name in names)
            return replace(genes, members=members, species=naming.species, kind=kind, matched=len(found))
    return genes


# Every fold of a validation asks about the same names.
@lru_cache(maxsize=12)
def _recognise(features: Names, columns: tuple[tuple[str, Names], ...], identifiers: str | None) -> Genes:
    annotation = dict(columns)
    blank = ("",) * len(features)
    symbols = annotation.get("symbol", blank)
    descriptions = annotation.get("description", blank)
    members: list[Names] = [()] * len(features)
    found_by_kind: dict[str, int] = defaultdict(int)
    sources = _sources(features, annotation, identifiers)
    for source in sources:
        found = genes_of(source.names, source.kind, source.species, any_case=source.stated)
        found_by_kind[source.kind] += _fill(members, source.names, found)
    species = sources[0].species if sources else None
    if species and any(descriptions):
        described = _from_descriptions(descriptions, species)
        _fill(members, descriptions, described)
        # Old platform files describe some probes as another gene than the one that their identifier names.
        pairs = zip(descriptions, members, symbols, strict=True)
        descriptions = tuple(
            text if symbol or described.get(text, genes) == genes else "" for text, genes, symbol in pairs
        )
    matched = sum(map(bool, members))

    # A gene that the tables lack, as of another species, is still known by the file's own symbol.
    if any(symbols):
        _fill(members, symbols, {cell: _written_symbols(cell) for cell in set(symbols)})
    kind = max(found_by_kind, key=found_by_kind.__getitem__, default=None)
    return Genes(features, tuple(members), symbols, descriptions, species, kind, matched)


def _sources(features: Names, annotation: dict[str, Names], identifiers: str | None) -> list[Naming]:
    """The columns that name genes, of one species, the most reliable first."""
    if identifiers == "none":
        return []
    if identifiers:
        sources = [replace(stated_naming(features, identifiers), stated=True)]
    elif sum(1 for name in features if _OTHER_SPECIES.match(name)) > len(features) / 2:
        return []
    else:
        sources = namings(features)
    for heading, cells in annotation.items():
        sources += [stated_naming(cells, "entrez")] if "entrez" in heading.casefold() else namings(cells)
    sources = [source for source in sources if source.share > 0]
    if not sources:
        return []
    best = max(sources, key=lambda source: (source.stated, source.share))
    if best.kind == "symbol" and any(name.startswith("ENS") for name in features):
        # Tables of symbols often fall back on the Ensembl identifier of a gene that had none.
        sources.append(Naming(features, "ensembl", best.species, 0))
    sources = [source for source in sources if source.species == best.species]
    return sorted(sources, key=lambda source: (not source.stated, list(KINDS).index(source.kind)))


def _fill(members: list[Names], names: Sequence[str], genes: Mapping[str, Names]) -> int:
    """Give the features that have no gene yet the genes of these names, and count them."""
    filled = 0
    for j, name in enumerate(names):
        if not members[j] and genes.get(name):
            members[j] = genes[name]
            filled += 1
    return filled


def _written_symbols(cell: str) -> Names:
    return tuple(dict.fromkeys(part for part in parts_of(cell) if not _NO_SYMBOL.fullmatch(part)))


def _from_descriptions(descriptions: Names, species: str) -> dict[str, Names]:
    """Old platform files have "CST3 Cystatin C". The first word counts if the rest agrees with its name."""
    first_words = {text: text.partition(" ")[0] for text in set(descriptions) if " " in text}
    genes = genes_of(first_words.values(), "symbol", species)
    texts = [text for text, word in first_words.items() if word in genes]
    if len(texts) < _LEAST_DESCRIBED_SHARE * len(first_words):
        return {}
    symbols = [genes[first_words[text]][0] for text in texts]
    full_names = reference.facts(species, "name", symbols)
    return {
        text: (symbol,)
        for text, symbol, full_name in zip(texts, symbols, full_names, strict=True)
        if _long_words(text.partition(" ")[2]) & _long_words(full_name)
    }


def _long_words(text: str) -> set[str]:
    return set(re.findall(r"[a-z\d]{4,}", text.casefold())) - {"protein", "gene", "like", "family", "member"}
