"""Gene sets: those that ship with fslib, and a user's own from a GMT file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from fslib.errors import InputError, listed
from fslib.genes import reference

SET_PREFIX = "set:"


@dataclass(frozen=True)
class GeneSet:
    name: str
    source: str
    genes: tuple[str, ...]  # human symbols in a shipped set; any kind of name in a user's


@dataclass(frozen=True, eq=False)
class Collection:
    """Sets, and which of some genes each holds."""

    names: list[str]
    titles: list[str]
    sources: list[str]
    holds: sparse.csr_array  # sets × genes, 1 for a member


@cache
def shipped_sets() -> Collection:
    """Hallmark, Reactome and GO biological process, over the rows of the table of human genes."""
    table = reference.shipped("sets")
    members = table["genes"].chunk(0)
    columns = members.values.to_numpy()
    shape = (len(table), len(reference.shipped("human_genes")))
    holds = sparse.csr_array((np.ones(len(columns), np.int32), columns, members.offsets.to_numpy()), shape)
    return Collection(
        table["name"].to_pylist(), table["title"].to_pylist(), table["source"].to_pylist(), holds
    )


def shipped_membership(symbols: Sequence[str], species: str) -> sparse.csr_array:
    """Shipped sets × these genes. A mouse gene belongs where its human orthologue does."""
    if species != "human":
        symbols = reference.facts(species, "human", symbols)
    rows = pc.index_in(list(symbols), reference.shipped("human_genes")["symbol"].cast("string"))
    rows = rows.fill_null(-1).to_numpy()
    known = np.flatnonzero(rows >= 0)
    holds = shipped_sets().holds
    chooser = sparse.csr_array(
        (np.ones(len(known), np.int32), (rows[known], known)), (holds.shape[1], len(rows))
    )
    return holds @ chooser


def find_shipped_set(name: str) -> int:
    """The place of a shipped set, by MSigDB's name or by a title that only one set has."""
    sets = shipped_sets()
    wanted = _plain(name)
    for spellings in (sets.names, sets.titles):
        places = [i for i, spelling in enumerate(spellings) if _plain(spelling) == wanted]
        if len(places) == 1:
            return places[0]
        if places:
            raise InputError(
                f'Several gene sets are called "{name}": {listed(sets.names[i] for i in places)}. Name one.'
            )
    containing = [known for known in sets.names if wanted in _plain(known)]
    close = sorted(containing, key=len)[:3] or get_close_matches(name.upper(), sets.names, 3, 0.8)
    advice = f"Similar names: {listed(close)}." if close else "Names look like HALLMARK_APOPTOSIS."
    raise InputError(f'There is no gene set called "{name}". {advice}')


def find_own_set(name: str, own: Sequence[GeneSet]) -> GeneSet | None:
    return next((gene_set for gene_set in own if gene_set.name.casefold() == name.strip().casefold()), None)


def set_named(text: str) -> str | None:
    """The NAME of "set:NAME", or None for any other text."""
    return text[len(SET_PREFIX) :].strip() if text.casefold().startswith(SET_PREFIX) else None


def parse_gmt(text: str, source: str) -> tuple[GeneSet, ...]:
    """The sets of a GMT file. Each line has a name, a description and the genes, with tabs between them.

    source: the file's name, for messages and for the results.
    """
    sets = {}
    for number, line in enumerate(text.splitlines(), 1):
        cells = [cell.strip().strip('"') for cell in line.split("\t")]
        if not any(cells):
            continue
        genes = tuple(dict.fromkeys(filter(None, cells[2:])))
        if not cells[0] or not genes:
            raise InputError(
                f"Line {number} of {source} is not a gene set. Each line of a GMT file has the set's name, "
                "a description and then the genes, with a tab between each."
            )
        if cells[0] in sets:
            raise InputError(f'{source} has two sets called "{cells[0]}". Rename the one on line {number}.')
        sets[cells[0]] = GeneSet(cells[0], source, genes)
    if not sets:
        raise InputError(f"{source} holds no gene sets. Choose a GMT file with a line for each set.")
    return tuple(sets.values())


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())
