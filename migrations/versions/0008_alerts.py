"""Saved searches, and the episodes that each one watches."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "alerts",
        sa.Column("id", BigInt, nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("shows", sa.JSON(), nullable=False),
        sa.Column("speakers", sa.JSON(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("service", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("last_told", sa.DateTime(), nullable=True),
        sa.Column("last_episode_id", BigInt, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_alerts")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "alert_watches",
        sa.Column("alert_id", BigInt, nullable=False),
        sa.Column("episode_id", BigInt, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("told", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["alert_id"], ["alerts.id"], name=op.f("fk_alert_watches_alert_id")),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_alert_watches_episode_id")),
        sa.PrimaryKeyConstraint("alert_id", "episode_id", name=op.f("pk_alert_watches")),
    )
    op.create_index(op.f("ix_alert_watches_episode_id"), "alert_watches", ["episode_id"], unique=False)
