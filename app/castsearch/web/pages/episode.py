"""An episode: its transcript, chapters and topics."""

import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Request, Response

from castsearch.explore.episode import colour_words, find_in_episode, timeline_of
from castsearch.search import links
from castsearch.search.query import LONGEST_QUERY
from castsearch.store import segments
from castsearch.store.listings import existing_episode
from castsearch.store.sources import feed_files
from castsearch.web import views
from castsearch.web.access import Anyone
from castsearch.web.answers import Id
from castsearch.web.rendering.templates import PageRouter, render
from castsearch.web.rendering.transcript import line_at, lines_of, speakers_of
from castsearch_ingest.errors import BadInput

router = PageRouter()

_CLOCK = re.compile(r"(?:(?:(\d{1,4}):)?(\d{1,5}):)?(\d{1,8}(?:\.\d*)?)", re.ASCII)
_UNITS = re.compile(r"(?:(\d{1,4})h)?(?:(\d{1,5})m)?(?:(\d{1,8}(?:\.\d*)?)s?)?", re.ASCII)


@dataclass(frozen=True)
class ChapterLink:
    title: str
    start: float | None
    segment_id: int  # Of the line that its heading stands above; 0 if there is no transcript.
    url: str


@router.page("/episodes/{episode_id}")
def episode_page(
    request: Request,
    visit: Anyone,
    episode_id: Id,
    t: str = "",
    w: Annotated[int | None, Query(ge=0)] = None,
    q: Annotated[str, Query(max_length=LONGEST_QUERY)] = "",
    match: Annotated[int | None, Query(ge=1)] = None,
    colour: bool = False,
    correct: bool = False,
) -> Response:
    snapshot, episode, base_path = visit.snapshot, views.one_episode(visit, episode_id), visit.snapshot.base_url
    with visit.archive.database.read() as connection:
        stored = existing_episode(connection, episode_id, visit.owner)
        rows = segments.of_episode(connection, episode_id)
        offered = visit.owner and feed_files.transcript_of(connection, episode_id) is not None
    texts, time = [row.text for row in rows], _read_time(t)
    timeline, matches = timeline_of(snapshot, stored, rows), find_in_episode(snapshot, stored, texts, q)
    colours = colour_words(snapshot, stored, texts, timeline) if colour and timeline else {}
    lines = lines_of(base_path, rows, matches, colours, playable=episode.audio_url is not None)
    moment = line_at(lines, time, w)
    if matches and moment is None:
        match = min(match or 1, len(matches))
        moment = lines[matches[match - 1][0]]
    elif matches and moment is not None:
        inside = [number for number, (at, _) in enumerate(matches, 1) if lines[at] is moment]
        match = match if match in inside else min(inside, default=None)
    return render(
        request,
        "episode.html",
        episode=episode,
        lines=lines,
        timed=any(line.start is not None for line in lines),
        moment=moment,
        time=time if time is not None or moment is None else moment.start,
        q=q,
        match=match if matches else None,
        match_count=len(matches),
        colour=colour,
        correcting=correct and visit.owner,
        timeline=timeline,
        speakers=speakers_of(rows),
        chapters=_chapters(base_path, episode),
        can_clip=bool(stored.has_recording or stored.audio_path),
        can_transcribe=visit.archive.settings.speech_model is not None and bool(episode.audio_url or stored.audio_url),
        waiting=stored.wants_transcription or stored.transcribe_again,
        publisher_offers=offered and episode.transcript_origin != "publisher",
    )


def _read_time(text: str) -> float | None:
    """Seconds, or as people type and other sites write them: 1:02:03 and 1h2m3s."""
    if not text:
        return None
    if not (parts := _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)):
        raise BadInput(f"t={text[:40]} is not a time such as 75, 1:15 or 1m15s")
    hours, minutes, seconds = (float(part or 0) for part in parts.groups())
    return 3600 * hours + 60 * minutes + seconds


def _chapters(base_path: str, episode: views.EpisodeInFull) -> list[ChapterLink]:
    starts = [None if each.start is None else round(each.start * 1000) for each in episode.chapters]
    return [
        ChapterLink(
            each.title,
            each.start,
            each.segment_id or 0,
            links.moment_url(base_path, episode.id, start, each.word_offset or 0),
        )
        for each, start in zip(episode.chapters, starts, strict=True)
    ]
