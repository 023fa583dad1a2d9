import pytest

from fslib.progress import SILENT
from fslib.reading.read import StudyDesign, assemble
from fslib.selection.recipe import make_recipe
from fslib.study.run import Run
from fslib.study.study import Source, Study
from tests.pages.harness import Tab


@pytest.fixture(autouse=True)
def runs_finish_at_once(monkeypatch):
    """A run is done in this process as it starts, which spares a worker's imports."""

    def start(run):
        data, test = Study(run.folder.parents[1]).data_of(run)
        run.execute(data, test, jobs=1, progress=SILENT)

    monkeypatch.setattr(Run, "start", start)


@pytest.fixture
def new_study(cohort):
    """Makes a study of a table, or of the usual cohort. Keywords say how to read it."""

    def make(table=None, name="Colon", **reading):
        if table is None:
            table = cohort()
        study = Study.create(name)
        upload = study.upload("colon.csv", table.to_csv(index=False).encode())
        study.update(source=Source((upload,)), reading=StudyDesign(**reading))
        return study

    return make


@pytest.fixture
def study(new_study):
    return new_study()


@pytest.fixture
def finish():
    """Gives a study a finished run: by default with one repeat, no shuffles and at most three genes."""

    def run(study, method=None, **choices):
        data = assemble(study.table(study.record.source), study.reading).in_order()
        quick = {"repeats": 1, "shuffles": 0, "max_features": 3}
        return study.select(make_recipe(data, method, **(quick | choices)), data)

    return run


@pytest.fixture
def dropped(open_page):
    """Drops files together in the opening screen's box."""
    return lambda *paths: open_page("data").drop(*paths)


@pytest.fixture
def open_page():
    """Opens a page in a new tab. Keywords go into the address, as in ``tab="Genes"``."""

    def opened(page, study=None, **query):
        if study:
            query["study"] = study.id
        return Tab(page, **query)

    return opened
