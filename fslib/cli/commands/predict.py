"""``fslib predict``: apply a saved panel to new samples."""

from argparse import Namespace

import fslib
from fslib.cli.flags import spec_of
from fslib.cli.terminal import SHOWN_ROWS, note, note_saved, progress_bar, say, show
from fslib.errors import counted
from fslib.report.external import performance_table
from fslib.report.kinds import cohort_remarks


def main(options: Namespace) -> None:
    with progress_bar() as progress:
        found = fslib.predict(options.run, spec_of(options), progress=progress)
    for warning in found.warnings:
        note(f"Warning: {warning}")
    show(found.table, most_rows=SHOWN_ROWS if options.out else None)
    for remark in filter(None, [found.scale, *found.notes]):
        note(f"Note: {remark}")
    if found.cohort:
        say("", f"Performance in the {counted(len(found.cohort.samples), 'sample')} with a known outcome:")
        show(performance_table(found.cohort))
        for remark in cohort_remarks(found.cohort):
            say(remark)
    note_saved(options.out, "predictions.csv and a report")
