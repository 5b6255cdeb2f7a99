"""Language codes, and the stemming and stop words that each one chooses."""

import threading
from functools import cache, lru_cache
from typing import Any

import regex

from castsearch.text.spellings import simplified, standard_spelling
from castsearch.text.words import chunks, fold, is_unspaced, split_words
from castsearch_ingest.errors import BadInput

DEFAULT_LANGUAGE = "en"

# Published English lists include words such as "state", "world" and "computer", which people search for.
_ENGLISH_STOP_WORDS = """
a about above after again against all also am an and any are aren't as at be because been before being below between
both but by can can't cannot could couldn't did didn't do does doesn't doing don't down during each few for from further
had hadn't has hasn't have haven't having he he'd he'll he's her here here's hers herself him himself his how how's i
i'd i'll i'm i've if in into is isn't it it'll it's its itself just let's many may me might more most much must my
myself no nor not of off on once only onto or other our ours ourselves out over own same shall she she'd she'll she's
should shouldn't so some such than that that's the their theirs them themselves then there there's these they they'd
they'll they're they've this those through to too under until up upon us very was wasn't we we'd we'll we're we've were
weren't what what's when where where's whether which while who who's whom whose why will with won't would wouldn't you
you'd you'll you're you've your yours yourself yourselves s t d ll m re ve ah er hmm mhm mm oh okay uh um yeah
"""
_HIRAGANA = regex.compile(r"\p{Hiragana}")
# Korean joins particles to its nouns. Those of the second row also end many nouns, so they must leave two syllables.
_KOREAN_PARTICLE = regex.compile(
    r"(?:(?<=.)(?:[은는을를에]|에서|에게서?|한테서?|께서|으로[서써]?|부터|까지|처럼|보다|마다|이랑|입니다|이에요|이라고)"
    r"|(?<=..)(?:[이가의와과도만로랑들]|로[서써]|하고|라고|예요))$"
)
_stemming = threading.Lock()  # A Snowball stemmer keeps state between calls.


def language_code(tag: str | None) -> str | None:
    """The primary subtag: "en" for "en-US". None when it is no language code."""
    match = regex.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*", (tag or "").strip().lower())
    return {"nb": "no", "nn": "no"}.get(match[1], match[1]) if match and match[1] != "und" else None


def checked_language(tag: str | None) -> str | None:
    """Return the code of a language that a user named, or None if they named none. Anything else is refused."""
    code = language_code(tag)
    if tag and code is None:
        raise BadInput(f"{tag[:40]!r} is not a language code such as en, de or pt-BR")
    return code


def term(word: str, language: str) -> str:
    """What all forms of a word share, such as "en:run". It names the language, since stems collide between them."""
    stemmer, word = _stemmer(language), standard_spelling(word, language)
    while not word.isascii() and (particle := _KOREAN_PARTICLE.search(word)):
        word = word[: particle.start()]
    with _stemming:
        stem = stemmer.stemWord(word) if stemmer else word
    return f"{language}:{fold(stem or word)}"


def renewed_term(stored: str, word: str) -> str:
    """Return today's name for a term that was stored with one of its words. Spellings were once kept apart."""
    language = stored.partition(":")[0]
    is_unchanged = word.isascii() and standard_spelling(word, language) == word
    return stored if is_unchanged else term(word, language)


def is_stop_word(word: str, language: str) -> bool:
    # A pair of Japanese characters that includes hiragana is nearly always grammar.
    is_grammar = is_unspaced(word) and _HIRAGANA.search(word) is not None
    return is_grammar or fold(simplified(word, language)) in _stop_words(language)


def content_text(text: str, language: str) -> str:
    """The text without its stop words, which are half of what is said and little of what is meant."""
    if is_unspaced(text):
        return text
    return " ".join(word for chunk in chunks(text) for word in _content_words(chunk, language)) or text


@lru_cache(maxsize=50_000)
def _content_words(chunk: str, language: str) -> tuple[str, ...]:
    return tuple(word for word in split_words(chunk) if not is_stop_word(word, language))


@cache
def _stemmer(language: str) -> Any:
    import Stemmer

    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        return None


@cache
def _stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_ENGLISH_STOP_WORDS.split())
    import stopwordsiso

    return frozenset(map(fold, stopwordsiso.stopwords(language)))
