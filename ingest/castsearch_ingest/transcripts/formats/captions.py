"""WebVTT, SRT, SBV and their kin. They differ little, and real files mix their habits, so one reader takes all."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from castsearch_ingest.cues import NOBODY, Cue, Transcript
from castsearch_ingest.spacing import join_pieces, tidy
from castsearch_ingest.transcripts.clock import CLOCK, milliseconds
from castsearch_ingest.transcripts.formats.rolling import Caption, Line, without_highlights, without_overlap
from castsearch_ingest.transcripts.front_matter import described, fields_in
from castsearch_ingest.transcripts.speakers import ROLE, speaker_name, stands_as_name
from castsearch_ingest.transcripts.text.labels import take_labels
from castsearch_ingest.transcripts.text.loose_labels import take_loose_labels
from castsearch_ingest.transcripts.words import glue_tokens

_TIME = r"-?\d[\d:.,]{0,20}"
_TIMECODE = r"\d\d(?:[:;]\d\d){3}"  # Premiere Pro's, which ends in frames.
_TIMING = re.compile(
    rf"^[ \t]*(?:({_TIME})[ \t]*(?:--?>|[–—]>|→)[ \t]*({_TIME})?(?:[ \t]+[\w-]+:\S+)*"
    r"|(\d+:\d\d:\d\d\.\d{3}),(\d+:\d\d:\d\d\.\d{3})"
    rf"|({_TIMECODE}) [-–] ({_TIMECODE}))[ \t]*$",
    re.MULTILINE,
)
# Only a voice and a language take bare words after their name, so "a<b and c>d" holds no tag.
_VOICE = re.compile(r"(?:(?<!\w)|(?!<\w [a-z]))<[vV](?:\.[^\s<>]*)?[ \t]+([^<>]{0,300})>")
_TAG = re.compile(
    r"(?i:<(rt|rp)\b[^<>]{0,80}>(?:(?!</?(?:r[tp]|ruby)\b).){0,200}"  # A reading, shown above the word that is said.
    r"|</?(?:[biusvc]|lang|ruby|r[tpb]|font|span|br|em|strong)(?:\.[^\s<>]*)?(?:\s+[\w-]+\s*=[^<>]{0,300})?\s*/?>"
    rf"|<lang[ .][^<>]{{0,80}}>)|{_VOICE.pattern}|\{{\\[^{{}}]{{0,80}}\}}"
)
ENTITY = re.compile(r"&#?\w{1,10};")
_WORD_TIME = re.compile(rf"<({CLOCK})>")
_LINE_BREAK = re.compile(r"\n|<br ?/?>|(?<=\W)(?=<v[ .])|(?<=\w)(?=<v[ .](?-i:[^a-z]))", re.IGNORECASE)
_ASIDE_BLOCK = re.compile(r"\n[ \t]*\n(?:NOTE|STYLE|REGION)(?=\s|\Z).*(?:\n[ \t]*\S.*)*")
_SPEAKER_CHANGE = re.compile(r"(?<!\S)>>+ ?")
_CHANGE_BETWEEN_SENTENCES = re.compile(r"(?:^|[.!?] )>>")
_WEBVTT = re.compile(r"\s*WEBVTT\b", re.IGNORECASE)
_LONGEST_HEADER = 500


def are_captions(text: str) -> bool:
    """A line such as "1990 -> 2020" in prose is no timing."""
    timing = _TIMING.search(text)
    opens_with_timing = timing and timing.start() <= _LONGEST_HEADER and re.search("[:;.,]", timing[0])
    return bool(opens_with_timing or _WEBVTT.match(text))


def read_captions(text: str) -> Transcript:
    timings = list(_TIMING.finditer(text))
    header = text[: timings[0].start()] if timings else text
    is_webvtt = "WEBVTT" in header.upper()
    texts = []
    for number, (timing, following) in enumerate(zip_longest(timings, timings[1:]), 1):
        body = text[timing.end() : following.start() if following else None]
        body = _ASIDE_BLOCK.sub("\n", body) if is_webvtt else body
        start, end = (milliseconds(timing[n] or timing[n + 2] or timing[n + 4]) for n in (1, 2))
        texts.append((start or 0, end, _without_identifier(body, number + 1) if following else body))
    return described(read_timed_texts(texts), fields_in(header))


def read_timed_texts(texts: Iterable[tuple[int, int | None, str]]) -> list[Cue]:
    """From the start, end and text of each caption. The text may have WebVTT's tags."""
    captions = [Caption(start, end, _lines(text)) for start, end, text in texts]
    captions = without_overlap(without_highlights(sorted(captions, key=lambda caption: caption.start)))
    cues = [cue for caption in captions for cue in _caption_cues(caption)]
    named_above = [] if any(cue.speaker for cue in cues) else _with_names_above(captions)
    return named_above or with_speakers(cues)


def with_speakers(rows: list[Cue]) -> list[Cue]:
    return take_labels(take_loose_labels(_split_at_changes(rows)))


def _without_identifier(body: str, next_number: int) -> str:
    """The line just above a timing is the next cue's name if it stands apart from the text, or else its number."""
    above, _, last = body.rstrip().rpartition("\n")
    touches_timing = body.count("\n", len(body.rstrip())) == 1
    stands_apart = "\n" in above and not above.rpartition("\n")[2].strip()
    is_next_number = last.strip() == str(next_number)
    is_identifier = (touches_timing and stands_apart) or (is_next_number and (touches_timing or stands_apart))
    return above.rstrip(" \t") if is_identifier else body


def _lines(body: str) -> list[Line]:
    """A line of blanks is kept, since it is a row of a rolling caption."""
    rows = [row for row in _LINE_BREAK.split(body) if row]
    return [Line(row, tidy(_plain(_WORD_TIME.sub("", row))), bool(_WORD_TIME.search(row))) for row in rows]


def _plain(marked_up: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub("", marked_up))


def _caption_cues(caption: Caption) -> Iterator[Cue]:
    speaker = None
    for line in caption.lines:
        if voice := _VOICE.search(line.marked_up):
            speaker = speaker_name(_plain(voice[1]))
        yield from _line_cues(caption, line, speaker)


def _line_cues(caption: Caption, line: Line, speaker: str | None) -> Iterator[Cue]:
    if not line.has_word_times:
        if line.plain or speaker:
            yield Cue(line.plain, caption.start, caption.end, speaker)
        return
    parts = _WORD_TIME.split(line.marked_up)
    starts = [caption.start, *map(milliseconds, parts[1::2])]
    spans = zip(parts[::2], starts, [*starts[1:], caption.end], strict=True)
    yield from glue_tokens(Cue(_plain(part), start, end, speaker) for part, start, end in spans)


def _split_at_changes(cues: list[Cue]) -> list[Cue]:
    """Broadcast captions put ">>" before each new speaker, named or not. In other files it is text, as in "x >> 2"."""
    if not any(_CHANGE_BETWEEN_SENTENCES.search(cue.text) for cue in cues if ">>" in cue.text):
        return cues
    pieces = []
    for cue in cues:
        first, *others = map(str.strip, _SPEAKER_CHANGE.split(cue.text))
        pieces += [replace(cue, text=first)] if first or not others else []
        pieces += (replace(cue, text=text, speaker=cue.speaker or NOBODY) for text in others)
    return pieces


def _with_names_above(captions: list[Caption]) -> list[Cue]:
    """Teams and Premiere Pro open every cue with a row that holds only the speaker's name, which may be a nickname."""
    rows = [[line.plain for line in caption.lines if line.plain] for caption in captions]
    tops = Counter(row[0] for row in rows if len(row) > 1)
    recurring = {top for top, count in tops.items() if count > 1 and (count * 10 >= len(rows) or stands_as_name(top))}
    names = recurring | set(filter(stands_as_name, tops))
    odd = len(rows) - sum(tops[name] for name in names)
    has_speaker = any(stands_as_name(name) and (name in recurring or ROLE.fullmatch(name)) for name in names)
    if not has_speaker or odd * 2 > sum(tops[top] for top in recurring if stands_as_name(top)) or odd * 4 > len(rows):
        return []
    cues = []
    for caption, row in zip(captions, rows, strict=True):
        is_named = bool(row) and (row[0] in names or (len(row) > 1 and row[0][-1] not in ".,?!"))
        speaker, said = (speaker_name(row[0]), row[1:]) if is_named else (None, row)
        cues.append(Cue(join_pieces(said), caption.start, caption.end, speaker))
    return cues
