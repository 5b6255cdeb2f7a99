"""Find the episodes whose title or notes match a query, and the speakers whose name does."""

from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np
import tantivy

from castsearch.index.memo import weak_cache
from castsearch.index.snapshot import Snapshot
from castsearch.index.vocabulary import Vocabulary
from castsearch.search import matching
from castsearch.search.answer import EpisodeMatch, SpeakerMatch
from castsearch.search.filters import Scope
from castsearch.search.query import Atom, Query
from castsearch.store import notes
from castsearch.text.words import fold, split_words

MOST_NAMED = 5
_MOST_WORDS = 12  # A longer query is not a title.
_TITLE_BOOST = 100.0  # Every title comes before any notes.


def matching_episodes(scope: Scope, query: Query) -> list[EpisodeMatch]:
    """List the episodes in scope whose title and notes have every word but stop words, titles first."""
    snapshot, groups = scope.snapshot, _telling_groups(scope.snapshot, query)
    if not groups or len(query.words) > _MOST_WORDS or "speaker" in scope.filters:
        return []
    vocabulary = snapshot.catalog.vocabulary
    asked = matching.all_of(matching.any_of(_atom_query(vocabulary, atom) for atom in group) for group in groups)
    for atom in query.excluded:
        asked = asked.and_must_not_match(_atom_query(vocabulary, atom))
    if not (ids := _episode_ids(snapshot, scope.of_episodes(asked), MOST_NAMED)):
        return []
    with snapshot.database.connect() as connection:
        texts = notes.of_episodes(connection, ids, snapshot.owner)
    return [EpisodeMatch(each, texts[each].title) for each in ids if each in texts]


def episodes_titled(snapshot: Snapshot, word: str, most: int = 1_000) -> list[int]:
    """Return the ids of the episodes whose title has a word, in any inflection."""
    return _episode_ids(snapshot, _word_query(snapshot.catalog.vocabulary, word, "title"), most)


def matching_speakers(scope: Scope, query: Query) -> list[SpeakerMatch]:
    """List the speakers in scope whose name has every word of the query, those who say most first."""
    snapshot, by_word = scope.snapshot, _speakers_by_word(scope.snapshot)
    if not query.groups or "speaker" in scope.filters:
        return []
    named = set.intersection(
        *(
            set.union(*(set.intersection(*(by_word.get(fold(word), set()) for word in atom.words)) for atom in group))
            for group in query.groups
        )
    )
    if not named:
        return []
    theirs = scope.filtered(matching.one_of("speaker", sorted(named)))
    counts = matching.count_by(snapshot.searcher, theirs, "speaker", MOST_NAMED)
    return [SpeakerMatch(snapshot.catalog.speakers[speaker], count) for speaker, count in counts.items()]


def _telling_groups(snapshot: Snapshot, query: Query) -> list[list[Atom]]:
    def is_telling(atom: Atom) -> bool:
        is_plain = atom.kind == "words" and not atom.acronym
        return not (is_plain and all(map(snapshot.catalog.vocabulary.is_stop, atom.words)))

    return [group for group in query.groups if any(map(is_telling, group))]


def _atom_query(vocabulary: Vocabulary, atom: Atom) -> tantivy.Query:
    if atom.kind == "phrase":
        in_order = matching.in_order_open_ended if atom.is_open_ended else matching.in_order
        phrases = vocabulary.phrase_spellings(atom.words)
        return _in_either(lambda field: matching.any_of(in_order(f"{field}_words", each) for each in phrases))
    whole = atom.words[:-1] if atom.kind == "prefix" else atom.words
    parts = [_in_either(partial(_word_query, vocabulary, word)) for word in whole]
    if atom.kind == "prefix":
        completions = vocabulary.words_starting(atom.words[-1])
        parts.append(_in_either(lambda field: matching.words_query(vocabulary, completions, f"{field}_words")))
    joined = [_in_either(partial(_word_query, vocabulary, "".join(atom.words)))] if atom.is_tied else []
    return matching.any_of([matching.all_of(parts), *joined])


def _word_query(vocabulary: Vocabulary, word: str, field: str) -> tantivy.Query:
    own = [matching.term_query(vocabulary, term, f"{field}_terms") for term in vocabulary.terms_for(word)]
    holding = vocabulary.terms_holding(word)
    return matching.any_of([*own, matching.terms_query(vocabulary, holding, f"{field}_terms")] if holding else own)


def _in_either(in_field: Callable[[str], tantivy.Query]) -> tantivy.Query:
    return matching.any_of([tantivy.Query.boost_query(in_field("title"), _TITLE_BOOST), in_field("notes")])


def _episode_ids(snapshot: Snapshot, query: tantivy.Query, most: int) -> list[int]:
    addresses = [address for _, address in snapshot.searcher.search(query, most, False).hits]
    return cast(list[int], snapshot.searcher.fast_field_values("episode", addresses)) if addresses else []


@weak_cache
def _speakers_by_word(snapshot: Snapshot) -> dict[str, set[int]]:
    """Index the speakers who have a name, and not only a number."""
    found: dict[str, set[int]] = {}
    for speaker in np.flatnonzero(snapshot.catalog.has_a_name[:-1]).tolist():
        for word in split_words(snapshot.catalog.speakers[speaker]):
            found.setdefault(fold(word), set()).add(speaker)
    return found
