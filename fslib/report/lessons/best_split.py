"""Why the best-looking split of a Kaplan-Meier plot appears on noise too."""

import numpy as np
from scipy import stats

from fslib.arrays import Floats
from fslib.dataset.dataset import FollowUp
from fslib.errors import counted
from fslib.outcomes.survival.cox import RiskSets
from fslib.report.figures.kinds.times import survival_curves
from fslib.report.lessons import Answer

PATIENTS = 100
YEARS = FollowUp(unit="years")


def best_split(genes: int, cuts: int) -> Answer:
    """Try every gene at every cut in one cohort of noise, then take the winner to a second one."""
    rng = np.random.default_rng(0)
    y = _follow_up(rng)
    new_y = _follow_up(rng)
    levels = rng.uniform(size=(genes, 2, PATIENTS))  # in each of the two cohorts
    thresholds = np.linspace(0.15, 0.85, cuts) if cuts > 1 else np.array([0.5])
    splits = (levels[:, None] > thresholds[:, None, None]).reshape(-1, 2, PATIENTS)

    # For two groups, Cox's score test is the log-rank test.
    z = RiskSets(y).score_tests(splits[:, 0].T.astype(float))
    best = np.abs(z).argmax()
    high, new_high = splits[best]
    new_z = RiskSets(new_y).score_tests(new_high[:, None].astype(float))[0]
    p, new_p = 2 * stats.norm.sf(np.abs([z[best], new_z]))
    return Answer(
        f"No gene here has any bearing on survival. The best of {counted(len(splits), 'split')} has a "
        f"log-rank p of {p:.2g}. In new patients, the same gene at the same cut has {new_p:.2g}.",
        [
            survival_curves("The best-looking split", y, {"low": ~high, "high": high}, YEARS),
            survival_curves(
                "The same split in new patients", new_y, {"low": ~new_high, "high": new_high}, YEARS
            ),
        ],
    )


def _follow_up(rng: np.random.Generator) -> Floats:
    failure = rng.exponential(6, PATIENTS)
    leaving = rng.uniform(2, 10, PATIENTS)
    return np.c_[np.minimum(failure, leaving), failure < leaving]
