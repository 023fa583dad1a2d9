"""How the panel is put to the test."""

from argparse import ArgumentParser
from pathlib import Path


def add_validation_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("validation").add_argument
    add("--folds", type=int, metavar="N", help="default: 5")
    add("--repeats", type=int, metavar="N", help="default: 3")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def add_evidence_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("further evidence").add_argument
    add("--no-validate", dest="validate", action="store_const", const=False, help="select only; no estimate")
    add("--test", type=Path, metavar="FILE", help="a second table, used only to test the final panel")
    add(
        "--test-labels",
        type=Path,
        action="append",
        metavar="FILE",
        help="its sample sheet (default: --labels)",
    )
    add(
        "--test-share",
        type=float,
        metavar="SHARE",
        help="or hold out this share (default: a third for biodiscml)",
    )
    add("--permutations", type=int, metavar="N", help="test the whole pipeline on N shuffled outcomes")
    add("--random-panels", type=int, metavar="N", help="compare with N random panels of the same size")
