import json
import multiprocessing
import random
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import psutil
import pytest

from fslib.evaluation.analysis import analyse
from fslib.progress import Progress
from fslib.selection.recipe import make_recipe
from fslib.serial import to_json
from fslib.study.job import Job, Status
from fslib.study.saving.storage import read
from fslib.study.worker import Reporter

SLOW = {"search": "none", "keep": 3, "model": "forest", "repeats": 1, "folds": 5, "shuffles": 0}


@pytest.fixture
def workers(monkeypatch):
    """The processes that the test starts."""
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    return started


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("*.json")}


@pytest.mark.slow
def test_a_worker_killed_at_random_moments_resumes_to_the_unbroken_result(study, data, workers, wait):
    recipe = make_recipe(data, **(SLOW | {"repeats": 2}))
    run, kept = study.select(recipe, data), {}
    for pieces in (0, random.Random(0).randint(1, 3), 6):
        wait(lambda pieces=pieces: len(run.pieces) >= pieces)
        workers[-1].kill()
        wait(lambda: not run.alive)
        assert run.status().state == "interrupted"
        assert kept.items() <= stamps(run.pieces.folder).items()
        kept = stamps(run.pieces.folder)
        run.start()
    wait(lambda: not run.status().active)
    assert to_json(run.analysis()) == to_json(analyse(recipe, data))


@pytest.mark.slow
def test_a_killed_command_resumes(cli, saved, cohort, tmp_path, wait):
    command = [
        "select",
        str(saved(cohort(shift=1))),
        "--search=none",
        "--keep=3",
        "--model=forest",
        "--repeats=1",
        "--folds=2",
    ]
    process = subprocess.Popen(
        [sys.executable, "-m", "fslib", *command, "--jobs=1", "--out", tmp_path / "broken"]
    )
    wait(lambda: len(stamps(tmp_path / "broken/work/pieces")) >= 2)
    process.kill()
    process.wait()
    assert "Resuming after" in cli(*command, "--out", tmp_path / "broken").err
    cli(*command, "--out", tmp_path / "whole")
    assert (tmp_path / "broken/result.json").read_text() == (tmp_path / "whole/result.json").read_text()


@pytest.mark.slow
def test_extra_runs_queue_and_cancel_leaves_no_process(study, data, workers, wait, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    first = study.select(make_recipe(data, permutations=5000), data)
    wait(lambda: first.status().share > 0)
    helpers = psutil.Process(workers[0].pid).children()
    second = study.select(make_recipe(data, validate=False), data)
    wait(lambda: second.status().state == "queued")
    assert study.select(make_recipe(data, permutations=5000), data) == first
    assert len(workers) == 2
    first.cancel()
    assert first.status().state == "cancelled"
    wait(lambda: not any(helper.is_running() and helper.status() != "zombie" for helper in helpers))
    wait(lambda: all(worker.poll() is not None for worker in workers))
    assert second.status().state == "done"


@pytest.mark.slow
def test_a_grid_stopped_early_keeps_its_finished_models(study, data, wait):
    run = study.select(make_recipe(data, "biodiscml", models=("naive_bayes", "forest")), data)
    wait(run.found_so_far)
    short = study.stop_early(run)
    wait(lambda: not short.status().active)
    assert run.status().state == "cancelled"
    assert short.order.recipe.grid.models == ("naive_bayes",)
    assert to_json(short.analysis()) == to_json(analyse(short.order.recipe, data))
    assert short.analysis().test is not None


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_result(cli, saved, cohort, tmp_path, wait):
    def dask(*arguments):
        return subprocess.Popen(
            [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                "--host=127.0.0.1",
                "--no-dashboard",
                "--dashboard-address=127.0.0.1:0",
            ],
            cwd=tmp_path,
        )

    choices = ["--search=none", "--keep=3", "--model=forest", "--repeats=1", "--folds=2"]
    command = ["select", str(saved(cohort(shift=1))), *choices]
    file = tmp_path / "scheduler.json"
    processes = [dask("scheduler", "--port=0", f"--scheduler-file={file}")]
    try:
        wait(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        processes += [dask("worker", address, "--nthreads=1", "--no-nanny") for _ in range(2)]
        client = subprocess.Popen(
            [sys.executable, "-m", "fslib", *command, "--scheduler", address, "--out", tmp_path / "far"]
        )
        processes.append(client)
        wait(lambda: len(stamps(tmp_path / "far/work/pieces")) >= 2 or client.poll() is not None)
        processes[1].kill()
        assert client.wait(240) == 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
    cli(*command, "--out", tmp_path / "near")
    assert (tmp_path / "far/result.json").read_text() == (tmp_path / "near/result.json").read_text()


@pytest.mark.slow
def test_two_cores_give_the_result_of_one_even_if_a_helper_dies(data):
    recipe, store, killed = make_recipe(data, search="forward", keep=10, repeats=2), {}, []

    def kill_a_working_helper(share, stage):
        if threading.current_thread() is not threading.main_thread() and stage.endswith("Ranking"):
            killed.append(stage)
            if len(killed) == 2:
                multiprocessing.active_children()[0].kill()
        while len(killed) < 2 and threading.current_thread() is threading.main_thread():
            time.sleep(0.05)

    both = analyse(recipe, data, store=store, jobs=2, progress=Progress(kill_a_working_helper))
    assert to_json(both) == to_json(analyse(recipe, data))
    assert not multiprocessing.active_children()


def test_the_time_left_of_a_resumed_run_is_judged_by_this_sitting_alone(tmp_path, monkeypatch):
    job = Job(tmp_path)
    report = Reporter(job)
    left = []
    for now, share in [(100, 0.5), (101, 0.51), (110, 0.6)]:
        monkeypatch.setattr("fslib.study.worker.time", SimpleNamespace(monotonic=lambda now=now: now))
        report(share, "Validating")
        left.append(read(job.work / "status.json", Status).seconds_left)
    assert left == [None, None, pytest.approx(40)]
