"""Text and Markdown, with speakers and times where people and tools put them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from castsearch_ingest.cues import Cue
from castsearch_ingest.spacing import join_pieces, tidy
from castsearch_ingest.transcripts.clock import SPAN, milliseconds
from castsearch_ingest.transcripts.speakers import looks_like_name, stands_as_name
from castsearch_ingest.transcripts.text.inline_times import split_at_times
from castsearch_ingest.transcripts.text.labels import LABEL, take_labels
from castsearch_ingest.transcripts.text.loose_labels import take_loose_labels
from castsearch_ingest.transcripts.text.tool_habits import without_habits

_BOXED_LEAD = re.compile(rf"[\[(]{SPAN}[\])](?: ?[-–—:|](?: |$))? ?")
_BARE_LEAD = re.compile(rf"{SPAN}(?:$|(?: ?[-–—:|])?(?: |$)(?![ap]\.?m\b))", re.IGNORECASE)
# "Ada (1:02): text", "Ada [1:02] text", "Ada: (1:02) text"; then Otter's "Ada  1:02" on a line of its own.
_BOXED_HEADER = re.compile(rf"(?P<name>[^:]{{1,60}}?):? ?[\[(]{SPAN}[\])]:? ?")
_BARE_HEADER = re.compile(rf"\[?(?P<name>[^:\[\]]{{1,60}}?)\]?:?(?: [-–—|•])? {SPAN}(?:$|:(?!\d) ?)")
_LONE_TIME = re.compile(r"0\d:\d\d:\d\d")  # Google Meet writes one only every five minutes.
_COLON = re.compile(r":(?!\d)")
_RULE = re.compile(r"(?:[-*_=] ?){3,}")
_SENTENCE_ENDS = (".", "!", "?", '"', "”", "。", "！", "？", ":")
_LONGEST_STEP_MS = 300_000
_HOUR_MS = 3_600_000


def read_text(text: str, headings: Collection[str] = ()) -> list[Cue]:
    """`headings` are lines that name no speaker, though they may stand above a time as a name does."""
    typed = without_habits(text).split("\n")
    lines = ["" if _RULE.fullmatch(line) else line for line in map(tidy, typed)]
    filled = [line for line in lines if line]
    stamps = _bare_stamps(lines)
    bare_times = _rise(list(stamps.values()), filled)
    names = _recurring_names(filled)
    bare_headers = _rise([found for line in filled if (found := _header(_BARE_HEADER, line, names))], filled)
    cues = [_read_line(line, names, bare_times and n in stamps, bare_headers) for n, line in enumerate(lines)]
    if bare_times or bare_headers:
        cues = _off_the_wall_clock(cues, lines)
    paragraphs = _names_beside_times(list(_paragraphs(_with_loose_labels(cues, typed))), headings)
    return split_at_times(take_labels(paragraphs))


def _bare_stamps(lines: Sequence[str]) -> dict[int, re.Match[str]]:
    """The times that open lines, by line. One that a wrapped sentence runs into must follow soon on the one before."""
    found = {number: stamp for number, line in enumerate(lines) if (stamp := _BARE_LEAD.match(line))}
    times = [milliseconds(stamp["start"]) or 0 for stamp in found.values()]
    if len(found) >= 0.8 * sum(map(bool, lines)) and times == sorted(times):
        return found
    stamps, latest = {}, None
    for (number, stamp), time in zip(found.items(), times, strict=True):
        above, rest = lines[number - 1] if number else "", stamp.string[stamp.end() :]
        runs_on = rest and (above[-1:].islower() or above.endswith(",")) and not LABEL.match(rest)
        if not runs_on or (time < 60_000 if latest is None else 0 <= time - latest <= _LONGEST_STEP_MS):
            stamps[number], latest = stamp, time
    return stamps


def _rise(stamps: Sequence[re.Match[str]], lines: Sequence[str]) -> bool:
    """Whether these are timestamps, which open the text or keep rising, unlike "10:30" or "John 3:16" in prose."""
    times = [milliseconds(found["start"]) or 0 for found in stamps]
    if len(times) == 1:
        return stamps[0].string == lines[0] and (stamps[0].end() == len(lines[0]) or times[0] < 60_000)
    rising = sum(before <= after for before, after in pairwise(times))
    return bool(times) and rising >= 0.8 * (len(times) - 1) and (len(times) * 20 >= len(lines) or times[0] < 60_000)


def _recurring_names(lines: Sequence[str]) -> set[str]:
    """What stands before a time again and again is a name, however it is spelt. With it come the other names."""
    found = (_BOXED_HEADER.match(line) or _BARE_HEADER.fullmatch(line) for line in lines if ":" in line)
    counts = Counter(header["name"].strip() for header in found if header)
    recurring = {name for name, count in counts.items() if count > 1 and name.count(" ") < 3 and name[-1:].isalnum()}
    if sum(counts[name] for name in recurring) * 2 <= counts.total():
        return set()
    return recurring | {name for name in counts if looks_like_name(name) or name.isalnum()}


def _header(pattern: re.Pattern[str], line: str, names: set[str]) -> re.Match[str] | None:
    found = pattern.match(line) if ":" in line else None
    return found if found and (found["name"].strip() in names or looks_like_name(found["name"].strip())) else None


def _read_line(line: str, names: set[str], bare_times: bool, bare_headers: bool) -> Cue:
    is_lone_time = _BARE_LEAD.fullmatch(line) if bare_headers else _LONE_TIME.fullmatch(line)
    if found := _BOXED_LEAD.match(line) or ((bare_times or bool(is_lone_time)) and _BARE_LEAD.match(line)):
        return Cue(line[found.end() :], milliseconds(found["start"]), milliseconds(found["end"]))
    boxed = _header(_BOXED_HEADER, line, names)
    if boxed and boxed.end() < len(line) and boxed["name"].strip() not in names and not _COLON.search(boxed[0]):
        boxed = None  # "Well [0:05] here we are" names nobody.
    if found := boxed or (bare_headers and _header(_BARE_HEADER, line, names)):
        return Cue(line[found.end() :], milliseconds(found["start"]), milliseconds(found["end"]), found["name"].strip())
    return Cue(line)


def _off_the_wall_clock(cues: list[Cue], lines: Sequence[str]) -> list[Cue]:
    """Zoom's saved captions, as in "[Ada] 14:30:05", give the time of day. The episode starts with the first."""
    timed = ((cue.start, line) for cue, line in zip(cues, lines, strict=True) if cue.start is not None)
    first, line = next(timed, (0, ""))
    is_zoom = line.startswith("[") and line[-1].isdigit()
    if first < (1 if is_zoom else 6) * _HOUR_MS or any(cue.end for cue in cues):
        return cues
    # A time far before the first one is past midnight.
    return [
        cue
        if cue.start is None
        else replace(cue, start=max((cue.start - first + _HOUR_MS) % (24 * _HOUR_MS) - _HOUR_MS, 0))
        for cue in cues
    ]


def _with_loose_labels(cues: Sequence[Cue], typed: Sequence[str]) -> list[Cue]:
    """A tab may be all that follows a name, so tabs are put back while the labels are sought."""
    tabbed = [
        Cue("\t".join(map(tidy, line.strip().split("\t", 1)))) if "\t" in line and cue == Cue(tidy(line)) else cue
        for cue, line in zip(cues, typed, strict=True)
    ]
    return [replace(cue, text=tidy(cue.text)) if "\t" in cue.text else cue for cue in take_loose_labels(tabbed)]


def _paragraphs(lines: Sequence[Cue]) -> Iterator[Cue]:
    """Lines that were only wrapped are joined again."""
    run: list[Cue] = []
    for line in [*lines, Cue("")]:
        opens = not line.text or line.start is not None or line.speaker or LABEL.match(line.text)
        if run and (opens or run[-1].text.endswith(_SENTENCE_ENDS) or (len(run) == 1 and stands_as_name(run[0].text))):
            yield replace(run[0], text=join_pieces(part.text for part in run))
            run = []
        if line.text or line.start is not None or line.speaker:
            run.append(line)


def _names_beside_times(cues: list[Cue], headings: Collection[str]) -> list[Cue]:
    """Some tools put a name with no colon after each time, or on the line above it."""
    after = [
        index
        for index, (cue, following) in enumerate(pairwise(cues))
        if cue.start is not None and following.start is None and not cue.speaker and stands_as_name(cue.text)
    ]
    above = [
        index
        for index, (cue, following) in enumerate(pairwise(cues))
        if cue.start is None and following.start is not None and stands_as_name(cue.text)
    ]
    names = [index for index in max(after, above, key=len) if cues[index].text not in headings]
    if len(names) > 1 and len(names) * 2 > sum(cue.start is not None for cue in cues):
        for index in names:
            cues[index] = replace(cues[index], text="", speaker=cues[index].text)
    return cues
