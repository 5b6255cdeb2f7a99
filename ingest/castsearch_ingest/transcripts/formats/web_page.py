"""Podcasting 2.0 HTML, with its cite, time and p elements, and pages whose text reads as a plain transcript."""

import re
from collections.abc import Iterator

import lxml.html
from lxml import etree

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.details.fields import read_fields
from castsearch_ingest.details.record import merge
from castsearch_ingest.errors import BadInput
from castsearch_ingest.spacing import tidy
from castsearch_ingest.transcripts.clock import CLOCK, milliseconds, stamp
from castsearch_ingest.transcripts.formats.noscribe import is_noscribe, read_noscribe
from castsearch_ingest.transcripts.front_matter import described
from castsearch_ingest.transcripts.speakers import speaker_name
from castsearch_ingest.transcripts.text.headings import read_written

_NOT_SPEECH = (
    *("head", "title", "script", "style", "nav", "footer", "noscript", "template", "svg", "button", "select"),
    *("rt", "rp"),
)
_HEADINGS = [f"h{level}" for level in range(1, 7)]
_BLOCKS = {"p", "div", "br", "li", "tr", "dt", "dd", "section", "article", "blockquote", "pre", "hr", *_HEADINGS}
# Each field, and the meta element that holds it.
_META = {
    "description": ("description", "og:description"),
    "date": ("article:published_time", "date", "dc.date"),
    "link": ("og:url",),
    "image": ("og:image",),
    "audio": ("og:audio",),
    "video": ("og:video", "og:video:url"),
}
_TIME = re.compile(rf"[\[(]?({CLOCK})[\])]?")
_ERROR_PAGE = re.compile(
    r"\b(?:[45]\d\d|error|not found|forbidden|denied|unavailable|just a moment|(?:log|sign) ?in)\b", re.IGNORECASE
)
_LONGEST_ERROR_PAGE = 1500


def read_web_page(text: str) -> Transcript:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    page = etree.fromstring(text.encode(), parser)
    if page is None:
        return Transcript([])
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise BadInput("the HTML is past the limit of 256 nested elements, or of 10 MB in one element")
    fields = _fields(page)
    heading = f"{page.findtext('.//title') or ''} {page.findtext('.//h1') or ''}"
    etree.strip_elements(page, *_NOT_SPEECH, with_tail=False)
    if is_noscribe(page):
        return described(read_noscribe(page), fields)
    if any(map(_opens_turn, page.iter("cite"))):
        for element in [each for each in page.iter(*_HEADINGS) if not each.xpath(".//cite | .//time")]:
            element.clear(keep_tail=True)
        return described(list(_blocks(page)), fields)
    paragraphs = (cue.text if cue.start is None else f"[{stamp(cue.start)}]" for cue in _blocks(page))
    written = read_written("\n\n".join(paragraphs), {tidy(each.text_content()) for each in page.iter(*_HEADINGS)})
    cues = written.cues
    is_bare = not any(cue.speaker or cue.start is not None for cue in cues)
    if is_bare and sum(len(cue.text) for cue in cues) < _LONGEST_ERROR_PAGE and _ERROR_PAGE.search(heading):
        raise BadInput("it is an error or sign-in page, not a transcript")
    return Transcript(cues, merge(read_fields(fields), written.details))


def _fields(page: lxml.html.HtmlElement) -> dict[str, object]:
    meta = {each.get("name", each.get("property", "")).lower(): each.get("content") for each in page.iter("meta")}
    fields: dict[str, object] = {field: [meta.get(name) for name in names] for field, names in _META.items()}
    return fields | {
        "title": [page.findtext(".//title"), page.xpath("string(//h1)")],
        "language": page.get("lang"),
        "media": page.xpath("//audio/@src | //audio/source/@src"),
    }


def _opens_turn(cite: lxml.html.HtmlElement) -> bool:
    """Inside running text, a cite element names a book or a film."""
    return cite.getparent().tag != "p" or not (cite.getparent().text or "").strip()


def _blocks(page: lxml.html.HtmlElement) -> Iterator[Cue]:
    pieces: list[str] = []
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        mark = _mark(element) if event == "start" else None
        if mark or element.tag in _BLOCKS:
            block = "".join(pieces)
            yield Cue(block if element.tag == "pre" else tidy(block).removeprefix(":").strip())
            pieces = []
        if mark:
            yield mark
            walk.skip_subtree()
        else:
            pieces += ((element.text if event == "start" else element.tail) or "", " " if element.tag == "td" else "")
    yield Cue(tidy("".join(pieces)))


def _mark(element: lxml.html.HtmlElement) -> Cue | None:
    if element.tag == "cite" and _opens_turn(element):
        return Cue("", speaker=speaker_name(element.text_content().strip().removesuffix(":")))
    if element.tag == "time" and (time := _TIME.fullmatch(element.text_content().strip())):
        return Cue("", milliseconds(time[1]))
    return None
