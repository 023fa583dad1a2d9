"""A study of several cohorts: each one left out, their summary, and each member's effects."""

import numpy as np
import pandas as pd

from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import noun
from fslib.errors import counted, listed
from fslib.evaluation.cohorts.effects import CohortEffects
from fslib.evaluation.cohorts.left_out import AcrossCohorts
from fslib.evaluation.wording import metric_title, p_value, with_ends
from fslib.report.blocks import Cited, Figure, Section, TextTable
from fslib.report.kinds import wording_for
from fslib.report.plots import BLUE, ORANGE, Axis, forest
from fslib.report.result import Result
from fslib.report.sentences.prose import INTERVALS, NO_VALUE, capitalised

MOST_COLUMNS = 8  # cohorts that a paper's table can set side by side


def cohorts_section(result: Result) -> Section:
    section = Section("Differences between cohorts")
    effects = result.cohort_effects
    if effects is None:
        return section
    across = result.reported.cohorts
    figure = _forest_figure(across, result.data.kind.chance) if across and across.each else None
    heterogeneity = ""
    if across and (summary := across.summary):
        heterogeneity = (
            f"Differences between them, beyond chance, made up {summary.i_squared:.0%} of the spread in the "
            f"{metric_title(summary.average)} (I²; τ² = {summary.tau_squared:.2g}, "
            f"{p_value(summary.heterogeneity_p)})."
        )
    opening = Cited(f"The study had {len(effects.cohorts)} cohorts", [_cohorts_table(result), figure])
    section.say(opening, heterogeneity, *result.wording.POOLING_NOTES)
    if effects.features:
        table = _effects_table(effects, result)
        fits = len(effects.cohorts) <= MOST_COLUMNS
        section.say(Cited(_changes_of_direction(effects, result.noun), [table] if fits else []))
        section.extras += [] if fits else [table]
    return section


def _changes_of_direction(effects: CohortEffects, word: str) -> str:
    changing = [
        f"{feature} (in {listed(cohorts)})"
        for feature, cohorts in zip(effects.features, effects.opposite, strict=True)
        if cohorts
    ]
    if not changing:
        return f"No {word} of the panel changed direction between cohorts"
    return f"A change of direction was seen for {counted(len(changing), word)}: {listed(changing, 10)}"


def mix_table(data: Dataset) -> pd.DataFrame:
    """Each cohort's size, its own number of features, and its outcomes."""
    assert data.cohorts is not None
    outcomes_alone = data.select(np.arange(0))
    rows = []
    for scale in data.cohorts.scales:
        own = outcomes_alone.take(np.flatnonzero(np.array(data.batches) == scale.name))
        rows.append([scale.name, len(own.samples), scale.own_features, wording_for(data.task).summary(own)])
    return pd.DataFrame(rows, columns=["cohort", "samples", f"{noun(data)}s", "outcome"])


def _cohorts_table(result: Result) -> TextTable:
    headings = ["Cohort", "Samples", f"{capitalised(result.noun)}s in its file", "Outcome"]
    mix = mix_table(result.data).itertuples(index=False)
    rows = [[name, f"{samples:,}", f"{features:,}", outcome] for name, samples, features, outcome in mix]
    across = result.reported.cohorts
    if across is None or not across.each:
        return TextTable("The cohorts", headings, rows)
    estimates = {one.cohort: with_ends(one.estimate) for one in across.each}
    rows = [[*row, estimates.get(row[0], NO_VALUE)] for row in rows]
    if summary := across.summary:
        total = sum(one.samples for one in across.each)
        rows.append(["Random-effects average", f"{total:,}", "", "", with_ends(summary.average)])
    headings.append(f"{metric_title(across.each[0].estimate)} when left out")
    note = f"{INTERVALS} Each cohort was predicted by a model that was made from the other cohorts."
    return TextTable("The cohorts, and the performance in each", headings, rows, note)


def _effects_table(effects: CohortEffects, result: Result) -> TextTable:
    rows = [
        [name, *(NO_VALUE if np.isnan(effect) else f"{effect:z.2f}" for effect in own)]
        for name, own in zip(effects.features, effects.effects, strict=True)
    ]
    note = (
        f"{result.data.kind.effect_name}, without covariates. Selection on these same cohorts overstates it."
    )
    headings = [capitalised(result.noun), *effects.cohorts]
    return TextTable("The effect of each member of the panel, in each cohort", headings, rows, note)


def _forest_figure(across: AcrossCohorts, chance: float) -> Figure:
    rows = [(one.cohort, one.estimate, BLUE) for one in across.each]
    title = metric_title(across.each[0].estimate)
    legend = f"The {title} in each cohort when it was left out, with its 95% interval."
    if summary := across.summary:
        rows += [("Average cohort", summary.average, ORANGE), ("Next cohort", summary.next_cohort, ORANGE)]
        legend += (
            " “Average cohort” is the random-effects summary with its 95% interval, and “Next cohort” has "
            "the 95% prediction interval."
        )
    plot = forest("In each cohort that was left out", rows, Axis(title), chance)
    return Figure("cohorts", f"{legend} The dotted line marks chance.", plot)
