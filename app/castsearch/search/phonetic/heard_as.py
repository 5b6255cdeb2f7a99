"""Group a query's sound-alikes by their spelling, so that a visitor can accept one or the owner correct it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from castsearch.search import matching
from castsearch.search.answer import HeardAs
from castsearch.search.assist.rewriting import with_spelling
from castsearch.search.filters import Scope
from castsearch.search.mentions import mentions_of
from castsearch.search.modes.keyword import keyword_query
from castsearch.search.phonetic.matches import PhoneticMatch
from castsearch.search.query import Query
from castsearch.store import listings
from castsearch.text.words import locate_words, split_words

MOST_SPELLINGS = 8
Place = tuple[int, int, int]  # A row, and the first word of a run in it and the word beyond.


def heard_as(scope: Scope, query: Query, typed: str, matches: Sequence[PhoneticMatch]) -> list[HeardAs]:
    """List the spellings that would add segments to the query's count, those that add most first."""
    places = _likeliest_places(scope, matches)
    if not places:
        return []
    said, found = keyword_query(scope, query), []
    for (match, _), text in zip(places, _texts(scope, [place for _, place in places]), strict=True):
        if text is not None:
            words = match.sound.target.words
            meant = query.as_typed(words[0]) if len(words) < len(query.words) else None
            wider = with_spelling(typed, text, meant)
            accepted = (tuple(words), tuple(split_words(text)))
            added = scope.filtered(mentions_of(scope.snapshot, replace(query, also=[*query.also, accepted])).query)
            if count := matching.count_matches(scope.snapshot.searcher, added.and_must_not_match(said)):
                found.append(HeardAs(text, count, wider, meant or query.text))
    return sorted(found, key=lambda each: -each.count)


def rows_sounding_like(matches: Sequence[PhoneticMatch]) -> np.ndarray:
    """Return the segments with a convincing sound-alike, likeliest first."""
    return np.array(list(dict.fromkeys(row for _, (row, _, _) in _convincing(matches))), np.int64)


def _convincing(matches: Sequence[PhoneticMatch]) -> list[tuple[PhoneticMatch, Place]]:
    found = [(match, at) for match in matches for at in np.flatnonzero(match.convincing).tolist()]
    found.sort(key=lambda pair: -pair[0].probability[pair[1]])
    return [(match, (int(match.rows[at]), int(match.spans[at, 0]), int(match.spans[at, 1]))) for match, at in found]


def _likeliest_places(scope: Scope, matches: Sequence[PhoneticMatch]) -> list[tuple[PhoneticMatch, Place]]:
    """Choose one place for each spelling, and no second spelling in a segment."""
    catalog, rows = scope.snapshot.catalog, set()
    by_spelling: dict[tuple[str, ...], tuple[PhoneticMatch, Place]] = {}
    for match, (row, first, beyond) in _convincing(matches):
        if row not in rows:
            spelling = tuple(catalog.vocabulary.spellings[word] for word in catalog.tokens_of(row)[first:beyond])
            by_spelling.setdefault(spelling, (match, (row, first, beyond)))
        rows.add(row)
    return list(by_spelling.values())[:MOST_SPELLINGS]


def _texts(scope: Scope, places: Sequence[Place]) -> list[str | None]:
    """Read each place as it is written. None if its segment has changed or gone meanwhile."""
    snapshot, texts = scope.snapshot, []
    ids = snapshot.catalog.rows["segment_id"][[row for row, _, _ in places]].tolist()
    with snapshot.database.connect() as connection:
        stored = listings.segments_in_context(connection, ids, snapshot.owner)
    for segment_id, (_, first, beyond) in zip(ids, places, strict=True):
        text = stored[segment_id].text if segment_id in stored else ""
        located = locate_words(text, [first, beyond - 1])
        texts.append(text[located[first][0] : located[beyond - 1][1]] if beyond - 1 in located else None)
    return texts
