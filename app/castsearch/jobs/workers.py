"""A Dask cluster as an ordinary executor, for transcription and embedding."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, InvalidStateError
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from castsearch.archive import Archive
from castsearch.jobs.child import Crashed
from castsearch.store import problems
from castsearch_ingest.errors import BadInput

if TYPE_CHECKING:
    from distributed import Client

STAGE = "cluster"
_GONE = "the cluster's scheduler or workers have stopped"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workers:
    """Jobs name files in the audio folder, so each worker must see that folder at the same path."""

    executor: Executor
    at_once: int


@contextlib.contextmanager
def cluster_workers(archive: Archive) -> Iterator[Workers | None]:
    """None means that this machine does the work: no scheduler is named, or its cluster cannot be used now."""
    with contextlib.ExitStack() as stack:
        workers, reason = None, None
        if address := archive.settings.dask_scheduler:
            try:
                workers = stack.enter_context(_connected(address))
            except OSError as error:
                reason = f"it cannot be used, so this machine does the work: {error}"
                log.warning("The Dask cluster: %s", reason)
        _note(archive, reason)
        yield workers


@contextlib.contextmanager
def _connected(address: str) -> Iterator[Workers]:
    try:
        import dask
        from distributed import Client
    except ModuleNotFoundError as error:
        raise BadInput("CASTSEARCH_DASK_SCHEDULER needs the `cluster` extra: pip install '.[cluster]'") from error

    patience = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    try:
        client = Client(address, set_as_default=False)
    except ValueError as error:
        raise BadInput(f"CASTSEARCH_DASK_SCHEDULER must look like tcp://host:8786: {error}") from error
    with client:
        client.wait_for_workers(1, timeout=patience)
        with _ClusterExecutor(client, 2 * patience) as executor:
            yield Workers(executor, sum(client.nthreads().values()))


class _ClusterExecutor(Executor):
    """Dask gives a dead worker's jobs to another, but with none left it would wait for ever. This one breaks."""

    def __init__(self, client: "Client", patience: float) -> None:
        self._client, self._patience = client, patience
        self._dask = client.get_executor(pure=False)  # Not keyed by arguments: a file can change under its name.
        self._unfinished: set[Future] = set()
        self._ended = threading.Event()
        threading.Thread(target=self._watch, name="cluster", daemon=True).start()

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future:
        if self._ended.is_set() or self._client.status != "running":
            raise BrokenExecutor(_GONE)
        job: Future = Future()
        self._unfinished.add(job)
        self._dask.submit(function, *arguments, **options).add_done_callback(partial(self._finish, job))
        return job

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._ended.set()
        for job in self._unfinished.copy():
            with contextlib.suppress(InvalidStateError):
                job.set_exception(BrokenExecutor(_GONE))

    def _finish(self, job: Future, remote: Future) -> None:
        from distributed import KilledWorker

        self._unfinished.discard(job)
        with contextlib.suppress(InvalidStateError):
            if remote.cancelled() or isinstance(remote.exception(), CancelledError):
                job.set_exception(BrokenExecutor(_GONE))
            elif isinstance(remote.exception(), KilledWorker):
                job.set_exception(Crashed("each worker that took the job died"))
            elif error := remote.exception():
                job.set_exception(error)
            else:
                job.set_result(remote.result())

    def _watch(self) -> None:
        last_seen = time.monotonic()
        while not self._ended.wait(1):
            with contextlib.suppress(Exception):  # A scheduler that does not answer has no workers to offer either.
                last_seen = time.monotonic() if self._client.nthreads() else last_seen
            if time.monotonic() - last_seen > self._patience:
                self.shutdown()


def _note(archive: Archive, reason: str | None) -> None:
    with archive.database.write() as connection:
        if reason:
            problems.record(connection, STAGE, "", name="The Dask cluster", reason=reason, waiting=True)
        else:
            problems.clear(connection, STAGE, "")
