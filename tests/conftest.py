import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fslib import Dataset
from fslib.cli import main
from fslib.evaluation.analysis import analyse
from fslib.selection.recipe import make_recipe
from fslib.startup import collect_garbage_seldom

ROOT = Path(__file__).parents[1]
SLOW_FOLDERS = [ROOT / "tests" / name for name in ("browser", "released")]


def pytest_configure():
    collect_garbage_seldom()


def pytest_itemcollected(item):
    """Marks as slow the tests of those folders, and every test that reads the public datasets."""
    if item.path.parent in SLOW_FOLDERS or "shared" in item.fixturenames:
        item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def need():
    """Skip for a user who lacks something, but never in CI."""
    return lambda present, reason: present or (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared(need):
    folder = ROOT.parent / "shared"
    need(folder.is_dir(), "needs the public datasets and reference values in ../shared")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FSLIB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # the tests already run side by side
    return tmp_path / "home"


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "cases"


@pytest.fixture(scope="session")
def cohort():
    """Makes a table in which G0 is higher and G1 is lower in tumours, and the other genes are noise."""

    def make(n=40, d=30, seed=0, shift=2.5):
        sick = np.arange(n) % 2
        X = np.random.default_rng(seed).normal(8, 1, (n, d))
        X[:, :2] += np.outer(sick, [shift, -shift])
        table = pd.DataFrame(X.round(4), columns=[f"G{j}" for j in range(d)])
        table.insert(0, "sample", [f"S{seed}x{i:03}" for i in range(n)])
        return table.assign(**{"class": np.where(sick, "tumour", "normal")})

    return make


@pytest.fixture
def saved(tmp_path):
    def save(table, name="data.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


@pytest.fixture
def cli(capsys):
    """Runs a command that must end with `status`, and gives what it printed."""

    def run(*arguments, status=0):
        capsys.readouterr()
        code, printed = main([str(argument) for argument in arguments]), capsys.readouterr()
        assert code == status, printed.err
        return printed

    return run


@pytest.fixture
def clean(cases):
    """12 samples, 4 genes and a class, as pandas reads them."""
    return pd.read_csv(cases / "clean.csv", index_col=0)


@pytest.fixture
def noise():
    """40 samples of 100 genes, and two classes in turn."""
    values = np.random.default_rng(0).normal(8, 1, (40, 100)).round(3)
    frame = pd.DataFrame(values, [f"S{i}" for i in range(40)], [f"G{j}" for j in range(100)])
    return frame.rename_axis("sample").assign(**{"class": ["tumour", "normal"] * 20})


@pytest.fixture
def write(tmp_path):
    """Save a frame, text or bytes, and give the path."""

    def save(content, name="data.csv"):
        content = content.to_csv() if isinstance(content, pd.DataFrame) else content
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def said():
    """The messages of one kind of finding, or of all warnings."""

    def messages(data, kind=None):
        return " ".join(f.message for f in data.findings if (f.kind == kind if kind else f.warning))

    return messages


@pytest.fixture(scope="session")
def table():
    """Makes data in name order whose first `planted` genes follow the outcome.

    `sizes` has each class's samples, or is one number for a numeric outcome. Other keywords replace fields.
    """

    def make(sizes=(20, 20), genes=30, planted=3, effect=2.0, seed=0, **fields):
        rng, numeric = np.random.default_rng(seed), isinstance(sizes, int)
        y = rng.normal(size=sizes) if numeric else np.arange(len(sizes)).repeat(sizes)
        X = rng.normal(size=(len(y), genes))
        for j in range(planted):
            X[:, j] += effect * (y if numeric or len(sizes) == 2 else y == j % len(sizes))
        data = Dataset.from_arrays(X, y, task="regression" if numeric else "classification")
        names = {
            "features": tuple(f"g{j:04}" for j in range(genes)),
            "samples": tuple(f"s{i:04}" for i in range(len(y))),
        }
        return replace(data, **(names | fields))

    return make


@pytest.fixture(scope="session")
def run():
    """Analyses with one repeat, no shuffles and at most three genes, unless told otherwise."""

    def analysed(data, method=None, *, test=None, **choices):
        quick = {"repeats": 1, "shuffles": 0, "max_features": 3}
        return analyse(make_recipe(data, method, **(quick | choices)), data, test)

    return analysed
