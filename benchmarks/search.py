"""Time the library's search beside SQLite FTS5 and PostgreSQL full-text search, on the same queries, in one run.

    python -m benchmarks.search DATA_DIR [--postgres URL]

DATA_DIR is a synced archive on SQLite. Every engine holds the same segments, stems English, and returns its ten best
hits, each with its episode's title, speaker, time and a snippet with the words marked. The peers keep all of their
data in memory, in a merged index, and make snippets only for the ten. The engines take turns, 50 queries at a time,
so that a busy moment falls on all of them. Each first answers other queries for four seconds. No query comes
up twice.
"""

import argparse
import sqlite3
import time
from functools import partial
from itertools import takewhile
from pathlib import Path

from benchmarks.support.queries import questions, read_segments, short_queries
from benchmarks.support.serving import percentile, print_table, settings_for
from castsearch import Castsearch

_TURN = 50  # Queries.
_WARMING_SECONDS, _WARMING_QUERIES = 4, 4_000
_SNIPPET_WORDS = 45  # About as long as ours.


def fts5(segments):
    database = sqlite3.connect(":memory:")
    columns = "title UNINDEXED, speaker UNINDEXED, start UNINDEXED, body"
    with database:
        database.execute(f"CREATE VIRTUAL TABLE t USING fts5({columns}, tokenize=porter)")
        database.executemany("INSERT INTO t VALUES (?, ?, ?, ?)", segments)
        database.execute("INSERT INTO t(t) VALUES ('optimize')")
    snippet = f"snippet(t, 3, '<b>', '</b>', '…', {_SNIPPET_WORDS})"
    asked = f"SELECT title, speaker, start, {snippet} FROM t WHERE t MATCH ? ORDER BY rank LIMIT 10"

    def search(joint, query):
        return database.execute(asked, [joint.join(f'"{word}"' for word in query.split())]).fetchall()

    return search


def postgres(segments, url):
    import psycopg

    connection = psycopg.connect(url, autocommit=True)
    connection.execute("SET temp_buffers = '2GB'; SET maintenance_work_mem = '512MB'; SET work_mem = '64MB'")
    connection.execute("SET jit = off; SET random_page_cost = 1")
    vector = "v tsvector GENERATED ALWAYS AS (to_tsvector('english', body)) STORED"
    connection.execute(f"CREATE TEMP TABLE t (title text, speaker text, start int, body text, {vector})")
    connection.execute("ALTER TABLE t SET (toast_tuple_target = 8160)")  # Nothing has to be decompressed.
    with connection.cursor().copy("COPY t (title, speaker, start, body) FROM STDIN") as copy:
        for segment in segments:
            copy.write_row(segment)
    connection.execute("CREATE INDEX ON t USING gin (v) WITH (fastupdate = off); ANALYZE t")
    words = "plainto_tsquery('english', %(query)s)"
    best = f"SELECT title, speaker, start, body FROM t WHERE v @@ {words} ORDER BY ts_rank(v, {words}) DESC LIMIT 10"
    snippet = f"ts_headline('english', body, {words}, 'MaxWords={_SNIPPET_WORDS}')"
    asked = f"SELECT title, speaker, start, {snippet} FROM ({best}) best"
    return lambda query: connection.execute(asked, {"query": query}, prepare=False).fetchall()


def warm(search, queries):
    end = time.perf_counter() + _WARMING_SECONDS
    for query in takewhile(lambda _: time.perf_counter() < end, queries):
        search(query)


def measure(engines, queries):
    """Return, for each engine, the milliseconds and the number of hits of each query."""
    measured = {name: [] for name in engines}
    for first in range(0, len(queries), _TURN):
        for name, search in engines.items():
            for query in queries[first : first + _TURN]:
                began = time.perf_counter()
                hits = search(query)
                measured[name].append(((time.perf_counter() - began) * 1000, len(hits)))
    return measured


def ours(data_dir, **options):
    """Open the archive afresh, so that no row finds its words looked up by the row before it."""
    archive = Castsearch(environment=settings_for(data_dir))
    return lambda query: archive.search(query, **options).hits


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--postgres", metavar="URL", help="a server on which a temporary table may be made")
    parser.add_argument("--queries", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keyword-only", action="store_true")
    options = parser.parse_args()
    segments = read_segments(options.data_dir)
    queries = short_queries(segments, options.queries, options.seed)
    timed = {frozenset(query.split()) for query in queries}
    others = short_queries(segments, _WARMING_QUERIES, options.seed + 1)
    others = [query for query in others if frozenset(query.split()) not in timed]
    asked, sqlite = questions(segments, options.queries // 4 + 1, options.seed), fts5(segments)
    engines = {"FTS5, all words": partial(sqlite, " AND ")}
    engines |= {"PostgreSQL, all words": postgres(segments, options.postgres)} if options.postgres else {}
    engines["`keyword`"] = ours(options.data_dir, mode="keyword")
    engines["`keyword`, with no topics or full text"] = ours(options.data_dir, mode="keyword", topics=False, text=False)
    if not options.keyword_only:
        engines["FTS5, any word"] = partial(sqlite, " OR ")
        engines |= {f"`{mode}`": ours(options.data_dir, mode=mode) for mode in ("best", "topic")}
    print(f"{len(segments):,} segments, {len(queries)} queries\n")
    del segments  # Or Python's collector would walk them during a search.
    for search in engines.values():
        warm(search, others)
    measured = measure(engines, queries)
    if asked and not options.keyword_only:
        measured |= {name: each[1:] for name, each in measure({"`best`, questions": engines["`best`"]}, asked).items()}
    rows = []
    for name, each in measured.items():
        times, hits = zip(*each, strict=True)
        rows.append(
            [name, *(f"{percentile(times, share):.2f}" for share in (0.5, 0.95)), f"{sum(hits) / len(hits):.1f}"]
        )
    print_table(["Engine", "p50 ms", "p95 ms", "Hits"], rows)


if __name__ == "__main__":
    main()
