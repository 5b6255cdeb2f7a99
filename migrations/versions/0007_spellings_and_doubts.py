"""Spellings corrected throughout the archive, and the words that the recogniser doubted."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "respellings",
        sa.Column("id", BigInt, nullable=False),
        sa.Column("old", sa.Text(), nullable=False),
        sa.Column("new", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_respellings")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "respelled_segments",
        sa.Column("id", BigInt, nullable=False),
        sa.Column("respelling_id", BigInt, nullable=False),
        sa.Column("episode_id", BigInt, nullable=False),
        sa.Column("segment_id", BigInt, nullable=False),
        sa.Column("replaced", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["respelling_id"], ["respellings.id"], name=op.f("fk_respelled_segments_respelling_id")
        ),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_respelled_segments_episode_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_respelled_segments")),
    )
    for column in ("respelling_id", "episode_id"):
        op.create_index(op.f(f"ix_respelled_segments_{column}"), "respelled_segments", [column], unique=False)
    op.create_table(
        "doubts",
        sa.Column("episode_id", BigInt, autoincrement=False, nullable=False),
        sa.Column("keys", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_doubts_episode_id")),
        sa.PrimaryKeyConstraint("episode_id", name=op.f("pk_doubts")),
    )
