"""``fslib select``: select a panel and validate it."""

from argparse import Namespace

import fslib
from fslib.cli.flags import spec_of
from fslib.cli.terminal import note, note_saved, say, with_progress
from fslib.report import outline
from fslib.report.methods import route
from fslib.report.model import PATIENT_DATA, holds_patient_data
from fslib.report.render.text import to_lines
from fslib.report.result import Result
from fslib.report.sentences.choices import choice_caveats
from fslib.report.sentences.review import STATUS_WORDS
from fslib.report.sentences.verdict import lead


def main(options: Namespace) -> None:
    result = with_progress(fslib.select, spec_of(options))
    if options.out and holds_patient_data(result.model):
        note(PATIENT_DATA)
    remarks = [route(result), *choice_caveats(result), *result.analysis.notes]
    say(
        *dict.fromkeys([*lead(result, named=True), *remarks]),
        *to_lines(outline.in_brief(result)),
        "",
        *_review(result),
    )
    note_saved(options.out, "the panel, the report and more")


def _review(result: Result) -> list[str]:
    """Each concern with the flags of its remedy, and then only the names of the other checks."""
    lines = ["Review:"]
    for item in result.concerns:
        remedy = f" Remedy: {item.remedy.option}" if item.remedy and item.remedy.option else ""
        lines.append(f"  {STATUS_WORDS[item.status]}, {item.id}: {item.message}{remedy}")
    for status in ("pass", "not_checked"):
        if names := [item.id for item in result.review if item.status == status]:
            lines.append(f"  {STATUS_WORDS[status]}: {', '.join(names)}.")
    return lines
