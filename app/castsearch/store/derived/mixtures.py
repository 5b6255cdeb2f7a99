"""Each segment's expected topic counts n(d) p(k|d) under the model in use, as one sparse blob an episode.

p(d|k) is a column of these divided by its sum. For lsi and ica, a row is the segment's unit vector instead.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import sqlalchemy as sa

from castsearch.store import archive, episodes, listings
from castsearch.store.derived import ads
from castsearch.store.tables import BigInt, metadata

if TYPE_CHECKING:
    import numpy as np  # Imported where it is used, since `status` reads this file and needs no arrays.

table = sa.Table(
    "mixtures",
    metadata,
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), primary_key=True),
    sa.Column("model_id", sa.ForeignKey("models.id"), nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("change", BigInt, nullable=False, index=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)


class Folded(NamedTuple):
    episode_id: int
    revision: int
    data: bytes


class Mixtures(NamedTuple):
    """Compressed sparse rows, a segment a row: `scipy.sparse.csr_array(tuple(mixtures), shape=...)` takes them."""

    values: "np.ndarray"  # float32
    topics: "np.ndarray"  # int32 positions in the model
    starts: "np.ndarray"  # int64, one more than there are segments


def encode(matrix: "np.ndarray") -> bytes:
    """One episode's (segments, topics): how many segments, how many entries each has, the topics, the values."""
    import numpy as np

    present = matrix != 0
    entries = np.flatnonzero(present)
    parts = (
        np.array(len(matrix), "<u4"),
        present.sum(axis=1, dtype="<u2"),
        (entries % matrix.shape[1]).astype("<u2"),
        matrix.take(entries).astype("<f2"),
    )
    return b"".join(part.tobytes() for part in parts)


def decode(*blobs: bytes) -> Mixtures:
    """The segments of one or more episodes, one after another."""
    import numpy as np

    empty = np.empty(0, "<u2")
    lengths, topics, values = [empty], [empty], [empty]
    for blob in blobs:
        segments, numbers = int.from_bytes(blob[:4], "little"), np.frombuffer(blob, "<u2", offset=4)
        middle = (segments + len(numbers)) // 2
        lengths.append(numbers[:segments])
        topics.append(numbers[segments:middle])
        values.append(numbers[middle:])
    starts = np.append(0, np.cumsum(np.concatenate(lengths), dtype=np.int64))
    return Mixtures(
        np.concatenate(values).view("<f2").astype(np.float32), np.concatenate(topics, dtype=np.int32), starts
    )


def save(connection: sa.Connection, model_id: int, folded: Sequence[Folded]) -> None:
    """Store each episode's mixtures, unless it was removed meanwhile."""
    removed = set(connection.scalars(sa.select(episodes.table.c.id).where(episodes.table.c.removed)))
    shared = {"model_id": model_id, "change": archive.next_change(connection)}
    rows = [each._asdict() | shared for each in folded if each.episode_id not in removed]
    if rows:
        old = table.delete().where(table.c.episode_id == sa.bindparam("episode"))
        connection.execute(old, [{"episode": row["episode_id"]} for row in rows])
        connection.execute(table.insert(), rows)


def carry_over(connection: sa.Connection, episode_id: int, revision: int) -> None:
    """Let the mixtures of a revision serve for the next. Call it before the episode changes, so they stay `missing`."""
    kept = table.update().where(table.c.episode_id == episode_id, table.c.revision == revision)
    connection.execute(kept.values(revision=revision + 1, change=archive.next_change(connection)))


def forget(connection: sa.Connection, episode_id: int) -> None:
    connection.execute(table.delete().where(table.c.episode_id == episode_id))


def since(connection: sa.Connection, model_id: int, change: int) -> Iterator[Folded]:
    """Yield the mixtures saved after a change, private episodes' too."""
    chosen = sa.select(*table.c[Folded._fields]).where(table.c.model_id == model_id, table.c.change > change)
    yield from map(Folded._make, connection.execute(chosen.execution_options(yield_per=200)))


def missing(connection: sa.Connection, model_id: int) -> list[listings.ChangedEpisode]:
    """List the episodes whose present text has not been folded in to this model."""
    newer = table.c.change > episodes.table.c.change  # A new language changes the terms, though not the revision.
    newer &= ~sa.exists().where(ads.table.c.episode_id == table.c.episode_id, ads.table.c.change > table.c.change)
    return listings.with_text(connection, listings.lacks_row(table, table.c.model_id == model_id, newer))
