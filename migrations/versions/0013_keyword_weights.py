"""The weights of each topic's keywords. Those of the model in use are read from its arrays."""

import io

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("topics", sa.Column("keyword_weights", sa.JSON(none_as_null=True)))
    models = sa.table("models", sa.column("id"), sa.column("arrays", sa.LargeBinary))
    lists = (sa.column(name, sa.JSON) for name in ("keywords", "keyword_weights"))
    topics = sa.table("topics", sa.column("id"), sa.column("model_id"), sa.column("position"), *lists)
    connection = op.get_bind()
    for model_id, packed in connection.execute(models.select().where(models.c.arrays.is_not(None))).all():
        import numpy as np

        with np.load(io.BytesIO(packed)) as arrays:
            words, weights = np.array(arrays["words"].tobytes().decode().split("\n")), arrays["term_topic"]
        for topic in connection.execute(topics.select().where(topics.c.model_id == model_id)).all():
            # Two languages may share a word, and then the keyword is the heavier one.
            found = [float(f"{weights[words == word, topic.position].max(initial=0):.4g}") for word in topic.keywords]
            connection.execute(topics.update().where(topics.c.id == topic.id).values(keyword_weights=found))
