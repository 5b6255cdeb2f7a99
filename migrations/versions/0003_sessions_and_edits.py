"""Sessions on the server, speaker edits that can be undone, and a record of the edits that have lapsed."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("expires", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_sessions")),
    )
    for table, name in (("corrections", "lapsed"), ("speaker_names", "lapsed"), ("speaker_names", "undoable")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("speaker_names", sa.Column("segment_id", BigInt))
    op.add_column("speaker_names", sa.Column("word_offset", BigInt))
    op.add_column("speaker_names", sa.Column("context", sa.JSON(none_as_null=True)))
    op.add_column("segments", sa.Column("source_speaker", sa.Text()))
    op.add_column("topics", sa.Column("heir_id", BigInt))
