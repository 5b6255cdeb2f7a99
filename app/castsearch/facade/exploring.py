"""Explore topics and trends, and analyse a text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from castsearch.facade.base import Base, check_choice
from castsearch.facade.searching import Names, as_names
from castsearch.search.answer import Hit
from castsearch.search.request import Filters
from castsearch_ingest.errors import BadInput, CastsearchError

if TYPE_CHECKING:
    from castsearch.explore.periods import Unit
    from castsearch.explore.shares import RisingTopic
    from castsearch.explore.terms import Analysis, RelatedTerm, TopicMap
    from castsearch.explore.topics import ShowShare
    from castsearch.explore.trends import TrendRequest, Trends
    from castsearch.facade.factors import TopicFactors
    from castsearch.manage.listings import Topic
    from castsearch.store.derived.topics import StoredTopic

LONGEST_TEXT = 500_000  # Characters: some eight hours of speech.


@dataclass(frozen=True)
class TopicProfile:
    shows: list[ShowShare]  # Those that give time to it, the most first.
    related: list[StoredTopic]  # The nearest first.


class Exploring(Base):
    def topics(self, *, hidden: bool = False) -> list[Topic]:
        """List the topics in use, largest first. Only the owner can ask for the `hidden` ones too."""
        from castsearch.manage.listings import list_topics

        with self._read() as connection:
            return list_topics(connection, self.is_owner, hidden=hidden)

    def topic(self, topic_id: int) -> Topic:
        """Return one topic, in use or retired."""
        from castsearch.manage.listings import find_topic

        with self._read() as connection:
            return find_topic(connection, topic_id, self.is_owner)

    def topics_by_size(self, *, hidden: bool = False) -> list[StoredTopic]:
        """List the topics in the order of `topic_shares`."""
        from castsearch.explore.examples import topics_by_size

        return topics_by_size(self._snapshot, hidden=hidden and self.is_owner)

    def topic_shares(self) -> dict[int, float]:
        """Return each topic's share of the words, by id."""
        from castsearch.explore.shares import topic_shares

        return topic_shares(self._snapshot)

    def why_no_topics(self) -> str | None:
        """Return why this audience has no topic model, or None if it has one."""
        from castsearch.search.modes.by_topic import topics_of_query
        from castsearch.search.query import Query

        snapshot = self._snapshot
        return topics_of_query(snapshot, Query()).note if snapshot.space is None else None

    def typical_segments(
        self, topic_id: int, limit: int = 10, filters: Filters | None = None, offset: int = 0
    ) -> list[Hit]:
        """Return the segments with the highest p(d|k). A retired topic has none."""
        from castsearch.search.modes.by_topic import typical_segments

        position = self._position(topic_id)
        return (
            [] if position is None else typical_segments(self._snapshot, position, limit, filters or Filters(), offset)
        )

    def topic_profile(self, topic_id: int) -> TopicProfile | None:
        """Return a topic's shows and neighbours, or None if it is not in use."""
        from castsearch.explore.topics import related_topics, shows_of_topic

        if (position := self._position(topic_id)) is None:
            return None
        return TopicProfile(shows_of_topic(self._snapshot, position), related_topics(self._snapshot, position))

    def topics_of_show(self, show: int | str) -> list[tuple[StoredTopic, float]]:
        """Return each topic with its share of a show, largest first."""
        from castsearch.explore.topics import topics_of_show

        return topics_of_show(self._snapshot, self._show_id(show))

    def topic_map(self, query: str = "") -> TopicMap:
        """Place the topics, their leading terms and a query on one plane of the LSI space."""
        from castsearch.explore.terms import topic_map

        return topic_map(self._snapshot, query)

    def topic_factors(self) -> TopicFactors:
        """Return p(t|k), p(d|k) and p(k) as arrays, with their axes."""
        from castsearch.facade.factors import factors_of

        snapshot = self._snapshot
        if snapshot.space is None:
            raise CastsearchError(self.why_no_topics())
        if not snapshot.space.model.probabilistic:
            raise CastsearchError(f"A model by {snapshot.space.model.name} has no probabilities. Train plsi or lda.")
        return factors_of(snapshot, snapshot.space)

    def related_terms(self, query: str, limit: int = 10) -> list[RelatedTerm]:
        """Return the words nearest to a query in the LSI space."""
        from castsearch.explore.terms import related_terms

        return related_terms(self._snapshot, query, limit)

    def similar(self, segment_id: int, limit: int = 10) -> list[Hit]:
        """Return the segments nearest to this one in the LSI space, other than those of its own passage."""
        from castsearch.explore.topics import similar_segments

        return similar_segments(self._snapshot, segment_id, limit)

    def analyze(self, text: str, language: str | None = None) -> Analysis:
        """Return the topic mixture of any text, and each word's topic. Nothing is stored."""
        from castsearch.explore.terms import analyse_text
        from castsearch.text.languages import checked_language

        if len(text) > LONGEST_TEXT:
            raise BadInput(f"A text may have {LONGEST_TEXT:,} characters, and this one has {len(text):,}")
        return analyse_text(self._snapshot, text, checked_language(language))

    def trends(
        self,
        *queries: str,
        topics: Iterable[int] = (),
        by: Unit | None = None,
        show: Names = (),
        speaker: Names = (),
        date_from: str | None = None,
        date_to: str | None = None,
        split: bool = False,
    ) -> Trends:
        """Return a series for each query and topic, `by` day, week, month or year, or as suits the dates.

        With `split`, there is a series for each show.
        """
        from castsearch.explore.trends import TrendRequest

        shows, speakers = as_names(show), as_names(speaker)
        return self.trends_for(TrendRequest(queries, tuple(topics), by, shows, split, date_from, date_to, speakers))

    def trends_for(self, request: TrendRequest) -> Trends:
        """Return the trends of a request that is already put together."""
        from castsearch.explore.periods import UNITS
        from castsearch.explore.trends import trends

        if request.by is not None:
            check_choice("by", request.by, UNITS)
        return trends(self._snapshot, request)

    def rising_topics(self) -> list[RisingTopic]:
        """List the topics that the latest episodes say more about than those before them, largest gain first."""
        from castsearch.explore.shares import rising_topics

        return rising_topics(self._snapshot)

    def sparklines(self) -> dict[int, list[float | None]]:
        """Return a short series for each topic, from the first dated episode to the last."""
        from castsearch.explore.shares import sparklines

        return sparklines(self._snapshot)

    def _position(self, topic_id: int) -> int | None:
        """Return a topic's column in the model in use. Raises NotFound for one that this audience may not see."""
        if self.topic(topic_id).retired:
            return None
        return next((topic.position for topic in self._snapshot.topics if topic.id == topic_id), None)
