"""Files that describe an episode and hold none of its speech: notes, chapters, and what yt-dlp saves."""

import json
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import Enum, auto

from castsearch_ingest.details.fields import as_description, chapters_in, read_fields
from castsearch_ingest.details.file_names import says_notes
from castsearch_ingest.details.record import NOTHING, Details, merge
from castsearch_ingest.encodings import decode
from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.chapters import in_order, read_chapters
from castsearch_ingest.feeds.values import Chapter
from castsearch_ingest.transcripts import LARGEST_TRANSCRIPT, read_transcript
from castsearch_ingest.transcripts.formats.markdown import split_title, unmarked
from castsearch_ingest.transcripts.front_matter import split_front_matter
from castsearch_ingest.transcripts.text.headings import has_transcript_heading, is_dialogue


class Role(Enum):
    """What a side file is. Where two disagree, the earlier one here is believed."""

    CHAPTERS = auto()
    NOTES = auto()
    METADATA = auto()
    DESCRIPTION = auto()
    UNUSED = auto()  # Such as a live chat.


@dataclass(frozen=True, slots=True)
class SideFile:
    role: Role
    details: Details


_NAMES = {
    role: re.compile(pattern, re.IGNORECASE)
    for role, pattern in {
        Role.CHAPTERS: r"(?:(.+)\.)?chapters\.(?:json|txt|xml|psc|vtt|srt)|(.+)(?:[_-]chapters\.json|\.psc)",
        Role.NOTES: r"(?:(?:(.+?)[ ._-]+)?show[ _-]?notes|(.+)\.notes)\.(?:md|markdown|txt|html?)",
        Role.METADATA: r"(?:(.+)\.)?(?:info|meta|metadata)\.json",
        Role.DESCRIPTION: r"(.+)\.description(?:\.txt)?",
        Role.UNUSED: r"(.+)\.(?:(?:live_chat|rechat|comments|danmaku|annotations)\.(?:json|xml)"
        r"|ytdl|dump|webloc|desktop)",
    }.items()
}
_MAY_BE_NOTES = re.compile(r"\.(?:md|mdx|markdown|txt)\Z", re.IGNORECASE)
_LONGEST_NOTES = 100_000  # Bytes.
_LONGEST_BLURB = 1_500  # Characters.
_LATEST_SECOND = 10**10  # A larger timestamp counts milliseconds.
_LINK = re.compile(r"https?://|\]\([^\s()]+\)")
_ITEM = re.compile(r"\s*(?:[-*+•] |#{1,6} |\d+\. )")
_LONGEST_ITEM = 200
_TIMED = re.compile(r"\d:\d\d")
_OGM_CHAPTER = re.compile(r"^CHAPTER\d+=(\S+)\s+CHAPTER\d+NAME=(.*)", re.MULTILINE)


def side_file_name(name: str) -> tuple[str, Role] | None:
    """The stem of the episode that a side file belongs to, and its role. None for any other file.

    The stem is empty for a name such as "chapters.json", which belongs to its folder's only episode.
    """
    for role, pattern in _NAMES.items():
        if found := pattern.fullmatch(name):
            return next(filter(None, found.groups()), ""), role
    return None


def read_side_file(data: bytes, role: Role) -> SideFile:
    """Raises BadInput, with the cause, if it is broken."""
    if role is Role.UNUSED:
        return SideFile(role, NOTHING)
    if len(data) > LARGEST_TRANSCRIPT:
        raise BadInput(f"it is larger than the limit of {LARGEST_TRANSCRIPT // 2**20} MB")
    text = _text(data)
    match role:
        case Role.CHAPTERS:
            return SideFile(role, Details(chapters=_chapters(text)))
        case Role.METADATA:
            return SideFile(role, _metadata(text))
        case Role.NOTES:
            return SideFile(role, _notes(text))
    return SideFile(role, Details(description=as_description(text), chapters=chapters_in(text)))


def read_as_notes(data: bytes, name: str, *, is_beside: bool) -> SideFile | None:
    """A text or Markdown file's details if it is show notes. None if it may be a transcript.

    Notes have no dialogue, and are largely links and lists. With `is_beside`, the speech is known to lie elsewhere,
    so a blurb below front matter is notes too, as is a file that is named so. Alone they might be all that was said.
    """
    if len(data) > _LONGEST_NOTES or not _MAY_BE_NOTES.search(name):
        return None
    text = _text(data)
    fields, body = split_front_matter(text)
    plain = unmarked(body)
    if is_dialogue(plain) or has_transcript_heading(plain):
        return None
    if is_beside and says_notes(name.rpartition(".")[0]):
        return SideFile(Role.NOTES, _notes(text))
    lines = [line for line in body.split("\n") if line.strip()]
    linked = [line for line in lines if _LINK.search(line) and not _TIMED.search(line)]
    listed = [line for line in lines if _ITEM.match(line) and len(line) <= _LONGEST_ITEM]
    is_list = len({*linked, *listed}) * 2 >= len(lines) and bool(linked or is_beside)
    is_blurb = fields and (not lines or (is_beside and (len(body) <= _LONGEST_BLURB or len(linked) > 1)))
    return SideFile(Role.NOTES, _notes(text)) if is_blurb or (lines and is_list) else None


def _text(data: bytes) -> str:
    if (text := decode(data)) is None:
        raise BadInput("it is not text")
    return re.sub(r"\r+\n?", "\n", text)


def _notes(text: str) -> Details:
    fields, body = split_front_matter(text)
    title, body = split_title(body)
    stated, written = read_fields(fields), read_fields({"title": title, "description": unmarked(body)})
    # Front matter often has a teaser, and the body the notes in full.
    texts = [stated.description, written.description]
    whole = texts[1] if texts[0] and texts[1] and texts[0] in texts[1] else "\n".join(filter(None, texts))
    return replace(merge(stated, written), description=whole or None)


def _metadata(text: str) -> Details:
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"it is not valid JSON: {error}") from None
    if not isinstance(document, dict) or document.get("_type") == "playlist":
        return NOTHING
    # yt-dlp's "url" is a stream that expires, and its "timestamp" is the moment of its "upload_date".
    details = read_fields(document | {"url": None} if "extractor" in document else document)
    seconds = document.get("release_timestamp") or document.get("timestamp")
    if not isinstance(seconds, int | float) or not 0 < seconds < _LATEST_SECOND * 1000:
        return details
    moment = datetime.fromtimestamp(seconds if seconds < _LATEST_SECOND else seconds / 1000, UTC)
    return merge(details, Details(published=moment))


def _chapters(text: str) -> tuple[Chapter, ...]:
    if re.match(r"\s*(?:[{<]|\[\s*[{\]])", text):
        return read_chapters(re.sub(r"\A\s*<\?xml[^>]*>", "", text).encode())
    if listed := in_order(_OGM_CHAPTER.findall(text)) or (() if "-->" in text else chapters_in(text)):
        return listed
    cues = read_transcript(text.encode()).cues  # A WebVTT chapter track, or Audacity's labels.
    titles = ((cue.start, ": ".join(filter(None, (cue.speaker, cue.text)))) for cue in cues)
    return in_order((str(start / 1000), title) for start, title in titles if start is not None)
