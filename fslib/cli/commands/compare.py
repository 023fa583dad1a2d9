"""``fslib compare``: validate several methods on the same folds."""

from argparse import Namespace

import fslib
from fslib.cli.flags import spec_of
from fslib.cli.terminal import note_saved, progress_bar, say, show

SHOWN_COLUMNS = ["dataset", "method", "size", "estimate", "low", "high", "difference", "stability", "seconds"]


def main(options: Namespace) -> None:
    with progress_bar() as progress:
        found = fslib.compare_methods(spec_of(options), progress=progress)
    say(*(f"{name}: {verdict}" for name, verdict in found.verdicts.items()))
    show(found.table[SHOWN_COLUMNS], most_rows=None)
    if found.tests is not None:
        show(found.tests)
    note_saved(options.out, "comparison.csv" if found.tests is None else "comparison.csv and tests.csv")
