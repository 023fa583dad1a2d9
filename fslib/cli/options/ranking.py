"""How the features are ranked."""

from argparse import ArgumentParser

from fslib.catalogue import MEASURES, RANKERS
from fslib.cli.options.values import names


def add_ranking_options(command: ArgumentParser) -> None:
    other_rankers = [name for name in RANKERS if name not in MEASURES]
    add = command.add_argument_group("ranking").add_argument
    add("--measures", type=names, metavar="A,B", help=f"{', '.join(MEASURES)} (default: the first five)")
    add(
        "--ranker",
        metavar="R",
        help=f"a measure, or {', '.join(other_rankers)}",
    )
    add("--seed", type=int, help="default: 0")
    add(
        "--jobs",
        type=int,
        metavar="N",
        help="cores for validation (default: up to 8; fewer for a huge table)",
    )
