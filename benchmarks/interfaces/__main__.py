"""Time each feature through the library, commands, API, pages and MCP, and say what no call reaches.

    python -m benchmarks.interfaces DATA_DIR

DATA_DIR is a large synced archive on SQLite, which is copied and not changed. A small archive and a lopsided one are
made from its text, and only the small one is embedded. calls.toml lists the calls: reads, writes, and jobs on the
whole archive. The small archive gets them all. Unless --everything is given, the others get every read, the writes
through the API and the library, and the jobs as commands.

A slow read is repeated less often, and the p95 of twenty times or fewer is the slowest of them.

A server's write includes making it searchable. Without a server, most writes leave that to the next search.
"""

import argparse
import sys
import tempfile
import time
import tomllib
from collections import defaultdict
from pathlib import Path

from benchmarks.interfaces.callers import CALLERS, Failed, Target
from benchmarks.interfaces.values import NoSuchValue, Source, Values
from benchmarks.support import archives
from benchmarks.support.long_transcripts import time_formats
from benchmarks.support.serving import Client, draw_queries, percentile, print_table, serving
from castsearch import Castsearch, CastsearchError
from castsearch.garbage import collect_less_often
from tests.servers import Server

CALLS = tomllib.loads(Path(__file__).with_name("calls.toml").read_text())
ARCHIVES = ("small", "large", "lopsided")
ON_EVERY_ARCHIVE = {"reads": tuple(CALLERS), "writes": ("api", "library"), "jobs": ("commands",)}
SERVED, UNSERVED = ("api", "pages"), ("commands", "library")
MOST_EMBEDDED = 100  # Episodes. With more waiting, no sync embeds.
HEADINGS = {each: f"Reads, {each}, p95 ms" for each in CALLERS} | {
    "commands": "Reads, commands, ms",
    "writes": "Writes, ms",
    "jobs": "Jobs, ms",
    "formats": "A transcript of five hours, ms",
}


class Timings:
    def __init__(self, options):
        self.options, self.failures = options, []
        self.tables = defaultdict(lambda: defaultdict(dict))  # Seconds, by table, column and row.

    def time_archive(self, name, settings, scratch):
        with Server() as feeds:
            settings = settings | {
                "CASTSEARCH_PRIVATE_HOSTS": feeds.host,
                "CASTSEARCH_SPEECH_MODEL": str(scratch / "absent"),  # Episodes can be queued, and nothing is fetched.
                "CASTSEARCH_TOKEN": "",  # One that is set cannot be changed.
                "CASTSEARCH_LOG_LEVEL": "warning",
            }
            with Castsearch(environment=settings) as archive, serving(settings) as server:
                self.tables["jobs"][f"{name}, commands"]["Serve, until it answers"] = server.seconds
                may_embed = archive.status().episodes_to_embed <= MOST_EMBEDDED
                queries = draw_queries(Client(server.port), 400)
                source, target = Source(archive, queries, feeds, scratch), Target(archive, settings, server.port)
                self._time(name, source, target, "reads", CALLERS)
                self._time(name, source, target, "writes", SERVED)
                self._time(name, source, target, "jobs", SERVED if may_embed else ())
            settings |= {} if may_embed else {"CASTSEARCH_EMBEDDING_MODEL": "none"}
            with Castsearch(environment=settings) as archive:
                for kind in ("writes", "jobs"):
                    self._time(
                        name, Source(archive, queries, feeds, scratch), Target(archive, settings), kind, UNSERVED
                    )

    def _time(self, name, source, target, kind, interfaces):
        for interface in (each for each in interfaces if self._is_wanted(name, kind, each)):
            print(f"{name}: {kind}, {interface}", file=sys.stderr)
            caller = CALLERS[interface](target)
            source.archive.update_index()
            if kind == "reads":
                column, calls = self.tables[interface][name], {f"`{each}`": each for each in CALLS[kind][interface]}
            else:
                column = self.tables[kind][f"{name}, {interface}"]
                calls = {feature: ways[interface] for feature, ways in CALLS[kind].items() if interface in ways}
            repeats = self.options.repeats if kind == "reads" and interface != "commands" else 1
            draws = [Values(source) for _ in range(repeats)]
            for row, call in calls.items():
                try:
                    column[row] = p95_of(caller, call, draws, self.options.seconds)
                except NoSuchValue:
                    pass
                except (Failed, CastsearchError, LookupError) as error:
                    self.failures.append(f"{name}, {interface}: {call}: {error!r}")
                    print(self.failures[-1], file=sys.stderr)

    def _is_wanted(self, name, kind, interface):
        is_usual = name == "small" or self.options.everything or interface in ON_EVERY_ARCHIVE[kind]
        return is_usual and kind in self.options.kinds and interface in self.options.interfaces

    def print(self):
        for table, heading in HEADINGS.items():
            if columns := {name: column for name, column in self.tables[table].items() if column}:
                print_worst_first(heading, columns)


def p95_of(caller, call, draws, most_seconds):
    """Of several times, the first is left out, since it may load a module or a template."""
    times = []
    for values in draws:
        run, began = caller.prepare(call, values), time.perf_counter()
        run()
        times.append(time.perf_counter() - began)
        if sum(times[1:]) > most_seconds:
            break
    return percentile(times[1:] or times, 0.95)


def print_worst_first(heading, columns):
    rows = {row for column in columns.values() for row in column}
    worst = sorted(rows, key=lambda row: -max(column.get(row, 0) for column in columns.values()))
    cells = ([row, *(f"{1000 * each[row]:,.0f}" if row in each else "" for each in columns.values())] for row in worst)
    print_table([heading, *columns], cells)


def print_missed(interfaces):
    changes = [*CALLS["writes"].values(), *CALLS["jobs"].values()]
    for interface in interfaces:
        calls = [*CALLS["reads"][interface], *(each[interface] for each in changes if interface in each)]
        print(f"No call reaches, in {interface}: {', '.join(sorted(CALLERS[interface].missed(calls))) or 'nothing'}")


def read_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    kinds = (*CALLS, "formats")
    for name, choices in {"archives": ARCHIVES, "interfaces": tuple(CALLERS), "kinds": kinds}.items():
        parser.add_argument(f"--{name}", nargs="*", choices=choices, default=choices)
    parser.add_argument("--everything", action="store_true", help="make every call on every archive")
    parser.add_argument("--repeats", type=int, default=22, help="of each read that is not a command")
    parser.add_argument("--seconds", type=float, default=0.5, help="after which a read is repeated no more")
    parser.add_argument("--episodes", type=int, default=5_000, help="in the lopsided archive")
    parser.add_argument("--postgres", metavar="URL", help="also restore DATA_DIR there, replacing what it holds")
    return parser.parse_args()


def main():
    collect_less_often()
    timings = Timings(options := read_options())
    names = {*options.archives, options.postgres and "PostgreSQL"}
    with tempfile.TemporaryDirectory() as temporary:
        large = archives.copy(Path(temporary, "copy"), options.data_dir)
        turns = archives.turns_of(large, 2 * (options.episodes * archives.TINY_WORDS + archives.LONG_WORDS))
        builders = {
            "small": lambda folder: archives.small(folder, turns),
            "lopsided": lambda folder: archives.lopsided(folder, turns, options.episodes),
            "PostgreSQL": lambda folder: archives.on_postgresql(folder, large, options.postgres),
            "large": lambda _: (large, {}),  # Last, since the one before is made from it.
        }
        for name in (each for each in builders if each in names):
            (folder := Path(temporary, name)).mkdir()
            settings, building = builders[name](folder)
            timings.tables["jobs"][f"{name}, commands"] |= building
            timings.time_archive(name, settings, folder)
    if "formats" in options.kinds:
        timings.tables["formats"]["Reading"] = dict(time_formats(archives.take_cues(iter(turns), archives.LONG_WORDS)))
    timings.print()
    print_missed(options.interfaces)
    if timings.failures:
        raise SystemExit("\n".join(["These calls failed:", *timings.failures]))


if __name__ == "__main__":
    main()
