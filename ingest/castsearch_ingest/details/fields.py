"""Details from named fields, under the names that site generators, transcript formats and taggers give them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import pairwise
from typing import Any

from castsearch_ingest.details.languages import language_tag
from castsearch_ingest.details.record import Details
from castsearch_ingest.details.videos import YOUTUBE_ID, video_page
from castsearch_ingest.feeds.chapters import in_order, listed_chapters
from castsearch_ingest.feeds.dates import read_date
from castsearch_ingest.feeds.items import is_recording
from castsearch_ingest.feeds.links import web_link
from castsearch_ingest.feeds.markup import plain_text
from castsearch_ingest.feeds.values import Chapter, Person
from castsearch_ingest.spacing import tidy

# The best name comes first. Case, and whatever stands between the words of a name, make no difference.
TITLES = ("title", "episode_title")
DATES = (
    *("date", "published", "pub_date", "publish_date", "published_at", "published_date", "published_on"),
    *("date_published", "publication_date", "pub_datetime", "release_date", "air_date", "upload_date"),
    *("recorded", "recorded_at", "recording_date", "date_recorded", "interview_date"),
)
LANGUAGES = ("language", "lang", "language_code")
_DESCRIPTIONS = ("description", "summary", "synopsis", "abstract", "excerpt", "subtitle")
_PAGES = (
    "webpage_url",
    "episode_url",
    "link",
    "url",
    "permalink",
    "canonical",
    "canonical_url",
    "source",
    "source_url",
)
_ARTWORK = ("artwork", "image", "episode_image", "cover", "cover_image", "featured_image", "hero_image", "thumbnail")
_AUDIO = (
    *("audio", "audio_url", "audio_file", "audio_link", "mp3", "mp3_url", "enclosure", "enclosure_url"),
    *("podcast_file", "media", "media_url", "media_file", "file"),
)
_YOUTUBE = ("youtube", "youtube_url", "youtube_link", "youtube_id", "youtube_video_id")
_VIMEO = ("vimeo", "vimeo_url", "vimeo_id")
_VIDEOS = ("video", "video_url", "video_link", "embed_url")
_ROLES = {"host": "host", "interviewer": "host", "guest": "guest", "interviewee": "guest", "artist": "host"}
_GROUPS = ("params", "extra", "metadata", "episode", "podcast")  # Hugo, Zola and others keep fields one level down.
_INNER = ("url", "src", "href", "path", "image", "name")

LONGEST_TITLE = 500
_LONGEST_DESCRIPTION = 20_000
_MOST_VALUES = 50
_NO_LETTER = re.compile(r"[\W_]")
_NO_TITLE = re.compile(
    r"(?:full |episode )?transcript(?:ion)?|(?:untitled|unknown)(?: document)?|document|default aegisub file"
    r"|(?:audio ?)?track ?\d*|new recording ?\d*",
    re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(r" ?; ?| (?:and|&) |(?<=\w), (?=\w+ \w)")
_FULL_NAME = re.compile(r"(?!(?i:speaker))[^\d_]{2,40} [^\d_]{2,40}")
_UNPLAYABLE = re.compile(r"https://cdn\.(?:eu\.)?assemblyai\.com/upload/")  # Only that service can open these.
_TIME = r"[\[(]?(\d{1,3}:\d\d(?::\d\d)?(?:\.\d{1,3})?)[\])]?"
_CHAPTER = re.compile(rf"[-*•]? ?{_TIME}(?: ?[-–—] ?{_TIME})?(?: ?[-–—:|])? (.{{1,200}})")
_CHAPTER_TIMED_LAST = re.compile(rf"[-*•]? ?(.{{1,200}}?)(?: ?[-–—:|])? {_TIME}")


class _Fields:
    def __init__(self, fields: Mapping[str, object]) -> None:
        own = _by_plain_name(fields)
        groups = [_by_plain_name(group) for name in _GROUPS if isinstance(group := own.get(name), dict)]
        for group in groups:
            group.pop("title", None)  # It may be the show's.
        self._levels = [own, *groups]

    def values(self, *names: str) -> list[Any]:
        keys = [name.replace("_", "") for name in names]
        return [level[key] for level in self._levels for key in keys if key in level]

    def texts(self, *names: str) -> list[str]:
        return [text for value in self.values(*names) for text in _texts(value) if text.strip()]

    def links(self, *names: str) -> list[str]:
        return [link for text in self.texts(*names) if (link := web_link(text, "")) and link.isprintable()]


def _by_plain_name(fields: Mapping[str, object]) -> dict[str, object]:
    return {_NO_LETTER.sub("", str(name)).lower(): value for name, value in fields.items()}


def _texts(value: object, depth: int = 2) -> Iterator[str]:
    """A value may be a text, a record that holds one, or a list of either."""
    if isinstance(value, str | date):
        yield str(value)
    elif isinstance(value, list) and depth:
        yield from (text for item in value[:_MOST_VALUES] for text in _texts(item, depth - 1))
    elif isinstance(value, dict) and depth:
        yield from _texts(next((value[key] for key in _INNER if key in value), None), 0)


def read_fields(named: Mapping[str, object]) -> Details:
    """A field that holds the wrong kind of thing, such as `published: true` or a relative link, is passed over."""
    fields = _Fields(named)
    titles = (title[:LONGEST_TITLE] for title in map(tidy, fields.texts(*TITLES)) if not _NO_TITLE.fullmatch(title))
    description = next(filter(None, map(as_description, fields.texts(*_DESCRIPTIONS))), None)
    video = next(filter(None, map(video_page, _video_links(fields))), None)
    pages = [link for link in fields.links(*_PAGES, *_VIDEOS) if not is_recording(link)]
    recordings = [*fields.links(*_AUDIO), *filter(is_recording, fields.links(*_VIDEOS, *_PAGES))]
    return Details(
        title=next(filter(None, titles), None),
        published=next(filter(None, map(_date, fields.texts(*DATES))), None),
        description=description,
        persons=_persons(fields),
        language=next(filter(None, (language_tag(tidy(text)) for text in fields.texts(*LANGUAGES))), None),
        chapters=_chapters(fields) or chapters_in(description or ""),
        link=next(iter(pages), video),
        artwork_url=next(iter(fields.links(*_ARTWORK, "images")), None),
        audio_url=next((link for link in recordings if not video_page(link) and not _UNPLAYABLE.match(link)), None),
        video_url=video,
    )


def as_description(text: str) -> str | None:
    lines = plain_text(text[: 5 * _LONGEST_DESCRIPTION].encode(errors="replace").decode()).split("\n")
    return "\n".join(filter(None, map(tidy, lines)))[:_LONGEST_DESCRIPTION] or None


def _date(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):  # Any year is believed here, unlike in a feed.
        moment = datetime.fromisoformat(text.strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return read_date(tidy(text))


def _video_links(fields: _Fields) -> Iterator[str]:
    """A field that is named for the site may hold a bare id."""
    yield from (f"youtu.be/{text}" if re.fullmatch(YOUTUBE_ID, text) else text for text in fields.texts(*_YOUTUBE))
    yield from (f"vimeo.com/{text}" if text.isdigit() else text for text in fields.texts(*_VIMEO))
    yield from fields.texts(*_VIDEOS, *_AUDIO, *_PAGES)


def _persons(fields: _Fields) -> tuple[Person, ...]:
    roles = {
        name.strip(): role
        for key, role in _ROLES.items()
        for text in fields.texts(key, f"{key}s")
        for name in _BETWEEN_NAMES.split(tidy(text[:LONGEST_TITLE]))
    }
    named = (tidy(text) for text in fields.texts("speakers") if _FULL_NAME.fullmatch(text))  # Not "Speaker 1".
    roles |= {name: "speaker" for name in named if name not in roles}
    return tuple(Person(name, role) for name, role in roles.items() if name)


def _chapters(fields: _Fields) -> tuple[Chapter, ...]:
    entries = next((value for value in fields.values("chapters", "chapter_marks") if isinstance(value, list)), [])
    return listed_chapters(entries) or chapters_in("\n".join(entry for entry in entries if isinstance(entry, str)))


def chapters_in(text: str) -> tuple[Chapter, ...]:
    """The list of chapters in a description: two or more lines, each with a title and a later time than the last."""
    lines = [tidy(line) for line in text.split("\n") if ":" in line]
    leading = [(found[1], found[3]) for line in lines if (found := _CHAPTER.fullmatch(line))]
    trailing = [(found[2], found[1]) for line in lines if (found := _CHAPTER_TIMED_LAST.fullmatch(line))]
    chapters = [chapter for entry in max(leading, trailing, key=len) for chapter in in_order([entry])]
    is_list = len(chapters) > 1 and all(before.start < after.start for before, after in pairwise(chapters))
    # "Doors at 18:30" and "Talk at 19:00" are no chapters.
    return tuple(chapters) if is_list and chapters[0].start < 10 * 60_000 else ()
