"""The results of a study of several cohorts: each one left out, their summary, and each member's effects."""

import numpy as np

from fslib.evaluation.cohorts.effects import CohortEffects
from fslib.evaluation.cohorts.left_out import AcrossCohorts
from fslib.evaluation.wording import figure, metric_title, p_value, with_interval
from fslib.outcomes.records import Estimate
from fslib.report.cohorts import changes_of_direction, each_cohort, mix_table
from fslib.report.manuscript.draft import Draft, Figure, Table
from fslib.report.manuscript.figures.forest import Row, forest
from fslib.report.manuscript.wording import NO_VALUE, with_ends
from fslib.report.methods.material import Material
from fslib.report.names import capitalised

MOST_COLUMNS = 8  # cohorts that a table can set side by side


def cohorts_headline(across: AcrossCohorts) -> list[str]:
    title = metric_title(across.each[0].estimate)
    if across.summary is None:
        return [f"With each cohort left out in turn, the {title} was {each_cohort(across)}."]
    ahead = across.summary.next_cohort
    return [
        f"With each of the {len(across.each)} cohorts left out in turn, the random-effects average of the "
        f"{title} was {with_interval(across.summary.average)}.",
        f"For one further cohort, the 95% prediction interval was {_ends(ahead)}.",
    ]


def add_cohorts(draft: Draft, material: Material) -> None:
    result = material.result
    if result.cohort_effects is None:
        return
    across = material.analysis.cohorts
    draft.heading("Differences between cohorts")
    sentences = [f"{draft.table(_cohorts_table(material))} describes each cohort."]
    if across and across.each:
        label = draft.figure(_forest_figure(across, material.panel.kind.chance))
        sentences.append(f"{label} shows how well each was predicted from the others.")
    if across and (summary := across.summary):
        sentences.append(
            f"Heterogeneity was I² = {summary.i_squared:.0%} (τ² = {summary.tau_squared:.2g} on "
            f"{summary.scale.partition(',')[0]}; {p_value(summary.heterogeneity_p)})."
        )
    effects = result.cohort_effects
    if effects.features:
        sentences.append(changes_of_direction(effects, material.noun))
    if effects.features and len(effects.cohorts) <= MOST_COLUMNS:
        sentences.append(f"{draft.table(_effects_table(effects, material))} gives the effects in each.")
    draft.say(*sentences)


def _ends(estimate: Estimate) -> str:
    return f"{figure(estimate.metric, estimate.low)} to {figure(estimate.metric, estimate.high)}"


def _cohorts_table(material: Material) -> Table:
    headings = ["Cohort", "Samples", f"{capitalised(material.noun)}s in its file", "Outcome"]
    mix = mix_table(material.data).itertuples(index=False)
    rows = [[name, f"{samples:,}", f"{features:,}", outcome] for name, samples, features, outcome in mix]
    across = material.analysis.cohorts
    if across is None or not across.each:
        return Table("The cohorts", headings, rows)

    estimates = {one.cohort: with_ends(one.estimate) for one in across.each}
    rows = [[*row, estimates.get(row[0], NO_VALUE)] for row in rows]
    if summary := across.summary:
        total = sum(one.samples for one in across.each)
        rows.append(["Random-effects average", f"{total:,}", "", "", with_ends(summary.average)])
    title = metric_title(across.each[0].estimate)
    note = (
        "Brackets give 95% intervals. Each cohort was predicted by a model that was made from the other "
        "cohorts."
    )
    return Table(
        "The cohorts, and the performance in each", [*headings, f"{title} when left out"], rows, note
    )


def _effects_table(effects: CohortEffects, material: Material) -> Table:
    rows = [
        [name, *(NO_VALUE if np.isnan(effect) else f"{effect:z.2f}" for effect in own)]
        for name, own in zip(effects.features, effects.effects, strict=True)
    ]
    size = material.panel.kind.effect_size.partition(",")[0]
    note = f"The effect is {size}, without covariates. Selection on these same cohorts overstates it."
    headings = [capitalised(material.noun), *effects.cohorts]
    return Table("The effect of each member of the panel, in each cohort", headings, rows, note)


def _forest_figure(across: AcrossCohorts, chance: float) -> Figure:
    rows = [_row(one.cohort, one.estimate, is_summary=False) for one in across.each]
    title = metric_title(across.each[0].estimate)
    legend = f"The {title} in each cohort when it was left out, with its 95% interval."
    if summary := across.summary:
        rows.append(_row("Average cohort", summary.average, is_summary=True))
        rows.append(_row("Next cohort", summary.next_cohort, is_summary=True))
        legend += (
            " “Average cohort” is the random-effects summary with its 95% interval, and “Next cohort” has "
            "the 95% prediction interval."
        )
    return Figure("cohorts", f"{legend} The dotted line marks chance.", lambda: forest(rows, title, chance))


def _row(name: str, estimate: Estimate, *, is_summary: bool) -> Row:
    return Row(name, estimate.value, estimate.low, estimate.high, is_summary)
