"""Score the usual ways to answer questions on a judged set: BM25, fused with embeddings, and then reranked.

    python -m benchmarks.question_peers SETS/talk ARCHIVE

The peers get our segments, each headed by its speaker's name, and our default models. BM25 is SQLite's FTS5 with
stemming. The lists are fused by reciprocal rank, and the reranker reads the 20 best in full. ARCHIVE is a data folder,
to which the set's episodes are added.
"""

import argparse
import re
import sqlite3
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.ranking import print_row
from benchmarks.relevance import Place, items_found, load_queries, ndcg
from castsearch import Castsearch
from castsearch.encoders.cross_encoder import CrossEncoder
from castsearch.encoders.embedding import Encoder
from castsearch.encoders.files import find_model
from castsearch.text.languages import is_stop_word

RETRIEVED, RERANKED = 100, 20
RANK_OFFSET = 60  # Reciprocal rank fusion's usual constant.


def passages_of(archive: Castsearch) -> dict[Place, str]:
    return {
        (episode.title, segment.start, segment.end): f"{segment.speaker}: {segment.text}"
        for episode in archive.episodes()
        for segment in archive.segments(episode.id)
    }


def fuse(*lists: list[int]) -> list[int]:
    scores = Counter()
    for rows in lists:
        scores.update({row: 1 / (RANK_OFFSET + rank) for rank, row in enumerate(rows, 1)})
    return [row for row, _ in scores.most_common()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("archive", type=Path)
    options = parser.parse_args()
    with Castsearch(options.archive) as archive:
        archive.add(options.set / "episodes")
        places, texts = zip(*passages_of(archive).items(), strict=True)
        encoder = Encoder(find_model(archive.settings.embedding_model, download=True))
        reranker = CrossEncoder(find_model(archive.settings.reranking_model, download=True))
    index = sqlite3.connect(":memory:")
    index.execute("CREATE VIRTUAL TABLE passages USING fts5(text, tokenize=porter)")
    index.executemany("INSERT INTO passages (rowid, text) VALUES (?, ?)", enumerate(texts))
    vectors = np.array([encoder.encode_query(text) for text in texts])  # As for a query, so that every word is read.

    measures = defaultdict(list)
    for query in load_queries(options.set):
        question = query["text"]
        words = " OR ".join(word for word in re.findall(r"\w\w+", question.lower()) if not is_stop_word(word, "en"))
        found = index.execute("SELECT rowid FROM passages(?) ORDER BY rank LIMIT ?", (words, RETRIEVED))
        by_words = [row for (row,) in found]
        fused = fuse(by_words, np.argsort(-vectors @ encoder.encode_query(question))[:RETRIEVED].tolist())
        leaders = list(dict.fromkeys(by_words[:RERANKED] + fused[:RERANKED]))
        logits = reranker.score([reranker.pair(question, texts[row]) for row in leaders])
        logit_of = dict(zip(leaders, logits, strict=True))
        for name, rows in (("BM25", by_words), ("BM25 and embeddings", fused)):
            reranked = sorted(rows[:RERANKED], key=logit_of.get, reverse=True)
            for label, order in ((name, rows), (f"{name}, reranked", reranked)):
                hits = [places[row] for row in order]
                measures[label].append((ndcg(hits, query), bool(items_found(hits[0], query))))
    print_row("", ["nDCG@10", "first"])
    for label, values in measures.items():
        print_row(label, np.mean(values, axis=0).tolist())


if __name__ == "__main__":
    main()
