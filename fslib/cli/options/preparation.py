"""What is done to the values before any selection."""

from argparse import ArgumentParser


def add_preparation_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("preparation (default: suggested from the data)").add_argument
    add(
        "--normalise",
        metavar="METHOD",
        help="even out depth, dilution or loading: none, total, median, pqn, tmm, clr or reference:NAME,...",
    )
    add("--transform", choices=["none", "log2", "log_cpm", "tf_idf"])
    add("--min-detected", type=float, metavar="SHARE", help="set aside features detected in fewer samples")
    add("--max-missing", type=float, metavar="SHARE", help="set aside features missing in more samples")
    add("--impute", choices=["median", "minimum"])
    add("--scale", choices=["standard", "none"])
    add("--encode", choices=["one_hot", "ordinal"])
