"""Castsearch as real processes, and ways to compare the archives that they leave."""

import contextlib
import os
import socket
import subprocess
import sys
import time

import httpx
import sqlalchemy as sa

from castsearch.archive import open_archive
from castsearch.settings import read_settings
from castsearch.store.tables import whole_schema

PATIENCE_SECONDS = 120  # Only ever used up by a failing test.


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def started(environment, log, module, *arguments):
    """`python -m module`, writing to the file `log`. Its whole group of processes is killed at the end."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with log.open("ab") as output:
        options = {"env": os.environ | environment, "stdout": output, "stderr": output, "start_new_session": True}
        process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, 9)
        process.wait()


@contextlib.contextmanager
def serving(environment, log, *options):
    """A client of `castsearch serve`, with the server's process as `.process`."""
    port = free_port()
    with (
        started(environment, log, "castsearch", "serve", "--port", port, *options) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS, trust_env=False) as client,
    ):

        def is_up():
            assert process.poll() is None, log.read_text()
            with contextlib.suppress(httpx.TransportError):
                return client.get("/healthz").is_success

        until(is_up)
        client.process = process
        yield client


def titles(client, query, **options):
    """The episodes that a keyword search finds."""
    answer = client.get("/api/v1/search", params={"q": query, "mode": "keyword", "limit": 100}, **options)
    return {hit["episode"]["title"] for hit in answer.raise_for_status().json()["hits"]}


def select(environment, query):
    with contextlib.closing(open_archive(read_settings(environment)).database) as database, database.read() as reader:
        return [tuple(row) for row in reader.execute(sa.text(query) if isinstance(query, str) else query)]


def every_row(environment):
    tables = whole_schema().sorted_tables
    return {table.name: sorted(select(environment, table.select()), key=repr) for table in tables}
