"""How the files are opened, and what their columns mean."""

from argparse import ArgumentParser
from pathlib import Path

from fslib.cli.options.values import names, pairs


def add_data_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("data").add_argument
    add("--target", metavar="NAME", help="the outcome's column or row (default: the obvious one)")
    add("--time", metavar="NAME", help="for survival: the follow-up time; --target is then the status")
    add(
        "--positive",
        metavar="CLASS",
        help="of two classes, the one to detect; or the statuses that are events, with commas between",
    )
    add("--task", choices=["classification", "regression"], help="how to take an outcome of numbers")
    add(
        "--labels",
        type=Path,
        action="append",
        metavar="FILE",
        help="a sample sheet or CLS file; may be repeated",
    )
    add(
        "--join",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="more measurements of the same samples",
    )
    add("--annotation", type=Path, metavar="FILE", help="a table that gives each feature's symbol")
    add(
        "--identifiers",
        choices=["symbol", "ensembl", "entrez", "uniprot", "none"],
        help="what the features' names are (default: recognised)",
    )
    add("--collapse", choices=["genes", "none"], help="keep one feature for each gene, by its highest mean")
    add("--samples-in", choices=["rows", "columns"], help="default: inferred")
    add("--sheet", metavar="NAME", help="the sheet of an Excel workbook")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1251 (default: detected)")
    add("--layout", metavar="FILE", help="a layout saved from the app; or guess, to confirm the reader's own")
    add("--long", metavar="SAMPLE,FEATURE,VALUE", help="the columns of a table with one measurement a row")
    add("--quantity", metavar="NAME", help="one of a platform's quantities, or of an h5ad file's layers")
    add("--group", metavar="NAME", help="samples that share this stay together in every split")
    add(
        "--patient-rule",
        metavar="RULE",
        help="derive the groups from identifiers, as in drop-last-letter or first-12",
    )
    add("--batch", metavar="NAME", help="validate by leaving each batch out")
    add("--covariates", type=names, default=(), metavar="A,B", help="always in the model")
    add(
        "--after-outcome",
        type=names,
        default=(),
        metavar="A,B",
        help="columns that defined the outcome or came after it: neither confounders nor a baseline",
    )
    add("--text", metavar="NAME", help="a column of documents, whose terms become the features")
    add("--ordered", action="store_true", help="the rows are a time series")
    add("--exclude", type=names, default=(), metavar="A,B", help="columns or genes to leave out")
    add(
        "--include",
        type=names,
        default=(),
        metavar="A,B",
        help="clinical or left-out columns to use as features",
    )
    add("--drop-samples", type=names, default=(), metavar="A,B", help="samples to leave out")
    add("--drop-classes", type=names, default=(), metavar="A,B", help="classes to leave out")
    add("--merge-classes", type=pairs, metavar="OLD=NEW,OLD=NEW", help="classes given one name become one")
    add("--missing-code", type=float, metavar="X", help="a number that stands for a missing value")
