"""An episode: its summary, transcript, chapters and topics."""

from collections import defaultdict
from functools import partial
from typing import Annotated

from fastapi import Query, Request, Response

from castsearch.facade.records import Chapter, Quote
from castsearch.search import links
from castsearch.search.query import LONGEST_QUERY
from castsearch.text.clock import read_time
from castsearch.web import limits
from castsearch.web.access import Anyone
from castsearch.web.answers import Id
from castsearch.web.rendering.quotation import distance_to, find_quotation
from castsearch.web.rendering.templates import PageRouter, render
from castsearch.web.rendering.transcript import folds_of, line_at, line_holding, lines_of, speakers_of
from castsearch_ingest.alignment.clocks import from_old_link

router = PageRouter()

_COLOURING = limits.in_turn("work", "function", when=lambda request: "colour" in request.query_params)


@router.page("/episodes/{episode_id}", dependencies=[_COLOURING])
def episode_page(
    request: Request,
    archive: Anyone,
    episode_id: Id,
    t: str = "",
    w: Annotated[int | None, Query(ge=0)] = None,
    q: Annotated[str, Query(max_length=LONGEST_QUERY)] = "",
    quote: Annotated[str, Query(max_length=200)] = "",
    length: Annotated[int, Query(ge=1, le=10_000_000)] = 1,
    match: Annotated[int | None, Query(ge=1)] = None,
    colour: bool = False,
    correct: bool = False,
) -> Response:
    transcript, base_path, time = (
        archive.transcript(episode_id, q, colour=colour),
        archive.settings.base_path,
        read_time(t) if t else None,
    )
    episode, matches = transcript.episode, transcript.finds.matches
    if time is not None and episode.alignment == "aligned":
        time = from_old_link(transcript.segments, round(1000 * time)) / 1000
    quotation = find_quotation(transcript.segments, quote.strip(), length, time, w) if quote.strip() else None
    positions = {segment.id: segment.position for segment in transcript.segments}
    headings, quoted = defaultdict(list), quotation.spans if quotation else []
    for chapter in episode.chapters:
        if chapter.segment_id in positions:
            headings[positions[chapter.segment_id], chapter.text_offset or 0].append(chapter)
    parts, shifts = transcript.segments, transcript.video_shifts
    lines = lines_of(base_path, parts, matches, quoted, transcript.colours, transcript.ads, headings, shifts)
    moment, matched = line_at(lines, time, w), [line_holding(lines, at, start) for at, (start, _) in matches]
    quoting = [line_holding(lines, at, offset) for at, (start, end) in quoted for offset in (start, end - 1)]
    if quotation:
        moment, time = quoting[0], quotation.start
    if matches and moment is None:
        match = min(match or 1, len(matches))
        moment = matched[match - 1]
    elif matches and moment is not None:
        inside = [number for number, line in enumerate(matched, 1) if line is moment]
        away = {at: distance_to(transcript.segments[moment.position], matches[at - 1][1][0], time, w) for at in inside}
        match = match if match in inside else min(away, key=away.__getitem__, default=None)
    return render(
        request,
        "episode.html",
        episode=episode,
        lines=lines,
        folds=folds_of(lines),
        open_ads={line.ad for line in (*matched, *quoting, moment) if line},
        first_lines=[line for line in lines if not line.offset],
        timed=any(line.start is not None for line in lines),
        estimated_share=sum(line.word_margin > 0 for line in lines) / max(len(lines), 1),
        moment=moment,
        time=time if time is not None or moment is None else moment.start,
        q=q,
        match=match if matches else None,
        match_count=len(matches),
        found_instead=transcript.finds.instead,
        quotation=quotation,
        colour=colour,
        correcting=correct and archive.is_owner,
        speaker_edits=archive.speaker_edits(episode_id) if archive.is_owner else [],
        timeline=transcript.timeline,
        speakers=speakers_of(transcript.segments),
        chapters=episode.chapters,
        headings=headings,
        moment_url=partial(_link, base_path, episode_id),
        suggestions=archive.speaker_suggestions(episode_id=episode_id).items if archive.is_owner else [],
        can_clip=transcript.can_clip,
        can_transcribe=transcript.can_transcribe,
        waiting=transcript.is_waiting,
        publisher_offers=transcript.publisher_offers,
    )


def _link(base_path: str, episode_id: int, said: Chapter | Quote) -> str:
    start = None if said.start is None else round(said.start * 1000)
    return links.moment_url(base_path, episode_id, start, said.word_offset or 0)
