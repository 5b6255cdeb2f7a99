"""Ads, and the owner's marks on them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "ads",
        sa.Column("episode_id", BigInt, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("change", BigInt, nullable=False),
        sa.Column("stretches", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_ads_episode_id")),
        sa.PrimaryKeyConstraint("episode_id", name=op.f("pk_ads")),
    )
    op.create_table(
        "ad_marks",
        sa.Column("id", BigInt, nullable=False),
        sa.Column("episode_id", BigInt, nullable=False),
        sa.Column("mark", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_ad_marks_episode_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ad_marks")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_ad_marks_episode_id"), "ad_marks", ["episode_id"], unique=False)
