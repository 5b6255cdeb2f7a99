"""A written transcript, parted from what nobody said: a tool's header, the notes above it, and its headings."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.details.fields import read_fields
from castsearch_ingest.details.file_names import date_in_name
from castsearch_ingest.details.record import NOTHING, Details, merge
from castsearch_ingest.feeds.values import Chapter
from castsearch_ingest.spacing import tidy
from castsearch_ingest.transcripts.clock import CLOCK, SPAN
from castsearch_ingest.transcripts.speakers import looks_like_name
from castsearch_ingest.transcripts.text.pasted import from_teams, from_youtube
from castsearch_ingest.transcripts.text.plain_text import read_text

_TRANSCRIPT = re.compile(
    r"^[ \t]*(?=[A-Z文])(?i:(?:(?:full|complete|episode|interview|podcast|meeting|video|audio) ){0,2}"
    r"(?:transcript(?:ion|ie)?|transkript(?:ion)?|transcripción|transcrição|trascrizione|文字起こし))[ \t]*:?[ \t]*$",
    re.MULTILINE,
)
_TEAMS_HEADER = re.compile(r"\A\s*((?:.{0,200}\n){0,12}?).{1,80} started transcription[ \t]*$", re.MULTILINE)
_NOSCRIBE_HEADER = re.compile(r"\A\s*(?:.{0,300}\n){0,3}?.{0,40}noScribe [vV]ers.*\n(?:.+\n){0,2}?(?:\(.*\) *\n|\n)")
_TURN = re.compile(
    rf"^[ \t]*(?:[\[(]?{CLOCK}[\])]? )?(\w[^:\n]{{0,40}}?)"
    rf"(?:(?: ?[\[(]{CLOCK}[\])])?[:：](?!\d|//|\s*https?:)| +{CLOCK}$)",
    re.MULTILINE,
)
_TIMED_LINE = re.compile(rf"^[ \t]*[\[(]?{CLOCK}", re.MULTILINE)
_TIME_IN_HEADING = re.compile(rf"[\[(]?{SPAN}[\])]?(?: ?[-–—:|] )?")
_SENTENCE_ENDS = (".", "?", "!", "。", "？", "！")
_LONGEST_HEADING = 150
_LONGEST_NOTES = 20_000


def read_written(text: str, headings: Collection[str] = ()) -> Transcript:
    """`headings` are the lines that the file marks as such. Those of a timed transcript are its chapters."""
    header, text = _split_header(text, headings)
    text, chapter_titles = from_youtube(from_teams(text))
    titles = {tidy(_TIME_IN_HEADING.sub("", heading)) for heading in headings if len(heading) <= _LONGEST_HEADING}
    # A question set as a heading is the interviewer's speech.
    titles = {title for title in titles if title and not title.endswith(_SENTENCE_ENDS)} | chapter_titles
    counts = Counter(line for line in map(str.strip, text.split("\n")) if line in titles) if titles else {}
    cues = read_text(text, titles if max(counts.values(), default=0) == 1 else ())  # Speakers' headings recur.
    if not titles or all(cue.text in titles for cue in cues if cue.text):
        return Transcript(cues, header)
    spoken = [replace(cue, text="") if cue.text in titles else cue for cue in cues]
    return Transcript(spoken, merge(header, Details(chapters=_chapters(cues, titles))))


def is_dialogue(text: str) -> bool:
    """Whether some name opens more than one turn."""
    return any(count > 1 and looks_like_name(name) for name, count in Counter(_TURN.findall(text)).items())


def has_transcript_heading(text: str) -> bool:
    """Whether a transcript follows such a heading, and not just a link to one."""
    found = _TRANSCRIPT.search(text, 0, _LONGEST_NOTES)
    return bool(found and (len(text) - found.end() > found.start() or is_dialogue(text[found.end() :])))


def _split_header(text: str, headings: Collection[str]) -> tuple[Details, str]:
    if noscribe := _NOSCRIBE_HEADER.match(text):
        return NOTHING, text[noscribe.end() :]
    if teams := _TEAMS_HEADER.match(text):
        lines = [line for line in map(tidy, teams[1].split("\n")) if line]
        dates = [*(read_fields({"date": line}).published for line in lines), *map(date_in_name, lines)]
        return Details(published=next(filter(None, dates), None)), text[teams.end() :]
    if has_transcript_heading(text) and (found := _TRANSCRIPT.search(text)):
        above = text[: found.start()]
        # Above a line that is only the word, times may be those of speech. Above a heading they are chapters.
        if not is_dialogue(above) and (tidy(found[0]) in headings or not _TIMED_LINE.search(above)):
            return read_fields({"description": above}), text[found.end() :]
    return NOTHING, text


def _chapters(cues: Sequence[Cue], titles: Collection[str]) -> tuple[Chapter, ...]:
    """A heading starts at its own time, or at that of the speech right below it."""
    starts: dict[int, str] = {}
    waiting = None
    for cue in cues:
        waiting = cue.text if cue.text in titles else waiting
        if waiting and cue.start is not None:
            starts[cue.start] = waiting
        if cue.start is not None or (cue.text and cue.text not in titles):
            waiting = None
    return tuple(Chapter(start, starts[start]) for start in sorted(starts)) if len(starts) > 1 else ()
