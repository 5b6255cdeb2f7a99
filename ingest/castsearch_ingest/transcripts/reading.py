"""From bytes to a transcript: the content decides which reader is used."""

import re
from collections.abc import Collection

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.details.fields import read_fields
from castsearch_ingest.details.record import merge
from castsearch_ingest.encodings import decode
from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts.formats import ass, captions, lrc, markdown, nist, table, tiers
from castsearch_ingest.transcripts.formats.json_formats import read_json
from castsearch_ingest.transcripts.formats.ohms import read_ohms
from castsearch_ingest.transcripts.formats.pdf import pdf_text
from castsearch_ingest.transcripts.formats.podlove import read_podlove
from castsearch_ingest.transcripts.formats.ttml import read_ttml
from castsearch_ingest.transcripts.formats.web_page import read_web_page
from castsearch_ingest.transcripts.formats.word import docx_text, rtf_text
from castsearch_ingest.transcripts.formats.youtube import read_srv
from castsearch_ingest.transcripts.front_matter import split_front_matter
from castsearch_ingest.transcripts.kinds import NotATranscript, UnknownFormat
from castsearch_ingest.transcripts.speakers import carry_forward, speaker_name
from castsearch_ingest.transcripts.text.headings import read_written
from castsearch_ingest.xml import parse_xml

LARGEST_TRANSCRIPT = 64 * 2**20  # Bytes. A day of speech in the wordiest JSON takes about 50 MB.

_SNIFFED = 20_000
# "{laughs} Well" and "[Music]" are text, and so is a site generator's "{{< video >}}".
_JSON = re.compile(r"\s*(?://.*\s*)*+(?:\{(?![{%]|\w[\w ]{0,30}\}\s*\w)|\[\s*(?:[{\]]|\[\s*[\[{]|\Z))")
_LINE_END = re.compile(r"\r\r\n|\r\n?")
_COLOUR = re.compile(rb"\x1b\[[\d;]*m")  # It was saved from a terminal.
_CODE_FENCE = re.compile(r"\s*```\w*\n")  # It was copied from a chat.
_PROLOGUE = r"\s*(?:(?:<\?[^>]*>|<!--(?:[^-]|-(?!->))*-->)\s*)*+"
_HTML = re.compile(
    _PROLOGUE + r"<(?:!doctype html|html|head|body|meta|title|link|style|script|cite|time|p|div|h[1-6]|section|article"
    r"|main|span|table|ul|ol|dl|pre|b|strong|br)[\s>/]",
    re.IGNORECASE,
)
_XML_ROOTS = "tt|transcripts?|timedtext|ROOT|ANNOTATION_DOCUMENT|rss|feed|opml|chapters|RDF"
_XML = re.compile(_PROLOGUE + rf"<(?:!DOCTYPE|(?:\w+:)?(?:{_XML_ROOTS})[\s>/]|\w+ xmlns)|\s*<\?xml")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_RTTM = re.compile(r"\s*(?:SPEAKER|SPKR-INFO) .* <NA>")
_OLD_WORD = b"\xd0\xcf\x11\xe0"
_DOWNLOAD_ARCHIVE = re.compile(r"(?:(?:youtube|vimeo|soundcloud|twitchvod) [\w-]+\n)+\Z")
_DECLARED_STRUCTURED = re.compile(r"(?:[./-](?:vtt|srt|subrip|json|ttml))\b", re.IGNORECASE)
_DECLARED_MARKDOWN = re.compile(r"[./](?:md|markdown)\b", re.IGNORECASE)
_OTHER_XML = {
    "rss": "a feed",
    "feed": "a feed",
    "RDF": "a feed",
    "opml": "a list of feeds",
    "chapters": "a list of chapters",
}


def read_transcript(data: bytes, hint: str = "", charset: str | None = None) -> Transcript:
    """Raises BadInput, with the cause, unless there are words to return.

    `hint` is a file name or a media type, and `charset` the encoding that a server stated.
    """
    if len(data) > LARGEST_TRANSCRIPT:
        raise BadInput(f"it is larger than the limit of {LARGEST_TRANSCRIPT // 2**20} MB for a transcript")
    text, headings = _text_of(data, charset)
    fields, text = split_front_matter(_cleaned(text))
    transcript = _read(text, hint, headings)
    cues = carry_forward([Cue("", speaker=speaker_name(fields.get("speaker"))), *transcript.cues])
    if not any(character.isalnum() for cue in cues for character in cue.text):
        raise BadInput("it holds no words")
    stated = read_fields(fields)
    return Transcript(cues, merge(stated, transcript.details), stated)


def _text_of(data: bytes, charset: str | None) -> tuple[str, Collection[str]]:
    """The text, and those of its lines that a word processor marks as headings."""
    if data.startswith(b"PK\x03\x04"):
        return docx_text(data)
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return pdf_text(data), ()
    if data.startswith(b"{\\rtf"):
        return rtf_text(data), ()
    if data.startswith(_OLD_WORD):
        raise BadInput("it is in Word's old format, or needs a password; save the transcript as DOCX or text")
    text = decode(_COLOUR.sub(b"", data), charset)
    if text is None:
        raise BadInput("it is not text")
    return text, ()


def _cleaned(text: str) -> str:
    text = (_LINE_END.sub("\n", text) if "\r" in text else text).replace("\xa0", " ")
    fenced = _CODE_FENCE.match(text)
    return text[fenced.end() :].rstrip().removesuffix("```") if fenced else text


def _read(text: str, hint: str, headings: Collection[str]) -> Transcript:
    head = text[:_SNIFFED]
    if _JSON.match(head):
        return read_json(text)
    if _HTML.match(head):
        return _read_html(_XML_DECLARATION.sub("", text), hint)
    if _XML.match(head):
        return _read_xml(_XML_DECLARATION.sub("", text))
    if tiers.TEXTGRID.match(head):
        return tiers.read_textgrid(text)
    if ass.SIGNS.search(head):
        return ass.read_ass(text)
    if lrc.is_lrc(head):
        return lrc.read_lrc(text)
    if captions.are_captions(head):
        return captions.read_captions(text)
    if _RTTM.match(head):
        raise NotATranscript("it is RTTM, which has speakers' times but no words")
    if _DOWNLOAD_ARCHIVE.match(text):
        raise NotATranscript("it is yt-dlp's list of what it has downloaded")
    if nist.is_ctm(head):
        return nist.read_ctm(text)
    if nist.is_stm(head):
        return nist.read_stm(text)
    if header := table.find_header(head):
        return table.read_table(text, header)
    if _DECLARED_MARKDOWN.search(hint) or markdown.SIGNS.search(head):
        return markdown.read_markdown(text)
    return read_written(text, headings)


def _read_html(text: str, hint: str) -> Transcript:
    transcript = read_web_page(text)
    if _DECLARED_STRUCTURED.search(hint) and not any(cue.speaker or cue.start is not None for cue in transcript.cues):
        raise BadInput("it is a web page with no speakers or times, not the transcript it is named as")
    return transcript


def _read_xml(text: str) -> Transcript:
    root = parse_xml(text.strip().encode())
    name = str(root.tag).rpartition("}")[2]
    if name == "tt":
        return read_ttml(root)
    if name == "transcripts":
        return read_podlove(root)
    if name == "timedtext" or (name == "transcript" and root.find("text[@start]") is not None):
        return read_srv(root)
    if name == "ROOT" and root.find("{*}record") is not None:
        return read_ohms(root)
    if name == "ANNOTATION_DOCUMENT":
        return tiers.read_elan(root)
    if name in _OTHER_XML:
        raise NotATranscript(f"it is {_OTHER_XML[name]}, not a transcript")
    raise UnknownFormat(f"it is XML with the root <{name[:40]}>, which is no transcript format that Castsearch knows")
