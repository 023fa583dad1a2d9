"""The simple searches."""

from collections.abc import Iterator

from fslib.search.problem import Candidate, Problem, Scored, Scorer, best_of

LONGEST_PREFIX = 100


def take_all(problem: Problem) -> list[Candidate]:
    return [problem.candidate(tuple(range(problem.most)))]


def prefix_search(problem: Problem) -> list[Candidate]:
    """Every prefix of the ranking. The shortest wins a tie."""
    prefixes = [tuple(range(size + 1)) for size in range(min(problem.most, LONGEST_PREFIX))]
    scores = []
    for prefix in prefixes:
        problem.progress((len(prefix) / len(prefixes)) ** 2, "Scoring the top genes")
        scores.append(problem.scorer([prefix])[0])
        if scores[-1] > max(scores[:-1], default=-float("inf")):
            problem.progress.found([problem.candidate(prefix)])
    best_first = sorted(prefixes, key=lambda prefix: -scores[len(prefix) - 1])
    return [problem.candidate(prefix) for prefix in best_first]


def forward_search(problem: Problem) -> list[Candidate]:
    path: list[Candidate] = []
    for step in forward_steps(problem.count, problem.most, problem.scorer):
        path.insert(0, problem.candidate(step.features))
        problem.progress(len(path) / (len(path) + 2), "Adding genes")
        problem.progress.found(path)
    return path


def forward_steps(count: int, limit: int, scorer: Scorer) -> Iterator[Scored]:
    """From nothing, add the best remaining feature for as long as the score strictly rises."""
    best = Scored((), -float("inf"))
    while better := best_addition(best, [j for j in range(count) if j not in best.features], limit, scorer):
        best = better
        yield best


def best_addition(best: Scored, rest: list[int], limit: int, scorer: Scorer) -> Scored | None:
    if len(best.features) >= limit:
        return None
    return best_of([(*best.features, j) for j in rest], scorer, best.score)
