"""Turn what is known about an episode into its columns, with no secret left in what visitors see."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from castsearch.store.shows import Show
from castsearch.text.languages import language_code
from castsearch_ingest.details.languages import detect_language
from castsearch_ingest.details.record import Details
from castsearch_ingest.feeds.concealment import Concealer
from castsearch_ingest.segments import Segment

OWN_FILES = Concealer(secrets=frozenset(), closed=False)  # A link is secret where it declares a credential.


def columns_of(details: Details, concealer: Concealer = OWN_FILES) -> dict[str, Any]:
    """Return every column but the language, which depends on the show's."""
    return {
        "title": concealer.text(details.title or "Untitled"),
        "published": details.published,
        "description": concealer.text(details.description or "") or None,
        "link": concealer.link(details.link),
        "artwork_url": concealer.link(details.artwork_url),
        "video_url": details.video_url,
        "audio_url": details.audio_url,
        "audio_is_secret": concealer.audio_is_secret(details.audio_url),
        "people": [asdict(person) for person in details.persons] or None,
        "publisher_chapters": [asdict(chapter) for chapter in details.chapters] or None,
    }


def language_columns(
    show: Show, stated: str | None, segments: Sequence[Segment], given: str | None = None
) -> dict[str, Any]:
    """The owner's word comes first, then the source's, then the show's, and last a guess from the text."""
    known = given or (None if "language" in show.edited else language_code(stated))
    guess = None if known or show.language else language_code(detect_language([part.text for part in segments]))
    return {"language": guess or (None if known == show.language else known), "language_is_guess": guess is not None}
