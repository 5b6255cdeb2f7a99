"""Tell whether a word is a part of a compound, in languages that write compounds as one word."""

import re
from collections.abc import Callable

from castsearch.text.frequencies import commonness, word_list
from castsearch.text.languages import term

COMPOUNDING_LANGUAGES = frozenset({"da", "de", "fi", "is", "nl", "no", "sv"})
_SHORTEST_PART = 3

_LINKS = ("", "s", "es", "e", "n", "en", "er", "ens", "a", "u", "o", "ar")  # Arbeit-s-markt, kvinn-o-rörelse.
_DROPPED = ("e", "a")  # Schul(e)-buch, skol(a)-bok.
_SURE_LENGTH = 5  # So many letters seldom match by chance, so the other part may be a name that no list has.
_CHANCE_LETTERS, _FAMILIAR = 7, 4.2  # Two parts this short meet by chance, so the other must be this common.
_ENDINGS = frozenset(["s", "e", "n", "t", "es", "en", "er", "et", "ar", "ns", "ern", "ene", "erne", "arna", "erna"])
_LIKE_ENDINGS = ("end", "ent")  # Kriegs-ende has an end, and folg-ende has none.
_VOWEL = re.compile("[aeiouy]")
_GRAMMAR = 6.2  # On the Zipf scale. No noun is as common, and stop lists hold nouns such as "Zeit".
_RARER_BY = 0.3  # A word that is commoner than its supposed part is not made from it.
# These look like words, but they make a new word of the one that they join: Wirt-schaft, Vor-schlag.
_AFFIXES = """
auf aus bar bei ein ent erei haft heit heiten ieren iert ierung innen isch ische ischen keit lich liche lichen ling los
mit nach nis sam schaft schaften tum ung ungen unter uber ver vor zer der den dem des die das ren ten ter sen gen
aan baar heid heden ing ingen lijk lijke loos ont over onder schap toe uit voor
else for fore hed het heten lig ning sel skab skap som til till und under
"""
_NO_PARTS = frozenset(_AFFIXES.split())


def can_be_part(word: str, language: str) -> bool:
    """Say whether a folded word is worth looking for inside others."""
    is_grammar = word in _NO_PARTS or commonness(word, language) >= _GRAMMAR
    return len(word) >= _SHORTEST_PART and word.isalpha() and not is_grammar


def first_part_forms(word: str) -> list[str]:
    """List the ways in which a folded word is written before another."""
    return [word, word[:-1]] if len(word) >= _SURE_LENGTH and word.endswith(_DROPPED) else [word]


def is_part(word: str, compound: str, language: str, is_said: Callable[[str], bool]) -> bool:
    """Say whether the letters on both sides of a word in a compound are words too. Both are folded.

    A word is what the archive says, or what the language's list has.
    """
    listed, own_stem, stem = word_list(language), _stem(word, language), _stem(compound, language)
    if len(stem) < len(own_stem) + _SHORTEST_PART or word[:_SHORTEST_PART] not in stem:
        return False  # The rest is an ending: Baum-es, folg-ende.
    least = max(commonness(compound, language), commonness(stem, language)) - _RARER_BY

    def is_word(part: str) -> bool:
        if len(part) < _SHORTEST_PART or part in _NO_PARTS or not _VOWEL.search(part):
            return False
        if len(word) + len(part) <= _CHANCE_LETTERS:
            return commonness(part, language) >= max(least, _FAMILIAR) or (is_said(part) and compound not in listed)
        return commonness(part, language) >= least and (part in listed or is_said(part))

    def are_words(letters: str) -> bool:
        if is_word(letters) or (min(len(word), len(letters)) >= _SURE_LENGTH and compound not in listed):
            return letters not in _NO_PARTS
        cuts = range(_SHORTEST_PART + 1, len(letters) - _SHORTEST_PART)
        return any(is_word(letters[cut:]) and is_word(letters[:cut].removesuffix("s")) for cut in cuts)

    def are_first_parts(letters: str) -> bool:
        unlinked = [letters.removesuffix(link) for link in _LINKS if letters.endswith(link)]
        restored = [letters + ending for ending in _DROPPED if len(letters) > _SHORTEST_PART]
        return letters not in _NO_PARTS and (any(map(are_words, unlinked)) or any(map(is_word, restored)))

    def are_last_parts(letters: str) -> bool:
        links = _LINKS if len(word) > _SHORTEST_PART else ("", "s")  # Eis-en-bahn has no ice.
        unlinked = [letters.removeprefix(link) for link in links if letters.startswith(link)]
        return _NO_PARTS.isdisjoint((letters, letters.removeprefix("s"))) and any(map(are_words, unlinked))

    for form in first_part_forms(word):
        before, found, after = compound.partition(form)
        if own_stem in _LIKE_ENDINGS and before and not before.endswith(("es", "en", "ts", "gs")):
            continue
        is_ending = after in _ENDINGS if len(word) > _SHORTEST_PART else after in ("s", "es")
        is_last = bool(before) and (
            not after or is_ending or (form != word and _stem(form + after, language) == own_stem)
        )
        if found and (not before or are_first_parts(before)) and (is_last or are_last_parts(after)):
            return True
    return False


def _stem(word: str, language: str) -> str:
    return term(word, language).partition(":")[2]
