"""``fslib manuscript``: write a finished run up as a Word file, with its figures."""

from argparse import Namespace

import fslib
from fslib.cli.terminal import progress_bar, say


def main(options: Namespace) -> None:
    with progress_bar() as progress:
        document = fslib.write_manuscript(
            options.run, options.out, validation=options.validation, progress=progress
        )
    say(f"Saved {document}, and its figures in {options.out / 'figures'}.")
