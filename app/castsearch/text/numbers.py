"""English numbers as they are written and as they are said."""

import re
from functools import lru_cache

_STEMS = "zero:0 one:1 first:1 ten:1 eleven:1 twel:1 thirteen:1 fourteen:1 fifteen:1 sixteen:1 seventeen:1 eighteen:1"
_STEMS += " nineteen:1 tw:2 second:2 thr:3 thir:3 fo:4 fi:5 six:6 seven:7 eight:8 nin:9"
_LEADING_DIGITS = [pair.split(":") for pair in _STEMS.split()]
_NUMBER_WORD = re.compile(
    "(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)(?:th)?|first|second|third|fifth|eighth|"
    "ninth|twelfth|(?:twen|thir|four|for|fif|six|seven|eigh|nine)(?:teen|teenth|ty|ties|tieth)"
)
_NUMBER = re.compile(r"(\d{1,12}(?:\.\d{1,4})?)(st|nd|rd|th|s)?", re.ASCII)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Write a number with its noun: "1 show", "2,084 episodes"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def leading_digit(word: str) -> str | None:
    """The digit that a number starts with if it is said starting with this word; None for any other word."""
    if not _NUMBER_WORD.fullmatch(word):
        return None
    return next(digit for stem, digit in _LEADING_DIGITS if word.startswith(stem))


@lru_cache(maxsize=50_000)
def say_number(written: str) -> tuple[str, ...]:
    """The ways to say "2015", "3rd" or "1960s", likeliest first. Any other word is said as it is."""
    from num2words import num2words  # Slow to import, and most queries have no number.

    if not (match := _NUMBER.fullmatch(written)):
        return (written,)
    digits, suffix = match.groups()
    if "." in digits:
        sayings = [num2words(digits)]
    elif suffix and suffix != "s":
        sayings = [num2words(int(digits), to="ordinal")]
    else:
        sayings = [num2words(int(digits), to="year")] if len(digits) == 4 else []
        sayings.append(num2words(int(digits)))
    sayings = [re.sub(r"[-, ]+", " ", saying) for saying in sayings]
    sayings += [saying.replace(" and ", " ") for saying in sayings]
    if suffix == "s":
        sayings = [re.sub("y$", "ie", saying) + "s" for saying in sayings]
    return tuple(dict.fromkeys(sayings))
