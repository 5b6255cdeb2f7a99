"""The text of Word's documents: DOCX and RTF."""

import io
import re
import zipfile
from typing import Any

from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.markup import parse_html
from castsearch_ingest.spacing import tidy

LARGEST_PART = 32 * 2**20  # Bytes of XML, unpacked. Ten hours of speech take about 5 MB.

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_STYLES = "p[style-name='Title'] => h1:fresh"
_NOTES = "//li[starts-with(@id, 'footnote-') or starts-with(@id, 'endnote-')] | //sup[a[contains(@id, 'note-ref-')]]"
_CONTENTS = "//p[a[starts-with(@href, '#_Toc')]]"


def docx_text(data: bytes) -> tuple[str, set[str]]:
    """A line for each paragraph or row of a table; and the lines that are headings. Notes and comments are left out."""
    page = parse_html(_as_html(data).encode(), "utf-8")
    if page is None:
        return "", set()
    for element in page.xpath(f"{_NOTES} | {_CONTENTS}"):
        element.clear(keep_tail=True)
    for row in reversed(list(page.iter("tr"))):
        cells = [" ".join(_text(cell).split()) for cell in row]
        row.clear()
        row.text = "\t".join(cells)
    headings = {tidy("".join(heading.itertext())) for heading in page.iter(*_HEADINGS)}
    return _text(page), headings


def _as_html(data: bytes) -> str:
    import mammoth

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()  # No part unpacks to more than the size that it states.
        if not any(part.filename.startswith("word/") for part in parts):
            raise BadInput("it is a zip file, or a document that is not Word's; save the transcript as DOCX or text")
        if any(part.file_size > LARGEST_PART for part in parts):
            raise BadInput(f"unpacked, it is larger than the limit of {LARGEST_PART // 2**20} MB for a Word document")
        options = {"convert_image": lambda _: [], "include_embedded_style_map": False, "ignore_empty_paragraphs": False}
        return mammoth.convert_to_html(io.BytesIO(data), style_map=_STYLES, **options).value
    except BadInput:
        raise
    except Exception as error:  # The library has no error of its own.
        raise BadInput("it is a Word document or zip file, but is damaged or cut short") from error


def _text(element: Any) -> str:
    inner = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    if element.tag in _HEADINGS:
        return f"\n{inner}\n\n"
    return f"{inner}\n" if element.tag in ("p", "br", "li", "tr") else inner


def rtf_text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    page = re.search(rb"\\ansicpg(\d+)", data[:1000])
    encoding = f"cp{page[1].decode()}" if page else "cp1252"
    try:
        text = rtf_to_text(data.decode(encoding, errors="replace"), encoding, errors="replace")
    except (LookupError, ValueError, OverflowError) as error:
        raise BadInput("it is an RTF document, but is damaged") from error
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes an emoji in two halves.
