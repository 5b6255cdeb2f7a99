"""RSS 0.9 to 2.0, RSS 1.0 and Atom."""

from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.items import artwork, page_link, persons, read_item, says_yes
from castsearch_ingest.feeds.nodes import Node
from castsearch_ingest.feeds.values import Feed
from castsearch_ingest.xml import parse_xml

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_feed(data: bytes, url: str, charset: str | None = None) -> Feed:
    """`url` is where it came from: the base for relative links."""
    root = Node(parse_xml(data, charset), url)
    if new_url := root.link("redirect/newlocation", "newlocation"):
        return Feed(title="", new_url=new_url)
    channel = _channel(root)
    language = channel.text("language", "dc:language") or channel.element.get(_XML_LANG)
    regulars = persons(channel)
    return Feed(
        title=channel.line("title", "atom:title", "itunes:title"),
        items=tuple(read_item(node, language, regulars) for node in root.descendants("item", "atom:entry")),
        description=channel.prose("description", "itunes:summary", "atom:subtitle", "itunes:subtitle"),
        link=page_link(channel),
        language=language,
        artwork_url=artwork(channel),
        blocked=_is_blocked(channel),
        new_url=channel.link("itunes:new-feed-url"),
        older_pages=tuple(filter(None, (link.own_link("href") for link in channel.related("next", "prev-archive")))),
    )


def _channel(root: Node) -> Node:
    if root.name == "atom:feed":
        return root
    if root.name in ("rss", "rdf:rdf") and (channels := root.all("channel")):
        return channels[0]
    raise BadInput(f"it is XML with the root <{root.name[:40]}> and no channel")


def _is_blocked(channel: Node) -> bool:
    """A `podcast:block` with an id keeps the show off that one platform only."""
    blocks = channel.all("itunes:block", "podcast:block")
    return any(says_yes(block.own_text()) and not block.attribute("id") for block in blocks)
