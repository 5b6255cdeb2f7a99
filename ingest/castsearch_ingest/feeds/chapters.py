"""A publisher's chapters: Podcasting 2.0 JSON, and Podlove Simple Chapters inside a feed or in a file."""

import json
from collections.abc import Iterable

from castsearch_ingest.encodings import decode
from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.dates import read_duration
from castsearch_ingest.feeds.nodes import Node, one_line
from castsearch_ingest.feeds.values import Chapter
from castsearch_ingest.xml import parse_xml

_STARTS = ("startTime", "start", "start_time", "time", "timestamp")
_TITLES = ("title", "name")


def read_chapters(data: bytes, charset: str | None = None) -> tuple[Chapter, ...]:
    text = decode(data, charset) or ""
    if text.lstrip().startswith("<"):
        root = Node(parse_xml(data, charset), base="")
        if not root.name.endswith("chapters"):
            raise BadInput("it is a web page or other markup, and not a chapters file")
        return podlove_chapters(root)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the chapters file is not valid JSON: {error}") from None
    entries = document.get("chapters") if isinstance(document, dict) else document
    if not isinstance(entries, list):
        raise BadInput('the chapters file has no "chapters" list')
    return listed_chapters(entries)


def listed_chapters(entries: Iterable[object]) -> tuple[Chapter, ...]:
    """From records with a start and a title. One with `"toc": false` only changes the artwork."""
    listed = [entry for entry in entries if isinstance(entry, dict) and entry.get("toc") is not False]
    return in_order((_first(entry, _STARTS), _first(entry, _TITLES)) for entry in listed)


def _first(entry: dict[str, object], keys: Iterable[str]) -> str:
    return next((str(entry[key]) for key in keys if isinstance(entry.get(key), str | int | float)), "")


def podlove_chapters(chapters: Node) -> tuple[Chapter, ...]:
    return in_order(
        (node.attribute("start"), node.attribute("title")) for node in chapters.all("psc:chapter", "chapter")
    )


def in_order(entries: Iterable[tuple[str, str]]) -> tuple[Chapter, ...]:
    """From pairs of start and title, as they were written."""
    titles = {read_duration(start): one_line(title) for start, title in entries if title.strip()}
    return tuple(Chapter(start, titles[start]) for start in sorted(start for start in titles if start is not None))
