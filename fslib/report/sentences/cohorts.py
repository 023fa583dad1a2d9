"""A study of several cohorts, as its methods and its tables."""

import numpy as np
import pandas as pd

from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import noun
from fslib.errors import listed
from fslib.evaluation.cohorts.effects import CohortEffects
from fslib.evaluation.cohorts.left_out import AcrossCohorts
from fslib.report.kinds import wording_for


def methods_sentences(data: Dataset) -> list[str]:
    """How the cohorts were pooled."""
    assert data.cohorts is not None
    sizes = listed((f'{scale.samples:,} from "{scale.name}"' for scale in data.cohorts.scales), 50)
    kinds = ("outcome_names", "event_codings", "shared_features", "alignment")
    notes = [
        finding.shared_message
        for finding in data.findings
        if finding.kind in kinds or (finding.kind == "time_unit" and not finding.warning)
    ]
    return [f"The samples came from {len(data.cohorts.scales)} cohorts: {sizes}.", *notes]


def summary_sentence(across: AcrossCohorts, citation: str) -> str:
    """The sentence on pooling, for the methods. `citation` is the mark of Knapp and Hartung's paper."""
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
