"""What every route shares: fast JSON, ids, and paged lists."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from fastapi import Path, Query, Response

from castsearch.facade.records import Item, Page
from castsearch.search.answer import to_json
from castsearch.search.request import MOST_HITS, read_cursor
from castsearch.store.tables import LARGEST_ID

Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Limit = Annotated[int, Query(ge=1, le=MOST_HITS)]
Cursor = Annotated[str | None, Query(max_length=100, description="The previous answer's `next_cursor`.")]


class JSON(Response):
    """Dataclasses go straight to bytes. Name the type in `response_model`, for the OpenAPI document."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return to_json(content)


def page_of(fetched: Sequence[Item], limit: int, cursor_after: Callable[[Item], str]) -> Page[Item]:
    """Fetch one item more than the limit, to learn whether another page follows."""
    return Page(list(fetched[:limit]), cursor_after(fetched[limit - 1]) if len(fetched) > limit else None)


def slice_of(everything: Sequence[Item], limit: int, cursor: str | None) -> Page[Item]:
    """A page of a list that is short enough to hold whole."""
    (start,) = read_cursor(cursor, 1) or (0,)
    return page_of(everything[start : start + limit + 1], limit, lambda _: str(start + limit))
