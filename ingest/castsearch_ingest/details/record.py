"""The record of what is known about an episode. Every URL in it is absolute and http or https; every text is plain."""

from dataclasses import dataclass, fields
from datetime import datetime, time
from typing import Any

from castsearch_ingest.feeds.values import Chapter, Person


@dataclass(frozen=True, slots=True)
class Details:
    title: str | None = None
    published: datetime | None = None
    description: str | None = None
    persons: tuple[Person, ...] = ()
    language: str | None = None
    chapters: tuple[Chapter, ...] = ()
    link: str | None = None  # Its page.
    artwork_url: str | None = None
    audio_url: str | None = None  # A file to play, of audio or video.
    video_url: str | None = None  # Its page on YouTube or Vimeo.


NOTHING = Details()
_FIELDS = [field.name for field in fields(Details)]


def merge(*records: Details) -> Details:
    """Each field from the first record that has it. A later one may add the time of day to a bare date."""
    known: dict[str, Any] = {}
    for record in records:
        known = {name: value for name in _FIELDS if (value := getattr(record, name))} | known
        day, moment = known.get("published"), record.published
        if day and moment and day.time() == time.min and day.date() == moment.date():
            known["published"] = moment
    return Details(**known)
