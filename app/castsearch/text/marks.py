"""Record what lower-casing and splitting lose of each word: its capitals, and the punctuation after it."""

import zlib

import regex

from castsearch.text.words import find_words, lower

# A word's marks are these bits of one byte.
CAPITAL = 1  # It starts with one.
CAPITALS = 2  # It is written in them: IT, US.
DOTTED = 4  # A dot belongs to it: .NET
JOINED = 8  # A hyphen or dot ties it to the next: Wi-Fi, U.S.
PAUSE = 16  # Other punctuation follows.
SENTENCE_END = 32
TURN_END = 64  # No phrase runs on past it.
DOUBTED = 128  # The recogniser was unsure of it.

_JOINERS = ("-", "‐", "‑", ".")
_SENTENCE_END = regex.compile(r"[.?!…:。？！؟]")
_LONGEST_ACRONYM = 6


def marked_words(text: str) -> tuple[list[str], bytes]:
    """Return the words of a text in lower case, and a byte of marks for each."""
    if text.isascii() and text.isalpha() and text.islower():
        return [lower(text)], b"\0"
    found, marks = list(find_words(text)), bytearray()
    for at, (word, start, end) in enumerate(found):
        is_last = at + 1 == len(found)
        after = text[end : None if is_last else found[at + 1][1]]
        is_acronym = word.isupper() and word.isalpha() and 1 < len(word) <= _LONGEST_ACRONYM
        is_dotted = text[start - 1 : start] == "." and (is_acronym or start == 1) and text[start - 2 : start] != ".."
        mark = CAPITAL * word[0].isupper() | CAPITALS * is_acronym | DOTTED * (is_dotted and word.isalpha())
        if after in _JOINERS and not is_last:
            mark |= JOINED
        elif after.strip():
            mark |= SENTENCE_END if _SENTENCE_END.search(after) else PAUSE
        marks.append(mark)
    return [lower(word) for word, _, _ in found], bytes(marks)


def doubt_key(before: str, word: str) -> int:
    """Name a word by itself and the one before it, which still holds when the text around them is corrected."""
    return zlib.crc32(f"{before} {word}".encode(errors="replace"))
