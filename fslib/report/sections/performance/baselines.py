"""The panel beside simpler models, on the same folds."""

from fslib.evaluation.baselines import standings
from fslib.evaluation.wording import metric_title, with_ends
from fslib.report.blocks import Cited, Gap, Section, TextTable
from fslib.report.result import Result
from fslib.report.sections.estimate import where_validated
from fslib.report.sentences.names import capitalised
from fslib.report.sentences.prose import INTERVALS, NO_VALUE


def baselines_section(result: Result) -> Section:
    section = Section("Comparison with simpler models")
    if result.reported.nested is None or result.is_too_small:
        return section
    if result.baselines:
        opening = Cited("Simpler models were validated on the panel's own folds", [_table(result)])
        section.say(opening, *standings(result.baselines, result.noun))
    if clinic := result.evidence.clinic:
        section.say(*clinic.sentences)
    if not result.analysis.baselines:
        section.say(Gap("the comparison with one marker, the lasso and all features was not computed"))
    return section


def _table(result: Result) -> TextTable:
    own = result.evidence.estimate
    rows = [["The panel", with_ends(own), NO_VALUE]]
    for baseline in result.baselines:
        title = capitalised(baseline.title(result.noun))
        rows.append([title, with_ends(baseline.estimate), with_ends(baseline.difference)])
    note = f"{INTERVALS} The lead is the panel's score less the model's, paired by sample."
    if result.model.covariates:
        note += " Every model holds the covariates."
    headings = ["Model", capitalised(metric_title(own)), "The panel's lead"]
    return TextTable(f"The panel and simpler models, in {where_validated(result)}", headings, rows, note)
