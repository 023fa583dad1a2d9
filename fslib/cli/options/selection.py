"""How the panel is searched for."""

from argparse import ArgumentParser
from pathlib import Path

from fslib.catalogue import METRICS, MODELS, SEARCHES
from fslib.catalogue.grid import MODES
from fslib.catalogue.tradeoff import CRITERIA
from fslib.cli.options.values import names, numbers


def add_selection_options(command: ArgumentParser) -> None:
    metrics = [name for name, metric in METRICS.items() if metric.reported]
    add = command.add_argument_group("selection").add_argument
    add("--keep", metavar="N", help="a count, a share such as 45%%, suggested, informative or all")
    add("--search", metavar="S", help=", ".join(SEARCHES))
    add("--model", metavar="M", help=", ".join(MODELS))
    add("--metric", metavar="M", help=", ".join(metrics))
    add("--max-features", type=int, metavar="K", help="the largest panel")
    add("--force", type=names, metavar="A,B", help="features that must be in the panel")
    add(
        "--only",
        type=names,
        metavar="A,B",
        help="the only features that may be: names, set:NAME, or a file of genes",
    )
    add(
        "--gene-sets",
        type=Path,
        action="append",
        metavar="FILE",
        help="a GMT file of your own gene sets; may be repeated",
    )
    add("--panel", type=names, metavar="A,B", help="evaluate a panel of your own")
    add("--sensitivity", type=float, metavar="SHARE", help="set the decision threshold to reach this")
    add("--horizon", type=float, metavar="T", help="for survival: the time at which risks are stated")


def add_grid_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("model grid (biodiscml)").add_argument
    add("--thorough", action="store_const", const=True, help="every model, and more criteria")
    add("--models", type=names, metavar="A,B", help="as for --model")
    add(
        "--criteria",
        type=names,
        metavar="A,B",
        help=f"{', '.join(METRICS)}; for compression: {', '.join(CRITERIA)}",
    )
    add("--modes", type=names, metavar="A,B", help=", ".join(MODES))
    add("--winner", metavar="COLUMN", help="the column of models.csv that picks the winner")
    add("--vote", type=int, metavar="N", help="let the best N models vote")


def add_cost_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("cost (compression)").add_argument
    add(
        "--omega",
        dest="omegas",
        type=numbers,
        metavar="W",
        help="the weight on cost (default: 0,0.2,0.4,0.6,0.8,1)",
    )
    add("--cost", metavar="FILE", help="a table of features and their costs; or entropy, or bytes")
    add(
        "--budget",
        type=float,
        metavar="X",
        help="the most that a panel may cost, in the table's units or bytes",
    )
