"""``fslib inspect``: say how a file was read."""

import json
from argparse import Namespace
from dataclasses import asdict

from fslib.checks.answered import with_findings_under
from fslib.cli.inputs import finding_line, preparation_of, reading_of, table_of
from fslib.cli.terminal import say
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import Preparation
from fslib.findings import Finding
from fslib.reading.read import assemble
from fslib.report.overview import summary
from fslib.serial import plain


def main(options: Namespace) -> None:
    data = assemble(table_of(options, options.data[0]), reading_of(options), best_guess=True)
    preparation = preparation_of(options, data)
    data = with_findings_under(data, preparation)
    if options.json:
        say(json.dumps(plain(_record(data, preparation))))
        return
    if data.outcome is None:
        say(f"{summary(data)}.")
    else:
        say(f'{summary(data)}. The outcome is "{data.target}".')
    for finding in data.findings:
        say(finding_line(finding))
    say("Preparation: " + ", ".join(f"{name} {value}" for name, value in asdict(preparation).items()))


def _record(data: Dataset, preparation: Preparation) -> dict[str, object]:
    return {
        "samples": len(data.samples),
        "features": len(data.features),
        "sample_ids": data.samples,
        "feature_names": data.features,
        "classes": data.class_counts or None,
        "target": None if data.outcome is None else data.target,
        "positive": data.positive,
        "platform": data.platform,
        "kind": data.feature_kind,
        "quantity": data.quantity,
        "events": None if data.outcome is None else data.kind.count_events(data.y),
        "missing": data.missing,
        "findings": [_finding_record(finding) for finding in data.findings],
        "preparation": preparation,
    }


def _finding_record(finding: Finding) -> dict[str, object]:
    return asdict(finding) | {"kind": finding.kind, "message": finding.message}
