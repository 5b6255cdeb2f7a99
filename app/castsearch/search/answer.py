"""What a search returns. The API and `castsearch search --json` print these as they are."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import orjson

Span = tuple[int, int]  # Start and end, in characters (code points).
Role = Literal["says", "named", "about"]  # "What did X say", "how did X begin", "what do people say about X".
AdKind = Literal["sponsor", "intro", "outro"]


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_UTC_Z | orjson.OPT_OMIT_MICROSECONDS | orjson.OPT_SERIALIZE_NUMPY)


def seconds(milliseconds: int | None) -> float | None:
    return None if milliseconds is None else milliseconds / 1000


@dataclass(frozen=True)
class ShowRef:
    id: int
    title: str


@dataclass(frozen=True)
class EpisodeRef:
    id: int
    title: str
    published: datetime | None
    show: ShowRef


@dataclass(frozen=True)
class Reason:
    """Why a hit is in the list."""

    kind: Literal["words", "form", "sound", "topic", "meaning", "reply", "filter", "ad"]
    text: str
    topic_id: int | None = None


@dataclass(frozen=True)
class Snippet:
    text: str
    highlights: list[Span]


@dataclass(frozen=True)
class Asked:
    """The question that a segment replies to."""

    speaker: str | None
    text: str


@dataclass(frozen=True)
class Hit:
    segment_id: int
    episode: EpisodeRef
    speaker: str | None
    start: float | None
    end: float | None
    match_time: float | None
    time_is_estimate: bool
    time_margin: float  # How far `match_time` may be off if it is an estimate, and else 0.
    text: str
    score: float
    highlights: list[Span]
    snippet: Snippet
    asked: Asked | None  # Only when the query is a question.
    reasons: list[Reason]
    ad: AdKind | None  # What it lies in, if that is not ordinary speech.
    url: str  # The transcript at this place. It outlives the segment.
    audio_url: str | None  # The whole recording.
    clip_url: str | None
    watch_url: str | None  # The video at this place, on YouTube or Vimeo.


@dataclass(frozen=True)
class TopicMatch:
    id: int
    label: str
    probability: float | None  # p(k|d*). Null under lsi and ica, which give a cosine.
    cosine: float | None
    keywords: list[str]
    keyword_weights: list[float] | None  # p(t|k) of each keyword; for lsi and ica, its loading.
    top_segments: list[Hit]


@dataclass(frozen=True)
class Count:
    id: int | None
    name: str
    count: int


@dataclass(frozen=True)
class SpeakerCount(Count):
    episode: "EpisodeMatch | None" = None  # Given for a label such as "Speaker 1", which is another person in each.


@dataclass(frozen=True)
class Counts:
    """`total`, `shows` and `speakers` count the segments that say the whole query, whatever the mode."""

    total: int
    related: int  # The hits in the list that do not say it.
    listed: int  # The length of the list.
    left_out: int  # The related hits that `related=true` would add to a list by relevance.
    ads: int  # The segments that say it in an ad. Only with `ads=true` are they in `total`.
    shows: list[Count]  # What choosing each show alone would give, commonest first.
    speakers: list[SpeakerCount]


@dataclass(frozen=True)
class HeardAs:
    """A spelling that may be the query misheard."""

    text: str
    count: int  # The segments that it would add to `counts.total`.
    query: str  # The query with this spelling accepted.
    meant: str  # The query's words that it may stand for.


@dataclass(frozen=True)
class EpisodeMatch:
    id: int
    title: str


@dataclass(frozen=True)
class SpeakerMatch:
    name: str
    segments: int


@dataclass(frozen=True)
class Understood:
    """How a query was read as a question."""

    terms: list[str]  # Its words, without those that only put the question or name the speaker.
    speaker: str | None
    role: Role | None
    label: str | None  # "Said by Ada Byron". `infer_speaker=false` takes it away.
    reranked: bool  # Whether the reranker read the leading hits.


@dataclass(frozen=True)
class Group:
    name: str | None  # The episode's title, or the speaker.
    episode_id: int | None
    count: int  # Its hits among the list's first 1,000.
    hits: list[Hit]  # The first three.


@dataclass(frozen=True)
class SearchAnswer:
    query: str
    mode: str
    hits: list[Hit]
    next_cursor: str | None
    note: str | None  # Why there are no hits, or what to know of them.
    topics: list[TopicMatch]
    topics_note: str | None  # Why there are no topics, or how they were found.
    counts: Counts | None
    heard_as: list[HeardAs]
    unsaid: list[str]  # The query's words that occur nowhere.
    did_you_mean: str | None
    episodes: list[EpisodeMatch]  # Those whose title or notes match.
    speakers: list[SpeakerMatch]  # Those whose name matches.
    understood: Understood | None  # Null unless `best` read the query as a question.
    groups: list[Group] | None  # With `group`: the same hits, in their groups.
