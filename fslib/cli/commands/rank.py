"""``fslib rank``: rank the features by one measure or an ensemble."""

from argparse import Namespace

import fslib
from fslib.cli.flags import spec_of
from fslib.cli.terminal import note_saved, progress_bar, show


def main(options: Namespace) -> None:
    with progress_bar() as progress:
        table = fslib.rank_features(spec_of(options), progress=progress)
    show(table)
    note_saved(options.out, "ranking.csv")
