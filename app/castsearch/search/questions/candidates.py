"""Retrieve a question's candidates from a conversation, and compute the signals that only such a question has.

Part of a question often points to the episode, and the rest to the moment. A reply seldom repeats what it was asked.
"""

from dataclasses import dataclass, replace

import numpy as np
import tantivy
from tantivy import Occur

from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.index.ranges import joined_ranges
from castsearch.index.topic_space import best_first
from castsearch.search import matching
from castsearch.search.assist.titles import episodes_titled
from castsearch.search.best import kernels
from castsearch.search.best.candidates import AnalysedQuery, by_words, patterns_of
from castsearch.search.best.signals import CandidateFeatures, Signals, concept_weights, extract_features
from castsearch.search.concepts import Concept
from castsearch.search.filters import Scope, episodes_query
from castsearch.search.questions.likeness import WordLikeness, is_number
from castsearch.search.questions.understand import Person, Question
from castsearch.search.weights import FEATURES, QUESTIONS

_PERSONAL = ("i", "you", "we")


@dataclass(frozen=True)
class EpisodeScores:
    """What each of the catalog's entries says of a question."""

    aboutness: np.ndarray  # (entries, concepts), from 0 to 1. A word in the title counts in full.
    is_titled: np.ndarray  # (entries, concepts)
    scores: np.ndarray  # 1 for the best.
    pointing: list[str]  # The words that mark out the best one, and so say little of where in it to look.


def is_conversation(catalog: Catalog, rows: np.ndarray, language: str) -> bool:
    """Tell people talking from prose that is read out: in English by "I", "you" and "we", and otherwise by speakers."""
    if language != "en":
        return bool(np.diff(catalog.rows["speaker"][rows]).any())
    tokens = catalog.tokens[catalog.places_of(rows)]
    personal = [word for pronoun in _PERSONAL for word in catalog.vocabulary.words_spelled(pronoun)]
    return np.isin(tokens, personal).sum() > QUESTIONS.personal_share * len(tokens)


def conversation_features(
    scope: Scope,
    question: Question,
    analysed: AnalysedQuery,
    likeness: WordLikeness,
    rows: np.ndarray,
    query_topics: np.ndarray | None,
) -> CandidateFeatures | None:
    """Add to the rows that any query would retrieve, and compute the signals of them all."""
    snapshot, catalog, person = scope.snapshot, scope.snapshot.catalog, question.person
    episodes = _score_episodes(scope, analysed.concepts, person)
    of_rest = replace(analysed, embedding=_embed_the_rest(scope, question, analysed, episodes.pointing))
    likeliest = best_first(episodes.scores, QUESTIONS.episodes)
    found = [rows, *_within(scope, of_rest, likeliest[:1]), *_within(scope, analysed, likeliest[1:])]
    if person:
        own = replace(scope, filters=scope.filters | {"person": matching.one_of("speaker", person.speakers)})
        found += [*_within(own, of_rest, person.entries), _mentions(scope, analysed, person)]
    rows = np.unique(np.concatenate(found))
    if not len(rows):
        return None
    replies = rows[may_be_asking(catalog, rows)] + 1
    rows = np.union1d(rows, replies[scope.admits(replies)])
    # With no words there is no matching of the wording by sound, which is slow and suits only quoted prose.
    features = extract_features(snapshot, replace(analysed, words=[]), rows, query_topics)
    # A word of the title goes without saying all through the episode.
    implied = episodes.is_titled[catalog.rows["entry"][rows]] * QUESTIONS.title_share
    signals = _context_signals(catalog, analysed, features, episodes) | _word_signals(catalog, likeness, rows, implied)
    signals["section"] = features.signals["section"] + implied @ likeness.weights
    signals["number"] *= question.wants_number
    signals["literal"] = features.signals["proximity"] ** 3 / concept_weights(analysed).sum() ** 2
    if snapshot.vectors is not None and of_rest.embedding is not None:
        passages, most = catalog.rows["passage"][rows], FEATURES.unembedded_cosine
        signals["meaning_of_rest"] = snapshot.vectors.similarities_or_usual(of_rest.embedding, passages, most)
    if person:
        signals |= _person_signals(catalog, person, rows, features.counts.sum(axis=1) > 0)
    return replace(features, signals=features.signals | signals)


def _score_episodes(scope: Scope, concepts: list[Concept], person: Person | None) -> EpisodeScores:
    """Score whole episodes as BM25 would, with a segment that says a concept as one occurrence."""
    snapshot, catalog = scope.snapshot, scope.snapshot.catalog
    segments = np.zeros((len(catalog.entries), len(concepts)), np.float32)
    is_titled = np.zeros(segments.shape, bool)
    for at in np.argsort([concept.segments for concept in concepts])[: QUESTIONS.episode_concepts].tolist():
        query = matching.any_of(matching.term_query(catalog.vocabulary, term) for term in concepts[at].terms)
        counts = matching.count_by(snapshot.searcher, matching.unscored(query), "episode", QUESTIONS.counted_episodes)
        known = [each for each in counts if each in catalog.entry_of_episode]
        segments[[catalog.entry_of_episode[each] for each in known], at] = [counts[each] for each in known]
        titled = episodes_titled(snapshot, concepts[at].word, QUESTIONS.counted_episodes)
        is_titled[[catalog.entry_of_episode[each] for each in titled if each in catalog.entry_of_episode], at] = True
    aboutness = np.maximum(segments / (segments + QUESTIONS.episode_k1), is_titled)
    # Only the episodes that say a word most are counted, so its spread is estimated for the others.
    said, counted = np.array([concept.segments for concept in concepts]), segments.sum(axis=0)
    total = len(catalog.entry_of_episode)
    spread = np.minimum(aboutness.sum(axis=0) + np.maximum(said - counted, 0) / (2 + QUESTIONS.episode_k1), total)
    scores = aboutness @ np.log1p((total - spread + 0.5) / (spread + 0.5)) * scope.entries
    best = int(person.entries[scores[person.entries].argmax()] if person else scores.argmax())
    usual = said * catalog.entries["rows"][best] / snapshot.searcher.num_docs
    marks = segments[best] >= np.maximum(QUESTIONS.pointing_segments, QUESTIONS.pointing_lift * usual)
    pointing = [concept.word for concept, points in zip(concepts, marks | is_titled[best], strict=True) if points]
    return EpisodeScores(aboutness, is_titled, scores / max(scores.max(), 1), pointing)


def _embed_the_rest(
    scope: Scope, question: Question, analysed: AnalysedQuery, pointing: list[str]
) -> np.ndarray | None:
    """Embed the search terms that are left once the question's episode is known."""
    if scope.snapshot.encoder is None or analysed.embedding is None:
        return None
    dropped = pointing if len(pointing) < len(analysed.concepts) else []
    return scope.snapshot.encoder.encode_query(" ".join(word for word in question.terms.words if word not in dropped))


def _within(scope: Scope, analysed: AnalysedQuery, entries: np.ndarray) -> list[np.ndarray]:
    """Retrieve by words and by meaning from these entries alone."""
    if not len(entries):
        return []
    catalog, vectors = scope.snapshot.catalog, scope.snapshot.vectors
    narrow = replace(scope, filters=scope.filters | {"likely": episodes_query(catalog, entries)})
    found = [by_words(narrow, analysed, QUESTIONS.by_words)]
    if vectors is not None and analysed.embedding is not None:
        chosen = np.isin(np.arange(len(catalog.entries)), entries)
        passages = vectors.nearest(analysed.embedding, chosen, QUESTIONS.by_meaning)
        rows = np.array([row for at in passages for row in range(*catalog.passage_bounds[at : at + 2])], np.int64)
        rows = rows[catalog.row_lengths[rows] >= QUESTIONS.shortest_answer]
        found.append(rows[scope.admits(rows)])
    return found


def _mentions(scope: Scope, analysed: AnalysedQuery, person: Person) -> np.ndarray:
    """Retrieve what is said of someone in other people's episodes, by their name and the question's words."""
    catalog, vocabulary = scope.snapshot.catalog, scope.snapshot.catalog.vocabulary
    name = matching.any_of(
        matching.term_query(vocabulary, term) for word in person.words for term in vocabulary.terms_for(word)
    )
    rest = matching.any_of(matching.term_query(vocabulary, term) for each in analysed.concepts for term in each.terms)
    clauses = [(Occur.Must, name), (Occur.Should, rest), (Occur.MustNot, episodes_query(catalog, person.entries))]
    return matching.top_rows(scope.snapshot, scope.narrowed(tantivy.Query.boolean_query(clauses)), QUESTIONS.by_name)[0]


def may_be_asking(catalog: Catalog, rows: np.ndarray) -> np.ndarray:
    """Mark the rows that another speaker answers at some length, and that are short or are the host's."""
    following = np.minimum(rows + 1, len(catalog.rows) - 1)
    own, reply, shares = catalog.rows[rows], catalog.rows[following], _talk_shares(catalog)
    is_answered = (own["entry"] == reply["entry"]) & (own["speaker"] != reply["speaker"])
    is_lesser = (catalog.row_lengths[rows] <= QUESTIONS.asked_words) | (shares[rows] < shares[following])
    return is_answered & is_lesser & (catalog.row_lengths[following] >= QUESTIONS.shortest_answer)


def _context_signals(
    catalog: Catalog, analysed: AnalysedQuery, features: CandidateFeatures, episodes: EpisodeScores
) -> Signals:
    rows, weights, said = features.rows, concept_weights(analysed), features.counts > 0
    starts, entries = catalog.token_bounds[rows], catalog.rows["entry"][rows]
    first = catalog.entry_token_bounds[entries]
    lead_in = np.maximum(starts - QUESTIONS.asked_words, first)
    before = kernels.count_concepts(catalog.tokens, lead_in, starts, analysed.patterns) > 0
    is_reply = catalog.rows["speaker"][rows - 1] != catalog.rows["speaker"][rows]
    return {
        "episode_match": episodes.scores[entries],
        "with_episode": np.maximum(said, episodes.aboutness[entries]) @ weights,
        "asked": before @ weights * is_reply,
        "with_lead_in": (said | before) @ weights,
        "talk_share": _talk_shares(catalog)[rows],
        "past_opening": np.minimum((starts - first) / QUESTIONS.opening_words, 1),
    }


def _word_signals(catalog: Catalog, likeness: WordLikeness, rows: np.ndarray, implied: np.ndarray) -> Signals:
    starts, lengths = catalog.token_bounds[rows], np.maximum(catalog.row_lengths[rows], 1)
    firsts = lengths.cumsum() - lengths
    tokens = catalog.tokens.take(joined_ranges(starts, lengths), mode="clip")  # reduceat needs a token in every row.
    return {
        "related_words": np.maximum(np.maximum.reduceat(likeness.of(tokens), firsts), implied) @ likeness.weights,
        "number": np.maximum.reduceat(is_number(catalog)[tokens], firsts),
    }


def _person_signals(catalog: Catalog, person: Person, rows: np.ndarray, on_subject: np.ndarray) -> Signals:
    """Score who speaks and who is mentioned. In someone's own episode, a mention of them is an introduction."""
    concepts = [Concept(word, 0, catalog.vocabulary.terms_for(word), 0, 0.0, True) for word in person.words]
    counts = kernels.count_concepts(catalog.tokens, *catalog.bounds_of(rows), patterns_of(catalog, concepts, []))
    is_there, speaks = np.isin(catalog.rows["entry"][rows], person.entries), person.speaks(catalog, rows)
    signals = {"speaks": speaks, "is_there": is_there, "mentioned": (counts > 0).mean(axis=1) * ~is_there}
    if person.role == "says":  # Talk about someone is a report of their words only if it touches the subject.
        signals["mentioned"] *= on_subject
    if person.role == "about":
        signals = {"is_silent": ~speaks, "mentioned": signals["mentioned"]}
    return {f"{person.role}_{name}": signal for name, signal in signals.items()}


@weak_cache
def _talk_shares(catalog: Catalog) -> np.ndarray:
    """Give each row its speaker's words in the episode, over those of whoever says most there: usually the guest."""
    entries = catalog.rows["entry"]
    _, voices = np.unique(entries.astype(np.int64) << 32 | catalog.rows["speaker"] + 1, return_inverse=True)
    words, most = np.bincount(voices, catalog.row_lengths)[voices], np.ones(len(catalog.entries))
    np.maximum.at(most, entries, words)
    return (words / most[entries]).astype(np.float32)
