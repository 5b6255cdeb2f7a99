"""The XML of the Oral History Metadata Synchronizer: one interview's record, index and transcript."""

import re
from dataclasses import replace
from typing import Any

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts.clock import stamp
from castsearch_ingest.transcripts.formats.captions import read_captions
from castsearch_ingest.transcripts.front_matter import described
from castsearch_ingest.transcripts.text.labels import LABEL
from castsearch_ingest.transcripts.text.plain_text import read_text

_FIELDS = ("title", "description", "language", "media_url", "interviewer", "interviewee")
_ENDNOTES = re.compile(r"(?:\[\[footnotes\]\]|NOTE\s+ANNOTATIONS BEGIN).*", re.DOTALL)
_MARKUP = re.compile(r"\[\[footnote\]\]\s*\d*\s*\[\[/footnote\]\]|\[\[/?\w+\]\]|</?[biu]>")
_SYNC = re.compile(r"\s*(\d{0,3}(?:\.\d+)?):")
_POINT = re.compile(r"(\d{1,7})\((\d{1,5})\)")


def read_ohms(root: Any) -> Transcript:
    record, *others = root.findall("{*}record")
    if others:
        raise BadInput(f"it holds {len(others) + 1} OHMS records; export each interview as a file of its own")
    captions, text = (
        _ENDNOTES.sub("", record.findtext(f"{{*}}{name}", "")) for name in ("vtt_transcript", "transcript")
    )
    if "-->" in captions:
        cues = read_captions(captions).cues
    elif text.strip() in ("", "No transcript."):
        raise BadInput("it is an OHMS record with no transcript")
    else:
        cues = _synchronised(text, record.findtext("{*}sync", ""))
    fields: dict[str, object] = {name: [each.text for each in record.iterfind(f"{{*}}{name}")] for name in _FIELDS}
    fields["date"] = [date.get("value", date.text) for date in record.iterfind("{*}date")]
    fields["chapters"] = [
        {"start": point.findtext("{*}time"), "title": point.findtext("{*}title")}
        for point in record.iterfind("{*}index/{*}point")
    ]
    if (host := record.findtext("{*}mediafile/{*}host", "").lower()) in ("youtube", "vimeo"):
        fields[host] = record.findtext("{*}mediafile/{*}clip_id")
    return described(cues, fields)


def _synchronised(text: str, sync: str) -> list[Cue]:
    """`sync` is such as "1:|12(5)|25(3)": the minutes between marks, then the line and word at which each falls."""
    lines = _MARKUP.sub("", text).split("\n")
    found = _SYNC.match(sync)
    step = float(found[1] or 1) * 60_000 if found else 0
    points = [(n, int(line) - 1, int(word)) for n, (line, word) in enumerate(_POINT.findall(sync), 1) if step]
    points = [point for point in points if 0 <= point[1] < len(lines) and point[0] * step < 100 * 3_600_000]
    for number, line, word in reversed(points):
        label = LABEL.match(lines[line])
        place = max(word, len(label[0].split()) if label else 0)  # A mark must not part a name from its colon.
        words = lines[line].split()
        mark = f"#{stamp(round(number * step))[:8]}-0#"  # The one form that is never taken for a time that was said.
        lines[line] = " ".join([*words[:place], mark, *words[place:]])
    cues = read_text("\n".join(lines))
    return [replace(cues[0], start=0), *cues[1:]] if points and cues and cues[0].start is None else cues
