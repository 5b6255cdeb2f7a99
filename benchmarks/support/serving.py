"""What the load and scale benchmarks share: real processes, queries drawn from an archive, and a light client."""

import contextlib
import http.client
import json
import os
import random
import re
import socket
import subprocess
import sys
import time
from urllib.parse import urlencode

TOKEN = "benchmark"


def settings_for(data_dir, **more):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CASTSEARCH_")}
    own = {"DATA_DIR": str(data_dir), "TOKEN": TOKEN, "SYNC_MINUTES": "0", "SPEECH_MODEL": "none", **more}
    return inherited | {f"CASTSEARCH_{name}": value for name, value in own.items()}


def start(settings, *arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "castsearch", *map(str, arguments)], env=settings, **options)


def peak_bytes_at_exit(process):
    """The most that was resident at once, mapped files included."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{process.args[2:]} ended with status {process.returncode}")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def run(settings, *arguments):
    """The seconds and the peak memory of a whole command."""
    began = time.perf_counter()
    peak = peak_bytes_at_exit(start(settings, *arguments, stdout=sys.stderr))
    return time.perf_counter() - began, peak


class Client:
    """One connection, kept open. It costs the machine far less than httpx does."""

    def __init__(self, port):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)

    def get(self, path, **parameters):
        return self.fetch(f"{path}?{urlencode(parameters)}", {})

    def fetch(self, address, headers):
        try:
            self._connection.request("GET", address, headers=headers)
            answer = self._connection.getresponse()
            return answer.status, answer.read()
        except (OSError, http.client.HTTPException) as error:
            self._connection.close()
            return type(error).__name__, b""

    def json(self, path, **parameters):
        status, body = self.get(path, **parameters)
        if status != 200:
            raise SystemExit(f"{path} answered {status}: {body[:200]}")
        return json.loads(body)


@contextlib.contextmanager
def serving(settings, workers=1):
    """The server's process, with its `.port` and the `.seconds` that it took to answer."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    began = time.perf_counter()
    server = start(settings, "serve", "--port", port, "--workers", workers)
    try:
        while Client(port).get("/healthz")[0] != 200:
            if server.poll() is not None:
                raise SystemExit("The server did not start")
            time.sleep(0.02)
        server.port, server.seconds = port, time.perf_counter() - began
        yield server
    finally:
        if server.returncode is None:
            server.terminate()
            server.peak_bytes = peak_bytes_at_exit(server)


def episode_ids(client):
    ids, page = [], client.json("/api/v1/episodes", limit=100)
    while True:
        ids += [episode["id"] for episode in page["items"]]
        if not page["next_cursor"]:
            return sorted(ids)
        page = client.json("/api/v1/episodes", limit=100, cursor=page["next_cursor"])


def draw_queries(client, count):
    """One to three longer words from one segment each, so common words come up as often as they are said."""
    rng, ids, queries = random.Random(0), episode_ids(client), []
    while len(queries) < count:
        segments = client.json(f"/api/v1/episodes/{rng.choice(ids)}/segments")["items"]
        for segment in rng.sample(segments, min(len(segments), 10)):
            if len(words := re.findall(r"[^\W\d_]{5,}", segment["text"].lower())) >= 3:
                queries.append(" ".join(rng.sample(words, rng.randint(1, 3))))
    return queries[:count]


def percentile(values, share):
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
