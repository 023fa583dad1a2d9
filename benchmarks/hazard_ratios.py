"""Coverage, width and power of the interval for a held-out score's hazard ratio, by simulation.

    python benchmarks/hazard_ratios.py --draws 100

The truth is the final panel's hazard ratio per standard deviation in 3,000 new patients. The interval borrows
the estimate's factors, which were set on classes. Each study has 200 features, of which a panel takes five.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
from harness import print_table

from fslib import Dataset
from fslib.evaluation.analysis import analyse
from fslib.evaluation.new_samples.prediction import predict
from fslib.evaluation.scoring.risk_groups import HeldOutRisks, hazard_ratio
from fslib.execution.cores import steady_numerics
from fslib.report.result import Result
from fslib.selection.recipe import make_recipe

FRESH = 3000
SETTINGS = [(samples, effect) for samples in (80, 250) for effect in (0.0, 0.3, 0.6)]


def patients(rng: np.random.Generator, samples: int, effect: float) -> Dataset:
    """Three features each have this log hazard ratio. Age has 0.5, and ten other features follow it."""
    age = rng.normal(size=samples)
    X = rng.normal(size=(samples, 200))
    X[:, 10:20] += 0.5 * age[:, None]
    failure = rng.exponential(np.exp(-effect * X[:, :3].sum(axis=1) - 0.5 * age))
    censoring = rng.uniform(0, 2.5, samples)
    data = Dataset.from_arrays(X, np.c_[np.minimum(failure, censoring), failure < censoring], task="survival")
    return replace(data, covariates=pd.DataFrame({"age": age})).in_order()


def draw(seed: int, samples: int, effect: float) -> list[dict]:
    rng = np.random.default_rng([seed, samples, round(10 * effect)])
    data = patients(rng, samples, effect)
    analysis = analyse(make_recipe(data, max_features=5, repeats=1, shuffles=0), data)
    held_out = Result(analysis, data).evidence.assessment
    fresh = predict(analysis.selection.panel, patients(rng, FRESH, effect)).assessment
    rows = []
    for adjusted in (False, True):
        found, truth = (
            hazard_ratio(one, HeldOutRisks.of(one).features_risk, adjusted) for one in (held_out, fresh)
        )
        rows.append(
            {
                "patients": samples,
                "effect": effect,
                "adjusted": adjusted,
                "coverage": found.low <= truth.value <= found.high,
                "log width": np.log(found.high / found.low),
                "above 1": found.low > 1,
            }
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=100)
    draws = parser.parse_args().draws
    with steady_numerics():
        rows = [row for setting in SETTINGS for seed in range(draws) for row in draw(seed, *setting)]
    table = pd.DataFrame(rows).groupby(["patients", "effect", "adjusted"], as_index=False).mean().round(2)
    print_table(list(table), table.itertuples(index=False))


if __name__ == "__main__":
    main()
