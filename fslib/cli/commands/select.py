"""``fslib select``: select a panel and validate it."""

from argparse import Namespace

import fslib
from fslib.cli.flags import spec_of
from fslib.cli.terminal import note, note_saved, progress_bar, say, show
from fslib.report.cohorts import cohort_notes, cohorts_table
from fslib.report.methods import route
from fslib.report.model import PATIENT_DATA, holds_patient_data
from fslib.report.result import Result
from fslib.report.review import concern_sentences, review_lines, verdict_before_concern
from fslib.report.verdict import caveats, checks


def main(options: Namespace) -> None:
    with progress_bar() as progress:
        result = fslib.select(spec_of(options), progress=progress)
    if options.out and holds_patient_data(result.analysis.selection.panel):
        note(PATIENT_DATA)
    _print(result)
    note_saved(options.out, "the panel, the report and more")


def _print(result: Result) -> None:
    analysis = result.reported
    say(verdict_before_concern(result))
    if concerns := concern_sentences(result):
        say(concerns)
    say(route(result), *checks(analysis), *caveats(analysis), "")
    if analysis.cohorts:
        show(cohorts_table(analysis.cohorts))
    if result.cohort_effects:
        say(*cohort_notes(result.data, analysis.cohorts, result.cohort_effects), "")
    show(result.panel.drop(columns=["stand_ins", "description"], errors="ignore"))
    say("", *review_lines(result))
