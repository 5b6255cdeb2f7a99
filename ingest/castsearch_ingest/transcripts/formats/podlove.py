"""Podlove Simple Transcripts."""

from typing import Any

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.speakers import speaker_name


def read_podlove(root: Any) -> Transcript:
    cues = []
    for speech in root.iterfind("{*}speech"):
        speaker = speaker_name(speech.findtext("{*}speaker"))
        for item in speech.iterfind("{*}item"):
            start, end = milliseconds(item.get("start")), milliseconds(item.get("end"))
            cues.append(Cue("".join(item.itertext()), start, end, speaker))
    return Transcript(cues)
