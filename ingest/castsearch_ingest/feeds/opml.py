"""Lists of subscriptions, as podcast apps export and import them."""

from collections.abc import Iterable
from dataclasses import dataclass

from lxml import etree

from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.links import typed_address
from castsearch_ingest.feeds.nodes import Node, one_line
from castsearch_ingest.xml import parse_xml

MAX_FEEDS = 10_000
LARGEST_OPML = 20_000_000
SNIFFED_BYTES = 4_096  # How much of a file's start to give `is_opml`.


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    url: str


def is_opml(data: bytes) -> bool:
    """From the start of a file. Zero bytes are left out so that UTF-16 reads as ASCII does."""
    return b"<opml" in data[:4_096].replace(b"\0", b"").lower()


def read_opml(data: bytes, charset: str | None = None) -> list[Outline]:
    """Every feed once, from folders at any depth, but for those that are commented out.

    An address that cannot be fetched is kept, to be reported. So is that of an included list.
    """
    if len(data) > LARGEST_OPML:
        raise BadInput(f"it is larger than the limit of {LARGEST_OPML // 10**6} MB for an OPML file")
    root = Node(parse_xml(data, charset), base="")
    if root.name != "opml":
        raise BadInput("it is not an OPML file")
    outlines: dict[str, Outline] = {}
    for node in list(root.descendants("outline")):
        if node.attribute("iscomment").lower() == "true":
            node.element.clear()  # What lies under a comment is a comment too.
    for node in root.descendants("outline"):
        is_feed = node.attribute("type").lower() in ("rss", "atom", "link", "include")
        if url := typed_address(node.attribute("xmlurl") or (node.attribute("url") if is_feed else "")):
            outlines.setdefault(url, Outline(one_line(node.attribute("title") or node.attribute("text")), url))
    if not outlines:
        raise BadInput("the OPML file lists no feeds: no outline has an xmlUrl")
    if len(outlines) > MAX_FEEDS:
        raise BadInput(f"the OPML file lists more than the limit of {MAX_FEEDS:,} feeds")
    return list(outlines.values())


def write_opml(outlines: Iterable[Outline]) -> bytes:
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "Castsearch subscriptions"
    body = etree.SubElement(root, "body")
    for outline in outlines:
        title = "".join(filter(str.isprintable, outline.title))
        etree.SubElement(body, "outline", type="rss", text=title, title=title, xmlUrl=outline.url)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
