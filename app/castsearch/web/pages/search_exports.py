"""A search as a spreadsheet, as a feed of its new matches, and in a browser's address bar."""

from dataclasses import replace
from datetime import UTC, datetime

from fastapi import Request, Response

from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.rendering.addresses import Here
from castsearch.web.rendering.templates import PageRouter, render_xml
from castsearch.web.search_parameters import Searching
from castsearch.web.spreadsheets import spreadsheet

router = PageRouter(dependencies=[limits.SEARCH])

_FEED_ENTRIES = 100
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)

_COLUMNS = (
    "show",
    "episode",
    "published",
    "speaker",
    "start",
    "end",
    "match_time",
    "score",
    "reasons",
    "text",
    "url",
    "watch_url",
    "time_margin",
)


@router.page("/search.csv", dependencies=[limits.STREAM])
def search_as_csv(request: Request, archive: Anyone, asked: Searching) -> Response:
    origin = Here.of(request).origin
    rows = (
        (
            *(hit.episode.show.title, hit.episode.title, hit.episode.published, hit.speaker),
            *(hit.start, hit.end, hit.match_time, hit.score),
            *("; ".join(reason.text for reason in hit.reasons), hit.text, origin + hit.url, hit.watch_url),
            hit.time_margin,
        )
        for hit in archive.every_hit(asked)
    )
    return spreadsheet("castsearch-hits.csv", _COLUMNS, rows)


@router.page("/search.atom")
def search_as_feed(request: Request, archive: Anyone, asked: Searching) -> Response:
    """In order of arrival, so that an old episode added today is news too."""
    newest = replace(asked, sort="added", limit=_FEED_ENTRIES, cursor=None, related=False)
    answer = archive.answer(replace(newest, ads=bool(asked.ads), counts=True))
    hits, ads_left_out = answer.hits, answer.counts.ads if answer.counts and not asked.ads else 0
    added = archive.transcripts_added({hit.episode.id for hit in hits})
    entries = {
        key: (hit, added.get(hit.episode.id, _NEVER)) for key, hit in zip(archive.feed_ids(hits), hits, strict=True)
    }
    updated = max(added.values(), default=_NEVER)
    return render_xml(
        request,
        "search.atom",
        "application/atom+xml",
        asked=asked,
        entries=entries.items(),
        updated=updated,
        ads_left_out=ads_left_out,
    )


@router.page("/opensearch.xml")
def search_from_the_address_bar(request: Request, _archive: Anyone) -> Response:
    return render_xml(request, "opensearch.xml", "application/opensearchdescription+xml")
