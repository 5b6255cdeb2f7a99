"""Many clients search without a pause: with short queries, with questions among them, and beside a sync.

    python -m benchmarks.load --data-dir ARCHIVE, or --transcripts FOLDER

No query is asked twice. The clients share the server's cores, so they are one thread that only counts bytes.
"""

import argparse
import asyncio
import random
import re
import shutil
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote_plus

import psutil

from benchmarks.support.queries import questions, read_segments, short_queries
from benchmarks.support.serving import Client, episode_ids, percentile, print_table, run, serving, settings_for

ADDRESSES = {
    "best": "/api/v1/search?q={}",
    "keyword": "/api/v1/search?mode=keyword&q={}",
    "topic": "/api/v1/search?mode=topic&q={}",
    "search page": "/search?q={}",
    "segments": "/api/v1/episodes/{}/segments",
    "question": "/api/v1/search?q={}",
}
# Each kind of request with its share of the traffic.
SHORT = {"best": 50, "keyword": 25, "topic": 10, "search page": 10, "segments": 5}
WITH_QUESTIONS = SHORT | {"best": 40, "question": 10}
_VISIT = 25  # Requests.
_MOST_A_SECOND = 500  # Enough queries are drawn for this rate.


class Traffic:
    def __init__(self, data_dir, ids, count):
        segments = read_segments(data_dir)
        self._queries, self._questions = short_queries(segments, count, 0), questions(segments, count, 0)
        self._ids, self._rng = ids, random.Random(0)

    def draw(self, mix):
        """Return a kind of request and its address, or None once the archive has no more queries to give."""
        (kind,) = self._rng.choices(list(mix), mix.values())
        if kind == "segments":
            return kind, ADDRESSES[kind].format(self._rng.choice(self._ids))
        left = self._questions if kind == "question" else self._queries
        return (kind, ADDRESSES[kind].format(quote_plus(left.pop()))) if left else None


async def keep_asking(port, traffic, mix, is_over):
    log = []
    while visited := await visit(port, traffic, mix, is_over):
        log += visited
    return log


async def visit(port, traffic, mix, is_over):
    """Send a few requests on one connection. Were all opened at once and kept, one web process might take them all."""
    began, log = time.perf_counter(), []
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    while len(log) < _VISIT and not is_over() and (drawn := traffic.draw(mix)):
        writer.write(f"GET {drawn[1]} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        is_reranked = drawn[0] == "question" and b'"reranked":true' in body  # A busy reranker is passed over.
        log.append(
            ("question, reranked" if is_reranked else drawn[0], int(head.split()[1]), time.perf_counter() - began)
        )
        began = time.perf_counter()
    writer.close()
    return log


def apply_load(server, traffic, mix, clients, seconds, jobs=()):
    """Ask for so many seconds, and until the jobs are done. Return the log, the seconds, and the server's CPU time."""

    def is_over():
        return time.perf_counter() > began + seconds and all(job.done() for job in jobs)

    async def together():
        return await asyncio.gather(*(keep_asking(server.port, traffic, mix, is_over) for _ in range(clients)))

    used, began = cpu_seconds(server.pid), time.perf_counter()
    log = [entry for each in asyncio.run(together()) for entry in each]
    return log, time.perf_counter() - began, cpu_seconds(server.pid) - used


def processes(pid):
    return [server := psutil.Process(pid), *server.children()]


def cpu_seconds(pid):
    return sum(sum(each.cpu_times()[:2]) for each in processes(pid))


def watch_memory(pid, stop):
    """The peak over all of the server's processes. A page that they share is counted in each."""
    peak = 0
    while not stop.wait(0.5):
        peak = max(peak, sum(each.memory_info().rss for each in processes(pid)))
    return peak


def leave_new_episodes(client, settings, folder, ids):
    """Copies of these episodes. Only the first is added, so the next sync finds the rest."""
    folder.mkdir()
    for number, episode_id in enumerate(ids):
        _, transcript = client.get(f"/api/v1/episodes/{episode_id}/transcript")
        (folder / f"Repeat {number}.txt").write_bytes(transcript + b"\n\nThat was a repeat.\n")
        if number == 0:
            run(settings, "add", folder)


def measure(settings, data_dir, scratch, options):
    with serving(settings, options.workers) as server, ThreadPoolExecutor(3) as threads:
        ids, stop, statuses = episode_ids(Client(server.port)), threading.Event(), Counter()
        traffic = Traffic(data_dir, ids, 4 * options.seconds * _MOST_A_SECOND)

        def phase(title, mix, jobs=()):
            log, seconds, used = apply_load(server, traffic, mix, options.clients, options.seconds, jobs)
            print(f"\n{title}, for {seconds:.0f} s, at {used / len(log) * 1000:.1f} ms of the server's CPU a request\n")
            report(log, seconds)
            statuses.update((kind, status) for kind, status, _ in log if status != 200)

        memory = threads.submit(watch_memory, server.pid, stop)
        try:
            apply_load(server, traffic, WITH_QUESTIONS, options.clients, options.seconds / 10)  # To warm it up.
            phase("Short queries", SHORT)
            phase("With questions", WITH_QUESTIONS)
            if not options.no_sync:
                leave_new_episodes(Client(server.port), settings, scratch / "Repeats", ids[: options.new_episodes + 1])
                commands = (("sync",), ("train", "--topics", options.topics, "--fresh"))
                jobs = [threads.submit(run, settings, *command) for command in commands]
                phase("Short queries, beside a sync and a retraining", SHORT, jobs)
                added = len(episode_ids(Client(server.port))) - len(ids) - 1
                print()
                for name, job in zip((f"The sync added {added} episodes", "Retraining ended"), jobs, strict=True):
                    print(f"{name} in {job.result()[0]:.0f} s, within {job.result()[1] / 1e6:,.0f} MB.")
        finally:
            stop.set()
    print(f"\n{options.clients} clients and {options.workers} web process(es).")
    print(f"The server answered after {server.seconds:.1f} s and peaked at {memory.result() / 1e6:,.0f} MB.")
    if statuses:
        raise SystemExit(f"Errors: {dict(statuses)}")


def report(log, seconds):
    rows = []
    for name in (*ADDRESSES, "question, reranked", "all"):
        if own := [(status, took * 1000) for kind, status, took in log if name in (kind, "all")]:
            times = [f"{percentile([took for _, took in own], share):,.0f}" for share in (0.5, 0.99, 1)]
            errors = sum(status != 200 for status, _ in own)
            rows.append([name, f"{len(own):,}", f"{len(own) / seconds:,.0f}", *times, errors])
    print_table(["Request", "Count", "A second", "Median ms", "p99 ms", "Longest ms", "Errors"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data-dir", type=Path, help="a synced archive on SQLite; it is copied, not changed")
    source.add_argument("--transcripts", type=Path, help="a folder to add and sync first")
    parser.add_argument("--no-embeddings", action="store_true")
    parser.add_argument("--no-sync", action="store_true", help="leave out the sync and the retraining")
    for name, default in {"clients": 32, "seconds": 30, "workers": 1, "topics": 70, "new-episodes": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        settings = settings_for(scratch / "archive", EMBEDDING_MODEL="none" if options.no_embeddings else "")
        if options.data_dir:
            shutil.copytree(options.data_dir, scratch / "archive")
        else:
            run(settings, "add", options.transcripts)
        if options.transcripts or not options.no_sync:
            run(settings, "sync")
        measure(settings, scratch / "archive", scratch, options)


if __name__ == "__main__":
    main()
