"""Completions for a query that is being typed."""

import re

import numpy as np

from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import best_first
from castsearch.search.matching import any_of, count_matches, phrase_query
from castsearch.search.query import ITEM, QUOTES
from castsearch.text.words import fold, split_words

_LAST_NAME = re.compile(r'(?i).*(?<!\S)(?P<typed>(?P<filter>show|speaker):["“]?(?P<name>[^"“”]*))')
_LAST_WORD = re.compile(r"\w[\w'’]*$")
_LOOKED_AT = 100  # Characters, from the end.
_WEIGHED = 60  # Of the commonest completions, those that are said after the word before are offered.


def suggest(snapshot: Snapshot, typed: str, most: int) -> list[str]:
    """The query with its last word, show or speaker completed from the archive, commonest first."""
    return _with_names(snapshot, typed)[:most] or _with_words(snapshot, typed, most)


def _with_names(snapshot: Snapshot, typed: str) -> list[str]:
    if not (last := _LAST_NAME.fullmatch(typed[-_LOOKED_AT:])):
        return []
    names = snapshot.show_titles.values() if last["filter"].lower() == "show" else _speakers(snapshot)
    fitting = (name.replace('"', "") for name in names if f" {fold(last['name'])}" in f" {fold(name)}")
    return [f'{typed.removesuffix(last["typed"])}{last["filter"]}:"{name}"' for name in dict.fromkeys(fitting)]


def _with_words(snapshot: Snapshot, typed: str, most: int) -> list[str]:
    last = _LAST_WORD.search(typed[-_LOOKED_AT:])
    if not last or (before := typed.removesuffix(last[0])).endswith((":", ':"')):  # That is a filter's value.
        return []
    vocabulary = snapshot.catalog.vocabulary
    words = np.array(vocabulary.words_starting(last[0]), np.intp)
    counts = snapshot.catalog.word_counts[words] * ~vocabulary.is_stop_word[words]
    if (earlier := _word_before(before)) is None:
        completions = dict.fromkeys(vocabulary.words[word] for word in words[best_first(counts, 2 * most)])
        return [before + word for word in completions][:most]
    pairs = {}
    for word in dict.fromkeys(vocabulary.words[word] for word in words[best_first(counts, _WEIGHED)]):
        phrases = map(phrase_query, vocabulary.phrase_spellings((earlier, word)))
        pairs[word] = count_matches(snapshot.searcher, any_of(phrases))
    return [before + word for word in sorted(pairs, key=lambda word: -pairs[word]) if pairs[word]][:most]


def _word_before(text: str) -> str | None:
    """Return the word that a completion would follow; None if what comes before it is syntax, or nothing."""
    items = list(ITEM.finditer(text[-_LOOKED_AT:]))
    if not items or text.endswith((" -", *QUOTES)):
        return None
    last = items[-1]
    if last[0] == "OR" or last["filter"] or last["minus"] or last["quoted"] is not None or last[0].endswith("*"):
        return None
    return next(reversed(split_words(last[0])), None)


def _speakers(snapshot: Snapshot) -> list[str]:
    catalog = snapshot.catalog
    turns = np.bincount(catalog.rows["speaker"][catalog.live_rows] + 1)[1:]
    return [catalog.speakers[speaker] for speaker in best_first(turns, len(catalog.speakers))]
