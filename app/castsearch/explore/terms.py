"""Ways into the topic model other than a search: related terms, a map, and the analysis of a text."""

from dataclasses import dataclass

import numpy as np

from castsearch.index.snapshot import Snapshot
from castsearch.search.modes.by_topic import topics_of_query
from castsearch.search.query import parse_query
from castsearch.topics import geometry
from castsearch.topics.analysis import analyse, read_words
from castsearch.topics.model import TopicModel
from castsearch_ingest.errors import CastsearchError

TERMS_PER_TOPIC = 3
LEAST_WEIGHT = 0.001


@dataclass(frozen=True)
class RelatedTerm:
    word: str
    cosine: float


@dataclass(frozen=True)
class Point:
    label: str
    x: float
    y: float
    topic_id: int | None = None  # The topic itself, or the one that a term is a keyword of.
    share: float | None = None


@dataclass(frozen=True)
class TopicMap:
    topics: list[Point]
    terms: list[Point]  # Each topic's leading terms, and those related to the query.
    query: Point | None  # Null if the model knows none of its words.


@dataclass(frozen=True)
class TopicWeight:
    id: int
    label: str
    probability: float | None  # p(k|d). Null under lsi and ica, which give a cosine.
    cosine: float | None


@dataclass(frozen=True)
class AnalysedWord:
    text: str
    start: int  # In characters (code points).
    end: int
    topic_id: int | None = None  # Null for stop words, filler, unknown words and words of a hidden topic.
    probability: float | None = None  # p(k|d,t)
    cosine: float | None = None


@dataclass(frozen=True)
class Analysis:
    model: str
    topics: list[TopicWeight]  # Strongest first.
    words: list[AnalysedWord]


def related_terms(snapshot: Snapshot, query: str, most: int) -> list[RelatedTerm]:
    if snapshot.space is None:
        return []
    model = snapshot.space.model
    related = geometry.related_terms(model, _known_rows(model, query), most)
    return [RelatedTerm(model.words[row], cosine) for row, cosine in related if snapshot.space.is_said[row]]


def topic_map(snapshot: Snapshot, query: str) -> TopicMap:
    if snapshot.space is None:
        return TopicMap([], [], None)
    model, shown = snapshot.space.model, [topic for topic in snapshot.topics if not topic.hidden]
    plane, rows = geometry.plane(model), _known_rows(model, query)

    def point(label: str, vector: np.ndarray, topic_id: int | None = None, share: float | None = None) -> Point:
        x, y = plane.place(vector).tolist()
        return Point(label, x, y, topic_id, share)

    topic_of: dict[int, int | None] = {}
    for topic in shown:
        topic_of = dict.fromkeys(plane.topic_terms[topic.position, :TERMS_PER_TOPIC].tolist(), topic.id) | topic_of
    topic_of = dict.fromkeys([*rows, *(row for row, _ in geometry.related_terms(model, rows, 10))]) | topic_of
    topic_of = {row: topic_id for row, topic_id in topic_of.items() if snapshot.space.is_said[row]}
    return TopicMap(
        [point(topic.label, plane.topic_vectors[topic.position], topic.id, topic.share) for topic in shown],
        [point(model.words[row], model.lsi_terms[row], topic_id) for row, topic_id in topic_of.items()],
        point(query, geometry.text_vector(model, rows)) if rows else None,
    )


def analyse_text(snapshot: Snapshot, text: str, language: str | None) -> Analysis:
    if snapshot.space is None:
        raise CastsearchError(topics_of_query(snapshot, parse_query("")).note)
    model = snapshot.space.model
    words = read_words(model, text, language)
    rows = [word.row for word in words if word.row is not None]
    mixture, best = analyse(model, rows) if rows else (np.zeros(len(snapshot.topics)), {})

    def named(weight: float) -> tuple[float | None, float | None]:
        return (min(weight, 1.0), None) if model.probabilistic else (None, weight)

    strongest = [snapshot.topics[at] for at in np.argsort(-mixture, kind="stable") if mixture[at] >= LEAST_WEIGHT]
    verdicts = {
        row: (snapshot.topics[at].id, *named(weight))
        for row, (at, weight) in best.items()
        if not snapshot.topics[at].hidden
    }
    return Analysis(
        model.name,
        [
            TopicWeight(each.id, each.label, *named(float(mixture[each.position])))
            for each in strongest
            if not each.hidden
        ],
        [AnalysedWord(word.text, word.start, word.end, *verdicts.get(word.row, ())) for word in words],  # type: ignore[arg-type]
    )


def _known_rows(model: TopicModel, text: str) -> list[int]:
    return [word.row for word in read_words(model, text) if word.row is not None]
