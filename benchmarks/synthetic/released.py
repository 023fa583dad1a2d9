"""Analyse a written study with the release at commit d502c3d, which must be first on the path.

That release has no `fslib.select`, so its command is run in this process and its result is caught.
"""

import io
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any
from unittest.mock import patch

from fslib.cli.arguments import parser
from fslib.cli.commands import select
from fslib.errors import InputError
from fslib.evaluation.signal import has_signal

from .running import Run
from .truth import Options
from .writing import Written


def analyse(written: Written, expert: bool = False) -> Run:
    """Run with default options, or with those of an expert. A stop over the layout counts as a question."""
    options = written.options | (written.truth.options if expert else {})
    options.pop("prefiltered", None)
    for answers in ({}, {"layout": "guess", "samples_in": written.truth.samples_in}):
        try:
            result = select_by_command(written.tables, options | answers)
        except InputError as error:
            message = str(error)
        else:
            estimate = result.analysis.estimate
            return Run(
                conclusion="signal" if has_signal(result.analysis, result.data) else "no_signal",
                estimate=(estimate.value, estimate.low, estimate.high),
                panel=result.panel["feature"].tolist(),
                asked=["layout"] if answers else [],
                answers=answers,
            )
    return Run("refused", message=message)


def select_by_command(tables: list[Path], options: Options) -> Any:
    arguments = ["select", *map(str, tables), "--jobs=1"]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name == "labels":
            arguments += [f"{flag}={sheet}" for sheet in value]
        elif value is not None:
            arguments.append(f"{flag}={','.join(value) if isinstance(value, list) else value}")
    with patch.object(select, "_print") as printing, redirect_stderr(io.StringIO()):
        select.main(parser().parse_args(arguments))
    return printing.call_args.args[0]
