"""Turn ranked rows into hits: their text, highlights, reasons, times and links."""

from collections.abc import Callable

import numpy as np

from castsearch.index.snapshot import Snapshot
from castsearch.search import links
from castsearch.search.answer import Asked, EpisodeRef, Hit, Reason, ShowRef, Span, seconds
from castsearch.search.ranking import Evidence
from castsearch.search.sentences import sentences
from castsearch.search.snippets import closing_question, densest_window, merge_spans, snippet
from castsearch.store import listings
from castsearch.store.listings import SegmentInContext
from castsearch.text.words import count_words, locate_words
from castsearch_ingest.details.videos import watch_url
from castsearch_ingest.time_map import margin_at, time_at

_MOST_QUOTED = 6
_LONGEST_SENTENCE = 40  # Words.


def build_hits(
    snapshot: Snapshot, rows: np.ndarray, scores: np.ndarray, explain: Callable[[int], Evidence]
) -> list[Hit]:
    if not len(rows):
        return []
    segment_ids, evidence = snapshot.catalog.rows["segment_id"], list(map(explain, rows.tolist()))
    ids = segment_ids[rows].tolist()
    asking = [-1 if each.replies_to is None else int(segment_ids[each.replies_to]) for each in evidence]
    with snapshot.database.connect() as connection:
        stored = listings.segments_in_context(connection, {*ids, *asking}, snapshot.owner)
    return [
        _hit(snapshot.base_url, stored[segment_id], score, why, stored.get(asked))
        for segment_id, score, why, asked in zip(ids, scores.tolist(), evidence, asking, strict=True)
        if segment_id in stored
    ]


def _hit(
    base_url: str, segment: SegmentInContext, score: float, evidence: Evidence, before: SegmentInContext | None
) -> Hit:
    text = segment.text
    kinds = (evidence.spans, evidence.forms, evidence.sounds)
    places = locate_words(text, [at for spans in kinds for first, beyond in spans for at in (first, beyond - 1)])
    words, forms, sounds = (
        [(places[first][0], places[beyond - 1][1]) for first, beyond in spans if beyond - 1 in places]
        for spans in kinds
    )
    highlights = merge_spans(text, words + forms + sounds)
    reasons = [Reason("words", f"Says {_quoted(text, merge_spans(text, words))}")] if words else []
    reasons += [Reason("form", f"Says it as {_quoted(text, forms)}")] if forms else []
    reasons += [Reason("sound", f"Sounds like {_quoted(text, sounds)}")] if sounds else []
    if evidence.answer_in:
        window = evidence.answer_in(text)
        offset = window[0]
    else:
        window = densest_window(text, highlights, sounds)
        offset = min((start for start, end in sounds or highlights if end > window[0]), default=window[0])
    match_time = time_at(text, segment.time_map, offset) if highlights or offset else segment.start
    margin = margin_at(segment, offset)
    question = closing_question(before.text) if before else None
    show = ShowRef(segment.show_id, segment.show_title)
    word_offset = segment.word_offset + (count_words(text[:offset]) if match_time is None else 0)
    return Hit(
        segment_id=segment.id,
        episode=EpisodeRef(segment.episode_id, segment.title, segment.published, show),
        speaker=segment.speaker,
        start=seconds(segment.start),
        end=seconds(segment.end),
        match_time=seconds(match_time),
        time_is_estimate=margin > 0,
        time_margin=margin / 1000,
        text=text,
        score=score,
        highlights=highlights,
        snippet=snippet(text, window, highlights),
        asked=Asked(before.speaker, question) if before and question else None,
        reasons=reasons + evidence.others,
        ad=evidence.ad,
        url=links.moment_url(base_url, segment.episode_id, match_time, word_offset),
        audio_url=links.audio_url(base_url, segment.episode_id, segment),
        clip_url=links.clip_url(base_url, segment),
        watch_url=segment.video_url and watch_url(segment.video_url, _sentence_time(segment, offset)),
    )


def _sentence_time(segment: SegmentInContext, offset: int) -> float | None:
    """When the sentence at an offset begins. A word's own time is often only interpolated, and may come too late."""
    start = max((start for start, _ in sentences(segment.text, _LONGEST_SENTENCE) if start <= offset), default=0)
    return seconds(time_at(segment.text, links.video_time_map(segment, segment), start))


def _quoted(text: str, spans: list[Span]) -> str:
    distinct = {text[start:end].lower(): text[start:end] for start, end in spans}
    return ", ".join(f"“{words}”" for words in list(distinct.values())[:_MOST_QUOTED])
