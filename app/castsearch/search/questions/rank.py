"""Rank a question: retrieve candidates, score them, rerank the leaders by reading them, and point at each answer."""

from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace

import numpy as np

from castsearch.encoders.cross_encoder import CrossEncoder
from castsearch.index.catalog import Catalog
from castsearch.search import matching
from castsearch.search.answer import Reason, Span, Understood
from castsearch.search.best import rank as best
from castsearch.search.best.candidates import analyse, retrieve
from castsearch.search.best.repeats import lower_repeats
from castsearch.search.best.signals import CandidateFeatures, Signals, extract_features, weighted_sum
from castsearch.search.filters import Scope, episodes_query
from castsearch.search.mentions import Mentions, mentions_of
from castsearch.search.modes.keyword import keyword_query, rank_by_keyword
from castsearch.search.questions.candidates import conversation_features, is_conversation, may_be_asking
from castsearch.search.questions.likeness import WordLikeness
from castsearch.search.questions.reading import Passage, find_windows, load_passages, read_passages
from castsearch.search.questions.understand import Question
from castsearch.search.ranking import MOST_RANKED, Evidence, Ranking
from castsearch.search.sentences import is_question
from castsearch.search.weights import CONVERSATION, QUESTIONS, READ_CONVERSATION, READ_PROSE, WINDOW

_LABELS = {"says": "Said by", "named": "Said by or about", "about": "About"}


@dataclass(frozen=True)
class Candidates:
    """A question's candidates and their signals. Nothing here depends on the weights that are fitted."""

    scope: Scope
    question: Question
    features: CandidateFeatures
    likeness: WordLikeness
    in_conversation: bool
    model: CrossEncoder | None

    @property
    def reading_weights(self) -> SimpleNamespace:
        return READ_CONVERSATION if self.in_conversation else READ_PROSE


@dataclass(frozen=True)
class Reranked:
    rows: np.ndarray
    scores: np.ndarray
    passages: dict[int, Passage]  # The leaders, by row.
    signals: Signals  # What reading added, for each of `rows`.


def rank_question(scope: Scope, question: Question, query_topics: np.ndarray | None, *, paging: bool) -> Ranking:
    person, terms = question.person, question.terms
    says_it_all = keyword_query(scope, question.query)
    if person and not terms.groups:  # "What did Ada say?"
        said = matching.one_of("speaker", person.speakers).and_must_match(
            episodes_query(scope.snapshot.catalog, person.entries)
        )
        rows, _ = matching.top_rows(scope.snapshot, scope.narrowed(said), MOST_RANKED, order="newest")
        evidence = Evidence(others=[Reason("filter", "Matches the speaker")])
        return Ranking(lambda _: evidence, rows, np.ones(len(rows)), says_it_all, [], _understood(question))
    candidates = candidates_of(scope, question, query_topics)
    if candidates is None:
        return replace(rank_by_keyword(scope, question.query), understood=_understood(question))
    found = rerank(candidates, *score(candidates), paging=paging)
    explain = partial(_explain, candidates, found.passages, mentions_of(scope.snapshot, terms), query_topics)
    understood = _understood(question, reranked="logit" in found.signals)
    scores, sounds = best.positive(found.scores), candidates.features.sound_matches
    return Ranking(
        explain, found.rows, scores, says_it_all, [each for each in sounds if each.sound.words == 1], understood
    )


def candidates_of(scope: Scope, question: Question, query_topics: np.ndarray | None) -> Candidates | None:
    snapshot, catalog = scope.snapshot, scope.snapshot.catalog
    analysed = analyse(scope, question.terms)
    rows = retrieve(scope, analysed, mentions_of(snapshot, question.terms).query)
    language = _language(catalog, question.query.words)
    model = snapshot.reranker() if question.is_worded else None
    model = model if model and model.knows(language) else None
    likeness = WordLikeness(catalog, analysed, model)
    in_conversation = question.person is not None or is_conversation(catalog, rows, language)
    if in_conversation:
        features = conversation_features(scope, question, analysed, likeness, rows, query_topics)
    else:
        features = extract_features(snapshot, analysed, rows, query_topics) if len(rows) else None
    return Candidates(scope, question, features, likeness, in_conversation, model) if features else None


def score(candidates: Candidates) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows to list, best first, and their scores."""
    catalog, features = candidates.scope.snapshot.catalog, candidates.features
    if not candidates.in_conversation:
        order, scores = best.rerank(catalog, features, best.score(features))
        return features.rows[order], scores * QUESTIONS.prose_scale
    has_a_reason = best.has_a_reason(features) | (features.signals["asked"] > 0)
    if person := candidates.question.person:
        has_a_reason |= person.speaks(catalog, features.rows) | (features.signals[f"{person.role}_mentioned"] == 1)
    rows, scores = features.rows[has_a_reason], weighted_sum(features.signals, CONVERSATION)[has_a_reason]
    return _best_first(rows, lower_repeats(catalog, rows, scores))


def rerank(candidates: Candidates, rows: np.ndarray, scores: np.ndarray, *, paging: bool = False) -> Reranked:
    snapshot, question, model = candidates.scope.snapshot, candidates.question, candidates.model
    passages = load_passages(
        snapshot, question, candidates.likeness, rows[: QUESTIONS.leaders], candidates.in_conversation
    )
    places = np.flatnonzero(np.isin(rows, list(passages)))
    leaders, signals = list(passages.values()), {"first_stage": scores}
    if model and read_passages(snapshot, model, question.query.text, leaders, scores[places], paging=paging):
        logits = np.array([max(each.logits.values(), default=np.inf) for each in leaders])
        # What was not read is taken to be as poor as the poorest that was.
        signals["logit"] = np.full(len(rows), logits.min())
        signals["logit"][places] = np.where(np.isinf(logits), logits.min(), logits)
        scores = weighted_sum(signals, candidates.reading_weights)
    scores = _replies_first(snapshot.catalog, rows, scores, passages)
    order = np.argsort(-scores, kind="stable")
    return Reranked(rows[order], scores[order], passages, {name: each[order] for name, each in signals.items()})


def _replies_first(catalog: Catalog, rows: np.ndarray, scores: np.ndarray, passages: dict[int, Passage]) -> np.ndarray:
    """Give a reply the place of the question that it answers, if that is what matched. It is shown above it anyway."""
    scores, places = scores.copy(), {row: at for at, row in enumerate(rows.tolist())}
    for (row, passage), may_ask in zip(
        passages.items(), may_be_asking(catalog, np.array([*passages], int)), strict=True
    ):
        if (
            may_ask
            and row + 1 in places
            and is_question(passage.text)
            and passage.best_window()[1] == len(passage.text)
        ):
            scores[places[row + 1]] = top = max(scores[places[row]], scores[places[row + 1]])
            scores[places[row]] = min(scores[places[row]], top - QUESTIONS.answered_penalty)
    return scores


def _explain(
    candidates: Candidates, passages: dict[int, Passage], mentions: Mentions, query_topics: np.ndarray | None, row: int
) -> Evidence:
    scope, features, person = candidates.scope, candidates.features, candidates.question.person
    catalog, at = scope.snapshot.catalog, int(np.searchsorted(features.rows, row))
    evidence = best.explain(scope, mentions, features, query_topics, row)
    if evidence.others and candidates.in_conversation:  # So it is a candidate, and says none of the words.
        if features.signals["asked"][at] > 0:
            lead_in = catalog.tokens[
                max(catalog.token_bounds[row] - QUESTIONS.asked_words, 0) : catalog.token_bounds[row]
            ]
            words = ", ".join(f"“{word}”" for word in candidates.likeness.words_said(lead_in))
            evidence = Evidence(others=[Reason("reply", f"Replies to {words}")])
        elif person and features.signals[f"{person.role}_mentioned"][at] == 1:
            evidence = Evidence(others=[Reason("words", f"Mentions {person.name}")])

    def answer_in(text: str) -> Span:
        if row in passages and passages[row].text == text:
            return passages[row].best_window()
        spans, signals = find_windows(catalog, candidates.question, candidates.likeness, row, text)
        return spans[int(weighted_sum(signals, WINDOW).argmax())]

    return replace(evidence, answer_in=answer_in, replies_to=_turn_before(catalog, row))


def _turn_before(catalog: Catalog, row: int) -> int | None:
    """Return the last row of the turn before this row's, if that is near."""
    own = catalog.rows[row]
    for before in range(row - 1, max(row - 1 - QUESTIONS.reply_rows, -1), -1):
        if catalog.rows[before]["entry"] == own["entry"] and catalog.rows[before]["speaker"] != own["speaker"]:
            return before
    return None


def _language(catalog: Catalog, words: list[str]) -> str:
    """Name the language in which the archive says most of these words."""
    vocabulary = catalog.vocabulary
    commonest = (
        max(spelled, key=catalog.word_counts.__getitem__) for spelled in map(vocabulary.words_spelled, words) if spelled
    )
    languages = [vocabulary.word_terms[word].partition(":")[0] for word in commonest]
    return max(languages, key=languages.count, default="")


def _best_first(rows: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-scores, kind="stable")
    return rows[order], scores[order]


def _understood(question: Question, *, reranked: bool = False) -> Understood:
    person = question.person
    if person is None:
        return Understood(question.terms.words, None, None, None, reranked)
    return Understood(question.terms.words, person.name, person.role, f"{_LABELS[person.role]} {person.name}", reranked)
