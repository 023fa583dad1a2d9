"""How the curve of performance is drawn."""

from argparse import ArgumentParser

from fslib.catalogue import MODELS
from fslib.cli.options.values import names


def add_curve_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("curve").add_argument
    add("--models", "--model", dest="curve_models", type=names, metavar="A,B", help=", ".join(MODELS))
    add(
        "--metric",
        dest="curve_metric",
        metavar="M",
        help="accuracy (the default), balanced_accuracy, auc; or r2",
    )
    add("--folds", dest="curve_folds", type=int, metavar="N", help="default: 10")
