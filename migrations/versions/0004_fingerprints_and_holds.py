"""Fingerprints, held episodes, reports of imports, and what tells a swapped file or a renamed folder."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "fingerprints",
        sa.Column("id", BigInt, nullable=False),
        sa.Column("episode_id", BigInt, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_fingerprints_episode_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_fingerprints")),
        sqlite_autoincrement=True,
    )
    for column in ("episode_id", "state"):
        op.create_index(op.f(f"ix_fingerprints_{column}"), "fingerprints", [column], unique=False)
    op.create_table(
        "holds",
        sa.Column("episode_id", BigInt, autoincrement=False, nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("like_id", BigInt, nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_holds_episode_id")),
        sa.ForeignKeyConstraint(["like_id"], ["episodes.id"], name=op.f("fk_holds_like_id")),
        sa.PrimaryKeyConstraint("episode_id", name=op.f("pk_holds")),
    )
    op.create_table(
        "imports",
        sa.Column("id", BigInt, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("imported", sa.DateTime(), nullable=False),
        sa.Column("feeds", sa.Integer(), nullable=False),
        sa.Column("episodes", sa.Integer(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("failures", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_imports")),
    )
    op.add_column("folders", sa.Column("inode", BigInt, nullable=True))
    op.add_column("files", sa.Column("inode", BigInt, nullable=True))
    op.add_column("files", sa.Column("gone", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.drop_index("ix_files_digest", "files")
    op.drop_index("ix_files_stem", "files")
    op.create_index(op.f("ix_files_episode_id"), "files", ["episode_id"], unique=False)
