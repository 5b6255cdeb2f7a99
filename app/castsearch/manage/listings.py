"""Topics as every interface shows them."""

from dataclasses import dataclass
from datetime import datetime

from castsearch.store.database import Connection
from castsearch.store.derived import models, topics
from castsearch.store.derived.topics import StoredTopic
from castsearch_ingest.errors import NotFound


@dataclass(frozen=True)
class Topic:
    id: int
    label: str
    keywords: list[str]
    keyword_weights: list[float] | None  # p(t|k) of each keyword; for lsi and ica, its loading.
    share: float  # p(k); for lsi and ica, the share of the energy.
    hidden: bool
    retired: datetime | None  # When a new model first lacked it.
    successor_id: int | None  # The topic that came closest to it then.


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
    return Topic(row.id, row.label, row.keywords, row.keyword_weights, row.share, row.hidden, row.retired, successor_id)
