"""The commands that print only a table or a few lines. They start without loading the report."""

import json
from argparse import Namespace
from collections import defaultdict

import fslib
from fslib.cli.flags import spec_of
from fslib.cli.terminal import finding_line, note_saved, say, show, with_progress
from fslib.errors import listed
from fslib.findings import Finding

COMPARED = ["dataset", "method", "size", "estimate", "low", "high", "difference", "stability", "seconds"]


def inspect(options: Namespace) -> None:
    found = fslib.inspect(spec_of(options))
    if options.json:
        say(json.dumps(found))
        return
    outcome = "" if found["target"] is None else f' The outcome is "{found["target"]}".'
    say(f"{found['summary']}.{outcome}")
    for finding in found["findings"]:
        say(finding_line(Finding(finding["id"], finding["level"], finding["facts"], finding["answers"])))
    by_role = defaultdict(list)
    for column, role in found["roles"].items():
        by_role[role.replace("_", " ")].append(column)
    if by_role:
        say("Roles: " + "; ".join(f"{role}: {listed(columns)}" for role, columns in by_role.items()))
    steps = found["preparation"]
    for layer, own in steps["layers"] or [("", steps)]:
        said = ", ".join(f"{name} {value}" for name, value in own.items() if name != "layers")
        say(f"Preparation{layer and f' of {layer}'}: {said}")


def rank(options: Namespace) -> None:
    table = with_progress(fslib.rank_features, spec_of(options))
    show(table)
    note_saved(options.out, "ranking.csv")


def curve(options: Namespace) -> None:
    table = with_progress(fslib.cutoff_curve, spec_of(options))
    averages = table["model"] == "average"
    if "dataset" in table:
        averages &= table["dataset"] == "average"
    show(table[averages], most_rows=None)
    note_saved(options.out, "curve.csv")


def compare(options: Namespace) -> None:
    found = with_progress(fslib.compare_methods, spec_of(options))
    say(*(f"{name}: {verdict}" for name, verdict in found.verdicts.items()))
    show(found.table[COMPARED], most_rows=None)
    if found.tests is not None:
        show(found.tests)
    note_saved(options.out, "comparison.csv" if found.tests is None else "comparison.csv and tests.csv")


def manuscript(options: Namespace) -> None:
    document = with_progress(fslib.write_manuscript, options.run, options.out, validation=options.validation)
    say(f"Saved {document}, and its figures in {options.out / 'figures'}.")
