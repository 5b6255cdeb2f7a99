"""Tell a speaker's name from a label such as "Speaker 2", and compare names."""

import re

from castsearch.text.words import fold, is_unspaced, split_words

_LABEL = re.compile(
    r"""(?:speaker|spk|unknown|unidentified|sprecher|locuteur|hablante|orador|spreker|说话人|話者)(?![a-z]).*
    |(?:(?:fe)?male\ )?(?:(?:co-?)?host|guest|interview(?:er|ee)|narrator|caller|moderator|announcer|audience|voice|man
        |woman|person|participant|respondent|speaker)(?:\ member|[ _-]\w)?
    |music|audio|jingle|break|promo|clip|intro|outro|ad|sponsor|all|everyone
    |\D*\d+|[\W\d_]*""",
    re.IGNORECASE | re.VERBOSE,
)
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|(?<!\w)['‘\"“]\w+['’\"”]|(?:,| [-–—|]) .*")
_TITLES = frozenset(["mr", "mrs", "ms", "dr", "prof", "professor", "sir", "dame", "rev", "jr", "sr"])


def is_name(speaker: str) -> bool:
    """Say whether it names a person. A label, such as "B" or "Host", may be someone else in each episode."""
    return not _LABEL.fullmatch(speaker) and (len(speaker) > 1 or is_unspaced(speaker))


def name_parts(name: str) -> tuple[str, ...]:
    """Return a name's words in lower case, without accents, titles, middle initials, nicknames or a post after it."""
    words = [fold(word) for word in split_words(_ASIDE.sub(" ", name))]
    words = [word for word in words if word not in _TITLES]
    return tuple(word for at, word in enumerate(words) if len(word) > 1 or at in (0, len(words) - 1))
