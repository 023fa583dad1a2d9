"""``fslib predict``: apply a saved panel to new samples."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from fslib.cli.inputs import file_bytes, reading_of, table_of
from fslib.cli.output import reserve, save_files, save_table
from fslib.cli.terminal import SHOWN_ROWS, note, say, show
from fslib.errors import InputError, counted
from fslib.evaluation.new_samples.new_cohort import predict_table
from fslib.evaluation.new_samples.prediction import Adaptation
from fslib.report.external import external_report
from fslib.report.kinds import cohort_remarks
from fslib.report.tables import metrics_table
from fslib.selection.model_file import read_model_file
from fslib.selection.panel import Panel


def main(options: Namespace) -> None:
    report = _report_name(options.out)
    reserve(options, ["predictions.csv", "performance.csv", report])
    panel = _saved_panel(options.run)
    target = options.target or panel.target
    read = partial(table_of, options, options.data[0], known_features=panel.needed, target=target)
    table = read()
    if options.quantity is None and table.offers_instead(panel.quantity):
        table = read(quantity=panel.quantity)
    adaptation = Adaptation(options.align or "auto", tuple(options.reference_samples), options.recalibrate)
    found = predict_table(panel, table, reading_of(options), adaptation)
    for warning in found.warnings:
        note(f"Warning: {warning}")
    show(found.table, most_rows=SHOWN_ROWS if options.out else None)
    for remark in filter(None, [found.scale, *found.notes]):
        note(f"Note: {remark}")
    save_table(options.out, "predictions.csv", found.table)
    if found.cohort:
        say("", f"Performance in the {counted(len(found.cohort.samples), 'sample')} with a known outcome:")
        performance = metrics_table(found.cohort.performance).drop(columns="meaning")
        show(performance)
        for remark in cohort_remarks(found.cohort):
            say(remark)
        save_table(options.out, "performance.csv", performance)
    if options.out:
        save_files(options.out, {report: external_report(panel, found).encode()})
        note(f"Saved {options.out / report}.")


def _report_name(out: Path | None) -> str:
    """In the folder of a selection, report.html is that selection's own."""
    if out and (out / "model.json").exists():
        return "prediction_report.html"
    return "report.html"


def _saved_panel(run: Path) -> Panel:
    path = run / "model.json" if run.is_dir() else run
    if not path.exists():
        raise InputError(f"There is no saved panel at {run}. Give the --out folder of a finished select.")
    return read_model_file(file_bytes(path)).panel
