"""One RSS item or Atom entry."""

from dataclasses import replace

from castsearch_ingest.feeds.chapters import podlove_chapters
from castsearch_ingest.feeds.dates import read_date, read_duration
from castsearch_ingest.feeds.links import extension, file_name, web_link
from castsearch_ingest.feeds.nodes import Node, one_line
from castsearch_ingest.feeds.secrets import looks_like_token
from castsearch_ingest.feeds.values import Item, Person, TranscriptLink

_AUDIO_EXTENSIONS = {"mp3", "m4a", "m4b", "aac", "ogg", "oga", "opus", "flac", "wav", "wma", "aif", "aiff", "mp2"}
_VIDEO_EXTENSIONS = {"mp4", "m4v", "mov", "webm", "mkv", "ogv"}
_OTHER_EXTENSIONS = {"jpg", "jpeg", "png", "gif", "webp", "pdf", "zip", "epub", "torrent", "m3u8", "m3u", "swf"}
_VAGUE_TYPES = {"", "application/octet-stream", "binary/octet-stream", "application/ogg"}
# By what they can hold: word times and speakers, then cue times and speakers, then times alone, then words alone.
_TRANSCRIPT_FORMATS = (("json",), ("vtt",), ("srt", "subrip"), ("ttml", "xml"), ("html", "htm"))
_PODLOVE_CHAPTERS = "http://podlove.org/simple-chapters"


def read_item(node: Node, language: str | None, regulars: tuple[Person, ...]) -> Item:
    audio_url, audio_bytes = _recording(node, language)
    dates = node.all("pubdate", "atom:published", "atom:issued", "dc:date") or node.all("atom:updated")
    chapter_links = [link.own_link("href") for link in node.related(_PODLOVE_CHAPTERS)]
    item = Item(
        title=node.line("title", "atom:title", "itunes:title", "media:title", "media:group/media:title"),
        guid=node.text("guid", "atom:id") or None,
        published=next(filter(None, (read_date(date.own_text()) for date in dates)), None),
        description=node.prose(
            "content:encoded", "description", "atom:content", "atom:summary", "itunes:summary", "itunes:subtitle",
            "media:description", "media:group/media:description",
        ),
        link=page_link(node) or _permalink(node),
        audio_url=audio_url,
        audio_bytes=audio_bytes,
        duration=read_duration(node.text("itunes:duration")) or None,
        artwork_url=artwork(node),
        transcripts=_transcripts(node, language),
        chapters_url=node.link("podcast:chapters", attribute="url") or next(filter(None, chapter_links), None),
        chapters=next(map(podlove_chapters, node.all("psc:chapters")), ()),
        persons=persons(node) or regulars,
        blocked=says_yes(node.text("itunes:block")),
    )  # fmt: skip
    return item if item.title else replace(item, title=_title_from_file(audio_url or ""))


def _title_from_file(url: str) -> str:
    stem = file_name(url).rpartition(".")[0]
    return stem if stem and not looks_like_token(stem) else "Untitled"


def says_yes(text: str) -> bool:
    return text.lower() in ("yes", "true")


def page_link(node: Node) -> str | None:
    pages = [link for link in node.related("alternate") if link.attribute("type") in ("", "text/html")]
    return node.link("link") or next(filter(None, (page.own_link("href") for page in pages)), None)


def artwork(node: Node) -> str | None:
    return (
        node.link("itunes:image", "podcast:image", attribute="href")
        or node.link("image/url", "atom:logo", "atom:icon")
        or node.link("media:thumbnail", "media:group/media:thumbnail", attribute="url")
    )


def persons(node: Node) -> tuple[Person, ...]:
    named = [person for person in node.all("podcast:person") if person.own_text()]
    return tuple(Person(one_line(person.own_text()), person.attribute("role").lower() or "host") for person in named)


def _permalink(node: Node) -> str | None:
    for guid in node.all("guid"):
        # Many opaque ids omit isPermaLink="false", so only one that says "true" is taken as a relative link.
        if (flag := guid.attribute("ispermalink").lower()) != "false":
            return web_link(guid.own_text(), guid.base if flag == "true" else "")
    return None


def _recording(node: Node, language: str | None) -> tuple[str | None, int | None]:
    """The URL and size of the first audio, or else video, or else enclosure that does not say what it is.

    Other content, such as a dub or a commentary, is taken only where the episode has no recording of its own.
    """
    offers = [
        *((offer, offer.own_link("url")) for offer in node.all("enclosure")),
        *((offer, offer.own_link("href")) for offer in node.related("enclosure")),
        *((offer, offer.own_link("url")) for offer in node.all("media:content", "media:group/media:content")),
        *((offer, offer.link("podcast:source", attribute="uri")) for offer in node.all("podcast:alternateenclosure")),
    ]
    ranked = [(rank, offer, url) for offer, url in offers if url and (rank := _recording_rank(offer, url))]
    if not ranked:
        return None, None
    _, best, url = min(ranked, key=lambda entry: (_is_other_content(entry[1], language), entry[0]))
    size = best.attribute("length") or best.attribute("filesize")
    return url, int(size) if size.isdecimal() and len(size) < 12 else None


def _is_other_content(offer: Node, language: str | None) -> bool:
    """An `alternateEnclosure` belongs with the episode's own if it has no `rel`, or the `rel` "default"."""
    if offer.name != "podcast:alternateenclosure" or says_yes(offer.attribute("default")):
        return False
    spoken = offer.attribute("lang")
    is_dubbed = bool(spoken) and spoken[:2].lower() != (language or "")[:2].lower()
    return is_dubbed or offer.attribute("rel").lower() not in ("", "default")


def is_recording(url: str) -> bool:
    return extension(url) in _AUDIO_EXTENSIONS | _VIDEO_EXTENSIONS


def _recording_rank(offer: Node, url: str) -> int | None:
    declared, suffix = (offer.attribute("type") or offer.attribute("medium")).lower(), extension(url)
    if suffix in _OTHER_EXTENSIONS:
        return None
    if declared.startswith("audio") or suffix in _AUDIO_EXTENSIONS:
        return 1
    if declared.startswith("video") or suffix in _VIDEO_EXTENSIONS:
        return 2
    return 3 if declared in _VAGUE_TYPES and offer.name != "media:content" else None


def _transcripts(node: Node, language: str | None) -> tuple[TranscriptLink, ...]:
    """What was said comes before a translation of it; then the richer format comes first."""
    links = {
        url: TranscriptLink(url, link.attribute("type").lower(), link.attribute("language") or None)
        for link in node.all("podcast:transcript")
        if (url := link.own_link("url"))
    }

    def rank(link: TranscriptLink) -> tuple[bool, int]:
        is_translation = bool(language and link.language and link.language[:2].lower() != language[:2].lower())
        return is_translation, _format_rank(link)

    return tuple(sorted(links.values(), key=rank))


def _format_rank(link: TranscriptLink) -> int:
    ranks = (
        rank
        for hint in (link.type, extension(link.url))
        for rank, names in enumerate(_TRANSCRIPT_FORMATS)
        if any(name in hint for name in names)
    )
    return next(ranks, len(_TRANSCRIPT_FORMATS))
