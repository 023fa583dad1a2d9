"""The last stage: which of a search's candidates make the panel."""

from collections.abc import Sequence
from dataclasses import dataclass

from fslib.search.problem import Candidate
from fslib.selection.recipe import Recipe


@dataclass(frozen=True)
class Choice:
    chosen: tuple[Candidate, ...]  # one, or several that vote
    others: tuple[Candidate, ...]
    notes: tuple[str, ...] = ()


def choose(recipe: Recipe, candidates: Sequence[Candidate]) -> Choice:
    """Choose the panel among a search's candidates. `candidates` has the search's favourite first."""
    if recipe.picked_size is not None:
        size = recipe.picked_size
        # In a fold, the search may have stopped short of that size.
        chosen = [min(candidates, key=lambda candidate: abs(len(candidate.features) - size))]
        wanted = 1
    else:
        wanted = recipe.grid.vote if recipe.grid else 1
        chosen = _voters(candidates, wanted, recipe.max_features)
    others = [candidate for candidate in candidates if not any(candidate is one for one in chosen)]
    notes = []
    if others and len(chosen) < wanted:
        notes.append(
            f"Only {len(chosen)} of the {wanted} models asked for could vote, "
            f"since more would take the panel past its limit of {recipe.max_features}."
        )
    return Choice(tuple(chosen), tuple(others), tuple(notes))


def _voters(candidates: Sequence[Candidate], wanted: int, most: int | None) -> list[Candidate]:
    """The best, passing over any that would bring their features together to more than `most`."""
    voters = [candidates[0]]
    features = set(candidates[0].features)
    for candidate in candidates[1:]:
        if len(voters) == wanted:
            break
        together = features.union(candidate.features)
        if most is None or len(together) <= most:
            voters.append(candidate)
            features = together
    return voters
