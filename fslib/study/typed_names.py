"""The features that a user means by the lines of a list, understood as the Rank page's box does."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from fslib.errors import listed
from fslib.genes.finding import described_as, find, why_not_found
from fslib.genes.recognition import Genes

MOST_EXPLAINED = 3


@dataclass
class TypedNames:
    names: list[str] = field(default_factory=list)  # for a recipe, the unknown ones among them
    unknown: list[str] = field(default_factory=list)
    described: dict[str, list[str]] = field(default_factory=dict)  # the labels that a description stood for


def understand(lines: Sequence[str], genes: Genes) -> TypedNames:
    """A line is a name, or words that describe just one gene, or else names with commas or spaces between."""
    typed = TypedNames()
    for line, places in (find(lines, genes) if lines else {}).items():
        described = [] if places else described_as(line, genes)
        if described and genes.count(described) == 1:
            typed.described[line] = [genes.labels[j] for j in described]
            typed.names += typed.described[line]
        elif places or described:
            typed.names.append(line)
        else:
            typed.names += filter(None, re.split(r"[,;\s]+", line))
    typed.names = list(dict.fromkeys(typed.names))
    if typed.names:
        typed.unknown = [name for name, places in find(typed.names, genes).items() if not places]
    return typed


def why_unknown(names: Sequence[str], genes: Genes) -> str:
    """Sentences that name them, and say what the first few might have meant."""
    sentences = [f"Not in the table: {listed(names)}.", why_not_found(names, genes)]
    spellings = {name.casefold(): name for name in (*genes.features, *genes.symbols) if name}
    for name in names[:MOST_EXPLAINED]:
        if described := described_as(name, genes):
            several = listed((genes.labels[j] for j in described), 4)
            sentences.append(f"“{name}” describes several: {several}.")
        elif close := difflib.get_close_matches(name.casefold(), spellings, 2, 0.75):
            sentences.append(f"Did you mean {listed(map(spellings.get, close), conjunction='or')}?")
    return " ".join(filter(None, sentences))
