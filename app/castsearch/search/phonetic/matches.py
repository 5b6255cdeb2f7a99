"""Which of a query's words may have been misheard, and where something like them was heard."""

import math
import re
from dataclasses import dataclass

import numpy as np
import tantivy

from castsearch.index.catalog import Catalog
from castsearch.index.topic_space import best_first
from castsearch.search import matching
from castsearch.search.concepts import Concept
from castsearch.search.phonetic.index import sound_index
from castsearch.search.query import Query
from castsearch.text import confusions
from castsearch.text.sounds import sound_keys

LONGEST_NAME = 4  # In words. A query this short is also listened for as a whole.
RARE_SEGMENTS = 60  # A word said more often than this fills the first pages by itself.

_MOST_WORDS, _MOST_WORDINGS = 5, 10
_PIECES = 60
_GAIN_POWER = 2  # So that one word which fits most of the key outweighs a few pieces scattered over a long segment.
_SEED_GAIN = 70
_LEAST_WEIGHT = 250  # A key of one short syllable sounds like too much.
_LONGEST_KEY = 48
# A string that nobody could say, or a number: 2022 sounds much like 2024, and is no mishearing of it.
_NOT_BY_SOUND = re.compile(r"[^aeiouy]{6}|^[^aeiouy]{5}|\d")


@dataclass(frozen=True)
class Probe:
    """Some of the query's words, as a sound to listen for."""

    key: str
    concepts: list[int]
    words: int
    is_part: bool  # The query has other words, so hearing this alone says less.
    is_of_known_words: bool  # Several words that the archive has, as in most names and in no nonsense.
    gains: np.ndarray  # How well each word of the vocabulary fits a piece of it.

    @property
    def weight(self) -> int:
        return _weight(self.key)


@dataclass(frozen=True)
class Hearing:
    """A probe, and the nearest that each candidate comes to it."""

    probe: Probe
    likeness: np.ndarray  # 1 is the same sound, and 0 is nothing like it.
    spans: np.ndarray
    convincing: np.ndarray  # Closer than chance is likely to come anywhere in an archive of this size.


def probes_of(catalog: Catalog, query: Query, concepts: list[Concept]) -> list[Probe]:
    words, index = query.words, sound_index(catalog)
    loose = [at for at, each in enumerate(concepts) if not each.exact and not _NOT_BY_SOUND.search(each.word)]
    rare = [at for at in loose if concepts[at].segments <= RARE_SEGMENTS]
    rare = sorted(rare, key=lambda at: -concepts[at].weight)[:_MOST_WORDS]
    is_plain = len(loose) == len(concepts) and len(query.groups) == len(query.atoms)
    is_name = bool(rare) and is_plain and 1 < len(words) <= LONGEST_NAME
    keys = sound_keys([*(concepts[at].word for at in rare), *(words if is_name else ())])
    whole, probes = "".join(keys[len(rare) :]), []
    if _is_worth_hearing(whole) and all(keys):  # A word in another script has no key.
        probes.append(
            Probe(whole, loose, len(words), False, all(each.segments for each in concepts), index.gains(whole))
        )
    shared = probes[0].gains if probes else None  # The pieces of the whole include those of its words.
    for key, at in zip(keys, rare, strict=False):
        if _is_worth_hearing(key):
            probes.append(Probe(key, [at], 1, len(concepts) > 1, False, index.gains(key) if shared is None else shared))
    return probes


def candidates_query(catalog: Catalog, probes: list[Probe]) -> tantivy.Query:
    """Segments that say words which fit pieces of a probe. Several pieces in one segment add up."""
    costs = sound_index(catalog).word_costs
    gains: dict[int, int] = {}
    for fits in {id(probe.gains): probe.gains for probe in probes}.values():
        words = np.flatnonzero(fits > 0)
        words = words[catalog.word_counts[words] <= max(300, len(catalog.rows) / 200)]
        words = words[best_first(fits[words] - costs[words], _PIECES)]
        for term, gain in zip(catalog.vocabulary.term_of_word[words].tolist(), fits[words].tolist(), strict=True):
            gains[term] = max(gain, gains.get(term, 0))
    return matching.any_of(
        tantivy.Query.const_score_query(matching.term_query(catalog.vocabulary, term), float(gain) ** _GAIN_POWER)
        for term, gain in gains.items()
    )


def listen(catalog: Catalog, probe: Probe, rows: np.ndarray) -> Hearing:
    found = sound_index(catalog).align(catalog, probe.key, rows, probe.gains >= _SEED_GAIN, min(probe.words + 1, 3))
    costs, weight = found[:, 0], probe.weight
    likeness = np.where(found[:, 2] > 0, np.clip(1 - costs / weight, 0, 1), 0)
    return Hearing(probe, likeness, found[:, 1:], (costs <= _allowance(catalog, probe)) & (likeness > 0))


def likeness_of_wording(catalog: Catalog, words: list[str], concepts: list[Concept], rows: np.ndarray) -> np.ndarray:
    """(rows, concepts): how nearly each is heard with its neighbours in the query, stop words included."""
    keys, index = sound_keys(words), sound_index(catalog)
    anywhere, likeness = np.ones(len(catalog.vocabulary.words), bool), np.zeros((len(rows), len(concepts)))
    for at in sorted(range(len(concepts)), key=lambda at: -concepts[at].weight)[:_MOST_WORDINGS]:
        place = concepts[at].place
        if key := "".join(keys[max(0, place - 1) : place + 2])[:_LONGEST_KEY]:
            costs, weight = index.align(catalog, key, rows, anywhere, 1)[:, 0], _weight(key)
            likeness[:, at] = np.maximum(1 - 2 * costs / weight, 0) * min(1, weight / 700)
    return likeness


def _allowance(catalog: Catalog, probe: Probe) -> float:
    """The most that a convincing sound-alike may cost. Chance comes closer to a shorter key, and among more words."""
    for_length = min(0.62 * (probe.weight - 230), 325 + 0.1 * probe.weight)
    for_size = (4 if probe.is_of_known_words else 16) * math.log(max(len(catalog.tokens), 2_000) / 2_000)
    return max((for_length - for_size) * (0.5 if probe.is_part else 1), 0.12 * probe.weight)


def _is_worth_hearing(key: str) -> bool:
    return _weight(key) >= _LEAST_WEIGHT and len(key) <= _LONGEST_KEY


def _weight(key: str) -> int:
    return int(confusions.WEIGHT[confusions.encode(key)].sum())
