"""Times that are aligned to the audio, the source's times beside them, and the margins of estimates."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("segments", sa.Column("margin", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("segments", sa.Column("source_time_map", sa.LargeBinary()))
    op.add_column("segments", sa.Column("source_margin", sa.Integer()))
    op.create_table(
        "alignments",
        sa.Column("episode_id", BigInt, autoincrement=False, nullable=False),
        sa.Column("segment_id", BigInt, nullable=False),
        sa.Column("duration", BigInt, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], name=op.f("fk_alignments_episode_id")),
        sa.PrimaryKeyConstraint("episode_id", name=op.f("pk_alignments")),
    )
    # A long piece with only two anchors, on either side of a cut, is part of a turn whose words had no times.
    numbers = (sa.column(name, sa.Integer()) for name in ("id", "start", "end", "margin"))
    segments = sa.table("segments", *numbers, sa.column("continues"), sa.column("time_map"))
    row, earlier = segments.c, segments.alias().c
    is_cut = sa.or_(row.continues, sa.exists().where(earlier.id == row.id - 1, earlier.continues))
    is_long = (sa.func.length(row.time_map) == 16, row.end - row.start > 12_000)
    margin = sa.case((row.end - row.start < 600_000, (row.end - row.start) // 5), else_=120_000)
    op.execute(segments.update().where(*is_long, is_cut).values(margin=margin))
