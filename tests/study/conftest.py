import time

import pytest

from fslib.reading.read import assemble
from fslib.study.study import Source, Study


@pytest.fixture
def wait():
    def until(condition):
        deadline = time.monotonic() + 240
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            time.sleep(0.02)

    return until


@pytest.fixture
def study(cohort):
    made = Study.create("Colon")
    made.update(source=Source((made.upload("colon.csv", cohort(shift=1).to_csv(index=False).encode()),)))
    yield made
    for run in made.runs():
        run.cancel()


@pytest.fixture
def data(study):
    return assemble(study.table(study.record.source), study.reading).in_order()
