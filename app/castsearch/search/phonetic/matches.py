"""Choose the query's words that may have been misheard, and match them by sound."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import tantivy

from castsearch.index.catalog import Catalog
from castsearch.index.topic_space import best_first
from castsearch.search import matching
from castsearch.search.concepts import Concept, concepts_of
from castsearch.search.filters import Scope
from castsearch.search.phonetic.evidence import Evidence, Target, are_convincing, evidence_of, probabilities
from castsearch.search.phonetic.index import sound_index
from castsearch.search.query import Query
from castsearch.search.weights import PHONETIC, RETRIEVE
from castsearch.text import confusions
from castsearch.text.frequencies import commonness_in
from castsearch.text.sounds import sound_keys
from castsearch.text.words import fold

_LONGEST_KEY = 48
# A string that nobody could say, or a number: 2022 sounds much like 2024, and is no mishearing of it.
_NOT_BY_SOUND = re.compile(r"[^aeiouy]{6}|^[^aeiouy]{5}|\d")


@dataclass(frozen=True)
class PhoneticKey:
    """The sound key of one of the query's words, or of a short query as a whole."""

    key: str
    concepts: list[int]
    target: Target
    gains: np.ndarray  # How well each word of the vocabulary fits a piece of it.

    @property
    def words(self) -> int:
        return len(self.target.words)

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
    probability: np.ndarray  # That the run is the key's words misheard. 0 where it is those words themselves.

    @cached_property
    def convincing(self) -> np.ndarray:
        """Which runs are likely enough to be listed and shown as sound-alikes."""
        return are_convincing(self.probability)


def phonetic_keys(catalog: Catalog, query: Query, concepts: list[Concept]) -> list[PhoneticKey]:
    """Make a key for a short query as a whole, and then one for each of its rarest words."""
    words = query.words
    loose = [at for at, each in enumerate(concepts) if not each.exact and not _NOT_BY_SOUND.search(each.word)]
    rare = [at for at in loose if concepts[at].segments <= PHONETIC.rare_segments]
    rare = sorted(rare, key=lambda at: -concepts[at].weight)[: PHONETIC.most_words]
    if not rare:
        return []
    is_plain = len(loose) == len(concepts) and len(query.groups) == len(query.atoms)
    is_name, index = is_plain and 1 < len(words) <= PHONETIC.longest_name, sound_index(catalog)
    keys = sound_keys([*(concepts[at].word for at in rare), *(words if is_name else ())])
    whole, sounds = "".join(keys[len(rare) :]), []
    if _is_distinctive(whole) and all(keys):  # A word in another script has no key.
        terms = list(map(catalog.vocabulary.terms_for, words))
        target = Target(list(map(fold, words)), terms, _weight(whole), is_part=False)
        sounds.append(PhoneticKey(whole, loose, target, index.gains(whole)))
    shared = sounds[0].gains if sounds else None  # The pieces of the whole include those of its words.
    is_short, languages = len(words) <= PHONETIC.longest_name, catalog.vocabulary.languages
    for key, at in zip(keys, rare, strict=False):
        # A recogniser knows everyday words, so by itself one that is said at all is seldom misheard.
        is_known = (
            is_short and concepts[at].segments and commonness_in(concepts[at].word, languages) >= PHONETIC.everyday
        )
        if _is_distinctive(key) and not is_known:
            target = Target([fold(concepts[at].word)], [concepts[at].terms], _weight(key), len(query.groups) > 1)
            sounds.append(PhoneticKey(key, [at], target, index.gains(key) if shared is None else shared))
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
    return scope.top_rows(_candidates_query(scope.snapshot.catalog, sounds), RETRIEVE.by_sound)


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
    seeds = sound.gains >= PHONETIC.seed_gain
    found = sound_index(catalog).align(catalog, sound.key, rows, seeds, min(sound.words + 1, 3))
    likeness = np.where(found[:, 2] > 0, np.clip(1 - found[:, 0] / sound.weight, 0, 1), 0)
    match = PhoneticMatch(sound, rows, likeness, found[:, 1:], np.zeros(len(rows)))
    near, evidence = weighed_runs(catalog, match)
    match.probability[near] = probabilities(sound.target, evidence) if len(near) else 0
    return match


def weighed_runs(catalog: Catalog, match: PhoneticMatch) -> tuple[np.ndarray, Evidence]:
    """Return the places in a match whose runs come near enough to be weighed, and the evidence for each."""
    near = np.flatnonzero(match.likeness > PHONETIC.word_floor)
    costs = (1 - match.likeness[near]) * match.sound.weight
    return near, evidence_of(catalog, match.sound.target, match.rows[near], match.spans[near], costs) if len(
        near
    ) else {}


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


def _is_distinctive(key: str) -> bool:
    return _weight(key) >= PHONETIC.least_weight and len(key) <= _LONGEST_KEY


def _weight(key: str) -> int:
    return int(confusions.WEIGHT[confusions.encode(key)].sum())
