"""The query string of a search, the same for the API and the pages."""

from typing import Annotated

from fastapi import Depends, Query

from castsearch.search.request import MOST_HITS, Filters, Grouping, Mode, SearchRequest, Sort
from castsearch.store.tables import LARGEST_ID

_DATE = "A year, month, day or moment, such as 2024-06. Both ends are included."
_RELATED = "Also list hits that do not say the whole query. By default, a list by date does not."
_ADS = "True counts and ranks ads as speech, and false leaves them out. By default they are listed last, uncounted."


async def _search_request(
    q: Annotated[str, Query(description='Words, "phrases", OR, -word, prefix*, show:, speaker:, from:, to:')] = "",
    mode: Mode = "best",
    show: Annotated[list[str], Query(max_length=100, description="A show's id or title.")] = [],  # noqa: B006
    speaker: Annotated[list[str], Query(max_length=100)] = [],  # noqa: B006
    date_from: Annotated[str | None, Query(alias="from", description=_DATE)] = None,
    date_to: Annotated[str | None, Query(alias="to", description=_DATE)] = None,
    episode: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None,
    sort: Sort = "relevance",
    limit: Annotated[int, Query(ge=1, le=MOST_HITS)] = 10,
    cursor: Annotated[str | None, Query(description="The previous answer's `next_cursor`.")] = None,
    counts: Annotated[bool, Query(description="Also count the hits, by show and by speaker.")] = False,
    related: Annotated[bool | None, Query(description=_RELATED)] = None,
    group: Annotated[Grouping | None, Query(description="Also give `groups`, which `limit` then counts.")] = None,
    infer_speaker: Annotated[bool, Query(description="Whether a speaker's name asks for their own words.")] = True,
    ads: Annotated[bool | None, Query(description=_ADS)] = None,
) -> SearchRequest:
    shows, speakers = (tuple(name for name in names if name.strip()) for names in (show, speaker))
    filters = Filters(shows, speakers, date_from or None, date_to or None, episode)
    return SearchRequest(q, mode, filters, sort, limit, cursor, counts, related, group, infer_speaker, ads)


Searching = Annotated[SearchRequest, Depends(_search_request)]
