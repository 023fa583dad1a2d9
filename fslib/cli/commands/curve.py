"""``fslib curve``: show performance against the features retained."""

from argparse import Namespace

import fslib
from fslib.cli.flags import spec_of
from fslib.cli.terminal import note_saved, progress_bar, show


def main(options: Namespace) -> None:
    with progress_bar() as progress:
        table = fslib.cutoff_curve(spec_of(options), progress=progress)
    averages = table["model"] == "average"
    if "dataset" in table:
        averages &= table["dataset"] == "average"
    show(table[averages], most_rows=None)
    note_saved(options.out, "curve.csv")
