"""Choose the query's words that may have been misheard, and match them by sound."""

import math
import re
from dataclasses import dataclass

import numpy as np
import tantivy

from castsearch.index.catalog import Catalog
from castsearch.index.topic_space import best_first
from castsearch.search import matching
from castsearch.search.concepts import Concept, concepts_of
from castsearch.search.filters import Scope
from castsearch.search.phonetic.index import sound_index
from castsearch.search.query import Query
from castsearch.search.weights import PHONETIC, RETRIEVE
from castsearch.text import confusions
from castsearch.text.sounds import sound_keys

_LONGEST_KEY = 48
# A string that nobody could say, or a number: 2022 sounds much like 2024, and is no mishearing of it.
_NOT_BY_SOUND = re.compile(r"[^aeiouy]{6}|^[^aeiouy]{5}|\d")


@dataclass(frozen=True)
class PhoneticKey:
    """The sound key of one of the query's words, or of a short query as a whole."""

    key: str
    concepts: list[int]
    words: int
    word: str | None  # The one word that it is the key of, if it is not the whole query's.
    is_part: bool  # The query has other words, so hearing this alone says less.
    is_of_known_words: bool  # Several words that the archive has, as in most names and in no nonsense.
    gains: np.ndarray  # How well each word of the vocabulary fits a piece of it.

    @property
    def weight(self) -> int:
        return _weight(self.key)


@dataclass(frozen=True)
class PhoneticMatch:
    """The run of words in each candidate that sounds most like one key."""

    sound: PhoneticKey
    rows: np.ndarray
    likeness: np.ndarray  # 1 is the same sound, and 0 is nothing like it.
    spans: np.ndarray
    probability: np.ndarray
    convincing: np.ndarray  # Closer than chance is likely to come anywhere in an archive of this size.


def phonetic_keys(catalog: Catalog, query: Query, concepts: list[Concept]) -> list[PhoneticKey]:
    words, index = query.words, sound_index(catalog)
    loose = [at for at, each in enumerate(concepts) if not each.exact and not _NOT_BY_SOUND.search(each.word)]
    rare = [at for at in loose if concepts[at].segments <= PHONETIC.rare_segments]
    rare = sorted(rare, key=lambda at: -concepts[at].weight)[: PHONETIC.most_words]
    is_plain = len(loose) == len(concepts) and len(query.groups) == len(query.atoms)
    is_name = bool(rare) and is_plain and 1 < len(words) <= PHONETIC.longest_name
    keys = sound_keys([*(concepts[at].word for at in rare), *(words if is_name else ())])
    whole, sounds = "".join(keys[len(rare) :]), []
    if _is_distinctive(whole) and all(keys):  # A word in another script has no key.
        sounds.append(
            PhoneticKey(
                whole, loose, len(words), None, False, all(each.segments for each in concepts), index.gains(whole)
            )
        )
    shared = sounds[0].gains if sounds else None  # The pieces of the whole include those of its words.
    for key, at in zip(keys, rare, strict=False):
        if _is_distinctive(key):
            sounds.append(
                PhoneticKey(
                    key,
                    [at],
                    1,
                    concepts[at].word,
                    len(concepts) > 1,
                    False,
                    index.gains(key) if shared is None else shared,
                )
            )
    return sounds


def listen_for(scope: Scope, query: Query) -> list[PhoneticMatch]:
    """Find the query's sound-alikes in scope, for a caller that has no candidates of its own."""
    catalog = scope.snapshot.catalog
    sounds = phonetic_keys(catalog, query, concepts_of(scope.snapshot, query))
    rows = by_sound(scope, sounds)
    return [match_sound(catalog, sound, rows) for sound in sounds] if len(rows) else []


def by_sound(scope: Scope, sounds: list[PhoneticKey]) -> np.ndarray:
    """Retrieve the rows in scope that are worth matching with these keys."""
    if not sounds:
        return np.empty(0, np.int64)
    asked = scope.narrowed(_candidates_query(scope.snapshot.catalog, sounds))
    return matching.top_rows(scope.snapshot, asked, RETRIEVE.by_sound)[0]


def sound_spans(matches: list[PhoneticMatch], at: int, is_said: np.ndarray) -> list[tuple[int, int]]:
    """Return where one candidate has a convincing sound-alike of concepts that it does not say."""
    missing, spans = set(np.flatnonzero(~is_said).tolist()), []
    for match in matches:
        if match.convincing[at] and not missing.isdisjoint(match.sound.concepts):
            missing -= set(match.sound.concepts)
            spans.append((int(match.spans[at, 0]), int(match.spans[at, 1])))
    return spans


def _candidates_query(catalog: Catalog, sounds: list[PhoneticKey]) -> tantivy.Query:
    """Ask for the segments with words that fit pieces of a key. Several pieces in one segment add up."""
    costs = sound_index(catalog).word_costs
    gains: dict[int, int] = {}
    for fits in {id(sound.gains): sound.gains for sound in sounds}.values():
        words = np.flatnonzero(fits > 0)
        words = words[
            catalog.word_counts[words] <= max(PHONETIC.piece_count, len(catalog.rows) / PHONETIC.piece_rarity)
        ]
        words = words[best_first(fits[words] - costs[words], PHONETIC.pieces)]
        for term, gain in zip(catalog.vocabulary.term_of_word[words].tolist(), fits[words].tolist(), strict=True):
            gains[term] = max(gain, gains.get(term, 0))
    return matching.any_of(
        tantivy.Query.const_score_query(
            matching.term_query(catalog.vocabulary, term), float(gain) ** PHONETIC.gain_power
        )
        for term, gain in gains.items()
    )


def match_sound(catalog: Catalog, sound: PhoneticKey, rows: np.ndarray) -> PhoneticMatch:
    found = sound_index(catalog).align(
        catalog, sound.key, rows, sound.gains >= PHONETIC.seed_gain, min(sound.words + 1, 3)
    )
    costs, weight = found[:, 0], sound.weight
    likeness = np.where(found[:, 2] > 0, np.clip(1 - costs / weight, 0, 1), 0)
    return PhoneticMatch(
        sound, rows, likeness, found[:, 1:], likeness, (costs <= _allowance(catalog, sound)) & (likeness > 0)
    )


def likeness_of_wording(catalog: Catalog, words: list[str], concepts: list[Concept], rows: np.ndarray) -> np.ndarray:
    """Score how nearly each concept is heard with its neighbours in the query. Shape (rows, concepts)."""
    keys, index = sound_keys(words), sound_index(catalog)
    anywhere, likeness = np.ones(len(catalog.vocabulary.words), bool), np.zeros((len(rows), len(concepts)))
    for at in sorted(range(len(concepts)), key=lambda at: -concepts[at].weight)[: PHONETIC.most_wordings]:
        place = concepts[at].place
        if key := "".join(keys[max(0, place - 1) : place + 2])[:_LONGEST_KEY]:
            costs, weight = index.align(catalog, key, rows, anywhere, 1)[:, 0], _weight(key)
            likeness[:, at] = np.maximum(1 - 2 * costs / weight, 0) * min(1, weight / PHONETIC.full_weight)
    return likeness


def _allowance(catalog: Catalog, sound: PhoneticKey) -> float:
    """Return the most that a convincing match may cost. Chance comes closer to a short key, and among more words."""
    weight, size = sound.weight, math.log(max(len(catalog.tokens), 2_000) / 2_000)
    most = min(
        PHONETIC.short_slope * (weight - PHONETIC.short_start), PHONETIC.long_base + PHONETIC.long_slope * weight
    )
    most -= (PHONETIC.known_size_cost if sound.is_of_known_words else PHONETIC.size_cost) * size
    return max(most * (PHONETIC.part_share if sound.is_part else 1), PHONETIC.least_allowance * weight)


def _is_distinctive(key: str) -> bool:
    return _weight(key) >= PHONETIC.least_weight and len(key) <= _LONGEST_KEY


def _weight(key: str) -> int:
    return int(confusions.WEIGHT[confusions.encode(key)].sum())
