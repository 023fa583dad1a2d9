"""`inspect`: how a table is read, before any work."""

from dataclasses import asdict
from typing import Any

from fslib.checks.totals import with_findings_under
from fslib.reading.read import assemble
from fslib.report.sentences.overview import summary
from fslib.selection.preparing import preparation_of
from fslib.serial import plain
from fslib.spec import spec_for
from fslib.study.inputs import table_of


def inspect(data: Any, **options: Any) -> dict[str, Any]:
    """Say how a table is read, as ``fslib inspect --json`` does. An open question is among the findings.

    Parameters
    ----------
    data : a path, a DataFrame, an AnnData or a Spec.
    options : those of ``fslib inspect --help``, with underscores.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"TP53": [1.2, 3.4, 1.5], "class": ["ill", "well", "ill"]})
    >>> inspect(table, target="class")["classes"]
    {'ill': 2, 'well': 1}
    """
    spec = spec_for("inspect", data, options)
    read = assemble(table_of(spec), spec.reading, best_guess=True)
    preparation = preparation_of(spec, read)
    read = with_findings_under(read, preparation)
    return plain(
        {
            "summary": summary(read),
            "samples": len(read.samples),
            "features": len(read.features),
            "sample_ids": read.samples,
            "feature_names": read.own_names,
            "layers": {name: len(members.names) for name, members in read.members.items()} or None,
            "classes": read.class_counts or None,
            "target": None if read.outcome is None else read.target,
            "positive": read.positive,
            "platform": read.platform,
            "kind": read.feature_kind,
            "quantity": read.quantity,
            "events": None if read.outcome is None else read.kind.count_events(read.y),
            "missing": read.missing,
            "roles": dict(read.roles),
            "findings": [
                asdict(found) | {"kind": found.kind, "warning": found.warning, "message": found.message}
                for found in read.findings
            ],
            "preparation": preparation,
        }
    )
