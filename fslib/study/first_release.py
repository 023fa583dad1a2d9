"""Keeping a study of fslib 0.1.0 as its user left it."""

from contextlib import suppress

from fslib.dataset.preparation import Preparation
from fslib.errors import InputError
from fslib.study.study import Study


def first_release_preparations(study: Study) -> dict[str, Preparation]:
    """For each dataset's digest, the preparation of the latest run that fslib 0.1.0 made on it.

    The suggestion has changed since, and would put such runs out of date without the user changing anything.
    """
    preparations: dict[str, Preparation] = {}
    for run in study.runs():
        with suppress(InputError):
            if run.record.format == 1:
                preparations.setdefault(run.order.data, run.order.recipe.preparation)
    return preparations
