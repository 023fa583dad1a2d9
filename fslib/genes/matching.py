"""The same gene under two names: a panel and a new platform, or two cohorts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fslib.arrays import grouped
from fslib.genes.recognition import Genes, recognise

_ENSEMBL_VERSION = re.compile(r"^(ENS[A-Z]+\d{11})\.\d+")


@dataclass(frozen=True)
class Match:
    """Where one wanted feature is among the offered ones."""

    places: tuple[int, ...]  # none if it is absent; several if the match is ambiguous
    gene: str = ""  # the symbol that linked them; blank if their names did

    @property
    def place(self) -> int | None:
        """The one feature that matches, if there is exactly one."""
        return self.places[0] if len(self.places) == 1 else None


def match_features(wanted: Genes | Sequence[str], offered: Genes | Sequence[str]) -> list[Match]:
    """For each wanted feature, the offered features that measure the same thing.

    The same name comes first, then the same Ensembl identifier in another version, then the same name as R
    would spell it, then the same gene, then a protein group or a shared probe that includes the gene. Human
    and mouse genes never match. Two wanted probes of one gene may both match one offered feature.

    wanted, offered: each a table's `Dataset.genes`, which brings its annotation along, or all of its names.
    """
    if not isinstance(wanted, Genes):
        wanted = recognise(wanted)
    if not isinstance(offered, Genes):
        offered = recognise(offered)
    by_name = grouped((name, j) for j, name in enumerate(offered.features))
    by_unversioned = grouped((_unversioned(name), j) for j, name in enumerate(offered.features))
    species = {wanted.species, offered.species} - {None}
    respelled = respellings(wanted.features, offered.features)
    matches = []
    for name, members in zip(wanted.features, wanted.members, strict=True):
        places = by_name.get(name) or by_unversioned.get(_unversioned(name), [])
        if name and places:
            matches.append(Match(tuple(places)))
        elif len(species) > 1:
            matches.append(Match(()))
        elif name in respelled:
            matches.append(Match((respelled[name],)))
        else:
            matches.append(_by_gene(members, offered))
    return matches


def respellings(wanted: Sequence[str], offered: Sequence[str]) -> dict[str, int]:
    """The place of each wanted name that is offered once, but in other capitals or punctuation."""
    own, theirs = set(wanted), set(offered)
    lacking = grouped((_plain(name), name) for name in own - theirs)
    spare = grouped((_plain(name), j) for j, name in enumerate(offered if lacking else ()) if name not in own)
    return {
        names[0]: spare[plain][0]
        for plain, names in lacking.items()
        if len(names) == len(spare.get(plain, ())) == 1
    }


def _plain(name: str) -> str:
    """R turns each sign into a dot, and puts an X before a name that starts with no letter."""
    return re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]", ".", name.casefold()))


def _by_gene(members: tuple[str, ...], offered: Genes) -> Match:
    sharing = sorted({j for symbol in members for j in offered.places.get(symbol, ())})
    same = [j for j in sharing if set(offered.members[j]) == set(members)]
    return Match(tuple(same or sharing), "; ".join(members))


def _unversioned(name: str) -> str:
    return _ENSEMBL_VERSION.sub(r"\1", name)
