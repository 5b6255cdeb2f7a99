"""Topics and chapters as every interface shows them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import orjson

from castsearch.store.database import Connection
from castsearch.store.derived import chapters, models, topics
from castsearch.store.derived.topics import StoredTopic
from castsearch.store.listings import ListedEpisode
from castsearch_ingest.errors import NotFound

Origin = Literal["publisher", "automatic"]


@dataclass(frozen=True)
class Topic:
    id: int
    label: str
    keywords: list[str]
    share: float  # p(k); for lsi and ica, the share of the energy.
    hidden: bool
    retired: datetime | None  # When a new model first lacked it.
    successor_id: int | None  # The topic that came closest to it then.


@dataclass(frozen=True)
class StoredChapter:
    start: int | None
    word_offset: int | None  # A publisher gives only a time.
    title: str
    origin: Origin


def list_topics(connection: Connection, owner: bool, *, hidden: bool = False) -> list[Topic]:
    """The topics in use, largest first. Only the owner can ask for the hidden ones too."""
    model_id = models.current_id(connection, owner)
    rows = [] if model_id is None else topics.of_model(connection, model_id)
    return [_topic(row, None) for row in rows if not row.hidden or (owner and hidden)]


def find_topic(connection: Connection, topic_id: int, owner: bool) -> Topic:
    """A topic in use or retired."""
    row = topics.get(connection, topic_id, owner)
    if row is None:
        raise NotFound(f"There is no topic {topic_id}")
    successor = None if row.successor_id is None else topics.get(connection, row.successor_id, owner)
    return _topic(row, None if successor is None else successor.id)


def _topic(row: StoredTopic, successor_id: int | None) -> Topic:
    return Topic(row.id, row.label, row.keywords, row.share, row.hidden, row.retired, successor_id)


def chapters_of(connection: Connection, episode: ListedEpisode) -> list[StoredChapter]:
    if episode.publisher_chapters:
        return [StoredChapter(each["start"], None, each["title"], "publisher") for each in episode.publisher_chapters]
    found = chapters.of_episode(connection, episode.id) if episode.segment_count else []
    return [StoredChapter(**each, origin="automatic") for each in found]


def export_chapters(connection: Connection, episode: ListedEpisode) -> bytes:
    stored = chapters_of(connection, episode)
    if not stored:
        raise NotFound(f"Episode {episode.id} has no chapters yet. `castsearch sync` finds them in its transcript.")
    timed = [{"startTime": each.start / 1000, "title": each.title} for each in stored if each.start is not None]
    if not timed:
        raise NotFound(f"Episode {episode.id} has no chapters file, because its transcript has no times.")
    document = {"version": "1.2.0", "title": episode.title, "podcastName": episode.show_title, "chapters": timed}
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
