"""Mark the copies of audio that may lack a second track, or stereo in opposite phase."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("recordings", sa.Column("unchecked", sa.Boolean(), nullable=False, server_default=sa.false()))
    # A new download may have other ads, so it is fetched only where no words have times to keep.
    op.execute(
        """UPDATE recordings SET unchecked = TRUE
        WHERE source_stamp IS NOT NULL OR episode_id IN (
            SELECT id FROM episodes WHERE transcript_origin = 'speech'
            AND NOT EXISTS (SELECT 1 FROM segments WHERE segments.episode_id = episodes.id)
        )"""
    )
