"""How a panel did on held-out samples, and beside simpler models. Each kind adds its own paragraphs."""

from importlib import import_module

import numpy as np

from fslib.catalogue import METRICS
from fslib.errors import counted, spoken
from fslib.evaluation.analysis import Analysis, ByChance
from fslib.evaluation.baselines import standings
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.scoring.performance import Performance
from fslib.evaluation.wording import class_name, figure, metric_title, stated, with_calls, with_ends
from fslib.report.blocks import Cited, Figure, Gap, Pointer, Section, TextTable
from fslib.report.kinds import module_name
from fslib.report.plots import BLUE, GREY, Axis, Plot, Series
from fslib.report.result import Result
from fslib.report.sections.estimate import estimate_sentences, where_tested, where_validated
from fslib.report.sentences.prose import INTERVALS, NO_VALUE, capitalised
from fslib.report.tables import meaning_of

_IN_FULL = {
    "precision": "positive predictive value",
    "mcc": "Matthews correlation",
    "mae": "mean absolute error",
    "rmse": "root mean squared error",
}


def performance_section(result: Result) -> Section:
    section = Section("Performance")
    analysis = result.reported
    assessment = result.assessment
    if assessment is None:
        return section.say(*estimate_sentences(result))
    columns = {}
    if analysis.nested:
        columns[capitalised(where_validated(result))] = analysis.nested.performance
    if analysis.test:
        columns["Test set"] = analysis.test.performance
    section.say(*estimate_sentences(result), *further_evidence(analysis))
    add_measures(section, assessment, where_tested(result), columns)
    by_chance = {"Shuffled outcomes": analysis.permutations, "Random panels": analysis.random_panels}
    section.extras += [_against_chance(name, found, result) for name, found in by_chance.items() if found]
    return section


def add_measures(
    section: Section, assessment: Assessment, where: str, columns: dict[str, Performance]
) -> None:
    """The table of every measure under each of these headings, and then what the kind of outcome adds."""
    performance = assessment.cohort.performance
    table = _measures_table(columns)
    section.say(
        *performance.notes, Pointer("Each measure is given with its interval", [table]) if table.rows else ""
    )
    import_module(f"{__name__}.{module_name(assessment.cohort.kind.task)}").add_to(section, assessment, where)
    for name in performance.metrics:
        if name != "recall":
            section.explain(f"{capitalised(METRICS[name].title)}: {meaning_of(name, performance)}")


def further_evidence(analysis: Analysis) -> list[str]:
    """The tests against chance that were asked for, and any second validation."""
    sentences = []
    if across := analysis.across_batches:
        column = spoken(across.column)
        sentences.append(f'When the samples were split by "{column}" instead, {stated(across.estimate)}.')
    if permuted := analysis.permutations:
        runs = counted(len(permuted.scores), "permutation")
        sentences.append(f"Against {runs} of the outcome, cross-validation gave p = {permuted.p:.3g}.")
    if analysis.log_rank and not analysis.test:
        sentences.append(
            f"Between the risk groups, a permutation log-rank test gave p = {analysis.log_rank.p:.3g}."
        )
    if random := analysis.random_panels:
        metric = analysis.selection.panel.kind.metric
        sentences.append(
            f"{counted(len(random.scores), 'random panel')} of the same size had a mean "
            f"{METRICS[metric].title} of {figure(metric, float(np.mean(random.scores)))} "
            f"(p = {random.p:.3g} that one does as well)."
        )
    return sentences


def _measures_table(columns: dict[str, Performance]) -> TextTable:
    first = next(iter(columns.values()))
    names = dict.fromkeys(name for one in columns.values() for name in one.metrics if name != "recall")
    rows = [[_measure(name, first), *(_cell(name, one) for one in columns.values())] for name in names]
    note = INTERVALS
    if len(first.classes) > 2:
        note += " Except for accuracy, each measure sets a class against the rest, and is a mean over them."
    return TextTable("Performance in held-out samples", ["Measure", *columns], rows, note)


def _measure(name: str, performance: Performance) -> str:
    title = capitalised(_IN_FULL.get(name, METRICS[name].title))
    if name == "f1" and len(performance.classes) == 2:
        return f"{title} for {class_name(performance.classes[1])}"
    return title


def _cell(name: str, performance: Performance) -> str:
    return with_calls(performance.metrics[name], performance) if name in performance.metrics else NO_VALUE


def _against_chance(name: str, found: ByChance, result: Result) -> Figure:
    real = result.evidence.estimate
    counts, edges = np.histogram(found.scores)
    series = [
        Series(name, np.r_[edges[0], edges], np.r_[0, counts, 0], "steps", GREY),
        Series("The panel", [real.value] * 2, [0, counts.max()], "line", BLUE),
    ]
    plot = Plot(name, Axis(f"Cross-validated {metric_title(real)}"), Axis("Runs"), series)
    return Figure("chance", "What chance alone gave, beside the real result.", plot)


def baselines_section(result: Result) -> Section:
    section = Section("Comparison with simpler models")
    if result.reported.nested is None or result.is_too_small:
        return section
    if result.baselines:
        opening = Cited("Simpler models were validated on the panel's own folds", [_baselines_table(result)])
        section.say(opening, *standings(result.baselines, result.noun))
    if clinic := result.evidence.clinic:
        section.say(*clinic.sentences)
    if not result.analysis.baselines:
        section.say(Gap("the comparison with one marker, the lasso and all features was not computed"))
    return section


def _baselines_table(result: Result) -> TextTable:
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
