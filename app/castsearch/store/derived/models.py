"""Topic models. The newest is the one in use; older rows keep their figures but not their arrays."""

import io
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import sqlalchemy as sa

from castsearch.store import archive, episodes, listings, shows
from castsearch.store.records import Id, SmallInt, column, read_first, table_of
from castsearch.store.tables import BigInt, metadata, now

if TYPE_CHECKING:
    import numpy as np  # Imported where it is used, since `status` reads this file and needs no arrays.


@dataclass(frozen=True, slots=True)
class ModelFigures:
    id: Id
    name: str
    asked_topics: Annotated[int | None, column(type_=sa.Integer)]  # Null when the number was chosen from the data.
    seed: int
    continued: bool  # It started from the model before it.
    trained: datetime
    topic_count: SmallInt
    term_count: SmallInt
    word_count: int
    text_digest: str
    perplexity: float | None


@dataclass(frozen=True, slots=True)
class StoredModel(ModelFigures):
    private: bool  # It was learnt from text that only the owner may see.


table = table_of("models", ModelFigures, sa.Column("arrays", sa.LargeBinary), sqlite_autoincrement=True)

# Which models learnt from an episode. If it is private now, so are their words.
learnt = sa.Table(
    "learnt_episodes",
    metadata,
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), primary_key=True),
    sa.Column("first_model_id", BigInt, nullable=False),
    sa.Column("last_model_id", BigInt, nullable=False),
)

_FIGURES = [column for column in table.c if column.name != "arrays"]
_IN_USE = sa.func.length(table.c.arrays).is_not(None)  # A length is known without reading the arrays.
_LEARNT = sa.select(learnt.c.episode_id).select_from(learnt.join(episodes.table).join(shows.table))


def learnt_private_text(model_id: sa.ColumnElement[int]) -> sa.Exists:
    return _LEARNT.where(
        listings.is_private, model_id.between(learnt.c.first_model_id, learnt.c.last_model_id)
    ).exists()


def private_ids(connection: sa.Connection) -> set[int]:
    """Return the models, in use or not, that learnt from text that is now private."""
    return set(connection.scalars(sa.select(table.c.id).where(learnt_private_text(table.c.id))))


def current(connection: sa.Connection, owner: bool) -> StoredModel | None:
    """Return the model in use, if this audience may see it."""
    chosen = sa.select(*_FIGURES, learnt_private_text(table.c.id).label("private"))
    row = read_first(StoredModel, connection.execute(chosen.where(_IN_USE)))
    return row if row is not None and (owner or not row.private) else None


def current_id(connection: sa.Connection, owner: bool) -> int | None:
    row = current(connection, owner)
    return None if row is None else row.id


def load(connection: sa.Connection, model_id: int) -> dict[str, "np.ndarray"]:
    """The arrays of the model in use, for `TopicModel.from_arrays`."""
    import numpy as np

    data = connection.execute(sa.select(table.c.arrays).where(table.c.id == model_id)).scalar_one()
    with np.load(io.BytesIO(data)) as arrays:
        return dict(arrays)


def pack(arrays: Mapping[str, "np.ndarray"]) -> bytes:
    import numpy as np

    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def create(connection: sa.Connection, packed: bytes, episode_ids: Collection[int], **figures: Any) -> int:
    """Add a model that was learnt from these episodes. It takes over when the transaction commits."""
    withdraw(connection)
    archive.next_change(connection)
    values = {"arrays": packed, "trained": now(), **figures}
    model_id = connection.execute(table.insert().returning(table.c.id), values).scalar_one()
    spans = {row.episode_id: row._asdict() for row in connection.execute(learnt.select())}
    for episode_id in episode_ids:
        spans.setdefault(episode_id, {"episode_id": episode_id, "first_model_id": model_id})["last_model_id"] = model_id
    connection.execute(learnt.delete())
    connection.execute(learnt.insert(), list(spans.values()))
    return model_id


def rewrite(connection: sa.Connection, model_id: int, packed: bytes) -> None:
    connection.execute(table.update().where(table.c.id == model_id).values(arrays=packed))


def withdraw(connection: sa.Connection) -> None:
    """Leave the archive with no model in use."""
    if connection.execute(table.update().where(_IN_USE).values(arrays=None)).rowcount:
        archive.next_change(connection)


def learnt_withdrawn_text(connection: sa.Connection, model_id: int, owner: bool) -> bool:
    """Say whether a model learnt from an episode that this audience can no longer see."""
    learnt_by_it = (learnt.c.first_model_id <= model_id, learnt.c.last_model_id >= model_id)
    withdrawn = _LEARNT.where(*learnt_by_it, ~listings.visible(owner))
    return connection.scalar(withdrawn.limit(1)) is not None
