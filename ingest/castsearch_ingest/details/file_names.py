"""What a file's name tells: its date, its title, its language, and which episode it belongs to."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from castsearch_ingest.details.languages import named_language
from castsearch_ingest.details.record import Details
from castsearch_ingest.details.videos import YOUTUBE_ID, video_page
from castsearch_ingest.feeds.dates import read_date

_DATE = re.compile(
    r"(?:(?<!\d)(?P<year>\d{4})(?P<mark>[-_.])(?P<month>\d\d)(?P=mark)(?P<day>\d\d)(?!\d)"
    # Eight digits inside an id or a hash are no date, so only a recorder's prefix may touch them.
    r"|(?:(?<![^\W_])|(?<=GMT)|(?<=REC))(?P<compact>(?:19|20)\d{6})(?=\d{6}(?![^\W_])|T\d|[\W_]|\Z))"
    r"(?:(?:[T _-]| - | at |(?<=\d{8}))(?P<hour>[01]\d|2[0-3]|\d(?=[:.h]\d\d))"
    r"(?:[:：._h-]?(?P<minute>[0-5]\d)(?:[:：._m-]?(?P<second>[0-5]\d))?|(?<=T\d\d)|h)"
    r"(?:[ _-]?(?P<half>[ap])m|(?P<zone>Z|\+\d\d:?\d\d|-\d\d:\d\d| GMT[+-]\d\d?(?:[:_]\d\d)?|(?-i: [A-Z]{1,3}[SDE]T)))?"
    r"(?![^\W_]))?",
    re.IGNORECASE,
)
_LEADING_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR_AND_WORD = re.compile(r"(?:[ _-]| - )(\d{4})[ _-]+[^\W\d]")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WRITTEN_DATE = re.compile(
    rf"(?<![^\W_])(?:{_DAY}[ _-]{_MONTH}|{_MONTH}[ _-]{_DAY}|\d\d?([-_.])\d\d?(?=\1)),?[ _.-](?:19|20)\d\d(?![^\W_])",
    re.IGNORECASE,
)
_SET_OFF = re.compile(r" (?:[-–—|] |\()([^()|]{8,30})\)?\Z")
# Sony's, Tascam's and Zoom's recorders write YYMMDD, and then the time or the number of the take.
_RECORDER = re.compile(r"(\d{6})[_-](?:\d{3,4}|\d{6})(?:[_-]?[A-Za-z]\w{0,5}|_\d\d)?")
_BOXED_ID = re.compile(rf" ?\[({YOUTUBE_ID}|v?\d{{9,19}})\]\Z")
_ARCHIVED = re.compile(rf"\d{{8}}_({YOUTUBE_ID})_(.+)")  # Tube Archivist.
_WORDS = re.compile(r"[A-Z]?[a-z]{2,}(?:[-_]?[A-Z][a-z]{2,}|[-_][a-z]{2,})*[-_]?\d*|[A-Z_-]+\d*")
_LAST_OF_A_YOUTUBE_ID = "AEIMQUYcgkosw048"  # Eleven characters of base 64 hold 64 bits.

_FLAGS = {"sdh", "cc", "forced", "default", "foreign", "auto", "orig"}
_TRACK = re.compile(r"([^\W\d_]+)(?:(-[A-Za-z]{2}|-\d{3}|-[A-Z][a-z]{3})?(?:[-_][\w-]*)?| \(.*\))")

_NOTES = r"(?:show[ _-]?)?notes"
_KINDS = rf"transcri(?:pt|ption)s?|transkript|captions|subtitles|subs|{_NOTES}"
_SAYS_NOTES = re.compile(rf"(?:\A|[ ._-]){_NOTES}\Z|\A{_NOTES}[ ._-]", re.IGNORECASE)
_RECORDING = re.compile(r"[ ._-]+(?:recording|audio|video)\Z", re.IGNORECASE)
_HOLDS_EPISODES = re.compile(r"_?(?:episodes|transcripts|posts|content)", re.IGNORECASE)
_GENERIC = re.compile(rf"(?:full[ _-])?(?:{_KINDS}|index|audio|video|episode|recording|media|text)", re.IGNORECASE)
_KIND = re.compile(rf"[ ._-]+(?:{_KINDS})\Z|\A(?:{_KINDS})[ ._-]+", re.IGNORECASE)
_NUMBER = re.compile(r"(?:episode|ep|e|folge|#)?[ ._-]?(\d{4}-\d\d-\d\d|\d+)(?![^\W_])", re.IGNORECASE)


def read_name(stem: str) -> Details:
    """The title and date in a name without its extension, and the video that its id stands for."""
    title, video_id = stem, ""
    if (archived := _ARCHIVED.fullmatch(stem)) and not _WORDS.fullmatch(archived[1]):
        video_id, title = archived.groups()
    elif (boxed := _BOXED_ID.search(stem, 1)) and not _WORDS.fullmatch(boxed[1]):
        video_id, title = boxed[1], stem[: boxed.start()]
    is_youtube = video_id and not video_id.lstrip("v").isdigit() and video_id[-1] in _LAST_OF_A_YOUTUBE_ID
    return Details(
        title=title.strip() or None,
        published=date_in_name(stem.replace(video_id, "")),
        video_url=video_page(f"youtu.be/{video_id}") if is_youtube else None,
    )


def opens_with_date(stem: str) -> bool:
    return bool(_LEADING_DATE.match(stem))


def is_generic(stem: str) -> bool:
    """Whether it is a name such as "transcript" or "audio", which leaves the folder to name the episode."""
    return bool(_GENERIC.fullmatch(stem))


def says_notes(stem: str) -> bool:
    return bool(_SAYS_NOTES.search(stem))


def is_numbered(name: str) -> bool:
    """Whether it opens with an episode's number, or holds a date."""
    return bool(_NUMBER.match(name) or date_in_name(name))


def holds_episodes(folder: str) -> bool:
    """Whether it is a name such as "episodes", which leaves the folder above to name the show."""
    return bool(_HOLDS_EPISODES.fullmatch(folder))


def date_in_name(stem: str) -> datetime | None:
    """The date that opens a name, or else its only one. It is in UTC unless the name gives a zone."""
    if (leading := _DATE.match(stem)) and opens_with_date(stem):
        return _moment(leading)
    latest = datetime.now(UTC) + timedelta(days=366)
    dates = [date for date in _dates(stem) if date and date.year >= 1850 and date < latest]
    return dates[0] if len({date.date() for date in dates}) == 1 else None


def date_ending(title: str) -> datetime | None:
    """The date that is set off at the end of a title. One within it may be its subject."""
    found = _SET_OFF.search(title)
    return (
        date_in_name(found[1]) if found and (_DATE.fullmatch(found[1]) or _WRITTEN_DATE.fullmatch(found[1])) else None
    )


def _dates(stem: str) -> Iterator[datetime | None]:
    yield from map(_moment, _DATE.finditer(stem))
    for written in _WRITTEN_DATE.finditer(_DATE.sub("/", stem)):
        yield read_date(re.sub(r"[_.-]", "/" if written[1] else " ", written[0]))
    if recorded := _RECORDER.fullmatch(stem):
        with suppress(ValueError):
            yield datetime.fromisoformat(f"20{recorded[1]}T00Z")


def _moment(found: re.Match[str]) -> datetime | None:
    part = found.groupdict("")
    day = part["compact"] or part["year"] + part["month"] + part["day"]
    year = _YEAR_AND_WORD.match(found.string, found.end("compact" if part["compact"] else "day"))
    if year and abs(int(year[1]) - int(day[:4])) <= 1:
        part = defaultdict(str)  # "2024-01-05 2023 in review" was not said at 20:23.
    hours = int(part["hour"]) % 12 + 12 * (part["half"] in "pP") if part["half"] else int(part["hour"] or 0)
    try:
        moment = datetime.fromisoformat(f"{day}T{hours:02}{part['minute'] or '00'}{part['second'] or '00'}Z")
    except ValueError:
        return None
    zone = part["zone"].replace("_", ":")
    return (zone and read_date(f"{moment:%Y-%m-%d %H:%M:%S} {zone}")) or moment


def split_subtitle_suffix(stem: str) -> tuple[str, str | None]:
    """The recording's stem and the language, from "talk.eng", "talk.en.sdh", "talk.English" or "talk.en-TRACK"."""
    rest, language = stem, None
    while True:
        before, _, last = rest.rpartition(".")
        track = _TRACK.fullmatch(last)
        if not before or not track:
            return rest, language
        # Beside a language, "hi" marks captions for the hard of hearing. Alone, it is Hindi.
        if last.lower() not in _FLAGS and not (last.lower() == "hi" and split_subtitle_suffix(before)[1]):
            if language or (len(track[1]) <= 3 and track[1].istitle()) or not (code := named_language(track[1])):
                return rest, language  # "Dr.No" is no Norwegian.
            language = code + (track[2] if track[2] and last == track[1] + track[2] else "")
        rest = before


def family(stem: str) -> str:
    """A key that is the same for all names that could belong to one episode."""
    rest = _KIND.sub("", stem, count=1) if _KIND.match(stem) else stem
    return "0" if _NUMBER.match(rest) else rest[:1].casefold()


def companions(stems: Collection[str]) -> dict[str, str]:
    """Of the stems in one folder, those that belong with another, and with which.

    "Tides transcript" belongs with "Tides" or "Tides recording", and "12-transcript" with the only other name that is
    numbered 12.
    """
    if not (dependent := set(filter(_KIND.search, stems))):
        return {}
    named, numbered = defaultdict(list), defaultdict(list)
    for stem in set(stems) - dependent:
        named[_RECORDING.sub("", stem)].append(stem)
        if number := _NUMBER.match(stem):
            numbered[number[1].lstrip("0")].append(stem)
    owners = {}
    for stem in sorted(dependent):
        rest = _KIND.sub("", stem)
        number = _NUMBER.fullmatch(rest)
        others = [rest] if rest in stems else named[rest] or (numbered[number[1].lstrip("0")] if number else [])
        if len(others) == 1:
            owners[stem] = others[0]
    return owners
