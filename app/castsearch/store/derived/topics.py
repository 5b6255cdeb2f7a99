"""Topics. A topic's id outlives the model that found it: each model lends it a position, until none does."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import sqlalchemy as sa

from castsearch.store import archive
from castsearch.store.derived import models
from castsearch.store.records import Id, SmallInt, column, read_all, read_first, table_of
from castsearch.store.tables import now


@dataclass(frozen=True, slots=True)
class StoredTopic:
    id: Id
    model_id: Annotated[int, column(references="models.id", index=True)]  # The last model that had it.
    position: SmallInt  # Its column in that model's arrays.
    automatic_label: str
    owner_label: str | None
    automatically_hidden: bool
    owner_hidden: bool | None
    keywords: list[str]
    share: float  # p(k)
    retired: datetime | None
    successor_id: int | None  # The nearest topic of the model that retired it.
    signature: dict[str, float]  # By which later models recognise it.
    heir_id: int | None  # While it is retired: the topic that carries the owner's label and hiding for it.
    keyword_weights: list[float] | None  # p(t|k) of each keyword. Null if it retired before they were kept.

    @property
    def label(self) -> str:
        return self.owner_label or self.automatic_label

    @property
    def hidden(self) -> bool:
        return self.automatically_hidden if self.owner_hidden is None else self.owner_hidden


table = table_of("topics", StoredTopic, sqlite_autoincrement=True)

REMEMBERED = 1_000  # How many of the latest topics, retired ones included, a new model's topics are matched against.

_topic = table.c
_hidden = sa.func.coalesce(_topic.owner_hidden, _topic.automatically_hidden)


def of_model(connection: sa.Connection, model_id: int) -> list[StoredTopic]:
    """The topics of the model in use, one for each of its columns and in their order, hidden ones included."""
    chosen = table.select().where(_topic.model_id == model_id).order_by(_topic.position)
    return read_all(StoredTopic, connection.execute(chosen))


def get(connection: sa.Connection, topic_id: int, owner: bool) -> StoredTopic | None:
    """A topic in use or retired. Visitors see neither hidden topics nor those learnt from private text."""
    chosen = table.select().where(_topic.id == topic_id)
    if not owner:
        chosen = chosen.where(~_hidden, ~models.learnt_private_text(_topic.model_id))
    return read_first(StoredTopic, connection.execute(chosen))


def edit(connection: sa.Connection, topic_id: int, **owner_fields: Any) -> None:
    connection.execute(table.update().where(_topic.id == topic_id).values(owner_fields))
    archive.next_change(connection)


def remembered(connection: sa.Connection, limit: int | None = REMEMBERED) -> list[StoredTopic]:
    chosen = table.select().order_by(_topic.model_id.desc(), _topic.id).limit(limit)
    return read_all(StoredTopic, connection.execute(chosen))


def assign(connection: sa.Connection, model_id: int, columns: Sequence[tuple[int | None, dict[str, Any]]]) -> list[int]:
    """Give each column of a new model its old topic, or a new one where the id is None. Returns their ids."""
    ids = []
    for position, (topic_id, fields) in enumerate(columns):
        values = {**fields, "model_id": model_id, "position": position, "retired": None, "successor_id": None}
        write = table.insert() if topic_id is None else table.update().where(_topic.id == topic_id)
        ids.append(connection.execute(write.returning(_topic.id), values).scalar_one())
    return ids


def retired_with_edits(connection: sa.Connection) -> list[StoredTopic]:
    """List the retired topics that the owner labelled or hid."""
    chosen = table.select().where(_topic.retired.is_not(None), _topic.owner_label.is_not(None) | _topic.owner_hidden)
    return read_all(StoredTopic, connection.execute(chosen.order_by(_topic.id)))


def lend_edits(connection: sa.Connection, topic: StoredTopic, heir_id: int) -> None:
    """Have another topic carry a retired one's edits until the next model."""
    edit(connection, heir_id, owner_label=topic.owner_label, owner_hidden=topic.owner_hidden)
    edit(connection, topic.id, heir_id=heir_id)


def take_back_edits(connection: sa.Connection) -> None:
    """Leave every topic with only the edits that the owner made to it."""
    heirs = list(connection.scalars(sa.select(_topic.heir_id).where(_topic.heir_id.is_not(None))))
    connection.execute(table.update().where(_topic.id.in_(heirs)).values(owner_label=None, owner_hidden=None))
    connection.execute(table.update().where(_topic.heir_id.is_not(None)).values(heir_id=None))


def own_edits(connection: sa.Connection, heir_id: int) -> None:
    """Make the edits that a topic carries for another its own."""
    lender = table.update().where(_topic.heir_id == heir_id)
    connection.execute(lender.values(heir_id=None, owner_label=None, owner_hidden=None))


def retire_all(connection: sa.Connection) -> None:
    take_back_edits(connection)
    connection.execute(table.update().where(_topic.retired.is_(None)).values(retired=now()))


def retire(connection: sa.Connection, topic_id: int, successor_id: int | None) -> None:
    connection.execute(table.update().where(_topic.id == topic_id).values(retired=now(), successor_id=successor_id))
