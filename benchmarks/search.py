"""Time our whole HTTP answer beside bare SQLite FTS5, and PostgreSQL full-text search, on the same queries.

    python -m benchmarks.search DATA_DIR [--postgres URL]

DATA_DIR is a synced archive. The peers get its text as passages of 60 to 150 words, and return only the ids of their
top ten. A query is one to four words from one passage, stop words aside, so a word comes up as often as it is said.
The questions are those that the archive's own speakers ask, of 6 to 16 words. Half also name who replied.
"""

import argparse
import random
import re
import sqlite3
import tempfile
import time
from itertools import groupby, pairwise
from pathlib import Path

from benchmarks.support.serving import Client, percentile, print_table, serving, settings_for
from castsearch.text.languages import is_stop_word


def read_passages(data_dir):
    rows = sqlite3.connect(data_dir / "castsearch.db").execute(
        "SELECT episode_id, passage, text FROM segments ORDER BY id"
    )
    for _, pooled in groupby(rows, lambda row: row[:2]):
        words = " ".join(row[2] for row in pooled).split()
        pieces = -(-len(words) // 150)
        yield from (
            " ".join(words[len(words) * at // pieces : len(words) * (at + 1) // pieces]) for at in range(pieces)
        )


def draw_queries(passages, count, seed):
    rng, queries = random.Random(seed), []
    while len(queries) < count:
        words = re.findall(r"\b[a-z]{3,}\b(?!')", rng.choice(passages).lower())
        if len(words := list(dict.fromkeys(word for word in words if not is_stop_word(word, "en")))) >= 4:
            queries.append(rng.sample(words, len(queries) % 4 + 1))
    return queries


def draw_questions(data_dir, count, seed):
    turns = sqlite3.connect(data_dir / "castsearch.db").execute("SELECT speaker, text FROM segments ORDER BY id")
    asked = {
        found[0]: reply[0]
        for turn, reply in pairwise(turns)
        if (found := re.search(r"\b(How|What|Why|Which|When)( [\w']+){5,15}\?$", turn[1]))
    }
    drawn = enumerate(random.Random(seed).sample(sorted(asked), min(count, len(asked))))
    return [(f"According to {asked[text]}, {text}" if at % 2 and asked[text] else text).split() for at, text in drawn]


def fts5(passages, folder):
    database = sqlite3.connect(Path(folder) / "fts5.db")
    database.executescript("PRAGMA cache_size = -500000; CREATE VIRTUAL TABLE t USING fts5(body, tokenize=porter)")
    with database:
        database.executemany("INSERT INTO t VALUES (?)", ((passage,) for passage in passages))
        database.execute("INSERT INTO t(t) VALUES ('optimize')")
    asked = "SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank LIMIT 10"
    return lambda joint: lambda words: database.execute(asked, [joint.join(f'"{word}"' for word in words)]).fetchall()


def postgres(passages, url):
    import psycopg

    connection = psycopg.connect(url, autocommit=True)
    connection.execute("SET temp_buffers = '1GB'; SET maintenance_work_mem = '512MB'; SET work_mem = '64MB'")
    vector = "v tsvector GENERATED ALWAYS AS (to_tsvector('english', body)) STORED"
    connection.execute(f"CREATE TEMP TABLE t (id serial, body text, {vector})")
    with connection.cursor().copy("COPY t (body) FROM STDIN") as copy:
        for passage in passages:
            copy.write_row([passage])
    connection.execute("CREATE INDEX ON t USING gin (v); ANALYZE t")
    asked = "SELECT id FROM t, plainto_tsquery('english', %s) q WHERE v @@ q ORDER BY ts_rank(v, q) DESC LIMIT 10"
    return lambda words: connection.execute(asked, [" ".join(words)], prepare=False).fetchall()


def milliseconds(search, queries):
    taken = []
    for words in queries:
        began = time.perf_counter()
        search(words)
        taken.append((time.perf_counter() - began) * 1000)
    return taken


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--postgres", metavar="URL", help="a server on which a temporary table may be made")
    parser.add_argument("--queries", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    passages = list(read_passages(options.data_dir))
    warming, queries = draw_queries(passages, 40, -1), draw_queries(passages, options.queries, options.seed)
    with tempfile.TemporaryDirectory() as folder, serving(settings_for(options.data_dir)) as server:
        sqlite = fts5(passages, folder)

        def ours(mode):
            def search(words):
                if (status := client.get("/api/v1/search", q=" ".join(words), mode=mode)[0]) != 200:
                    raise SystemExit(f"{words} answered {status}")

            return search

        engines = {"FTS5, any word": sqlite(" OR "), "FTS5, all words": sqlite(" AND ")}
        engines |= {"PostgreSQL, all words": postgres(passages, options.postgres)} if options.postgres else {}
        engines |= {f"Castsearch `{mode}`": ours(mode) for mode in ("best", "keyword", "topic")}
        client = Client(server.port)
        times = {name: milliseconds(search, warming + queries)[len(warming) :] for name, search in engines.items()}
        if questions := draw_questions(options.data_dir, options.queries // 2, options.seed):
            times["Castsearch `best`, questions"] = milliseconds(ours("best"), questions)
    print(f"{len(passages):,} passages, {len(queries)} queries; the server answered after {server.seconds:.1f} s\n")
    rows = [[name, *(f"{percentile(taken, share):.1f}" for share in (0.5, 0.95))] for name, taken in times.items()]
    print_table(["Engine", "p50 ms", "p95 ms"], rows)


if __name__ == "__main__":
    main()
