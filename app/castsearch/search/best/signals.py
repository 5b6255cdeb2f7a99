"""Compute the signals that `best` weighs, one number a candidate for each.

docs/reference/searching.md describes them.
"""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.embeddings import VectorSpace
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import TopicSpace
from castsearch.search.best import kernels
from castsearch.search.best.candidates import AnalysedQuery
from castsearch.search.phonetic.matches import PhoneticMatch, likeness_of_wording, match_sound
from castsearch.search.weights import FEATURES, FIRST_GUESS, PHONETIC
from castsearch.topics.model import TINY, shares, unit_rows

Signals = dict[str, np.ndarray]


@dataclass(frozen=True)
class CandidateFeatures:
    rows: np.ndarray
    counts: np.ndarray  # (rows, concepts): how often each is said, in any form.
    sound_matches: list[PhoneticMatch]
    signals: Signals


def extract_features(
    snapshot: Snapshot, analysed: AnalysedQuery, rows: np.ndarray, query_topics: np.ndarray | None
) -> CandidateFeatures:
    catalog = snapshot.catalog
    counts = kernels.count_concepts(catalog.tokens, *catalog.bounds_of(rows), analysed.patterns)
    sound_matches = [match_sound(catalog, sound, rows) for sound in analysed.sounds]
    signals = _word_signals(catalog, analysed, rows, counts, sound_matches)
    if snapshot.vectors is not None and analysed.embedding is not None:
        signals |= _embedding_signals(snapshot.vectors, analysed.embedding, rows)
    leaders = np.argsort(-weighted_sum(signals, FIRST_GUESS), kind="stable")[: FEATURES.leaders]
    signals |= _tie_breakers(catalog, analysed, rows, counts, leaders)
    if snapshot.space is not None:
        signals |= _topic_signals(snapshot.space, analysed, rows, query_topics, weighted_sum(signals, FIRST_GUESS))
    return CandidateFeatures(rows, counts, sound_matches, signals)


def weighted_sum(signals: Signals, weights: SimpleNamespace) -> np.ndarray:
    """Add up the signals that this table of weights names."""
    return np.asarray(sum(weight * signals[name] for name, weight in vars(weights).items() if name in signals))


def concept_weights(analysed: AnalysedQuery) -> np.ndarray:
    """Scale the concepts' weights, so that a longer query counts for more against meaning, but not in proportion."""
    weights = np.array([concept.weight for concept in analysed.concepts])
    return weights / (FEATURES.query_scale * np.sqrt(weights.sum()))


def _tie_breakers(
    catalog: Catalog, analysed: AnalysedQuery, rows: np.ndarray, counts: np.ndarray, leaders: np.ndarray
) -> Signals:
    """Score what tells the leaders apart: words that few of them say, and a long query's wording."""
    weights, said, wording = concept_weights(analysed), counts > 0, np.zeros(len(rows))
    if len(analysed.words) > PHONETIC.longest_name:
        heard = likeness_of_wording(catalog, analysed.words, analysed.concepts, rows[leaders]) @ weights
        wording[leaders] = heard - heard.min()
    return {"distinction": said @ (weights * (0.5 - said[leaders].mean(axis=0))), "wording": wording}


def _word_signals(
    catalog: Catalog, analysed: AnalysedQuery, rows: np.ndarray, counts: np.ndarray, sound_matches: list[PhoneticMatch]
) -> Signals:
    (starts, ends), lengths = catalog.bounds_of(rows), catalog.row_lengths[rows]
    weights = concept_weights(analysed)
    likeness, misheard = _misheard_words(sound_matches, counts)
    places = np.array([concept.place for concept in analysed.concepts])
    spans = (catalog.tokens, starts, ends, analysed.patterns)
    pairs, near = kernels.closeness(*spans, weights, places, FEATURES.near_words, misheard, likeness, lengths.max()).T
    norm = FEATURES.k1 * (
        1 - FEATURES.b + FEATURES.b * np.maximum(lengths, FEATURES.short_turn) / FEATURES.usual_length
    )
    signals = {
        "bm25": counts / (counts + norm[:, None]) @ weights,
        "coverage": (counts > 0) @ weights,
        "pairs": pairs,
        # Both are convex, so a segment that says the whole query wins, while small leads give way to meaning.
        "proximity": near**2 / weights.sum(),
        "lead": np.maximum(near - np.sort(near)[-FEATURES.lead_over :][0], 0),
        "word_sounds": likeness @ weights,
        "name_sound": _name_sound(analysed, sound_matches, counts),
        "brevity": -np.log(np.maximum(lengths, FEATURES.short_turn) / FEATURES.usual_length),
        "substance": np.log(np.minimum(lengths + 1, FEATURES.short_turn) / FEATURES.short_turn),
    }
    first, beyond = (catalog.entry_token_bounds[catalog.rows["entry"][rows] + side] for side in (0, 1))
    for name, reach in (("neighbours", FEATURES.neighbour_words), ("section", FEATURES.section_words)):
        around = (np.maximum(starts - reach, first), np.minimum(ends + reach, beyond))
        said = kernels.count_concepts(catalog.tokens, *around, analysed.patterns)
        signals[name] = said / (said + FEATURES.k1 * np.sqrt(reach / 100)) @ weights
    # Rows are in order, so an episode's are together. What is said around any of them is said in the episode.
    _, firsts, episode_of_row = np.unique(first, return_index=True, return_inverse=True)
    signals["episode"] = ((np.maximum.reduceat(said, firsts) > 0) @ weights)[episode_of_row]
    return signals


def _misheard_words(sound_matches: list[PhoneticMatch], counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each concept that a row lacks: how much a sound-alike there is worth, and where it starts."""
    likeness, places = np.zeros(counts.shape, np.float32), np.zeros(counts.shape, np.int64)
    for match in sound_matches:
        if match.sound.words == 1:
            (concept,) = match.sound.concepts
            worth = np.maximum(match.likeness - PHONETIC.word_floor, 0) / (1 - PHONETIC.word_floor)
            worth *= min(1, match.sound.weight / PHONETIC.full_weight)
            likeness[:, concept], places[:, concept] = worth * (counts[:, concept] == 0), match.spans[:, 0]
    return likeness, places


def _name_sound(analysed: AnalysedQuery, sound_matches: list[PhoneticMatch], counts: np.ndarray) -> np.ndarray:
    """Score how much each segment sounds like a short query as a whole."""
    if not sound_matches or len(sound_matches[0].sound.concepts) < len(analysed.concepts):
        return np.zeros(len(counts))
    match = sound_matches[0]
    likeness = np.where(counts[:, 0] > 0, 1, match.likeness) if match.sound.words == 1 else match.likeness
    fewest = min(concept.segments for concept in analysed.concepts)
    doubt = 1 if fewest <= PHONETIC.hardly_said else PHONETIC.often_said_doubt
    return doubt * np.maximum(likeness, PHONETIC.name_floor) ** 2 * np.sqrt(match.sound.weight / 100)


def _embedding_signals(vectors: VectorSpace, embedding: np.ndarray, rows: np.ndarray) -> Signals:
    catalog = vectors.catalog
    passages, entries = catalog.rows["passage"][rows], catalog.entries[catalog.rows["entry"][rows]]
    first, last = entries["first_passage"], entries["first_passage"] + entries["passages"] - 1
    window = np.clip(passages + np.array([0, *FEATURES.nearby_passages])[:, None], first, last)
    cosines = vectors.similarities(embedding, window.ravel()).reshape(window.shape)
    embedded = vectors.scales[passages] > 0
    if embedded.any() and not embedded.all():
        # An episode that still waits for its embeddings is neither helped nor harmed.
        cosines[:, ~embedded] = np.minimum(
            np.median(cosines[:, embedded], axis=1, keepdims=True), FEATURES.unembedded_cosine
        )
    return {"meaning": cosines[0], "nearby_meaning": cosines[1:].mean(axis=0)}


def _topic_signals(
    space: TopicSpace,
    analysed: AnalysedQuery,
    rows: np.ndarray,
    query_topics: np.ndarray | None,
    first_guess: np.ndarray,
) -> Signals:
    catalog, signals = space.catalog, {}
    if query_topics is not None:
        mixtures = space.mixtures(rows)
        is_cosine = not space.model.probabilistic
        signals["topics"] = mixtures @ query_topics if is_cosine else np.sqrt(shares(mixtures)) @ np.sqrt(query_topics)
    passages = catalog.rows["passage"][rows]
    vectors = space.lsi_vectors(*(catalog.token_bounds[catalog.passage_bounds[passages + side]] for side in (0, 1)))
    known = space.model_rows[[term for concept in analysed.concepts for term in concept.terms]]
    direct = vectors @ unit_rows(space.model.lsi_terms[known[known >= 0]].sum(axis=0))
    # Expansion: the likeliest hits so far stand for the words that the query might have used.
    likely = first_guess + FEATURES.feedback_lsi * direct
    top = np.argsort(-likely, kind="stable")[: FEATURES.feedback_rows]
    trust = np.exp((likely[top] - likely[top[0]]) / FEATURES.feedback_temperature)
    expansion = vectors @ (trust / max(trust.sum(), TINY) @ vectors[top])
    share = FEATURES.expansion_base + len(analysed.concepts) / FEATURES.expansion_concepts
    return signals | {"expansion": expansion * min(1, share)}
