"""The text of a PDF, without what the page adds to it: running heads, and the numbers of pages and lines."""

import io
import logging
import re
import unicodedata
from collections import Counter
from itertools import pairwise

from castsearch_ingest.errors import BadInput
from castsearch_ingest.spacing import tidy

LARGEST_CONTENT = 64 * 2**20  # Bytes that draw the pages, unpacked.

_EDGE = 3  # Lines at the top and foot of a page.
_PAGE_NUMBER = re.compile(r"[-–\[ ]*(?:page )?(\d{1,4})(?: ?(?:of|/) ?\d+)?[-–\] ]*", re.IGNORECASE)
_LINE_NUMBER = re.compile(r"(\d{1,4})(?: |$)")
_SPEECH = re.compile(r"\d:\d\d|[:：]\Z|\A[^:]{1,40}: .*[.?!]\Z|\A(?:[QA]\. .*|\w+[.?!])\Z")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BROKEN_WORD = re.compile(r"\b([^\W\d]+)[-\xad]\n(?=([^\W\dA-Z]+))")
_FEWEST_NUMBERED_LINES = 8
_FEWEST_CHARACTERS_ON_A_SCAN = 100  # A page. Less is a stamp or a page number that was added to the picture.


def pdf_text(data: bytes) -> str:
    pages = [[line for line in map(tidy, page.replace("\xad\n", "-\n").split("\n")) if line] for page in _pages(data)]
    lines = [line for page in _without_running_heads(pages) for line in page]
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), "\n".join(_unnumbered(lines)))
    words = set(re.findall(r"\w+", text.lower()))
    # A hyphen at the end of a line is the typesetter's if the whole word occurs elsewhere.
    return _BROKEN_WORD.sub(lambda cut: cut[1] if (cut[1] + cut[2]).lower() in words else f"{cut[1]}-", text)


def _pages(data: bytes) -> list[str]:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError, LimitReachedError

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It remarks on every slip that it mends.
    too_large = f"unpacked, it is larger than the limit of {LARGEST_CONTENT // 2**20} MB for a PDF"
    try:
        pages, size = PdfReader(io.BytesIO(data)).pages, 0
        for page in pages:
            content = page.get_contents()
            if (size := size + (0 if content is None else len(content.get_data()))) > LARGEST_CONTENT:
                raise LimitReachedError
        texts = [page.extract_text() for page in pages]
        is_sparse = sum(len(text.strip()) for text in texts) < _FEWEST_CHARACTERS_ON_A_SCAN * len(texts)
        is_scan = not "".join(texts).strip() or (
            is_sparse and sum(bool(page.images) for page in pages) * 2 > len(texts)
        )
    except FileNotDecryptedError as error:
        raise BadInput("it is a PDF that needs a password; save a copy without one") from error
    except LimitReachedError as error:
        raise BadInput(too_large) from error
    except Exception as error:  # A damaged file makes the library raise nearly anything.
        raise BadInput("it is a PDF, but is damaged or cut short") from error
    if is_scan:
        raise BadInput("it is a scanned PDF, with pictures of pages but no text; run it through OCR, such as OCRmyPDF")
    return texts


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """A running head stands at the edge of most pages, the same but for its numbers, and nowhere else."""
    edges = Counter(shape for page in pages for shape in set(map(_shape, page[:_EDGE] + page[-_EDGE:])))
    inside = {_shape(line) for page in pages for line in page[_EDGE:-_EDGE]}
    heads = {shape for shape, count in edges.items() if count > max(1, len(pages) * 0.4) and shape not in inside}
    return [
        [
            line
            for place, line in enumerate(page)
            if (_shape(line) not in heads or _SPEECH.search(line))
            and not (place in (0, len(page) - 1) and _is_page_number(line, len(pages)))
        ]
        for page in pages
    ]


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def _is_page_number(line: str, pages: int) -> bool:
    found = _PAGE_NUMBER.fullmatch(line)
    return bool(found and int(found[1]) <= pages)


def _unnumbered(lines: list[str]) -> list[str]:
    """Court reporters and researchers number every line."""
    numbers = [int(found[1]) for line in lines if (found := _LINE_NUMBER.match(line))]
    counting = sum(after == before + 1 for before, after in pairwise(numbers))
    if counting < max(_FEWEST_NUMBERED_LINES, len(lines) * 0.4):
        return lines
    return list(filter(None, (line[found.end() :] if (found := _LINE_NUMBER.match(line)) else line for line in lines)))
