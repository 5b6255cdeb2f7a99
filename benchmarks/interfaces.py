"""Time each command, read route, page and transcript format, worst first within each kind.

    python -m benchmarks.interfaces DATA_DIR [--postgres URL]

DATA_DIR is a large synced archive. A small archive and a lopsided one are made from its text, and with --postgres it
is also restored into that database, replacing what is there. Commands are whole processes. Routes and pages are asked
over loopback HTTP, each with 40 different queries or ids where it takes one. One small episode is added to each
archive, and removed again.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

from benchmarks.support import archives
from benchmarks.support.long_transcripts import time_formats
from benchmarks.support.serving import TOKEN, Client, draw_queries, percentile, print_table, serving, settings_for

REPEATS = 40
ROUTES = """search?q={q} search?q={q}&mode=keyword search?q={q}&mode=topic search?q={q}&mode=lm
    search?q={q}&mode=relevance search?q={q}&counts=1 search?q={q}&sort=newest search?q={q}&episode={episode}
    search?q={common} search?q="{common}" search?q={long} search?q={prefix}* search?q={common}&cursor=5000.999999999
    suggestions?q={prefix} terms/related?q={q} segments/{segment} segments/{segment}/similar shows episodes
    episodes/{episode} episodes/{episode}/segments episodes/{longest}/transcript?format=text episodes/{episode}/chapters
    topics topics/{topic} topics/map?q={q} trends?q={q} trends?topic={topic} trends?q={common}&by=day
    trends/rising trends/topics feeds feeds/opml shows/{show} status"""
AUDIO_ROUTES = ("episodes/{episode}/audio", "segments/{segment}/audio")
PAGES = """/ /search?q={q} /search?q={q}&mode=keyword /search?q={q}&view=compare /episodes /episodes/{episode}
    /episodes/{longest} /episodes/{longest}?q={q} /episodes/{longest}?colour=1 /topics /topics/{topic}
    /trends?q={q}&topic={topic} /shows /shows/{show} /segments/{segment}/similar /search.csv?q={q} /search.atom?q={q}
    /about /docs /library /library/topics /metrics"""


def draw_values(client):
    rng, queries = random.Random(0), draw_queries(client, REPEATS * 20)
    episodes = [each for each in client.json("/api/v1/episodes", limit=1000)["items"] if each["segments"]]
    topics, longest = client.json("/api/v1/topics")["items"], max(episodes, key=lambda each: each["words"])
    for at in range(REPEATS):
        episode = rng.choice(episodes)
        segment = rng.choice(client.json(f"/api/v1/episodes/{episode['id']}/segments")["items"])
        yield {
            "q": quote(queries[at]),
            "long": quote(" ".join(queries[at * 20 : at * 20 + 20])),
            "common": quote(rng.choice(["the", "you know", "i think", "of the", "like", "and so"])),
            "prefix": quote(queries[at][:3]),
            "episode": episode["id"],
            "longest": longest["id"],
            "show": episode["show"]["id"],
            "segment": segment["segment_id"],
            "topic": rng.choice(topics)["id"],
        }


def time_audio(client):
    """Nothing, unless an episode has a recording."""
    recorded = [each["id"] for each in client.json("/api/v1/episodes", limit=1000)["items"] if each["audio_url"]]
    if not recorded:
        return {}
    segments = client.json(f"/api/v1/episodes/{recorded[0]}/segments", limit=REPEATS)["items"]
    values = [{"episode": recorded[0], "segment": each["segment_id"]} for each in segments]
    return {each: time_path(client, f"/api/v1/{each}", values) for each in AUDIO_ROUTES}


def time_path(client, pattern, values):
    taken = []
    for each in values:
        began = time.perf_counter()
        status, _ = client.fetch(pattern.format(**each), {"Authorization": f"Bearer {TOKEN}"})
        taken.append(1000 * (time.perf_counter() - began))
        if status != 200:
            raise SystemExit(f"{pattern.format(**each)} answered {status}")
    return percentile(taken, 0.95)


def time_command(settings, *arguments):
    began = time.perf_counter()
    command = [sys.executable, "-m", "castsearch", *map(str, arguments)]
    printed = subprocess.run(command, env=settings, check=True, capture_output=True).stdout
    return time.perf_counter() - began, printed


def time_commands(settings, folder):
    def median(*arguments):
        return percentile([time_command(settings, *arguments)[0] for _ in range(3)], 0.5)

    _, answer = time_command(settings, "search", "the", "--json", "--mode", "keyword")
    episode = json.loads(answer)["hits"][0]["episode"]["id"]
    commands = (
        "--help",
        "status",
        "list",
        "topics",
        "feeds list",
        "export {id}",
        "chapters {id}",
        "search money",
        "sync",
    )
    times = {command: median(*command.format(id=episode).split()) for command in commands}
    times["backup"] = time_command(settings, "backup", folder)[0]
    (folder / "new.txt").write_text(f"Ada: This was written at {time.time()}, to see what one more episode costs.")
    times["add, one episode"] = time_command(settings, "add", folder / "new.txt", "--show", folder.name)[0]
    times["remove"] = time_command(settings, "remove", "--show", folder.name)[0]
    return times


def time_archive(settings, folder):
    """For each kind of interface, its figures by name: p95 in ms, or a command's seconds."""
    with serving(settings) as server:
        client = Client(server.port)
        values = list(draw_values(client))
        routes = {each: time_path(client, f"/api/v1/{each}", values) for each in ROUTES.split()} | time_audio(client)
        pages = {each: time_path(client, each, values) for each in PAGES.split()}
    folder.mkdir()
    commands = time_commands(settings, folder) | {"serve, until it answers": server.seconds}
    return {"Route, p95 ms": routes, "Page, p95 ms": pages, "Command, s": commands}


def print_worst_first(kind, columns):
    names = {name for column in columns.values() for name in column}
    worst = sorted(names, key=lambda name: -max(column.get(name, 0) for column in columns.values()))
    digits = 0 if kind.endswith("ms") else 2
    cells = {name: [f"{each[name]:.{digits}f}" if name in each else "" for each in columns.values()] for name in worst}
    print_table([kind, *columns], [[f"`{name}`", *row] for name, row in cells.items()])
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--postgres", metavar="URL")
    options = parser.parse_args()
    large, timed = settings_for(options.data_dir), {}
    turns = archives.turns_of(large, 2 * archives.TINY_EPISODES * archives.TINY_WORDS + 2 * archives.LONG_WORDS)
    builders = {
        "Small": lambda folder: archives.small(folder, turns),
        "Large": lambda _: (large, {}),
        "Lopsided": lambda folder: archives.lopsided(folder, turns),
    }
    if options.postgres:
        builders["Large, PostgreSQL"] = lambda folder: archives.on_postgresql(folder, large, options.postgres)
    for name, build in builders.items():
        with tempfile.TemporaryDirectory() as folder:
            settings, building = build(Path(folder) / "built")
            timed[name] = time_archive(settings, Path(folder) / "One more")
            timed[name]["Command, s"] |= building
    for kind in timed["Large"]:
        print_worst_first(kind, {name: figures[kind] for name, figures in timed.items()})
    cues = archives.take_cues(iter(turns), archives.LONG_WORDS)
    print_worst_first("Format", {"Seconds for five hours": dict(time_formats(cues))})


if __name__ == "__main__":
    main()
