"""Offer a correction for the words of a query that the archive says nowhere."""

import bisect
from collections.abc import Sequence

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.assist.rewriting import with_words
from castsearch.search.mentions import mentions_of
from castsearch.search.query import parse_query
from castsearch.text.frequencies import UNLISTED, commonness_in, commonness_of_count
from castsearch.text.words import fold, is_unspaced

_MOST_CORRECTED = 4  # A query with more unknown words is in another language.
_SHORTEST, _SHORTEST_FOR_TWO_SLIPS = 4, 8
# On the Zipf scale. A listed word was probably meant, unless its neighbour is far commoner, as for "recieve".
_COMMONER_BY = 2.0
_SURELY_MEANT = 3.3
_PLAIN_LENGTH, _PLAIN = 7, 3.5
_SLIP_COST = 2.5


def did_you_mean(snapshot: Snapshot, typed: str, unsaid: Sequence[str]) -> str | None:
    """Return the query with these words replaced by near ones that are said; None if that would be a mere guess."""
    catalog, languages = snapshot.catalog, snapshot.catalog.vocabulary.languages
    corrections = {word: _nearest(catalog, fold(word)) for word in unsaid} if len(unsaid) <= _MOST_CORRECTED else {}
    if not (found := {word: correction for word, correction in corrections.items() if correction}):
        return None
    corrected = with_words(typed, found)
    # A short or unusual word is near many names, so the rest of the query must bear it out: no "Marie Curve".
    is_plain = all(
        len(word) >= _PLAIN_LENGTH and commonness_in(near, languages) >= _PLAIN for word, near in found.items()
    )
    return (
        corrected
        if is_plain or matching.has_match(snapshot, mentions_of(snapshot, parse_query(corrected)).query)
        else None
    )


def _nearest(catalog: Catalog, word: str) -> str | None:
    """Choose by the number of slips (a letter added, lost, changed or swapped), and by how often each word is said."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(word) < _SHORTEST or not word.isalpha() or is_unspaced(word):
        return None
    vocabulary, (folded, numbers) = catalog.vocabulary, _by_length(catalog)
    own = commonness_in(word, vocabulary.languages)
    if own >= _SURELY_MEANT:
        return None
    slips = 2 if len(word) >= _SHORTEST_FOR_TWO_SLIPS and own == UNLISTED else 1
    first, beyond = (bisect.bisect_left(folded, len(word) + more, key=len) for more in (-slips, slips + 1))
    scores = {}
    for near, distance, at in process.extract(
        word, folded[first:beyond], scorer=OSA.distance, score_cutoff=slips, limit=None
    ):
        number = numbers[first + at]
        usual = commonness_in(near, vocabulary.languages)
        if (own == UNLISTED or usual >= own + _COMMONER_BY) and (
            distance == 1 or (near[0] == word[0] and usual >= _PLAIN)
        ):
            said = commonness_of_count(catalog.word_counts[number], len(catalog.tokens))
            scores[vocabulary.words[number]] = (said + usual) / 2 - _SLIP_COST * distance + (near[0] == word[0])
    return max(scores, key=scores.__getitem__, default=None)


@weak_cache
def _by_length(catalog: Catalog) -> tuple[list[str], list[int]]:
    """Sort the words that are said by their length. Return them folded, and their numbers."""
    folded = catalog.vocabulary.folded
    numbers = sorted(np.flatnonzero(catalog.word_counts).tolist(), key=lambda number: len(folded[number]))
    return [folded[number] for number in numbers], numbers
