"""The kinds of gene identifier: how each is written inside a name, and which genes a name stands for."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from fslib.genes.reference import lookup, lookup_all


@dataclass(frozen=True)
class IdentifierType:
    title: str
    pattern: re.Pattern[str]  # matched at the start of a name; its first group is the identifier


_UNIPROT = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"

# The most reliable come first. Each comment gives the spellings that the pattern takes.
KINDS = {
    # ENSG00000141510.17, TP53_ENSG00000141510
    "ensembl": IdentifierType("Ensembl identifiers", re.compile(r".*?(ENS(?:MUS)?G\d{11})(?!\d)")),
    # 7157, TP53|7157, TP53 (7157)
    "entrez": IdentifierType(
        "Entrez identifiers", re.compile(r"(?:[^|]*\||\S+ \()?([1-9]\d{0,9})(?:\)|\.0)?$")
    ),
    # P04637, P04637-2, sp|P04637|P53_HUMAN
    "uniprot": IdentifierType(
        "UniProt accessions", re.compile(rf"(?:(?:sp|tr)\|)?({_UNIPROT})(?:-\d+)?(?:$|\|)")
    ),
    # TP53, TP53|7157, TP53 (7157)
    "symbol": IdentifierType("gene symbols", re.compile(r"([A-Za-z\d][\w.@-]*)(?:$|\|\d+$| \(\d+\)$)")),
    # NM_000546.6, and M27891_at on the first Affymetrix arrays
    "accession": IdentifierType(
        "GenBank or RefSeq accessions",
        re.compile(r"([A-Z]\d{5}|[A-Z]{2}\d{6}|N[MR]_\d+)(?:\.\d+|[-_.](?:[\w.-]+[-_.])?at)?$"),
    ),
}
STATED_KINDS = ("symbol", "ensembl", "entrez", "uniprot", "none")

_SEPARATOR = re.compile(r"[;,]|///")
_DIGIT = re.compile(r"\d")
_LONGEST_ABBREVIATION = 3


def parts_of(name: str) -> list[str]:
    """The members of a protein group, or of a probe's list of genes: "A;B" or "A /// B"."""
    parts = (part.strip() for part in _SEPARATOR.split(name))
    return [part for part in parts if part]


def identifiers_in(name: str, kind: str) -> list[str]:
    pattern = KINDS[kind].pattern
    return [found[1] for part in parts_of(name) if (found := pattern.match(part))]


def genes_of(
    names: Iterable[str], kind: str, species: str, any_case: bool = False
) -> dict[str, tuple[str, ...]]:
    """The current symbols that each name of a table stands for. Ambiguous and unknown names are absent.

    names: all the names of one column, since an alias is judged beside the others.
    kind: one of KINDS.
    species: "human" or "mouse".
    any_case: take symbols whatever their capitals.
    """
    distinct = set(names)
    groups = {name: parts_of(name) for name in filter(_SEPARATOR.search, distinct)}
    parts = (distinct - groups.keys()).union(*groups.values())
    match = KINDS[kind].pattern.match
    identifiers = {part: found[1] for part in parts if (found := match(part.strip()))}
    if kind == "symbol":
        current = _current_symbols(set(identifiers.values()), species, any_case)
    else:
        current = lookup(species, kind, identifiers.values())
    genes: dict[str, tuple[str, ...]] = {
        part: (symbol,) for part, identifier in identifiers.items() if (symbol := current.get(identifier))
    }
    for name, members in groups.items():
        if symbols := [genes[part][0] for part in members if part in genes]:
            genes[name] = tuple(dict.fromkeys(symbols))
    return genes


def _current_symbols(written: set[str], species: str, any_case: bool) -> dict[str, str]:
    current = lookup(species, "symbol", written)
    others = [name for name in written - current.keys() if any_case or _has_symbol_case(name, species)]

    # R turns the hyphen of HLA-DRA into a full stop.
    spellings = {name: name.upper().replace(".", "-") for name in others}
    official = lookup(species, "symbol", spellings.values(), any_case=True)
    current |= {name: official[spelling] for name, spelling in spellings.items() if spelling in official}

    # An alias whose gene is in the table under its own symbol probably means something else there.
    present = set(current.values())
    aliases = lookup(species, "alias", spellings.values(), any_case=True)
    for name, spelling in spellings.items():
        symbol = aliases.get(spelling)
        if symbol and name not in current and symbol not in present and not _is_abbreviation(name):
            current[name] = symbol
    return current


def _has_symbol_case(name: str, species: str) -> bool:
    """A plain word, such as the clinical column "Rest", is a symbol only in the species' own capitals."""
    if _DIGIT.search(name):
        return True
    return name.isupper() if species == "human" else name[0].isupper() and not name.isupper()


def _is_abbreviation(name: str) -> bool:
    """ATP, AGE and PSA are all aliases of genes, and seldom meant so."""
    return name.isalpha() and len(name) <= _LONGEST_ABBREVIATION


def meanings(typed: Collection[str], species: str) -> dict[str, list[str]]:
    """The genes that each typed name can mean, by any kind of name. A gene's own symbol means that gene."""
    found: dict[str, list[str]] = {}
    for kind in ("symbol", "ensembl", "entrez", "uniprot", "alias", "accession", "name"):
        keys = {name: _key(name, kind) for name in typed if name not in found}
        known = lookup_all(species, kind, filter(None, keys.values()))
        found |= {name: known[key] for name, key in keys.items() if key in known}
    return found


def _key(typed: str, kind: str) -> str:
    text = typed.strip().upper()
    if kind in ("symbol", "alias", "name"):
        return text
    found = KINDS[kind].pattern.match(typed.strip()) or KINDS[kind].pattern.match(text)
    return found[1] if found else ""
