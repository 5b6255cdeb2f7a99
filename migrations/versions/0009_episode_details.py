"""An episode's video and guessed language, and what tells a sync to read older files again."""

import sqlalchemy as sa
from alembic import op

from castsearch_ingest.details.videos import video_page

revision = "0009"
down_revision = "0008"

BigInt = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("episodes", sa.Column("video_url", sa.Text()))
    op.add_column("files", sa.Column("stamp", BigInt))
    for table, name in (("episodes", "language_is_guess"), ("added_paths", "with_documents")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    # A feed's items are stored again only when they change.
    episodes = sa.table("episodes", sa.column("id"), sa.column("link"), sa.column("video_url"))
    linked = op.get_bind().execute(sa.select(episodes.c.id, episodes.c.link).where(episodes.c.link.is_not(None))).all()
    for episode_id, link in linked:
        if video := video_page(link):
            op.execute(episodes.update().where(episodes.c.id == episode_id).values(video_url=video))
