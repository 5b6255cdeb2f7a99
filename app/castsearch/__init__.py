"""A search engine for podcasts and other recorded speech. docs/reference/library.md shows how to use it from Python."""

from typing import TYPE_CHECKING, Any

from castsearch_ingest.errors import BadInput, CastsearchError, NotFound, Unavailable

if TYPE_CHECKING:
    from castsearch.facade import Castsearch

__all__ = ["BadInput", "Castsearch", "CastsearchError", "NotFound", "Unavailable"]


def __getattr__(name: str) -> Any:
    """Load the class on first use, so that `castsearch --help` does not wait for the database library."""
    if name != "Castsearch":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from castsearch.facade import Castsearch

    return Castsearch
