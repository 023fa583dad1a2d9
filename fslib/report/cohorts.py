"""A study of several cohorts, as sentences and tables."""

import numpy as np
import pandas as pd

from fslib.dataset.dataset import Dataset
from fslib.errors import counted, listed
from fslib.evaluation.cohorts.effects import CohortEffects
from fslib.evaluation.cohorts.left_out import AcrossCohorts
from fslib.evaluation.wording import figure, metric_title, p_value, with_interval
from fslib.outcomes.meta_analysis import Summary
from fslib.report.kinds import wording_for
from fslib.report.overview import noun


def each_cohort(across: AcrossCohorts) -> str:
    """``0.81 (95% interval 0.62 to 0.94) in "a" and …``."""
    return listed((f'{with_interval(one.estimate)} in "{one.cohort}"' for one in across.each), 20)


def spread_between(across: AcrossCohorts, chance: float) -> str:
    """What the verdict adds to the average."""
    summary = across.summary
    if summary is None:
        return "Two cohorts are too few to say how much that varies in the next."
    metric = summary.average.metric
    worst = min(across.each, key=lambda one: one.estimate.value)
    best = max(across.each, key=lambda one: one.estimate.value)
    clear = sum(one.estimate.low > chance for one in across.each)
    low = figure(metric, summary.next_cohort.low)
    high = figure(metric, summary.next_cohort.high)
    return (
        f"That is for the average cohort. Left out in turn, the {len(across.each)} cohorts gave from "
        f'{figure(metric, worst.estimate.value)} ("{worst.cohort}") to {figure(metric, best.estimate.value)} '
        f'("{best.cohort}"), and {clear or "none"} of them cleared chance (I² {summary.i_squared:.0%}). '
        f"The next cohort could give from {low} to {high} (95% prediction interval)."
    )


def heterogeneity(summary: Summary) -> str:
    return (
        f"Differences between cohorts, beyond chance, make up {summary.i_squared:.0%} of the spread in "
        f"{metric_title(summary.average)} (I²; τ² = {summary.tau_squared:.2g}, "
        f"{p_value(summary.heterogeneity_p)})."
    )


def cohort_notes(data: Dataset, across: AcrossCohorts | None, effects: CohortEffects) -> list[str]:
    """What stands beside the forest plot."""
    notes = []
    if across and across.summary:
        notes.append(heterogeneity(across.summary))
    notes.append(changes_of_direction(effects, noun(data)))
    return [*notes, *wording_for(data.task).POOLING_NOTES]


def changes_of_direction(effects: CohortEffects, word: str) -> str:
    changing = [
        f"{feature} (in {listed(cohorts)})"
        for feature, cohorts in zip(effects.features, effects.opposite, strict=True)
        if cohorts
    ]
    if not changing:
        return f"No {word} of the panel changes direction between cohorts."
    return f"A change of direction was seen for {counted(len(changing), word)}: {listed(changing, 10)}."


def methods_sentences(data: Dataset) -> list[str]:
    """How the cohorts were pooled."""
    assert data.cohorts is not None
    sizes = listed((f'{scale.samples:,} from "{scale.name}"' for scale in data.cohorts.scales), 50)
    kinds = ("outcome_names", "event_codings", "shared_features", "alignment")
    notes = [
        finding.message
        for finding in data.findings
        if finding.kind in kinds or (finding.kind == "time_unit" and not finding.warning)
    ]
    return [f"The samples came from {len(data.cohorts.scales)} cohorts: {sizes}.", *notes]


def summary_sentence(across: AcrossCohorts, citation: str) -> str:
    """For the methods. `citation` is the mark of Knapp and Hartung's paper."""
    if across.summary is None:
        return "With two cohorts, each one's estimate is given, and no random-effects summary."
    return (
        f"The cohorts' estimates were pooled on {across.summary.scale}, by a random-effects model (REML), "
        f"with a Hartung-Knapp interval{citation} that is never narrower than the ordinary one."
    )


def cohorts_table(across: AcrossCohorts) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "cohort": one.cohort,
            "samples": one.samples,
            "value": one.estimate.value,
            "low": one.estimate.low,
            "high": one.estimate.high,
        }
        for one in across.each
    )


def effects_table(effects: CohortEffects) -> pd.DataFrame:
    """A row for each feature, with its effect size in each cohort."""
    table = pd.DataFrame(effects.effects, columns=[f"effect in {name}" for name in effects.cohorts])
    table.insert(0, "feature", effects.features)
    table.insert(1, "direction", effects.directions)
    table["opposite_in"] = ["; ".join(cohorts) for cohorts in effects.opposite]
    return table


def mix_table(data: Dataset) -> pd.DataFrame:
    """Each cohort's size, its own number of features, and its outcomes."""
    assert data.cohorts is not None
    outcomes_alone = data.select(np.arange(0))
    rows = []
    for scale in data.cohorts.scales:
        own = outcomes_alone.take(np.flatnonzero(np.array(data.batches) == scale.name))
        rows.append(
            {
                "cohort": scale.name,
                "samples": len(own.samples),
                f"{noun(data)}s": scale.own_features,
                "outcome": wording_for(data.task).summary(own),
            }
        )
    return pd.DataFrame(rows)
