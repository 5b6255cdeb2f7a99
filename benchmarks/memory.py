"""How far above idle anonymous visitors can push a server's memory with costly requests, all sent at once.

Run from the project's root: python -m benchmarks.memory TRANSCRIPTS
A transcript of five hours and a recording of twenty minutes are added to the folder's episodes.
"""

import argparse
import itertools
import tempfile
import time
import urllib.error
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import orjson
import psutil

from benchmarks.support.archives import LONG_WORDS, podcast_json, take_cues, turns_of
from benchmarks.support.serving import Client, episode_ids, print_table, run, serving, settings_for
from tests.sounds import sweep, write


def build(folder, transcripts):
    """Return the archive's settings, and a text as long as `analyze` takes."""
    lifted = {"CLIPS_PER_MINUTE": "0", "ANALYSES_PER_MINUTE": "0"}  # As if from many addresses.
    settings = settings_for(folder / "archive", EMBEDDING_MODEL="none", FREE_DISK_GB="0", **lifted)
    run(settings, "add", transcripts)
    turns = turns_of(settings, LONG_WORDS)
    write(folder / "Long" / "long.wav", *[sweep(10)] * 120)
    (folder / "Long" / "long.json").write_text(podcast_json(take_cues(itertools.cycle(turns), LONG_WORDS)))
    run(settings, "add", folder / "Long")
    run(settings, "sync")
    return settings, " ".join(text for _, text in turns * 3)[:500_000]


def loads(episode, text):
    clips = [(f"/api/v1/episodes/{episode}/clip?start={second}&end={second + 600}", None) for second in range(12)]
    others = [
        ("/search.csv?q=the&mode=keyword", None),
        (f"/episodes/{episode}?colour=1", None),
        (f"/episodes/{episode}?q=the", None),
        ("/api/v1/analyze", orjson.dumps({"text": text})),
        ("/api/v1/search?q=people+think&limit=1000&counts=true", None),
    ]
    padded = ("/api/v1/analyze", orjson.dumps({"text": "tide", "padding": [[]] * 2_500_000}))
    return {
        "12 clips of ten minutes": clips,
        "Those, and 24 each of five other requests": clips + others * 24,
        "Those clips, and two JSON bodies of 7.5 MB": [*clips, padded, padded],
    }


def ask(port, path, body):
    request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", body, {"Content-Type": "application/json"})
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            answer.read()
            return answer.status
    except urllib.error.HTTPError as error:
        return error.code
    except OSError:  # A refusal can close the connection while the body is still being sent.
        return "closed"


def measure(settings, requests):
    """Return a fresh server's resident megabytes when idle, the most above that, and its answers."""
    with serving(settings) as server, ThreadPoolExecutor(len(requests)) as visitors:
        process = psutil.Process(server.pid)
        idle = peak = process.memory_info().rss
        answers = [visitors.submit(ask, server.port, *request) for request in requests]
        while not all(answer.done() for answer in answers):
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    return idle // 10**6, (peak - idle) // 10**6, dict(Counter(answer.result() for answer in answers))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path)
    transcripts = parser.parse_args().transcripts
    with tempfile.TemporaryDirectory() as folder:
        settings, text = build(Path(folder), transcripts)
        with serving(settings) as server:
            episode = episode_ids(Client(server.port))[-1]
        rows = [(name, *measure(settings, requests)) for name, requests in loads(episode, text).items()]
    print_table(("At once", "Idle, MB", "Peak above idle, MB", "Statuses"), rows)


if __name__ == "__main__":
    main()
