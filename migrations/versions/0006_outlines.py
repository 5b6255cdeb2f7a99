"""Gists and summaries, the owner's chapters, and the suggested names that the owner turned down."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("chapters", sa.Column("basis", sa.Text(), nullable=True))
    op.add_column("chapters", sa.Column("gists", sa.JSON(), nullable=True))
    op.add_column("chapters", sa.Column("summary", sa.JSON(), nullable=True))
    op.create_table(
        "edited_chapters",
        sa.Column("episode_id", BigInt, nullable=False),
        sa.Column("change", BigInt, nullable=False),
        sa.Column("items", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_edited_chapters_episode_id")),
        sa.PrimaryKeyConstraint("episode_id", name=op.f("pk_edited_chapters")),
    )
    op.create_table(
        "dismissed_names",
        sa.Column("id", BigInt, nullable=False),
        sa.Column("episode_id", BigInt, nullable=False),
        sa.Column("old", sa.Text(), nullable=False),
        sa.Column("new", sa.Text(), nullable=False),
        sa.Column("whole_show", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_dismissed_names_episode_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_dismissed_names")),
    )
    op.create_index(op.f("ix_dismissed_names_episode_id"), "dismissed_names", ["episode_id"], unique=False)
