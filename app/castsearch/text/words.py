"""Text becomes words, and a word becomes the forms that the index holds."""

import bisect
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile

import regex

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u00ad]--{_UNSPACED}--[ʼ]]"
_APOSTROPHES = "'’‘ʼ`´"
_WORD = regex.compile(
    # Scripts without spaces are indexed as overlapping pairs. A space between two such characters is only a cue's edge.
    rf"(?P<pair>{_UNSPACED})(?=\s?(?P<second>{_UNSPACED}))?"
    # An elided article, as in l'eau, is a word of its own.
    rf"|(?i:[cdjlmnst]|qu|[dns]?[aeu]ll|un|(?:jus|lors|puis)qu)(?=[{_APOSTROPHES}](?i:[aeiouyhà-ü]))"
    rf"|[A-Za-z](?:\+\+|\#)(?!{_LETTER})"
    rf"|{_LETTER}+(?:(?:[{_APOSTROPHES}]|(?<=\d)[.,](?=\d)){_LETTER}+)*",
    regex.V1,
)
_UNSPACED_CHARACTER = regex.compile(_UNSPACED, regex.V1)
_GAP_IN_UNSPACED = regex.compile(rf"(?<={_UNSPACED})\s(?={_UNSPACED})", regex.V1)
_THOUSANDS = regex.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_ACCENT = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_TYPOGRAPHY = str.maketrans(_APOSTROPHES, "'" * len(_APOSTROPHES), "\u00ad")
_BARE_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th"})
LONGEST_WORD = 64


def find_words(text: str) -> Iterator[tuple[str, int, int]]:
    """Each word as written, with where it starts and ends."""
    for match in _WORD.finditer(text):
        if match["second"]:
            yield match["pair"] + match["second"], match.start(), match.end("second")
        else:
            yield match[0], *match.span()


def split_words(text: str) -> list[str]:
    """The words of a text in lower case, accents kept."""
    return [lower(word) for word, _, _ in find_words(text)]


def chunks(text: str) -> list[str]:
    """Pieces whose words, in order, are the text's words. Pieces recur, so a caller can remember their analysis."""
    return (_GAP_IN_UNSPACED.sub("", text) if is_unspaced(text) else text).split()


@lru_cache(maxsize=50_000)
def lower(word: str) -> str:
    plain = unicodedata.normalize("NFKC", word.translate(_TYPOGRAPHY)).lower()
    return _THOUSANDS.sub("", "".join(plain.split()))[:LONGEST_WORD] or "_"


def fold(word: str) -> str:
    """Drop accents and case, which people rarely type."""
    if word.isascii():
        return word.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold().translate(_TYPOGRAPHY)))
    return unicodedata.normalize("NFC", bare).translate(_BARE_LETTERS) or word


def is_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED_CHARACTER.search(text) is not None


def count_words(text: str) -> int:
    """Roughly, for lengths and anchors: two characters count as a word where there are no spaces."""
    unspaced = 0 if text.isascii() else len(_UNSPACED_CHARACTER.findall(text))
    return len(text.split()) + unspaced // 2


def locate_words(text: str, positions: Sequence[int]) -> dict[int, tuple[int, int]]:
    """Where the text's words at these positions start and end. Only the chunks that hold them are analysed."""
    if is_unspaced(text):
        spans = [(start, end) for _, start, end in find_words(text)]
        return {position: spans[position] for position in positions if position < len(spans)}
    if not positions:
        return {}
    pieces, located = text.split(" "), {}
    words_before = [0, *takewhile(max(positions).__ge__, accumulate(map(_words_in_chunk, pieces)))]
    for position in dict.fromkeys(positions):
        if (piece := bisect.bisect_right(words_before, position) - 1) < len(pieces):
            offset = sum(map(len, pieces[:piece])) + piece
            start, end = _spans_in_chunk(pieces[piece])[position - words_before[piece]]
            located[position] = (offset + start, offset + end)
    return located


@lru_cache(maxsize=200_000)
def _words_in_chunk(chunk: str) -> int:
    return len(_spans_in_chunk(chunk))


def _spans_in_chunk(chunk: str) -> list[tuple[int, int]]:
    if chunk.isascii() and (bare := chunk.rstrip(".,?")).isalpha():
        return [(0, len(bare))]
    return [(start, end) for _, start, end in find_words(chunk)]


def phrases_of(label: str) -> list[str]:
    """Split an automatic label, which is a list: "Crime, immigrants and law enforcement"."""
    return regex.split(", | and ", label)
