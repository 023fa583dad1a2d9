import multiprocessing
from concurrent.futures import ThreadPoolExecutor

from fslib.execution.cores import on_cores
from fslib.progress import SILENT


def test_a_run_ends_though_its_helper_never_picked_up_the_line(monkeypatch):
    """As on Windows, the helper's end stays open in this process."""
    context = multiprocessing.get_context("spawn")
    near_end, far_end = context.Pipe()
    close = far_end.close
    monkeypatch.setattr(far_end, "close", lambda: None)
    monkeypatch.setattr(context, "Pipe", lambda: (near_end, far_end))
    kept = {}
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(on_cores, [bool, bool], [SILENT, SILENT], kept.__setitem__, jobs=2)
        try:
            run.result(timeout=20)
        finally:
            close()
    assert kept == {0: b"true", 1: b"true"}
