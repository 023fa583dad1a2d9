"""``fslib inspect``: say how a file was read."""

import json
from argparse import Namespace
from collections import defaultdict

import fslib
from fslib.cli.flags import spec_of
from fslib.cli.terminal import finding_line, say
from fslib.errors import listed
from fslib.findings import Finding


def main(options: Namespace) -> None:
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
