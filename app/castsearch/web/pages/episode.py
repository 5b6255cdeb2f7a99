"""An episode: its transcript, chapters and topics."""

import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Request, Response

from castsearch.facade.records import EpisodeInFull
from castsearch.search import links
from castsearch.search.query import LONGEST_QUERY
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.answers import Id
from castsearch.web.rendering.templates import PageRouter, render
from castsearch.web.rendering.transcript import folds_of, line_at, line_holding, lines_of, speakers_of
from castsearch_ingest.errors import BadInput

router = PageRouter()

_CLOCK = re.compile(r"(?:(?:(\d{1,4}):)?(\d{1,5}):)?(\d{1,8}(?:\.\d*)?)", re.ASCII)
_UNITS = re.compile(r"(?:(\d{1,4})h)?(?:(\d{1,5})m)?(?:(\d{1,8}(?:\.\d*)?)s?)?", re.ASCII)
_COLOURING = limits.in_turn("work", "function", when=lambda request: "colour" in request.query_params)


@dataclass(frozen=True)
class ChapterLink:
    title: str
    start: float | None
    segment_id: int  # Of the line that its heading stands above; 0 if there is no transcript.
    url: str


@router.page("/episodes/{episode_id}", dependencies=[_COLOURING])
def episode_page(
    request: Request,
    archive: Anyone,
    episode_id: Id,
    t: str = "",
    w: Annotated[int | None, Query(ge=0)] = None,
    q: Annotated[str, Query(max_length=LONGEST_QUERY)] = "",
    match: Annotated[int | None, Query(ge=1)] = None,
    colour: bool = False,
    correct: bool = False,
) -> Response:
    transcript, base_path, time = (
        archive.transcript(episode_id, q, colour=colour),
        archive.settings.base_path,
        read_time(t),
    )
    episode, matches = transcript.episode, transcript.matches
    lines = lines_of(
        base_path, transcript.segments, matches, transcript.colours, episode.audio_url is not None, transcript.ads
    )
    moment, matched = line_at(lines, time, w), [line_holding(lines, at, start) for at, (start, _) in matches]
    if matches and moment is None:
        match = min(match or 1, len(matches))
        moment = matched[match - 1]
    elif matches and moment is not None:
        inside = [number for number, line in enumerate(matched, 1) if line is moment]
        match = match if match in inside else min(inside, default=None)
    return render(
        request,
        "episode.html",
        episode=episode,
        lines=lines,
        folds=folds_of(lines),
        open_ads={line.ad for line in (*matched, moment) if line},
        first_lines=[line for line in lines if not line.offset],
        timed=any(line.start is not None for line in lines),
        moment=moment,
        time=time if time is not None or moment is None else moment.start,
        q=q,
        match=match if matches else None,
        match_count=len(matches),
        colour=colour,
        correcting=correct and archive.is_owner,
        speaker_edits=archive.speaker_edits(episode_id) if archive.is_owner else [],
        timeline=transcript.timeline,
        speakers=speakers_of(transcript.segments),
        chapters=_chapters(base_path, episode),
        can_clip=transcript.can_clip,
        can_transcribe=transcript.can_transcribe,
        waiting=transcript.is_waiting,
        publisher_offers=transcript.publisher_offers,
    )


def read_time(text: str) -> float | None:
    """Seconds, or as people type and other sites write them: 1:02:03 and 1h2m3s."""
    if not text:
        return None
    if not (parts := _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)):
        raise BadInput(f"“{text[:40]}” is not a time such as 75, 1:15 or 1m15s")
    hours, minutes, seconds = (float(part or 0) for part in parts.groups())
    return 3600 * hours + 60 * minutes + seconds


def _chapters(base_path: str, episode: EpisodeInFull) -> list[ChapterLink]:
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
