"""What a server sent for a transcript link, unless that is its way of saying no."""

import re

from castsearch_ingest.cues import Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.links import file_name
from castsearch_ingest.feeds.values import TranscriptLink
from castsearch_ingest.transcripts import read_transcript

_LONGEST_REFUSAL = 300  # Characters.
_REFUSAL = re.compile(
    r"\A\W*(?:error\b|[45]\d\d\b)|not (?:be )?found|not available|does ?n.t exist|no such|access denied|forbidden"
    r"|unauthori[sz]ed|(?:service|temporarily) unavailable|bad (?:gateway|request)|server error|too many requests"
    r"|rate limit|(?:token|link|session|request) (?:has )?expired|please (?:log|sign) ?in|coming soon|for maintenance"
    r"|being (?:processed|generated|transcribed|prepared)|check back|(?:members|subscribers|patrons)[ -]only",
    re.IGNORECASE,
)


def read_linked_transcript(body: bytes, link: TranscriptLink, charset: str | None = None) -> Transcript:
    transcript = read_transcript(body, f"{link.type} {file_name(link.url)}", charset)
    if not any(cue.start is not None for cue in transcript.cues):
        text = " ".join(f"{cue.speaker or ''} {cue.text}" for cue in transcript.cues)
        if len(text) < _LONGEST_REFUSAL and _REFUSAL.search(text):
            raise BadInput("it is an error message, not a transcript")
    return transcript
