"""What is said when a Dask cluster cannot do the work. Each cluster is the test's own, on loopback."""

import time

import pytest
from distributed import LocalCluster

from fslib.errors import InputError
from fslib.execution import cluster
from fslib.progress import SILENT, Progress

pytestmark = pytest.mark.slow


@pytest.fixture
def local(monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.5)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    settings = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, threads_per_worker=1, processes=False, **settings) as started:
        yield started


def test_a_cluster_without_workers_says_so(local):
    stages = []
    progress = Progress(lambda share, stage: stages.append(stage))
    with pytest.raises(InputError, match="no workers"):
        cluster.on_cluster([repr], print, local.scheduler_address, progress)
    assert "no workers" in stages[0]


@pytest.mark.parametrize(
    ("name", "said"),
    [("a_package_that_is_absent:version", "not installed"), ("sys:version", "another version")],
)
def test_a_cluster_without_this_fslib_says_so(local, monkeypatch, name, said):
    monkeypatch.setattr(cluster, "VERSION_NAME", name)
    with pytest.raises(InputError, match=said):
        cluster.on_cluster([repr], print, local.scheduler_address, SILENT)


def test_a_lost_scheduler_gets_a_message_and_what_was_finished_is_kept(local):
    kept = []

    def keep_and_lose_the_scheduler(place, result):
        kept.append(place)
        local.close()

    local.scale(1)
    local.wait_for_workers(1)
    works = [lambda progress: time.sleep(0.2)] * 30
    with pytest.raises(InputError, match="was lost"):
        cluster.on_cluster(works, keep_and_lose_the_scheduler, local.scheduler_address, SILENT)
    assert 0 < len(kept) < 30
