"""XML from strangers: parsed within limits, and mended where publishers commonly slip."""

import re
from typing import TypeAlias

from lxml import etree

from castsearch_ingest.encodings import decode
from castsearch_ingest.errors import BadInput
from castsearch_ingest.xml_mending import mend

Element: TypeAlias = etree._Element

# libxml2 enforces these while it parses.
LIMITS = "256 levels of nesting, 10 MB in one piece of text, and entities that expand a document five-fold"


def parse_xml(data: bytes, charset: str | None = None) -> Element:
    """The root element, without comments. No DTD, file or address that the document names is ever opened.

    A prefix that the document forgot to declare stays in the tag: `itunes:duration`.
    """
    try:
        return etree.fromstring(data, _parser(recover=False))
    except etree.XMLSyntaxError as error:
        if "depth" not in error.msg:  # Tags that were never closed look like depth, until they are mended.
            _refuse_past_limits(error.code, error.msg)
        return _parse_mended(mend(decode(data, charset) or ""), complaint=error.msg)


def _parser(*, recover: bool) -> etree.XMLParser:
    return etree.XMLParser(
        recover=recover, resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )


def _parse_mended(text: str, complaint: str) -> Element:
    parser = _parser(recover=True)
    try:
        root = etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        root = None
    for entry in parser.error_log:
        _refuse_past_limits(entry.type, entry.message)
    if root is None:
        raise BadInput(f"not XML: {complaint}")
    return root


def _refuse_past_limits(code: int, message: str) -> None:
    past_a_limit = re.search("XML_PARSE_HUGE|amplification|entity nesting", message)
    if past_a_limit or code == etree.ErrorTypes.ERR_ENTITY_LOOP:
        raise BadInput(f"the XML is past the limits of {LIMITS}")
