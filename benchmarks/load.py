"""Many clients search without a pause while a sync takes in new episodes and the topics are retrained.

Run from the project's root: python -m benchmarks.load --data-dir ARCHIVE, or --transcripts FOLDER
"""

import argparse
import random
import shutil
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.support.serving import (
    Client,
    draw_queries,
    episode_ids,
    percentile,
    print_table,
    run,
    serving,
    settings_for,
)

# The kinds of request, each with its share of the traffic.
MIX = {"best": 50, "keyword": 25, "topic": 10, "search page": 10, "segments": 5}


def keep_asking(port, seed, queries, ids, stop):
    rng, client, log = random.Random(seed), Client(port), []
    while not stop.is_set():
        (kind,) = rng.choices(list(MIX), MIX.values())
        began = time.perf_counter()
        if kind == "segments":
            status, _ = client.get(f"/api/v1/episodes/{rng.choice(ids)}/segments")
        elif kind == "search page":
            status, _ = client.get("/search", q=rng.choice(queries))
        else:
            status, _ = client.get("/api/v1/search", q=rng.choice(queries), mode=kind)
        log.append((kind, status, time.perf_counter() - began))
    return log


def watch_memory(pid, stop):
    """The peak over all of the server's processes. A page that they share is counted in each."""
    server, peak = psutil.Process(pid), 0
    while not stop.wait(0.5):
        peak = max(peak, sum(each.memory_info().rss for each in (server, *server.children())))
    return peak


def leave_new_episodes(client, settings, folder, ids):
    """Copies of these episodes. Only the first is added, so the next sync finds the rest."""
    folder.mkdir()
    for number, episode_id in enumerate(ids):
        _, transcript = client.get(f"/api/v1/episodes/{episode_id}/transcript")
        (folder / f"Repeat {number}.txt").write_bytes(transcript + b"\n\nThat was a repeat.\n")
        if number == 0:
            run(settings, "add", folder)


def measure(settings, scratch, options):
    with serving(settings, options.workers) as server, ThreadPoolExecutor(options.clients + 3) as threads:
        client, stop = Client(server.port), threading.Event()
        ids, queries = episode_ids(client), draw_queries(client, 2_000)
        leave_new_episodes(client, settings, scratch / "Repeats", ids[: options.new_episodes + 1])
        for mode in ("best", "keyword", "topic"):
            client.json("/api/v1/search", q=queries[0], mode=mode)
        began = time.perf_counter()
        try:
            clients = [threads.submit(keep_asking, server.port, n, queries, ids, stop) for n in range(options.clients)]
            memory = threads.submit(watch_memory, server.pid, stop)
            commands = (("sync",), ("train", "--topics", options.topics, "--fresh"))
            jobs = list(threads.map(lambda command: run(settings, *command), commands))
            # The clients go on past the jobs, so that they also meet the new model.
            time.sleep(max(options.seconds - (time.perf_counter() - began), options.seconds / 12))
        finally:
            stop.set()
        log = [entry for each in clients for entry in each.result()]
        seconds = time.perf_counter() - began
        added = len(episode_ids(Client(server.port))) - len(ids) - 1
    report(log, seconds)
    print(f"\n{options.clients} clients and {options.workers} web process(es) for {seconds:.0f} s.")
    print(f"The server answered after {server.seconds:.1f} s and peaked at {memory.result() / 1e6:,.0f} MB.")
    for name, (took, peak) in zip((f"The sync added {added} episodes", "Retraining ended"), jobs, strict=True):
        print(f"{name} in {took:.0f} s, within {peak / 1e6:,.0f} MB.")
    if errors := Counter((kind, status) for kind, status, _ in log if status != 200):
        raise SystemExit(f"Errors: {dict(errors)}")


def report(log, seconds):
    rows = []
    for name in (*MIX, "all"):
        own = [(status, took * 1000) for kind, status, took in log if name in (kind, "all")]
        times = [f"{percentile([took for _, took in own], share):,.0f}" for share in (0.5, 0.99, 1)]
        errors = sum(status != 200 for status, _ in own)
        rows.append([name, f"{len(own):,}", f"{len(own) / seconds:,.0f}", *times, errors])
    print_table(["Request", "Count", "A second", "Median ms", "p99 ms", "Longest ms", "Errors"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data-dir", type=Path, help="a synced archive on SQLite; it is copied, not changed")
    source.add_argument("--transcripts", type=Path, help="a folder to add and sync first")
    parser.add_argument("--no-embeddings", action="store_true")
    for name, default in {"clients": 32, "seconds": 120, "workers": 1, "topics": 70, "new-episodes": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        settings = settings_for(scratch / "archive", EMBEDDING_MODEL="none" if options.no_embeddings else "")
        if options.data_dir:
            shutil.copytree(options.data_dir, scratch / "archive")
        else:
            run(settings, "add", options.transcripts)
        run(settings, "sync")
        measure(settings, scratch, options)


if __name__ == "__main__":
    main()
