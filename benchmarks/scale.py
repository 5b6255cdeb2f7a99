"""Add, train and search a set of transcripts, and then ten times as much, with embeddings off.

Run from the project's root: python -m benchmarks.scale TRANSCRIPTS
Each further copy respells the set's rare words, so the vocabulary grows with the text.
"""

import argparse
import json
import string
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.support.serving import Client, draw_queries, percentile, print_table, run, serving, settings_for, start

MODES = ("keyword", "topic", "best")


def write_copies(source, target, copies):
    files = [path for path in sorted(source.rglob("*")) if path.is_file()]
    counts = Counter()
    for path in files:
        counts.update(path.read_bytes().split(b" "))
    rare = [word for word, count in counts.items() if count <= 2 and word.isalpha()]
    for number in range(1, copies):
        mark = f"q{string.ascii_lowercase[number % 26] * (1 + number // 26)}".encode()
        respelt = {word: word + mark for word in rare}
        for path in files:
            copy = target / f"Copy {number}" / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            words = path.read_bytes().split(b" ")
            # The same bytes in another folder would be taken for the same episode.
            copy.write_bytes(b" ".join(map(respelt.get, words, words)) + b"\n" * number)


def latencies(client, queries, mode):
    def milliseconds(query):
        began = time.perf_counter()
        status, _ = client.get("/api/v1/search", q=query, mode=mode)
        if status != 200:
            raise SystemExit(f"{query!r} in {mode} mode answered {status}")
        return (time.perf_counter() - began) * 1000

    milliseconds("warm up")
    return [milliseconds(query) for query in queries]


def measure(data_dir, sources, queries, options):
    """`queries` is filled from the first archive, so that both get the same."""
    settings, figures = settings_for(data_dir, EMBEDDING_MODEL="none"), {}
    for name, command in (("add", sources), ("train", ("--topics", options.topics))):
        seconds, peak = run(settings, name, *command)
        figures |= {f"`{name}`, s": seconds, f"`{name}`, peak MB": peak / 1e6}
    with serving(settings) as server:
        client = Client(server.port)
        queries += [] if queries else draw_queries(client, options.queries)
        for mode in MODES:
            times = latencies(client, queries, mode)
            figures |= {f"{mode}, median ms": percentile(times, 0.5), f"{mode}, p99 ms": percentile(times, 0.99)}
    status, _ = start(settings, "status", "--json", stdout=subprocess.PIPE).communicate()
    return {"Million words": json.loads(status)["words"] / 1e6, **figures} | {
        "`serve`, s to answer": server.seconds,
        "`serve`, peak MB": server.peak_bytes / 1e6,
        "Disk, MB": sum(path.stat().st_size for path in data_dir.rglob("*")) / 1e6,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path)
    for name, default in {"times": 10, "topics": 70, "queries": 300}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options, queries = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        small = measure(scratch / "small", [options.transcripts], queries, options)
        write_copies(options.transcripts, scratch / "copies", options.times)
        large = measure(scratch / "large", [options.transcripts, scratch / "copies"], queries, options)
    if large["Million words"] < 0.99 * options.times * small["Million words"]:
        raise SystemExit("Some of the copies were not added")
    rows = [[name, f"{small[name]:,.1f}", f"{large[name]:,.1f}", f"{large[name] / small[name]:.1f}"] for name in small]
    print_table(["", "The set", f"{options.times} times the set", "Ratio"], rows)


if __name__ == "__main__":
    main()
