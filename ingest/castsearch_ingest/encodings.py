"""Bytes as text, whatever ordinary encoding they were saved in."""

# Rarer encodings are left out, since on a short file they win by chance.
_ORDINARY = [
    *("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "koi8-r", "cp874", "cp932", "euc-jp", "gb18030"),
    *("big5", "cp949", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "ascii", "utf-8"),
]


def decode(data: bytes, charset: str | None = None) -> str | None:
    """Return the text, or None when it is not text. `charset` is what a server stated."""
    text = data.decode(errors="replace")
    # Every detector rules out UTF-8 at one cut character, so it is believed while most of its characters are whole.
    if "\0" not in text and 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
        return text.lstrip("\ufeff")

    import chardet
    from w3lib.encoding import html_body_declared_encoding, html_to_unicode, resolve_encoding

    if (stated := html_body_declared_encoding(data) or resolve_encoding(charset or "")) and "utf" not in stated:
        return html_to_unicode(f"text/plain; charset={stated}", data)[1]
    encoding = chardet.detect(data, include_encodings=_ORDINARY, max_bytes=len(data))["encoding"]
    return encoding and data.decode(encoding, errors="replace").lstrip("\ufeff")
