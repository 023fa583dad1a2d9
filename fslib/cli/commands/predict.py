"""``fslib predict``: apply a saved panel to new samples."""

import shlex
from argparse import Namespace

import fslib
from fslib.cli.flags import spec_of
from fslib.cli.terminal import SHOWN_ROWS, note, note_saved, say, show, with_progress
from fslib.errors import LackingFeatures, LackingLayers
from fslib.report.render.text import to_lines
from fslib.report.sections.prediction import assessment_sections


def main(options: Namespace) -> None:
    try:
        found = with_progress(fslib.predict, options.run, spec_of(options))
    except LackingLayers as error:
        banned = shlex.quote(",".join(f"layer:{name}" for name in error.layers))
        raise fslib.InputError(
            f"{error} A file is added by --join, and select takes --never {banned}."
        ) from error
    except LackingFeatures as error:
        raise fslib.InputError(f"{error} To do that, give select this file as --only FILE.") from error
    for warning in found.warnings:
        note(f"Warning: {warning}")
    if found.is_withheld:
        first = "--prevalence, " if "prevalence" in found.table else ""
        note(f"Note: The options for that are {first}--align cohort and --reference-samples.")
    show(found.table, most_rows=SHOWN_ROWS if options.out else None)
    for remark in filter(None, [found.scale, *found.notes]):
        note(f"Note: {remark}")
    if sections := assessment_sections(found):
        say(*to_lines(sections))
    note_saved(options.out, "predictions.csv and a report")
