"""fslib starts on computers that lack something."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import fslib
from fslib import kernels
from fslib.study import compiling


@pytest.fixture
def without_openmp(tmp_path, monkeypatch):
    """Makes importing XGBoost fail as it does on a Mac without libomp, here and in any new process."""
    folder = tmp_path / "broken"
    folder.mkdir()
    (folder / "xgboost.py").write_text('raise ValueError("libxgboost.dylib could not be loaded")')
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.delitem(sys.modules, "xgboost", raising=False)


def command(*words, **how):
    return subprocess.run([sys.executable, "-m", *map(str, words)], capture_output=True, text=True, **how)


@pytest.mark.slow
def test_the_launchers_compiling_finishes_without_xgboost(without_openmp, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(kernels, "CACHE", tmp_path)
    compiling.main()
    assert "Preparing" in capsys.readouterr().err
    compiling.main()
    assert not capsys.readouterr().err


@pytest.mark.slow
def test_the_default_job_runs_without_xgboost(without_openmp, saved, cohort, tmp_path):
    done = command("fslib", "select", saved(cohort()), "--jobs", 1, "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    assert {"G0", "G1"} <= set(pd.read_csv(tmp_path / "run" / "panel.csv")["feature"])


@pytest.mark.slow
def test_the_default_job_imports_none_of_the_slow_libraries(saved, cohort, tmp_path):
    settings = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = command("fslib", "select", saved(cohort()), "--jobs", 1, "--out", tmp_path / "run", env=settings)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "numba" in imported
    assert not [
        name for name in imported if name.startswith(("sklearn", "scipy.stats", "plotly", "matplotlib"))
    ]


@pytest.mark.parametrize(
    "options",
    [{"method": "gpf-hts"}, {"model": "xgboost_30"}, {"method": "biodiscml", "thorough": True}],
    ids=str,
)
def test_a_job_that_needs_xgboost_says_what_to_do_before_it_selects(
    without_openmp, cohort, monkeypatch, options
):
    monkeypatch.setattr("fslib.evaluation.analysis.run_tasks", lambda *_: pytest.fail("The work began."))
    with pytest.raises(fslib.InputError, match="brew install libomp"):
        fslib.select(cohort(), **options)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows names the user's cache folder itself")
def test_an_install_with_nowhere_to_keep_compiled_code_still_works(saved, cohort, tmp_path):
    """A file stands where each cache folder would go, since permissions would not stop root."""
    site = tmp_path / "site"
    shutil.copytree(Path(fslib.__file__).parent, site / "fslib", ignore=shutil.ignore_patterns("__pycache__"))
    blocked = site / "fslib" / "kernels" / "__pycache__"
    blocked.touch()
    settings = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))

    assert command("fslib.study.compiling", cwd=site, env=settings).returncode == 0
    ranked = command("fslib", "rank", saved(cohort()), "--out", tmp_path / "ranks", cwd=site, env=settings)
    assert ranked.returncode == 0, ranked.stderr
    assert ranked.stderr.count("set NUMBA_CACHE_DIR to a folder") == 1
    assert set(pd.read_csv(tmp_path / "ranks" / "ranking.csv")["feature"][:2]) == {"G0", "G1"}
