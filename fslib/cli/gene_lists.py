"""What ``--only`` takes beside names: a file, or one of the user's own gene sets."""

import os
from argparse import Namespace
from pathlib import Path

from fslib.cli.terminal import note
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, counted
from fslib.genes.sets import GeneSet, find_own_set, set_named
from fslib.reading.gene_lists import features_in_file, features_in_set, read_gene_sets

_FILE_ENDINGS = (".txt", ".csv", ".tsv", ".xlsx", ".xls", ".gz", ".gct", ".grp")


def gene_sets_of(options: Namespace) -> tuple[GeneSet, ...]:
    return read_gene_sets(vars(options).get("gene_sets") or ())


def spelled_out(only: tuple[str, ...], own_sets: tuple[GeneSet, ...], data: Dataset) -> tuple[str, ...]:
    """Each file and each own set gives way to its features, so that the recipe runs without them."""
    features = set(data.features)
    names: list[str] = []
    for entry in only:
        if entry in features:
            names.append(entry)
        elif gene_set := find_own_set(set_named(entry) or "", own_sets):
            names += features_in_set(gene_set, data)
        elif os.path.isfile(entry):  # noqa: PTH113  (Path.is_file raises for a name too long to be a path)
            found = features_in_file(Path(entry), data)
            note(f"Note: {entry} names {counted(len(found), 'feature')} of the table, by name or by gene.")
            names += found
        elif entry.casefold().endswith(_FILE_ENDINGS):
            raise InputError(f"There is no file {entry}, and no feature of that name. Check the path.")
        else:
            names.append(entry)
    return tuple(dict.fromkeys(names))
