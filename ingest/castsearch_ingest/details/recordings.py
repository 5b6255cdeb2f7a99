"""What an audio or video file holds beside its sound: tags, chapters and subtitles."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from castsearch_ingest.cues import Transcript
from castsearch_ingest.details.fields import read_fields
from castsearch_ingest.details.languages import language_tag
from castsearch_ingest.details.record import NOTHING, Details
from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.links import web_link
from castsearch_ingest.transcripts import LARGEST_TRANSCRIPT
from castsearch_ingest.transcripts.formats.ass import Event, read_events
from castsearch_ingest.transcripts.speakers import carry_forward

# Each field, and the tags that FFmpeg may report it under. The capitals are ID3 frames that it does not rename.
_TAGS = {
    "title": ("title",),
    "date": ("tdrl", "date", "date_released", "date_recorded", "com.apple.quicktime.creationdate"),
    "description": ("tdes", "synopsis", "description", "comment"),
    "artist": ("artist",),
    "language": ("language",),
    "link": ("purl", "comment"),
}
_TEXT_CODECS = {"ass", "ssa", "srt", "subrip", "mov_text", "webvtt", "text"}
_FIELDS_BEFORE_TEXT = 8  # FFmpeg decodes every text track as ASS: order, layer, style, name, three margins, effect.


@dataclass(frozen=True, slots=True)
class Recording:
    tags: Details = NOTHING
    created: Details = NOTHING  # When the file was made, which for a copy or a download is not when it was recorded.
    seconds: float = 0


def read_recording(path: Path) -> Recording:
    """Its tags and chapters. A file that cannot be opened has none: the stage that needs its sound says why."""
    try:
        with _opened(path) as container:
            # Ogg keeps its tags on the stream. In other containers, a stream's title is such as "Stereo".
            holders = [container, *(container.streams.audio[:1] if container.format.name == "ogg" else ())]
            tags = {name.lower(): value for holder in holders for name, value in holder.metadata.items()}
            chapters = [
                {"start": float(chapter["start"] * chapter["time_base"]), "title": chapter["metadata"].get("title")}
                for chapter in container.chapters()
            ]
            seconds = (container.duration or 0) / 1e6
    except BadInput:
        return Recording()
    fields = {field: [tags[name] for name in names if name in tags] for field, names in _TAGS.items()}
    fields["description"] = [text for text in fields["description"] if " " in text or not web_link(text, "")]
    fields["link"] = [text for text in fields["link"] if " " not in text]
    created = read_fields({"date": tags.get("creation_time")})
    is_clock_set = created.published and created.published.year > 1980
    return Recording(read_fields({**fields, "chapters": chapters}), created if is_clock_set else NOTHING, seconds)


def read_subtitle_track(path: Path) -> Transcript | None:
    """The subtitles inside a file, if it has a whole track of text in the language that is spoken."""
    try:
        with _opened(path) as container:
            if not (track := _best_track(container)):
                return None
            events, language = list(_events(container, track)), _language(track)
    except _Unreadable:
        return None
    transcript = read_events(events)
    cues = carry_forward(transcript.cues)
    has_words = any(character.isalnum() for cue in cues for character in cue.text)
    return replace(transcript, cues=cues, details=Details(language=language)) if has_words else None


class _Unreadable(BadInput):
    pass


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import av

    from castsearch_ingest.speech.decoding.files import CONTAINERS

    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file"}
    try:
        with av.open(f"file:{path}", container_options=options, metadata_errors="replace") as container:
            yield container
    except (av.FFmpegError, OSError) as error:
        raise _Unreadable(str(error)) from error


def _best_track(container: Any) -> Any:
    """A forced track holds only the foreign lines, and a track in another language is a translation."""
    sounds = sorted(container.streams.audio, key=lambda stream: not _is_marked(stream, "default"))
    spoken = _language(sounds[0]) if sounds else None
    tracks = [
        track
        for track in container.streams.subtitles
        if track.codec_context
        and track.codec_context.name in _TEXT_CODECS
        and not (_is_marked(track, "forced") or _is_marked(track, "comment"))
        and (not spoken or _language(track) in (spoken, None))
    ]
    return min(tracks, key=lambda track: (not _language(track), not _is_marked(track, "default")), default=None)


def _is_marked(stream: Any, flag: str) -> bool:
    return bool(stream.disposition & type(stream.disposition)[flag])


def _language(stream: Any) -> str | None:
    return language_tag(stream.metadata.get("language", ""))


def _events(container: Any, track: Any) -> Iterator[Event]:
    size = 0
    for packet in container.demux(track):
        if packet.pts is None:
            continue
        if (size := size + packet.size) > LARGEST_TRANSCRIPT:
            raise BadInput(f"its subtitles are larger than the limit of {LARGEST_TRANSCRIPT // 2**20} MB")
        start, length = (round(ticks * track.time_base * 1000) for ticks in (packet.pts, packet.duration or 0))
        for subtitle in packet.decode():
            fields = subtitle.ass.decode(errors="replace").split(",", _FIELDS_BEFORE_TEXT)
            yield Event(max(start, 0), start + length if length else None, fields[3], fields[-1])
