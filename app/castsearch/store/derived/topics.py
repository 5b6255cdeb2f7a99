"""Topics. A topic's id outlives the model that found it: each model lends it a position, until none does."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from castsearch.store import archive
from castsearch.store.derived import models
from castsearch.store.tables import BigInt, Moment, Text, metadata, now

table = sa.Table(
    "topics",
    metadata,
    sa.Column("id", BigInt, primary_key=True),
    sa.Column("model_id", sa.ForeignKey("models.id"), nullable=False, index=True),  # The last model that had it.
    sa.Column("position", sa.Integer, nullable=False),  # Its column in that model's arrays.
    sa.Column("automatic_label", Text, nullable=False),
    sa.Column("owner_label", Text),
    sa.Column("automatically_hidden", sa.Boolean, nullable=False),
    sa.Column("owner_hidden", sa.Boolean),
    sa.Column("keywords", sa.JSON, nullable=False),
    sa.Column("share", sa.Float, nullable=False),  # p(k)
    sa.Column("retired", Moment),
    sa.Column("successor_id", BigInt),  # The nearest topic of the model that retired it.
    sa.Column("signature", sa.JSON, nullable=False),  # {term: weight}, by which later models recognise it.
    sqlite_autoincrement=True,
)

REMEMBERED = 1_000  # How many of the latest topics, retired ones included, a new model's topics are matched against.

_topic = table.c
_hidden = sa.func.coalesce(_topic.owner_hidden, _topic.automatically_hidden)
_TOPIC = sa.select(
    *(_topic.id, _topic.model_id, _topic.position, _topic.keywords, _topic.share, _topic.retired, _topic.successor_id),
    _topic.automatic_label,
    sa.func.coalesce(_topic.owner_label, _topic.automatic_label).label("label"),
    _hidden.label("hidden"),
)


def of_model(connection: sa.Connection, model_id: int) -> list[sa.Row]:
    """The topics of the model in use, one for each of its columns and in their order, hidden ones included."""
    chosen = _TOPIC.where(_topic.model_id == model_id).order_by(_topic.position)
    return list(connection.execute(chosen))


def get(connection: sa.Connection, topic_id: int, owner: bool) -> sa.Row | None:
    """A topic in use or retired. Visitors see neither hidden topics nor those learnt from private text."""
    chosen = _TOPIC.where(_topic.id == topic_id)
    if not owner:
        chosen = chosen.where(~_hidden, ~models.learnt_private_text(_topic.model_id))
    return connection.execute(chosen).first()


def edit(connection: sa.Connection, topic_id: int, **owner_fields: Any) -> None:
    connection.execute(table.update().where(_topic.id == topic_id).values(owner_fields))
    archive.next_change(connection)


def remembered(connection: sa.Connection) -> list[sa.Row]:
    chosen = sa.select(_topic.id, _topic.automatic_label, _topic.signature, _topic.retired)
    return list(connection.execute(chosen.order_by(_topic.model_id.desc(), _topic.id).limit(REMEMBERED)))


def assign(connection: sa.Connection, model_id: int, columns: Sequence[tuple[int | None, dict[str, Any]]]) -> list[int]:
    """Give each column of a new model its old topic, or a new one where the id is None. Returns their ids."""
    ids = []
    for position, (topic_id, fields) in enumerate(columns):
        values = {**fields, "model_id": model_id, "position": position, "retired": None, "successor_id": None}
        write = table.insert() if topic_id is None else table.update().where(_topic.id == topic_id)
        ids.append(connection.execute(write.returning(_topic.id), values).scalar_one())
    return ids


def retire_all(connection: sa.Connection) -> None:
    connection.execute(table.update().where(_topic.retired.is_(None)).values(retired=now()))


def retire(connection: sa.Connection, topic_id: int, successor_id: int | None) -> None:
    connection.execute(table.update().where(_topic.id == topic_id).values(retired=now(), successor_id=successor_id))
