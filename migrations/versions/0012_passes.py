"""The last speech model to have heard each episode."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "passes",
        sa.Column("episode_id", BigInt, nullable=False, autoincrement=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_passes_episode_id")),
        sa.PrimaryKeyConstraint("episode_id", name=op.f("pk_passes")),
    )
