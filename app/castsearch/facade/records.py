"""Shows, episodes and segments as every interface presents them. Times are in seconds."""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Literal, TypeVar

from castsearch.search.answer import Hit, ShowRef

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    next_cursor: str | None


@dataclass(frozen=True)
class Show:
    id: int
    title: str
    description: str | None
    link: str | None
    artwork_url: str | None
    language: str | None
    private: bool
    keep_audio: bool
    episodes: int
    searchable_episodes: int
    words: int
    duration: float
    earliest: datetime | None
    latest: datetime | None


@dataclass(frozen=True)
class Episode:
    id: int
    title: str
    published: datetime | None
    show: ShowRef
    duration: float | None
    language: str | None
    private: bool
    segments: int
    words: int
    transcript_origin: str | None  # publisher, file or speech
    link: str | None
    artwork_url: str | None
    audio_url: str | None
    video_url: str | None  # On YouTube or Vimeo.


@dataclass(frozen=True)
class Person:
    name: str
    role: str | None


@dataclass(frozen=True)
class TopicRef:
    id: int
    label: str


@dataclass(frozen=True)
class Quote:
    """One of an episode's sentences, as it is said."""

    text: str
    speaker: str | None
    start: float | None
    end: float | None
    word_offset: int
    segment_id: int


@dataclass(frozen=True)
class Chapter:
    number: int  # Counts from 1.
    start: float | None
    title: str
    gist: Quote | None
    word_offset: int | None  # Its place in the text, as a link's `w` takes it.
    segment_id: int | None  # The segment in which it starts,
    text_offset: int | None  # and the characters of that segment's text before it.
    topic: TopicRef | None
    origin: Literal["publisher", "automatic", "owner"]


@dataclass(frozen=True)
class Ad:
    kind: Literal["sponsor", "intro", "outro"]
    start: float | None
    end: float | None
    start_word: int  # Its place in the text, as a link's `w` takes it.
    end_word: int


@dataclass(frozen=True)
class EpisodeInFull(Episode):
    description: str | None
    people: list[Person]
    summary: list[Quote]
    chapters: list[Chapter]
    ads: list[Ad]  # Sponsor reads.
    intro_and_outro: list[Ad]  # What the show repeats in every episode.
    alignment: Literal["fits", "aligned", "mismatch"] | None  # What came of comparing its transcript with its audio.


@dataclass(frozen=True)
class Segment:
    segment_id: int
    episode_id: int
    speaker: str | None
    start: float | None
    end: float | None
    time_is_estimate: bool  # Whether that of any of its words is.
    time_margin: float  # How far those may be off.
    text: str
    watch_url: str | None


@dataclass(frozen=True)
class Overview:
    shows: list[Show]
    episodes: int
    searchable_episodes: int
    words: int
    duration: float
    earliest: datetime | None
    latest: datetime | None


@dataclass(frozen=True)
class Sample:
    episode: Episode
    hit: Hit | None  # None until the episode is transcribed.
