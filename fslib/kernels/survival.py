"""Cox's partial likelihood with Efron's handling of ties, and Harrell's concordance.

Samples come sorted by stratum, then from the longest follow-up to the shortest. Those of one stratum and time
form a block: block b is samples `edges[b]` to `edges[b + 1]`, and `opens[b]` says that it starts a stratum.
"""

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels import kernel


@kernel
def risk_set_sums(
    X: Floats, risk: Floats, event: Floats, edges: Ints, opens: Mask
) -> tuple[float, Floats, Floats]:
    """The log likelihood, each sample's expected events, and X's weighted mean in each event's risk set."""
    width = X.shape[1]
    top = risk.max()
    weight = np.exp(np.maximum(risk - top, -600))
    likelihood = (event * (risk - top)).sum()
    means = np.empty((int(event.sum()), width))
    hazard = np.zeros(len(opens))
    spared = np.zeros(len(opens))  # the part of a block's hazard that its own tied events do not meet
    at_risk = np.zeros(width + 1)  # weighted sums of each column, then the sum of the weights
    tied = np.zeros(width + 1)
    events_seen = 0
    for block in range(len(opens)):
        if opens[block]:
            at_risk[:] = 0
        tied[:] = 0
        events = 0
        for i in range(edges[block], edges[block + 1]):
            events += int(event[i])
            at_risk[width] += weight[i]
            tied[width] += weight[i] * event[i]
            for j in range(width):
                at_risk[j] += weight[i] * X[i, j]
                tied[j] += weight[i] * event[i] * X[i, j]
        for turn in range(events):
            gone = turn / events
            total = at_risk[width] - gone * tied[width]
            likelihood -= np.log(total)
            hazard[block] += 1 / total
            spared[block] += gone / total
            for j in range(width):
                means[events_seen, j] = (at_risk[j] - gone * tied[j]) / total
            events_seen += 1
    expected = np.empty(len(risk))
    cumulative = 0.0
    for block in range(len(opens) - 1, -1, -1):
        cumulative += hazard[block]
        for i in range(edges[block], edges[block + 1]):
            expected[i] = weight[i] * (cumulative - event[i] * spared[block])
        if opens[block]:
            cumulative = 0.0
    return likelihood, expected, means


@kernel
def cox_subsets(X: Floats, event: Floats, edges: Ints, opens: Mask, ridge: Floats, subsets: Ints) -> Floats:
    """For each subset of X's columns, its weights by Newton's method. `ridge` penalises each place."""
    width = subsets.shape[1]
    result = np.empty((len(subsets), width))
    Z = np.empty((len(X), width))
    for s in range(len(subsets)):
        for j in range(width):
            Z[:, j] = X[:, subsets[s, j]]
        weights = np.zeros(width)
        step = np.zeros(width)
        best = -np.inf
        for _ in range(100):
            trial = weights + step
            likelihood, expected, means = risk_set_sums(Z, Z @ trial, event, edges, opens)
            likelihood -= (ridge * trial**2).sum() / 2
            if not likelihood >= best - 1e-10:
                step /= 2
                continue
            weights = trial
            best = likelihood
            gradient = (event - expected) @ Z - ridge * weights
            information = Z.T @ (Z * expected.reshape(-1, 1)) - means.T @ means
            step = np.linalg.solve(information + np.diag(ridge + 1e-9), gradient)
            if gradient @ step < 1e-8:
                weights = weights + step
                break
        result[s] = weights
    return result


@kernel
def net_wins(risks: Floats, events: Ints, first: Ints, last: Ints) -> Floats:
    """For each row of risks, the concordant pairs less the discordant ones. A NaN counts as a tie.

    The sample `events[k]` is known to have failed before samples `first[k]` to `last[k]`.
    """
    result = np.empty(len(risks))
    for row in range(len(risks)):
        wins = 0
        for k in range(len(events)):
            own = risks[row, events[k]]
            others = risks[row, first[k] : last[k]]
            for i in range(len(others)):
                wins += int(own > others[i]) - int(own < others[i])
        result[row] = wins
    return result
