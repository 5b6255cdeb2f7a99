"""What a caller asks of a search."""

import re
from dataclasses import dataclass
from typing import Literal

from castsearch_ingest.errors import BadInput

MOST_HITS = 1_000  # In one answer.
DEEPEST_HIT = 10_000

Mode = Literal["best", "keyword", "topic", "lm", "relevance"]
Grouping = Literal["episode", "speaker"]
Sort = Literal["relevance", "newest", "oldest", "added"]


@dataclass(frozen=True)
class Filters:
    shows: tuple[str, ...] = ()  # Ids or titles.
    speakers: tuple[str, ...] = ()
    date_from: str | None = None  # Both ends are included.
    date_to: str | None = None
    episode_id: int | None = None


@dataclass(frozen=True)
class SearchRequest:
    q: str
    mode: Mode = "best"
    filters: Filters = Filters()
    sort: Sort = "relevance"
    limit: int = 10
    cursor: str | None = None
    counts: bool = False
    related: bool | None = None  # Whether to list hits that do not say the whole query. See `listing.list_hits`.
    group: Grouping | None = None  # `limit` and the cursor then count groups.
    infer_speaker: bool = True  # Whether a speaker's name in a question asks for that speaker's words.
    ads: bool | None = None  # True counts and ranks ads as speech, False leaves them out, and None lists them last.
    topics: bool = True  # Whether to give the query's top topics.
    text: bool = True  # Whether a hit has its segment's whole text, beside the snippet.


def read_cursor(cursor: str | None, length: int) -> tuple[int, ...] | None:
    """A cursor is whole numbers joined by dots."""
    if not cursor:
        return None
    if not re.fullmatch(rf"\d{{1,18}}(\.\d{{1,18}}){{{length - 1}}}", cursor, re.ASCII):
        raise BadInput("The cursor is not one that this list gave")
    return tuple(map(int, cursor.split(".")))
