"""The evidence that `best` weighs: for each signal, one number a candidate. docs/searching.md describes them."""

from dataclasses import dataclass

import numpy as np

from castsearch.index.catalog import Catalog
from castsearch.index.embeddings import VectorSpace
from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import TopicSpace
from castsearch.search.best import kernels
from castsearch.search.best.candidates import Sought
from castsearch.search.phonetic.matches import LONGEST_NAME, Hearing, likeness_of_wording, listen
from castsearch.topics.model import TINY, shares, unit_rows

Signals = dict[str, np.ndarray]

_K1, _B, _USUAL_LENGTH = 1.2, 0.75, 120
_SHORT_TURN = 40
_NEAR_WORDS = 25.0
_AROUND = {"neighbours": 150, "section": 1_500}  # Words to each side.
_NEARBY_PASSAGES = np.array([0, -1, 1, -2, 2, -4, 4])
_HARDLY_SAID = 8  # Segments. A word that the recogniser writes more often than this, it usually gets right.
_LEADERS, _FEEDBACK_ROWS = 25, 8


@dataclass(frozen=True)
class Findings:
    rows: np.ndarray
    counts: np.ndarray  # (rows, concepts): how often each is said, in any form.
    hearings: list[Hearing]
    signals: Signals


def examine(snapshot: Snapshot, sought: Sought, rows: np.ndarray, query_topics: np.ndarray | None) -> Findings:
    catalog = snapshot.catalog
    counts = kernels.tally(catalog.tokens, *catalog.bounds_of(rows), sought.patterns)
    hearings = [listen(catalog, probe, rows) for probe in sought.probes]
    signals = _word_signals(catalog, sought, rows, counts, hearings)
    if snapshot.vectors is not None and sought.embedding is not None:
        signals |= _embedding_signals(snapshot.vectors, sought.embedding, rows)
    leaders = np.argsort(-_first_guess(signals), kind="stable")[:_LEADERS]
    signals |= _tie_breakers(catalog, sought, rows, counts, leaders)
    if snapshot.space is not None:
        signals |= _topic_signals(snapshot.space, sought, rows, query_topics, _first_guess(signals))
    return Findings(rows, counts, hearings, signals)


def _first_guess(signals: Signals) -> np.ndarray:
    return 3 * signals["bm25"] + 2 * signals["proximity"] + 3 * signals["name_sound"] + 6 * signals.get("meaning", 0)


def _concept_weights(sought: Sought) -> np.ndarray:
    """A longer query has more to say against the signals of meaning, but not in proportion."""
    weights = np.array([concept.weight for concept in sought.concepts])
    return weights / (3 * np.sqrt(weights.sum()))


def _tie_breakers(
    catalog: Catalog, sought: Sought, rows: np.ndarray, counts: np.ndarray, leaders: np.ndarray
) -> Signals:
    """What tells the leading candidates apart: words that few of them say, and a long query's wording."""
    weights, said, wording = _concept_weights(sought), counts > 0, np.zeros(len(rows))
    if len(sought.words) > LONGEST_NAME:
        heard = likeness_of_wording(catalog, sought.words, sought.concepts, rows[leaders]) @ weights
        wording[leaders] = heard - heard.min()
    return {"distinction": said @ (weights * (0.5 - said[leaders].mean(axis=0))), "wording": wording}


def _word_signals(
    catalog: Catalog, sought: Sought, rows: np.ndarray, counts: np.ndarray, hearings: list[Hearing]
) -> Signals:
    (starts, ends), lengths = catalog.bounds_of(rows), catalog.row_lengths[rows]
    weights = _concept_weights(sought)
    likeness, misheard = _misheard_words(hearings, counts)
    places = np.array([concept.place for concept in sought.concepts])
    pairs, near = kernels.closeness(
        catalog.tokens, starts, ends, sought.patterns, weights, places, _NEAR_WORDS, misheard, likeness, lengths.max()
    ).T
    norm = _K1 * (1 - _B + _B * np.maximum(lengths, _SHORT_TURN) / _USUAL_LENGTH)
    signals = {
        "bm25": counts / (counts + norm[:, None]) @ weights,
        "coverage": (counts > 0) @ weights,
        "pairs": pairs,
        # Both are convex, so a segment that says the whole query wins, while small leads give way to meaning.
        "proximity": near**2 / weights.sum(),
        "lead": np.maximum(near - np.sort(near)[-5:][0], 0),
        "word_sounds": likeness @ weights,
        "name_sound": _name_sound(sought, hearings, counts),
        "brevity": -np.log(np.maximum(lengths, _SHORT_TURN) / _USUAL_LENGTH),
        "substance": np.log(np.minimum(lengths + 1, _SHORT_TURN) / _SHORT_TURN),
    }
    first, beyond = (catalog.entry_token_bounds[catalog.rows["entry"][rows] + side] for side in (0, 1))
    for name, reach in _AROUND.items():
        around = (np.maximum(starts - reach, first), np.minimum(ends + reach, beyond))
        said = kernels.tally(catalog.tokens, *around, sought.patterns)
        signals[name] = said / (said + _K1 * np.sqrt(reach / 100)) @ weights
    # Rows are in order, so an episode's are together. What is said around any of them is said in the episode.
    _, firsts, episode_of_row = np.unique(first, return_index=True, return_inverse=True)
    signals["episode"] = ((np.maximum.reduceat(said, firsts) > 0) @ weights)[episode_of_row]
    return signals


def _misheard_words(hearings: list[Hearing], counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each concept that a row lacks: how much a sound-alike there is worth, and where it starts."""
    likeness, places = np.zeros(counts.shape, np.float32), np.zeros(counts.shape, np.int64)
    for hearing in hearings:
        if hearing.probe.words == 1:
            (concept,) = hearing.probe.concepts
            worth = np.maximum(hearing.likeness - 0.45, 0) / 0.55 * min(1, hearing.probe.weight / 700)
            likeness[:, concept], places[:, concept] = worth * (counts[:, concept] == 0), hearing.spans[:, 0]
    return likeness, places


def _name_sound(sought: Sought, hearings: list[Hearing], counts: np.ndarray) -> np.ndarray:
    """How much the segment sounds like a short query as a whole."""
    if not hearings or len(hearings[0].probe.concepts) < len(sought.concepts):
        return np.zeros(len(counts))
    hearing = hearings[0]
    likeness = np.where(counts[:, 0] > 0, 1, hearing.likeness) if hearing.probe.words == 1 else hearing.likeness
    doubt = 1 if min(concept.segments for concept in sought.concepts) <= _HARDLY_SAID else 0.4
    return doubt * np.maximum(likeness, 0.35) ** 2 * np.sqrt(hearing.probe.weight / 100)


def _embedding_signals(vectors: VectorSpace, embedding: np.ndarray, rows: np.ndarray) -> Signals:
    catalog = vectors.catalog
    passages, entries = catalog.rows["passage"][rows], catalog.entries[catalog.rows["entry"][rows]]
    first, last = entries["first_passage"], entries["first_passage"] + entries["passages"] - 1
    window = np.clip(passages + _NEARBY_PASSAGES[:, None], first, last)
    cosines = vectors.similarities(embedding, window.ravel()).reshape(window.shape)
    embedded = vectors.scales[passages] > 0
    if embedded.any():  # An episode that still waits for its embeddings is neither helped nor harmed.
        cosines[:, ~embedded] = np.minimum(np.median(cosines[:, embedded], axis=1, keepdims=True), 0.3)
    return {"meaning": cosines[0], "nearby_meaning": cosines[1:].mean(axis=0)}


def _topic_signals(
    space: TopicSpace, sought: Sought, rows: np.ndarray, query_topics: np.ndarray | None, first_guess: np.ndarray
) -> Signals:
    catalog, signals = space.catalog, {}
    if query_topics is not None:
        mixtures = space.mixtures(rows)
        is_cosine = not space.model.probabilistic
        signals["topics"] = mixtures @ query_topics if is_cosine else np.sqrt(shares(mixtures)) @ np.sqrt(query_topics)
    passages = catalog.rows["passage"][rows]
    vectors = space.lsi_vectors(*(catalog.token_bounds[catalog.passage_bounds[passages + side]] for side in (0, 1)))
    known = space.model_rows[[term for concept in sought.concepts for term in concept.terms]]
    direct = vectors @ unit_rows(space.model.lsi_terms[known[known >= 0]].sum(axis=0))
    # Expansion: the likeliest hits so far stand for the words that the query might have used.
    likely = first_guess + 2 * direct
    top = np.argsort(-likely, kind="stable")[:_FEEDBACK_ROWS]
    trust = np.exp((likely[top] - likely[top[0]]) / 3)
    expansion = vectors @ (trust / max(trust.sum(), TINY) @ vectors[top])
    return signals | {"expansion": expansion * min(1, 0.25 + len(sought.concepts) / 8)}
