"""Tasks on a Dask cluster."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

from fslib import __version__
from fslib.errors import InputError
from fslib.execution.cores import Keep, Work, steady_numerics
from fslib.progress import SILENT, Progress
from fslib.serial import to_json

CONNECT_SECONDS = 10
WORKER_SECONDS = 20  # how long a cluster may be without any worker
VERSION_NAME = "fslib:__version__"
_RESUME = "With the same --out, the same command resumes."


def on_cluster(works: Sequence[Work], keep: Keep, address: str, progress: Progress) -> None:
    """Hand each work's place and JSON to `keep`."""
    if not works:
        return
    with _quiet_dask(), _connect(address) as client:
        from distributed import KilledWorker

        try:
            _work_through(client, works, keep, progress)
        except KilledWorker as error:
            raise InputError(
                f"The workers at {address} keep dying, perhaps for want of memory. {_RESUME}"
            ) from error
        except (OSError, CancelledError, RuntimeError) as error:
            if client.status == "running" and isinstance(error, RuntimeError):
                raise
            raise InputError(f"The Dask scheduler at {address} was lost. {_RESUME}") from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('A scheduler needs Dask. Install fslib with its "dask" extra.') from error
    try:
        return Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. Check the address.") from error


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask logs a traceback for each fault that is explained here in a sentence."""
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _work_through(client: Any, works: Sequence[Work], keep: Keep, progress: Progress) -> None:
    from distributed import wait

    _check_installed(client)
    # Sent as a task and not scattered, so that the scheduler can hand it out again if workers die.
    bundle = client.submit(_same, _Bundle(works), pure=False)
    places = {client.submit(_remotely, bundle, place, pure=False): place for place in range(len(works))}
    _await_workers(client, progress)
    while places:
        try:
            finished = wait(list(places), timeout=WORKER_SECONDS, return_when="FIRST_COMPLETED").done
        except TimeoutError:
            _await_workers(client, progress)
            continue
        for future in finished:
            keep(places.pop(future), future.result())


def _await_workers(client: Any, progress: Progress) -> None:
    if client.nthreads():
        return
    progress(0, "The Dask cluster has no workers; waiting for one")
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError as error:
        if not _has_manager(client):
            raise InputError(
                f"The Dask cluster has no workers, and none came in {WORKER_SECONDS} seconds. "
                f"Start some. {_RESUME}"
            ) from error


def _has_manager(client: Any) -> bool:
    """Whether something such as SLURM supplies the workers, which may then queue for hours."""
    manager = client.get_metadata("cluster-manager-info", default={})
    return "type" in manager and not manager["type"].endswith("LocalCluster")


def _check_installed(client: Any) -> None:
    """Check the workers' version, by a function of the standard library that runs where fslib is absent."""
    try:
        versions = {client.run_on_scheduler(resolve_name, VERSION_NAME)}
        versions.update(client.run(resolve_name, VERSION_NAME).values())
    except (ImportError, AttributeError) as error:
        raise InputError(
            "fslib is not installed on the Dask cluster. Install it for the scheduler and for every worker."
        ) from error
    if versions != {__version__}:
        raise InputError(f"The Dask cluster has another version of fslib. Install {__version__} there.")


class _Bundle:
    """All the works in one parcel, so that what they share travels once. Dask does not look inside."""

    def __init__(self, works: Sequence[Work]) -> None:
        self.works = works


def _same(bundle: _Bundle) -> _Bundle:
    return bundle


def _remotely(bundle: _Bundle, place: int) -> bytes:
    with steady_numerics():
        return to_json(bundle.works[place](SILENT))
