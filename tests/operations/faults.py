"""Run a command in a process of its own that is killed part of the way, or has little room to write."""

import contextlib
import io
import itertools
import multiprocessing
import os
import resource
import signal
import sys
from dataclasses import dataclass

import sqlalchemy as sa

from castsearch.cli.main import main

# Each process is forked from one that has done the slow imports.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload([__name__, "castsearch.sync", "castsearch.topics.learning.training", "psycopg"])


@dataclass(frozen=True)
class Outcome:
    status: int
    steps: int = 0
    output: str = ""


def run_faultily(environment, *arguments, killed_at=None, largest_file=None):
    """A step is an SQL statement, a commit, or opening or renaming a file in the data folder."""
    ours, theirs = _PROCESSES.Pipe()
    process = _PROCESSES.Process(target=_run, args=(environment, arguments, killed_at, largest_file, theirs))
    process.start()
    theirs.close()
    try:
        return ours.recv()
    except EOFError:
        process.join()
        return Outcome(process.exitcode)
    finally:
        process.join()


def _run(environment, arguments, killed_at, largest_file, parent):
    os.environ.update(environment)
    steps, output = itertools.count(), io.StringIO()

    def step(*_):
        if next(steps) == killed_at:
            os.kill(os.getpid(), signal.SIGKILL)

    def step_at_a_file(event, details):
        if event in ("open", "os.rename") and str(details[0]).startswith(environment["CASTSEARCH_DATA_DIR"]):
            step()

    sys.addaudithook(step_at_a_file)
    for event in ("before_cursor_execute", "commit"):
        sa.event.listen(sa.Engine, event, step)
    if largest_file is not None:
        sys.dont_write_bytecode = True  # Python would keep a .pyc that the limit had cut short.
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            main(list(map(str, arguments)))
    except SystemExit as ending:
        parent.send(Outcome(ending.code, next(steps), output.getvalue()))
