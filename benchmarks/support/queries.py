"""Draw queries and questions from an archive's own text. None comes up twice, so no cache of answers can help."""

import random
import re
import sqlite3
from itertools import pairwise

from castsearch.text.languages import is_stop_word

_QUESTION = re.compile(r"\b(How|What|Why|Which|When)( [\w']+){5,15}\?$")
_TRIES = 20  # For each query. A small archive may not have as many as are asked for.


def read_segments(data_dir):
    """Return each segment's episode title, speaker, start and text."""
    chosen = "SELECT title, speaker, start, text FROM segments s JOIN episodes e ON e.id = episode_id ORDER BY s.id"
    return sqlite3.connect(data_dir / "castsearch.db").execute(chosen).fetchall()


def short_queries(segments, count, seed):
    """Draw one to four words from one segment, stop words aside, so that common words come up most."""
    rng, queries = random.Random(seed), {}
    for at in range(count * _TRIES):
        words = dict.fromkeys(re.findall(r"\b[a-z]{3,}\b(?!')", rng.choice(segments)[-1].lower()))
        if len(words := [word for word in words if not is_stop_word(word, "en")]) >= 4:
            drawn = rng.sample(words, at % 4 + 1)
            queries.setdefault(frozenset(drawn), " ".join(drawn))
        if len(queries) == count:
            break
    return rng.sample(list(queries.values()), len(queries))  # Or the first would have the commonest single words.


def questions(segments, count, seed):
    """Draw questions of 6 to 16 words that the archive's own speakers ask. Half also name who replied."""
    asked = {
        found[0]: reply[1]
        for turn, reply in pairwise(segments)
        if turn[-1].endswith("?") and (found := _QUESTION.search(turn[-1]))
    }
    drawn = enumerate(random.Random(seed).sample(sorted(asked), min(count, len(asked))))
    return [f"According to {asked[text]}, {text}" if at % 2 and asked[text] else text for at, text in drawn]
