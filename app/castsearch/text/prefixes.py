"""Add and remove the prefixes that Hebrew and Arabic attach to a word: "and", "the", "in", "to"."""

import regex

from castsearch.text.frequencies import commonness

_SHORTEST_BASE = 3
_RARER_BY = 0.7  # On the Zipf scale. A word far commoner than its supposed base only starts with the same letter.
_ARTICLES = ("ה", "ال", "لل")  # Many nouns are commoner with one than without.
_HEBREW = regex.compile(r"\p{Hebrew}")
_ARABIC = regex.compile(r"\p{Arabic}")
_PREFIXES = {
    "he": [
        conjunction + relative + preposition
        for conjunction in ("", "ו")
        for relative in ("", "ש", "כש")
        for preposition in ("", "ה", "ב", "ל", "כ", "מ", "מה")
    ][1:],
    "ar": [
        conjunction + preposition
        for conjunction in ("", "و", "ف")
        for preposition in ("", "ال", "ب", "ل", "ك", "بال", "كال", "لل")
    ][1:],
}
# What is taken off a typed word. The other letters start too many words of their own.
_REMOVED = {"he": ("וה", "וב", "ול", "ה", "ו", "ב", "ל"), "ar": ("وبال", "ولل", "وال", "بال", "لل", "ال", "و")}


def with_other_prefixes(word: str) -> list[str]:
    """List the other ways in which a word, in its folded spelling, may be written. Empty for other scripts."""
    if word.isascii() or not (language := "he" if _HEBREW.match(word) else "ar" if _ARABIC.match(word) else None):
        return []

    def is_base(base: str, prefixed: str) -> bool:
        is_long = len(base) >= _SHORTEST_BASE or prefixed.removesuffix(base).endswith(_ARTICLES)
        rarer_by = _RARER_BY * (2 if prefixed.removesuffix(base).endswith(_ARTICLES) else 1)
        return is_long and commonness(base, language) >= commonness(prefixed, language) - rarer_by

    bare = [word.removeprefix(prefix) for prefix in _REMOVED[language] if word.startswith(prefix)]
    bases = [base for base in bare if len(base) >= _SHORTEST_BASE and is_base(base, word)][:1]
    written = [
        prefix + base for base in (word, *bases) for prefix in _PREFIXES[language] if is_base(base, prefix + base)
    ]
    return [each for each in (*bases, *written) if each != word and len(word) > 1]
