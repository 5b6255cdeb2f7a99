"""Transcripts copied from the panels of YouTube and Teams, rewritten with the usual timestamps.

Both give each time twice: as a clock, and in words for screen readers, in the language of the page. Copying runs the
two together, as in "1:051 minute, 5 secondsOil came by boat".
"""

import re
from functools import lru_cache

from castsearch_ingest.transcripts.clock import milliseconds, stamp
from castsearch_ingest.transcripts.speakers import is_full_name

_LOCALES = "en de fr es pt it nl sv da nb fi pl cs ru uk tr id vi ja ko zh zh_Hant hi ar".split()  # noqa: SIM905
_UNITS = {"hour": 3600, "minute": 60, "second": 1}
_CLOCK = r"\d{1,2}:[0-5]\d(?::[0-5]\d)?"
_YOUTUBE_LINE = re.compile(rf"^[ \t]*({_CLOCK})(?![.,:]\d)((?:\n(?!{_CLOCK}))?.*)", re.MULTILINE)
_IN_WORDS = re.compile(r"\n?\d{1,2} ?[^\W\d]")
_RUN_TOGETHER = re.compile(r"(?![ap]\.?m\b)[^\s\d:\])–—-]", re.IGNORECASE)
_BETWEEN_UNITS = r"[,、،]? ?(?:[^\W\d]{1,3} ?)?"
_YOUTUBE_CHAPTER = re.compile(r"^[^\W\d]+ \d+ ?: (.+?)[ \t]*\n+(?=\[\d)", re.MULTILINE)
_AMOUNT = re.compile(r"(\d{1,3}) ?([^\W\d]+)")
_DURATION = r"(?:\d{1,3} ?[^\W\d]{1,12},? ?){1,3}"
# Above each turn: the speaker's initials if there is no photograph, the name, and the time.
_TEAMS_TURN = re.compile(
    rf"^(?:(?=[^\W\d_a-z]{{1,3}}\n)\w+\n+)?(?P<name>.{{1,80}})\n+(?P<words>{_DURATION})\n?(?P<clock>{_CLOCK})[ \t]*$",
    re.MULTILINE,
)
_TEAMS_ENTRY = re.compile(rf"^(?P<name>.{{1,80}}?) (?P<words>{_DURATION})$", re.MULTILINE)
_TEAMS_SIGN = re.compile(rf"^{_DURATION}\n?{_CLOCK}[ \t]*$", re.MULTILINE)
_LINES_TRIED = 12


@lru_cache(maxsize=4096)
def _in_words(amount: int, unit: str, locale: str) -> str:
    from babel.units import format_unit

    return " ".join(format_unit(amount, f"duration-{unit}", locale=locale).split())


def from_youtube(text: str) -> tuple[str, set[str]]:
    """The text, and the titles of its chapters. Any other text comes back as it is."""
    lines = [(found[1], found[2]) for found in _YOUTUBE_LINE.finditer(text)]
    worded = [line for line in lines if _IN_WORDS.match(line[1])]
    tried = worded[:_LINES_TRIED] if len(worded) * 2 >= len(lines) else []
    locale = _locale_of(tried) if tried else None
    run_together = sum(bool(_RUN_TOGETHER.match(rest)) for _, rest in lines)
    if not locale and run_together * 2 <= max(len(lines), text.strip().count("\n") // 2, 2):
        return text, set()
    text = _YOUTUBE_LINE.sub(lambda line: f"[{line[1]}] {_after_words(line[1], line[2], locale).strip()}", text)
    return _YOUTUBE_CHAPTER.sub(r"\n\1\n\n", text), set(_YOUTUBE_CHAPTER.findall(text))


def _locale_of(lines: list[tuple[str, str]]) -> str | None:
    """The one whose words take up the most, since "1 second" also opens the French "1 seconde"."""
    taken = {code: [len(rest) - len(_after_words(clock, rest, code)) for clock, rest in lines] for code in _LOCALES}
    best = max(taken, key=lambda code: sum(taken[code]))
    return best if sum(map(bool, taken[best])) * 2 > len(lines) else None


def _after_words(clock: str, rest: str, locale: str | None) -> str:
    if locale is None:
        return rest
    hours, minutes, seconds = map(int, f"0:{clock}".split(":")[-3:])
    amounts = [(amount, unit) for amount, unit in zip((hours, minutes, seconds), _UNITS, strict=True) if amount]
    place = int(rest.startswith("\n"))
    for number, (amount, unit) in enumerate(amounts or [(0, "second")]):
        words = re.escape(_in_words(amount, unit, locale)).replace(r"\ ", r"\s?")
        if not (found := re.compile((_BETWEEN_UNITS if number else "") + words).match(rest, place)):
            return rest
        place = found.end()
    return rest[place:]


def from_teams(text: str) -> str:
    """Any other text comes back as it is."""
    sign = _TEAMS_SIGN.search(text)
    locale = sign and next((code for code in _LOCALES if _is_twice(sign[0].strip(), code)), None)
    if not locale:
        return text
    text = re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text)
    names = {turn["name"] for turn in _TEAMS_TURN.finditer(text)}

    def entry(found: re.Match[str]) -> str:
        is_name = found["name"] in names or is_full_name(found["name"])
        seconds = _seconds(found["words"], locale) if is_name else None
        return found[0] if seconds is None else f"{found['name']} ({stamp(seconds * 1000)}):"

    return _TEAMS_ENTRY.sub(entry, _TEAMS_TURN.sub(r"\g<name> (\g<clock>):", text))


def _is_twice(line: str, locale: str) -> bool:
    """Whether the words give the same time as the clock after them."""
    clock = re.search(rf"{_CLOCK}\Z", line)
    seconds = _seconds(line[: clock.start()], locale) if clock else None
    return bool(clock) and seconds is not None and seconds * 1000 == milliseconds(clock and clock[0])


def _seconds(words: str, locale: str) -> int | None:
    sizes = {
        _in_words(amount, unit, locale).strip("0123456789 ").lower(): size
        for unit, size in _UNITS.items()
        for amount in (1, 2, 5)
    }
    amounts = _AMOUNT.findall(words.lower())
    is_known = all(unit in sizes for _, unit in amounts)
    return sum(int(amount) * sizes[unit] for amount, unit in amounts) if is_known else None
