"""Bytes as text, whatever ordinary encoding they were saved in."""

import codecs
import re
from contextlib import suppress

# Rarer encodings are left out, since on a short file they win by chance.
_ORDINARY = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "koi8-r", "cp874"),
    *(
        "cp1250",
        "cp1251",
        "cp1252",
        "cp1253",
        "cp1254",
        "cp1255",
        "cp1256",
        "cp932",
        "euc-jp",
        "gb18030",
        "big5",
        "cp949",
    ),
]
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_DECLARED = re.compile(rb"<(?:\?xml|meta)\s[^<>]*(?:encoding|charset)\s*=\s*[\"']?(?!utf)([\w-]+)", re.IGNORECASE)
_DECLARED_WITHIN = 1024
# Browsers read each of these labels as its superset (WHATWG Encoding, 4.2).
_SUPERSETS = {"iso8859-1": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949"}


def decode(data: bytes, charset: str | None = None) -> str | None:
    """The text, or None when it is not text. `charset` is what a server stated.

    A BOM decides. Then UTF-8, which WebVTT, JSON and XML prescribe, a declaration in the file and `charset` are each
    believed unless the bytes belie them. Only then does chardet guess, since one cut character makes it rule out UTF-8.
    """
    encoding = next((encoding for bom, encoding in _BOMS.items() if data.startswith(bom)), None)
    if not encoding:
        declared = _DECLARED.search(data, 0, _DECLARED_WITHIN)
        for stated in filter(None, ("utf-8", declared and declared[1].decode(), charset)):
            if (text := _unless_belied(data, stated)) is not None:
                return text
        import chardet

        encoding = chardet.detect(data, include_encodings=_ORDINARY, max_bytes=len(data))["encoding"]
    return encoding and data.decode(encoding, errors="replace").lstrip("\ufeff")


def _unless_belied(data: bytes, encoding: str) -> str | None:
    """The text, unless more of its non-ASCII characters are broken than whole."""
    with suppress(LookupError, ValueError):  # A label that names no encoding of text.
        text = data.decode(_SUPERSETS.get(codecs.lookup(encoding).name, encoding), errors="replace")
        broken = text.count("\ufffd")
        if "\0" not in text and (not broken or 2 * broken <= len(text) - len(text.encode("ascii", "ignore"))):
            return text
    return None
