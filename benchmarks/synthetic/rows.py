"""The four kinds of draw on which fslib is judged, and what counts as right in each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .design import FLAWS, MENDABLE, Design, Signal, draw_design, draw_flaws
from .running import Run


@dataclass(frozen=True)
class Row:
    """A row of the benchmark.

    Attributes
    ----------
    flaws : gives a seed's flaws.
    is_right : judges a study's runs, one for each way of writing it, given its markers.
    """

    title: str
    signal: Signal
    flaws: Callable[[int], tuple[str, ...]]
    is_right: Callable[[Sequence[Run], Sequence[str]], bool]
    ways: int = 1

    def design(self, seed: int, flaws: Sequence[str] = ()) -> Design:
        return draw_design(seed, self.signal, flaws or self.flaws(seed))


def _claims_nothing(runs: Sequence[Run], markers: Sequence[str]) -> bool:
    return runs[0].conclusion != "signal" and not runs[0].has_stopped


def _finds_the_marker(runs: Sequence[Run], markers: Sequence[str]) -> bool:
    return runs[0].found(markers)


def _asks_nothing(runs: Sequence[Run], markers: Sequence[str]) -> bool:
    return not runs[0].asked and not runs[0].has_stopped


def _agree_or_ask(runs: Sequence[Run], markers: Sequence[str]) -> bool:
    unasked = [run for run in runs if not run.asked]
    return all(run.agrees_with(unasked[0]) for run in unasked)


def _flaws_or_none(seed: int) -> tuple[str, ...]:
    return draw_flaws(seed, tuple(FLAWS)) if seed % 3 else ()


ROWS = {
    "noise": Row("Noise, with flaws", "none", draw_flaws, _claims_nothing),
    "marker": Row(
        "A strong marker, with flaws that can be mended",
        "strong",
        lambda seed: draw_flaws(seed, MENDABLE),
        _finds_the_marker,
    ),
    "plain": Row("Sound and plain, with a moderate signal", "moderate", lambda seed: (), _asks_nothing),
    "writing": Row("One study, written in three ways", "moderate", _flaws_or_none, _agree_or_ask, ways=3),
}
