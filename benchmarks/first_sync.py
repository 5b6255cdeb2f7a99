"""Add transcripts to a new archive, and time each stage of its first sync while a server is searched.

    python -m benchmarks.first_sync TRANSCRIPTS DATA_DIR

DATA_DIR must not exist, and is kept for the other benchmarks. One search in ten is a question.
"""

import argparse
import itertools
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.support.serving import (
    Client,
    draw_queries,
    percentile,
    print_table,
    run,
    serving,
    settings_for,
)
from castsearch.jobs.progress import current_activity

_LOOK_SECONDS = 0.1


class Watcher:
    """Notes what the sync says that it is doing, and searches meanwhile."""

    def __init__(self, data_dir):
        self._data_dir, self.ended = data_dir, threading.Event()
        self.stage, self.seconds = "Starting", Counter()
        self.latencies, self.errors = defaultdict(list), Counter()  # By stage and kind of query, and by stage.

    def follow(self):
        """The time between two tasks goes to the first."""
        looked = time.perf_counter()
        while not self.ended.wait(_LOOK_SECONDS):
            before, looked = looked, time.perf_counter()
            self.seconds[self.stage] += looked - before
            if activity := current_activity(self._data_dir):
                self.stage = activity["label"]

    def search(self, client, queries, interval):
        for number, query in enumerate(itertools.cycle(queries), 1):
            stage, is_question, began = self.stage, number % 10 == 0, time.perf_counter()
            status, _ = client.get("/api/v1/search", q=f"what do they say about {query}?" if is_question else query)
            self.latencies[stage, is_question].append(1000 * (taken := time.perf_counter() - began))
            self.errors[stage] += status != 200
            if self.ended.wait(interval - taken):
                return

    def row(self, name, stages):
        short, questions = ([ms for each in stages for ms in self.latencies[each, kind]] for kind in (False, True))
        shares = ((short, 0.5), (short, 0.95), (short, 1), (questions, 0.5), (questions, 1))
        return [
            name,
            f"{sum(self.seconds[each] for each in stages):.1f}",
            len(short) + len(questions),
            *(f"{percentile(times, share):.0f}" if times else "" for times, share in shares),
            sum(self.errors[each] for each in stages),
        ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--rate", type=float, default=3, help="searches a second")
    options = parser.parse_args()
    if options.data_dir.exists():
        parser.error(f"{options.data_dir} exists already")
    settings, watcher = settings_for(options.data_dir), Watcher(options.data_dir)
    adding, adding_peak = run(settings, "add", options.transcripts)
    with serving(settings) as server:
        client = Client(server.port)
        searching = (client, draw_queries(client, 3_000), 1 / options.rate)
        threads = [threading.Thread(target=watcher.follow), threading.Thread(target=watcher.search, args=searching)]
        for thread in threads:
            thread.start()
        try:
            syncing, syncing_peak = run(settings, "sync")
        finally:
            watcher.ended.set()
            for thread in threads:
                thread.join()
    print_table(
        ["Command", "Seconds", "Peak MB"],
        [
            ["`add`", f"{adding:.1f}", adding_peak // 10**6],
            ["`sync`", f"{syncing:.1f}", syncing_peak // 10**6],
            ["`serve`, until it answers", f"{server.seconds:.1f}", server.peak_bytes // 10**6],
        ],
    )
    print_table(
        ["Stage", "Seconds", "Searches", "Median ms", "p95", "Slowest", "Questions, median", "Slowest", "Errors"],
        [*(watcher.row(each, [each]) for each in watcher.seconds), watcher.row("All", list(watcher.seconds))],
    )


if __name__ == "__main__":
    main()
