"""``fslib select``: select a panel and validate it."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from fslib.cli.cohorts import read_cohorts, read_cohorts_as_saved
from fslib.cli.gene_lists import gene_sets_of
from fslib.cli.inputs import file_bytes, origin_of, read_for_analysis, reading_of, table_of
from fslib.cli.output import SELECTION_FILES, reserve, save_files
from fslib.cli.rerun import read_as_saved
from fslib.cli.runs import analysed, run_in
from fslib.cli.settings import introduce, jobs_of, recipe_of, saved_recipe_with
from fslib.cli.terminal import note, say, show
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import after_pooling
from fslib.evaluation.analysis import plan
from fslib.evaluation.new_samples.new_cohort import as_test_set
from fslib.report.cohorts import cohort_notes, cohorts_table
from fslib.report.exports import exports
from fslib.report.methods import route
from fslib.report.model import PATIENT_DATA, holds_patient_data
from fslib.report.result import Result
from fslib.report.review import concern_sentences, review_lines, verdict_before_concern
from fslib.report.verdict import caveats, checks
from fslib.selection.recipe_file import read_recipe_file
from fslib.study.out_folder import keep_inputs
from fslib.study.run import Order


def main(options: Namespace) -> None:
    reserve(options, SELECTION_FILES)
    warnings: tuple[str, ...] = ()
    saved = read_recipe_file(file_bytes(options.recipe)) if options.recipe else None
    if saved and (saved.origin.cohorts or len(options.data) > 1):
        pooled = read_cohorts_as_saved(options, saved)
        data = pooled.data
        origin = pooled.origin
        recipe = saved_recipe_with(options, saved.recipe, data)
        recipe = replace(recipe, preparation=after_pooling(data, recipe.preparation))
    elif saved:
        restored = read_as_saved(options, saved)
        data = restored.data
        recipe = saved_recipe_with(options, saved.recipe, data)
        options = restored.options
        origin = origin_of(options)
        warnings = restored.warnings
    elif len(options.data) > 1:
        pooled = read_cohorts(options)
        data = pooled.data
        origin = pooled.origin
        recipe = recipe_of(options, data)
    else:
        data = read_for_analysis(options, options.data[0])
        origin = origin_of(options)
        recipe = recipe_of(options, data)
    gene_sets = gene_sets_of(options)
    test = _test_set(options, data)
    plan(recipe, data, test)
    jobs = jobs_of(options, data)
    run = None
    if options.out:
        order = Order(recipe, data.digest, test.digest if test else None)
        run = run_in(options.out, order, options, origin)

    introduce(data, recipe)
    for warning in warnings:
        note(f"Warning: {warning}")
    analysis = analysed(run, recipe, data, test, jobs)
    result = Result(replace(analysis, notes=(*warnings, *analysis.notes)), data, origin, gene_sets)
    if run:
        keep_inputs(run, result)
    _save(result, options.out)
    _print(result)
    note(f"Saved in {options.out}." if options.out else "Nothing was saved; add --out DIR for the files.")


def _save(result: Result, out: Path | None) -> None:
    if out is None:
        return
    save_files(out, {name: make() for name, make in exports(result).items()})
    if holds_patient_data(result.analysis.selection.panel):
        note(PATIENT_DATA)


def _test_set(options: Namespace, data: Dataset) -> Dataset | None:
    if not options.test:
        return None
    table = table_of(
        options,
        options.test,
        labels=options.test_labels or (None if data.cohorts else options.labels),
        sheet=None,
        layout=None,
        known_features=data.features,
        target=data.target,
    )
    return as_test_set(table, reading_of(options), data)


def _print(result: Result) -> None:
    analysis = result.analysis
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
