"""What every transcript reader, and the recogniser, returns. Times are milliseconds."""

from dataclasses import dataclass
from datetime import datetime

from castsearch_ingest.details.record import NOTHING, Details

NOBODY = ""  # As a cue's speaker: here the turn passes to someone who is not named.


@dataclass(frozen=True, slots=True)
class Cue:
    text: str
    start: int | None = None
    end: int | None = None
    speaker: str | None = None
    word_starts: tuple[int, ...] | None = None  # One for each item of text.split().
    margin: int = 0  # How far its times may be off, if they are our estimates.


@dataclass(frozen=True, slots=True)
class Transcript:
    cues: list[Cue]
    details: Details = NOTHING  # All that the file says about its episode.
    front_matter: Details = NOTHING  # The part of that which a person wrote above the text.

    @property
    def title(self) -> str | None:
        return self.details.title

    @property
    def published(self) -> datetime | None:
        return self.details.published

    @property
    def language(self) -> str | None:
        return self.details.language
