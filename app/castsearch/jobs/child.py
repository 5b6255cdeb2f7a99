"""An executor whose jobs run on the threads of one child process, so that a crash in native code ends only the child.

The child is a plain `python -m`. multiprocessing would run the program's main module again, and would start a process,
with a copy of the model, for each job that runs at once.
"""

import contextlib
import logging
import os
import pickle
import pkgutil
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future, InvalidStateError, ThreadPoolExecutor
from itertools import count
from logging.handlers import QueueHandler
from types import SimpleNamespace
from typing import IO, Any, NamedTuple, NoReturn

from castsearch_ingest.errors import CastsearchError

_MOST_THREADS = 1024  # The caller decides how many jobs run at once.


class Crashed(CastsearchError):
    """The process died under a job. The message says how."""


class Named:
    """A function given as "module:name". Only the process that runs it imports the module."""

    def __init__(self, path: str) -> None:
        self._path, self.__name__ = path, path.rpartition(":")[2]

    def __call__(self, *arguments: Any) -> Any:
        return pkgutil.resolve_name(self._path)(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (self._path,)


class _Job(NamedTuple):
    call: bytes
    future: Future


class ChildProcess(Executor):
    """The child starts with the first job, and again after a crash or `shutdown`. It ends when this process does.

    After a crash the jobs in hand run again one at a time, and only one that crashes alone raises `Crashed`.
    """

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self._environment = environment or {}
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._queued: deque[_Job] = deque()
        self._sent: dict[int, _Job] = {}
        self._numbers = count()
        self._one_at_a_time = False

    @property
    def is_busy(self) -> bool:
        return bool(self._sent or self._queued)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future:
        job = _Job(pickle.dumps((function, arguments, options)), Future())
        with self._lock:
            self._queued.append(job)
            self._send()
        return job.future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End the child at once, which gives back its memory, and cancel the unfinished jobs."""
        with self._lock:
            process, unfinished = self._process, [*self._sent.values(), *self._queued]
            self._process, self._sent, self._queued, self._one_at_a_time = None, {}, deque(), False
        for job in unfinished:
            job.future.cancel()
        if process:
            process.kill()
            if wait:
                process.wait()

    def _send(self) -> None:
        while self._queued and not (self._one_at_a_time and self._sent):
            job, number = self._queued.popleft(), next(self._numbers)
            if job.future.cancelled():
                continue
            try:
                self._process = self._process or self._start()
            except OSError as error:
                job.future.set_exception(error)
                continue
            self._sent[number] = job
            assert self._process.stdin
            with contextlib.suppress(OSError, ValueError):  # It has died, which the listener is about to find.
                _write(self._process.stdin, (number, job.call))

    def _start(self) -> subprocess.Popen[bytes]:
        environment = {**os.environ, **self._environment, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        command = [sys.executable, "-P", "-m", __name__]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        threading.Thread(target=self._listen, args=(process,), name="child", daemon=True).start()
        return process

    def _listen(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        with contextlib.suppress(EOFError, pickle.UnpicklingError, OSError), process:
            while True:
                number, message = pickle.load(process.stdout)
                if number is not None:
                    self._finish(number, message)
                elif (logger := logging.getLogger(message.name)).isEnabledFor(message.levelno):
                    logger.handle(message)
        status = process.wait()
        with self._lock:
            if self._process is process:
                self._recover(status)

    def _finish(self, number: int, outcome: bytes) -> None:
        with self._lock:
            job = self._sent.pop(number, None)
            self._send()
        if job:
            try:
                result, error = pickle.loads(outcome)
            except Exception as unreadable:
                result, error = None, unreadable
            with contextlib.suppress(InvalidStateError):
                job.future.set_exception(error) if error else job.future.set_result(result)

    def _recover(self, status: int) -> None:
        lost, self._sent, self._process = list(self._sent.values()), {}, None
        if self._one_at_a_time and lost:
            with contextlib.suppress(InvalidStateError):
                lost.pop().future.set_exception(Crashed(_cause(status)))
        self._queued.extendleft(reversed(lost))
        self._one_at_a_time = True
        self._send()


def _cause(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    if -status == signal.SIGKILL:
        return "killed, probably for lack of memory"
    return (signal.strsignal(-status) or f"signal {-status}").lower()


def _write(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> NoReturn:
    """Be the child: take calls from stdin, and answer with their outcomes and log records."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which ends this process.
    answers, writing, importing = os.fdopen(os.dup(1), "wb"), threading.Lock(), threading.Lock()
    os.dup2(2, 1)  # What a library prints must not pass for an answer.

    def answer(number: int | None, message: object) -> None:
        with writing:
            _write(answers, (number, message))

    def work(number: int, call: bytes) -> None:
        try:
            with importing:  # Threads that import side by side can meet half-made modules.
                function, arguments, options = pickle.loads(call)
            outcome = pickle.dumps((function(*arguments, **options), None))
        except BaseException as error:
            outcome = pickle.dumps((None, _portable(error)))
        answer(number, outcome)

    records: Any = SimpleNamespace(put_nowait=lambda record: answer(None, record))
    logging.getLogger().addHandler(QueueHandler(records))
    threads = ThreadPoolExecutor(_MOST_THREADS)
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            threads.submit(work, *pickle.load(sys.stdin.buffer))
    os._exit(0)  # The parent has gone, so no job is worth waiting for.


def _portable(error: BaseException) -> BaseException:
    """Return the error in a form that survives pickling, with its traceback as a note."""
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(trace)
    return error


if __name__ == "__main__":
    _serve()
