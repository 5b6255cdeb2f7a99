"""Choose an archive's text models. This loads none of them."""

from castsearch.settings import Settings
from castsearch.store.database import Connection
from castsearch.store.derived import vectors

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MARGIN = 0.1  # A change of model embeds everything again, so an archive near the half keeps the one that it has.


def embedding_model(connection: Connection, settings: Settings) -> str | None:
    """Name the model that is set. By default, an archive that is mostly not English gets a multilingual one."""
    if settings.given_embedding_model:
        return settings.embedding_model
    leaning = {settings.embedding_model: -_MARGIN, MULTILINGUAL_MODEL: _MARGIN}
    in_use = vectors.latest_model(connection)
    is_english = vectors.english_share(connection) >= 0.5 + (leaning.get(in_use, 0) if in_use else 0)
    return settings.embedding_model if is_english else MULTILINGUAL_MODEL
