"""Explore one episode: find words in it, and follow its topics along it and word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import best_first
from castsearch.search.answer import Span
from castsearch.search.mentions import mentions_of
from castsearch.search.query import LONGEST_QUERY, Atom, Query, parse_query
from castsearch.store.derived.topics import StoredTopic
from castsearch.store.listings import ListedEpisode
from castsearch.store.segments import StoredSegment
from castsearch.text.words import locate_words

_LONGEST_HIGHLIGHT = 150
_MOST_HIGHLIGHTS = LONGEST_QUERY // (_LONGEST_HIGHLIGHT + len('"" OR '))
COLOURS = 8
_BLOCKS = 60
_NEIGHBOUR_WEIGHT = 0.3  # So that a lone remark does not break a stretch in two.
_LEAST_CERTAINTY = 0.5  # A word is coloured only if one topic has more of it than all the others.
ColouredWord = tuple[int, int, int]  # Start, end and colour.


@dataclass(frozen=True)
class Finds:
    matches: list[tuple[int, Span]]  # In order: a segment's position, and a span of its text.
    instead: str | None  # What they are, if the episode never says what was typed.


@dataclass(frozen=True)
class Stretch:
    position: int  # Of its first segment.
    start: float  # Fractions of the episode, by time where it has times and otherwise by words.
    end: float
    topic: StoredTopic | None
    colour: int | None  # None for a topic that is not among the episode's main ones.


@dataclass(frozen=True)
class Timeline:
    topics: list[StoredTopic]  # The main ones, the longest first. A topic's place here is its colour.
    stretches: list[Stretch]
    seconds: float | None  # What the whole width stands for.


def rows_of_episode(catalog: Catalog, episode: ListedEpisode) -> range:
    """Return an episode's rows: none while the catalog holds another version of its text than the database."""
    at = catalog.entry_of_episode.get(episode.id)
    if at is None or catalog.entries["revision"][at] != episode.revision:
        return range(0)
    first = int(catalog.entries["first_row"][at])
    return range(first, first + int(catalog.entries["rows"][at]))


def find_in_episode(snapshot: Snapshot, episode: ListedEpisode, texts: Sequence[str], typed: str) -> Finds:
    """Find what was typed, or failing that the nearest thing to it."""
    rows = rows_of_episode(snapshot.catalog, episode)
    for query, instead in _fallbacks(snapshot, parse_query(typed)):
        find, matches = mentions_of(snapshot, query).evidence, []
        for position, (row, text) in enumerate(zip(rows, texts, strict=False)):
            evidence = find(row)
            if spans := _apart(evidence.spans + evidence.forms):
                places = locate_words(text, [at for first, beyond in spans for at in (first, beyond - 1)])
                found = [(places[first][0], places[beyond - 1][1]) for first, beyond in spans if beyond - 1 in places]
                matches += [(position, span) for span in found]
        if matches:
            return Finds(matches, instead)
    return Finds([], None)


def _apart(spans: list[Span]) -> list[Span]:
    """Drop each span that overlaps an earlier or longer one. Neighbours stay two."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda each: (each[0], -each[1])):
        kept += [span] if not kept or span[0] >= kept[-1][1] else []
    return kept


def query_finding(text: str, highlights: Sequence[Span]) -> str:
    """Write a query for what a hit has highlighted. What was typed may be misspelt, or said whole only elsewhere."""
    marked = dict.fromkeys(text[start:end][:_LONGEST_HIGHLIGHT] for start, end in highlights)
    said = (each if each.isalpha() else parse_query(each).text for each in marked)
    pieces = list({each.lower(): each for each in said}.values())[:_MOST_HIGHLIGHTS]
    if len(pieces) == 1 and pieces[0].replace(" ", "").isalnum():
        return pieces[0]
    return " OR ".join(each if each.isalnum() else f'"{each}"' for each in pieces)


def _fallbacks(snapshot: Snapshot, query: Query) -> list[tuple[Query, str | None]]:
    """List the queries to try in turn, each with what it finds in place of what was typed."""
    if not query.groups:
        return []
    words, vocabulary = tuple(query.words), snapshot.catalog.vocabulary
    if any(atom.kind != "words" for atom in query.atoms) or any(len(group) > 1 for group in query.groups):
        return [(query, None)]
    exact = Query([[Atom("phrase", words, quoted=True)]])
    telling = [word for word in words if not vocabulary.is_stop_word[vocabulary.words_spelled(word)].any()]
    if len(words) > 1:
        apart = Query([[Atom("words", (word,))] for word in telling]) if 0 < len(telling) < len(words) else query
        return [(exact, None), (apart, "its separate words")]
    longer = (Query([[Atom("prefix", words)]]), "the words that start so")
    # The other forms of "it's" or "its" are other words to a reader.
    if "'" in words[0] or not telling:
        return [(exact, None), (query, "its other forms"), longer]
    return [(query, None), longer]


def timeline_of(snapshot: Snapshot, episode: ListedEpisode, segments: Sequence[StoredSegment]) -> Timeline | None:
    mixtures = _mixtures(snapshot, episode)
    shown = np.array([not topic.hidden for topic in snapshot.topics])
    if len(mixtures) != len(segments) or not (mixtures * shown).any():
        return None
    starts, seconds = _fractions(episode, segments)
    _, firsts = np.unique((starts * _BLOCKS).astype(int), return_index=True)
    blocks = np.add.reduceat(mixtures, firsts) * shown
    padded = np.pad(blocks, ((1, 1), (0, 0)))
    blocks += _NEIGHBOUR_WEIGHT * (padded[:-2] + padded[2:])
    winners = np.where(blocks.any(axis=1), blocks.argmax(axis=1), -1)
    edges = np.append(starts[firsts], 1.0)
    main = best_first(np.bincount(winners + 1, np.diff(edges))[1:], COLOURS).tolist()
    stretches = []
    for first, beyond in pairwise([*np.flatnonzero(np.diff(winners, prepend=-2)).tolist(), len(winners)]):
        winner = int(winners[first])
        topic, colour = snapshot.topics[winner] if winner >= 0 else None, main.index(winner) if winner in main else None
        stretches.append(Stretch(int(firsts[first]), float(edges[first]), float(edges[beyond]), topic, colour))
    return Timeline([snapshot.topics[position] for position in main], stretches, seconds)


def colour_words(
    snapshot: Snapshot, episode: ListedEpisode, texts: Sequence[str], timeline: Timeline
) -> dict[int, list[ColouredWord]]:
    """For each segment's position, the words whose topic by p(k|d,t) ∝ p(t|k) p(k|d) is one of the main ones."""
    catalog, space, rows = snapshot.catalog, snapshot.space, rows_of_episode(snapshot.catalog, episode)
    if space is None:
        return {}
    bounds = catalog.token_bounds[rows.start : rows.stop + 1]
    tokens = catalog.tokens[bounds[0] : bounds[-1]]
    terms = space.model_rows[catalog.vocabulary.term_of_word[tokens]]
    known = np.flatnonzero(
        (terms >= 0) & (terms < space.model.subject_terms) & ~catalog.vocabulary.is_stop_word[tokens]
    )
    positions = np.searchsorted(bounds - bounds[0], known, side="right") - 1
    joint = np.maximum(space.model.term_topic[terms[known]], 0) * _mixtures(snapshot, episode)[positions]
    main = joint[:, [topic.position for topic in timeline.topics]]
    sure = main.max(axis=1) > _LEAST_CERTAINTY * joint.sum(axis=1)
    chosen = np.column_stack([positions, known + bounds[0] - bounds[positions], main.argmax(axis=1)])[sure].tolist()
    coloured = {}
    for position, words in groupby(chosen, key=lambda word: word[0]):
        colours = {at: colour for _, at, colour in words}
        coloured[position] = [(*span, colours[at]) for at, span in locate_words(texts[position], [*colours]).items()]
    return coloured


def _mixtures(snapshot: Snapshot, episode: ListedEpisode) -> np.ndarray:
    """Return the topic counts, shape (segments, topics). Under lsi and ica a negative cosine counts as none."""
    rows = rows_of_episode(snapshot.catalog, episode)
    if snapshot.space is None:
        return np.zeros((0, len(snapshot.topics)))
    return np.maximum(snapshot.space.counts[rows.start : rows.stop].toarray(), 0)


def _fractions(episode: ListedEpisode, segments: Sequence[StoredSegment]) -> tuple[np.ndarray, float | None]:
    """Where each segment starts, from 0 to below 1, and the episode's length in seconds if it is timed."""
    times = [segment.start for segment in segments if segment.start is not None]
    if len(times) < len(segments):
        places, length, seconds = [segment.word_offset for segment in segments], episode.word_count, None
    else:
        places, length = times, max(segments[-1].end or 0, *times)
        seconds = length / 1000
    starts = np.maximum.accumulate([0, *places[1:]]) / (max(length, places[-1]) + 1)
    return starts, seconds
