"""Rewrite almost-XML as XML. A parser's own recovery drops a bare `&`, and nests all that follows an unclosed tag."""

import re
from collections import Counter
from html.entities import html5

from castsearch_ingest.errors import BadInput

_XML_ENTITIES = {"amp", "lt", "gt", "quot", "apos"}
_VOID_IN_HTML = {"br", "hr", "img", "wbr", "input", "col", "area"}
_ENDED_BY_THE_NEXT = {"p", "li", "dt", "dd", "tr", "td"}  # HTML lets their end tags be left out.
_NAME = r"[^\W\d][\w.:-]*+"

_DECLARATION = re.compile(r"\A.{0,2000}?<\?xml\s[^>]*>", re.DOTALL)  # With whatever a server printed before it.
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DECLARED_ENTITY = re.compile(r"<!ENTITY\s+(\w+)")
_EXTERNAL_ENTITY = re.compile(r"<!ENTITY\s[^>\"']{1,100}\s(SYSTEM|PUBLIC)\s")
_AMPERSAND = re.compile(r"&(?!#\d+;|#x[0-9a-fA-F]+;)(?:(\w{1,40});)?")
_ATTRIBUTE = re.compile(rf"(?<![\w.:-])({_NAME})\s*+=\s*+(?:\"([^\"]*)\"|'([^']*)'|(\S+))")
_TOKEN = re.compile(
    r"(?P<verbatim><!\[CDATA\[.*?(?:\]\]>|\Z)|<!DOCTYPE[^\[>]*+(?:\[.*?(?:\]\s*>|\Z)|>|\Z))"
    r"|(?P<aside><!--.*?(?:-->|\Z)|<\?[^<>]*>)"
    rf"|<(?P<end>/?)(?P<name>{_NAME})(?P<attributes>(?:=\s*+\"[^\"]{{0,8000}}+\"|[^<>]){{0,10000}}+)>"
    r"|<?[^<]*",
    re.DOTALL,
)


def mend(text: str) -> str:
    if _EXTERNAL_ENTITY.search(text):
        raise BadInput("the XML declares an entity held in another file, which is not allowed")
    text = _CONTROL_CHARACTERS.sub("", _DECLARATION.sub("", text, count=1))
    mender = _Mender(_XML_ENTITIES | set(_DECLARED_ENTITY.findall(text)))
    pieces = []
    for token in _TOKEN.finditer(text):
        pieces.append(mender.mended(token))
        if token["name"] and not mender.open_tags:
            return "".join(pieces).lstrip()  # Whatever follows the outermost element is a server's afterthought.
    if mender.open_tags and text.lstrip().startswith("<"):  # Half a download must not pass for the whole.
        raise BadInput("the XML is cut short: its outermost element never ends")
    return ""


class _Mender:
    def __init__(self, entities: set[str]) -> None:
        self._entities = entities
        self.open_tags: list[str] = []
        self._open_counts: Counter[str] = Counter()

    def mended(self, token: re.Match[str]) -> str:
        if token["name"]:
            return self._end(token["name"]) if token["end"] else self._start(token["name"], token["attributes"])
        return "" if token["aside"] else token["verbatim"] or self._escaped(token[0])

    def _start(self, name: str, attributes: str) -> str:
        values = {key: "".join(value) for key, *value in _ATTRIBUTE.findall(attributes.removesuffix("/"))}
        written = "".join(f' {key}="{self._escaped(value)}"' for key, value in values.items())
        if attributes.endswith("/") or name.lower() in _VOID_IN_HTML:
            return f"<{name}{written}/>"
        ended = self._end(name) if name.lower() in _ENDED_BY_THE_NEXT else ""
        self.open_tags.append(name)
        self._open_counts[name.lower()] += 1
        return f"{ended}<{name}{written}>"

    def _end(self, name: str) -> str:
        """It also ends whatever was left open inside it. One that ends nothing is dropped."""
        ended, open_before = [], self._open_counts[name.lower()]
        while open_before and self._open_counts[name.lower()] == open_before:
            ended.append(self.open_tags.pop())
            self._open_counts[ended[-1].lower()] -= 1
        return "".join(f"</{tag}>" for tag in ended)

    def _escaped(self, text: str) -> str:
        return _AMPERSAND.sub(self._entity, text).replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")

    def _entity(self, found: re.Match[str]) -> str:
        if found[1] in self._entities:
            return found[0]
        if characters := html5.get(f"{found[1]};"):
            return "".join(f"&#{ord(character)};" for character in characters)
        return f"&amp;{found[0][1:]}"
