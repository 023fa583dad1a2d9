"""BioDiscML's search over models, criteria and stepwise modes (Leclercq et al. 2019)."""

import math
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from fslib.catalogue import MODELS
from fslib.catalogue.grid import WINNERS, Grid
from fslib.errors import InputError
from fslib.models.resampling import evaluate_subsets
from fslib.models.scorer import Subset
from fslib.search.problem import Candidate, Problem
from fslib.search.stepwise import pooled_scores, walk

TOP_K = (1, 5, 10, 15, 20, 30, 40, 50, 75, 100)
WALKING = 0.7  # of a model's time; the rest goes to evaluating


class _Finished(NamedTuple):
    features: Subset
    criterion: str
    mode: str


def search(problem: Problem, settings: Grid) -> list[Candidate]:
    """Every finished subset, ordered by the grid's `winner` column. A tie goes to the smaller panel."""
    standing = partial(_standing, column=settings.winner, sign=WINNERS[problem.data.task][settings.winner])
    models = settings.models
    found: list[Candidate] = []
    for number, model in enumerate(models):
        progress = problem.progress.part(number / len(models), (number + 1) / len(models))
        try:
            found += _try_model(replace(problem, progress=progress), settings, model)
        except (ValueError, ArithmeticError, RuntimeError) as error:
            problem.notes.append(f"The model {MODELS[model].title} failed and was skipped: {error}")
        found.sort(key=standing)
        problem.progress.found(found)
    if not found:
        raise InputError(" ".join(["No model in the grid could be fitted.", *problem.notes]))
    return found


def _try_model(problem: Problem, grid: Grid, model: str) -> list[Candidate]:
    title = MODELS[model].title
    pooled = pooled_scores(problem, model, grid.criteria)
    cells = list(product(grid.criteria, grid.modes))
    finished = []
    for number, (criterion, mode) in enumerate(cells):
        problem.progress(WALKING * number / len(cells), f"{title}, {mode.upper()} on {criterion}")
        finished.append(_Finished(walk(problem, model, pooled, criterion, mode), criterion, mode))
    if grid.top_k:
        finished += [_Finished(tuple(range(k)), "", f"top_{k}") for k in TOP_K if k <= problem.most]

    problem.progress(WALKING, f"{title}, evaluating")
    columns = [problem.columns(one.features) for one in finished]
    evaluations = evaluate_subsets(problem.data, problem.X, columns, model, problem.seed)
    candidates = []
    for one, evaluation in zip(finished, evaluations, strict=True):
        score = pooled.value(one.features, problem.metric)
        candidates.append(
            Candidate(
                one.features, model, score, {"criterion": one.criterion, "search": one.mode, **evaluation}
            )
        )
    return candidates


def _standing(candidate: Candidate, column: str, sign: int) -> tuple[float, int]:
    """Lower is better. A candidate that could not be scored comes last."""
    value = candidate.details[column]
    if not isinstance(value, float) or math.isnan(value):
        return math.inf, len(candidate.features)
    return -sign * round(value, 12), len(candidate.features)
