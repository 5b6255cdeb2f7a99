"""Vectors name their model's fingerprint. Those of any but the default model cannot be vouched for, and are remade."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("DELETE FROM vectors WHERE model != 'Xenova/all-MiniLM-L6-v2'")
    op.execute("UPDATE vectors SET model = 'Xenova/all-MiniLM-L6-v2@80f4ac48976a8863'")
