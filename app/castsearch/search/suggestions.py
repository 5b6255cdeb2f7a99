"""Completions for a query that is being typed."""

import re

import numpy as np

from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import best_first
from castsearch.search.matching import count_matches, phrase_query
from castsearch.text.languages import DEFAULT_LANGUAGE, is_stop_word
from castsearch.text.words import fold, split_words

_LAST_NAME = re.compile(r'(?i).*(?<!\S)(?P<typed>(?P<filter>show|speaker):["“]?(?P<name>[^"“”]*))')
_LAST_WORD = re.compile(r"\w[\w'’]*$")
_LOOKED_AT = 100  # Characters, from the end.
_WEIGHED = 30  # Of the commonest completions, those that follow the word before come first.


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
    best = words[best_first(snapshot.catalog.word_counts[words] * ~vocabulary.is_stop_word[words], _WEIGHED + most)]
    completions = list(dict.fromkeys(vocabulary.words[word] for word in best))
    earlier = [fold(word) for word in split_words(before[-_LOOKED_AT:])[-1:]]
    if earlier and not is_stop_word(earlier[0], DEFAULT_LANGUAGE):
        completions.sort(key=lambda word: -count_matches(snapshot.searcher, phrase_query([*earlier, fold(word)])))
    return [before + word for word in completions[:most]]


def _speakers(snapshot: Snapshot) -> list[str]:
    catalog = snapshot.catalog
    turns = np.bincount(catalog.rows["speaker"][catalog.live_rows] + 1)[1:]
    return [catalog.speakers[speaker] for speaker in best_first(turns, len(catalog.speakers))]
