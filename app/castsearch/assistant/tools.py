"""The tools. Each is a model of its arguments, whose docstring and descriptions are what an assistant reads."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, TypeVar
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, Field

from castsearch.assistant.passages import ADS, Links, day, describe_hit, heading, line, place, shortened
from castsearch.facade import Castsearch
from castsearch.facade.exporting import SegmentRow
from castsearch.facade.records import Episode
from castsearch.search.answer import Hit, SearchAnswer
from castsearch.search.request import read_cursor
from castsearch.text.clock import clock, read_time
from castsearch_ingest.errors import BadInput, NotFound

if TYPE_CHECKING:
    from castsearch.explore.trends import Series

Item = TypeVar("Item")
Id = Annotated[int, Field(ge=1, lt=2**53)]  # A client in JavaScript can hold no more.
Show = Annotated[str | None, Field(description="Only this show, by title or id.")]
Speaker = Annotated[str | None, Field(description="Only what this speaker says.")]
Date = Annotated[str | None, Field(description="A year, month or day, such as 2024-06. Both ends are included.")]
Cursor = Annotated[str | None, Field(max_length=100, description="From the previous answer, for the next page.")]
Length = Annotated[int, Field(ge=1, le=100, description="How many to list.")]

_MOST_PERIODS = 60
_MOST_CHAPTERS = 100
_MAIN_KEYWORDS = 6


class Tool(BaseModel):
    # An argument that was ignored would be a filter that silently did nothing.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    is_search: ClassVar[bool] = False  # It counts against a server's limit on searches.

    @abstractmethod
    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        """Yield the answer's lines."""


class Search(Tool):
    """Find what was said on a subject, or the answer to a question. Gives short quotations, each with a link to cite.

    To read around one, give its episode and its time or word to read_transcript.
    """

    is_search = True

    query: str = Field(
        min_length=1, description='Words or a whole question. Also takes "exact phrases", OR, -word and prefix*.'
    )
    show: Show = None
    speaker: Speaker = None
    date_from: Date = None
    date_to: Date = None
    episode_id: Id | None = Field(default=None, description="Only this episode.")
    mode: Literal["best", "keyword"] = Field(
        default="best", description="best also finds by meaning and by sound. keyword needs every word."
    )
    sort: Literal["relevance", "newest", "oldest"] = "relevance"
    limit: int = Field(default=6, ge=1, le=25)
    cursor: Cursor = None

    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        if self.episode_id is not None:
            archive.segments(self.episode_id, limit=0)  # A wrong id is an error, not a sign that nothing was said.
        found = archive.search(
            self.query,
            mode=self.mode,
            show=self.show or (),
            speaker=self.speaker or (),
            date_from=self.date_from,
            date_to=self.date_to,
            episode=self.episode_id,
            sort=self.sort,
            limit=self.limit,
            cursor=self.cursor,
            counts=True,
            topics=False,
        )
        yield from map(line, _preface(found))
        saying = archive.saying(self.query, [hit.segment_id for hit in found.hits])
        for hit in found.hits:
            caveats = () if hit.segment_id in saying else _caveats(hit, is_question=found.understood is not None)
            yield "\n" + describe_hit(hit, links, caveats)
        yield from _more(found.next_cursor)


def _preface(found: SearchAnswer) -> Iterator[str]:
    if found.note:
        yield found.note
    if found.hits and found.understood:
        about = f" ({found.understood.label})" if found.understood.label else ""
        yield f"Read as a question{about}. These are the likeliest answers; the archive may hold none, so check each."
    elif found.hits and found.counts:
        in_ads = f", and {found.counts.ads:,} more in ads" if found.counts.ads else ""
        yield f"Passages that say the whole query: {found.counts.total:,}{in_ads}."
    if found.did_you_mean:
        yield f"Did you mean: {found.did_you_mean}"
    if found.heard_as:
        yield "Possibly misheard as: " + ", ".join(f"{each.text} ({each.count:,})" for each in found.heard_as)
    if found.speakers:
        yield "Speakers of that name: " + ", ".join(each.name for each in found.speakers)
    if found.episodes:
        yield "In the title or notes of: " + "; ".join(f"{each.title} (episode {each.id})" for each in found.episodes)


def _caveats(hit: Hit, *, is_question: bool) -> list[str]:
    """Say what a hit is, given that it does not say the whole query. An answer is not expected to."""
    if sounds := [reason.text for reason in hit.reasons if reason.kind == "sound"]:
        return [f"Sound-alike only, which may be the query misheard. {sounds[0]}"]
    return [] if is_question else ["Related only: it does not say the whole query"]


class ReadTranscript(Tool):
    """Read a stretch of an episode's transcript, turn by turn, each with a link to cite."""

    episode_id: Id
    start: str | float | None = Field(default=None, description="A time, as 14:05 or in seconds.")
    end: str | float | None = Field(default=None, description="A time to stop at.")
    word: int | None = Field(default=None, ge=0, description="Start at this word, in place of `start`.")
    max_words: int = Field(default=600, ge=1, le=5_000, description="Whole turns are given, up to about this length.")

    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        rows = list(archive.every_segment(episode=self.episode_id, origin=links.origin))
        if not rows:
            raise NotFound(f"Episode {self.episode_id} has no transcript yet")
        start, end = map(_seconds, (self.start, self.end))
        first = self._first(rows, start, end)
        yield line(f"{rows[0].episode} (episode {self.episode_id})", rows[0].show, day(rows[0].published))
        for row in rows[first:]:
            if row is not rows[first] and end is not None and (row.start or 0) >= end:
                return
            if row is not rows[first] and row.word_offset + row.words - rows[first].word_offset > self.max_words:
                yield f"\nIt goes on: ask again with word={row.word_offset}."
                return
            ad = row.ad and f"[Ad: {'' if row.ad_words >= row.words else 'partly '}in {ADS[row.ad]}]"
            yield "\n" + line(place(row.start, row.word_offset, row.margin > 0), row.speaker, row.url, ad)
            yield line(row.text)
        yield "\nThe transcript ends here."

    def _first(self, rows: Sequence[SegmentRow], start: float | None, end: float | None) -> int:
        """Return the position of the segment to start with."""
        if rows[0].start is None and (start or end):
            raise BadInput("This transcript has no times. Give `word` in place of `start` and `end`.")
        if start is not None and end is not None and end < start:
            raise BadInput(f"The end, {clock(end)}, comes before the start, {clock(start)}")
        if self.word:
            if self.word >= (length := rows[-1].word_offset + rows[-1].words):
                raise BadInput(f"This transcript has only {length:,} words")
            return max(at for at, row in enumerate(rows) if row.word_offset <= self.word)
        if not start:
            return 0
        ends = [row.end or row.start or 0 for row in rows]
        if start > max(ends):
            raise BadInput(f"This transcript ends at {clock(max(ends))}")
        return next((at for at, until in enumerate(ends) if until > start), ends.index(max(ends)))  # Turns may overlap.


def _seconds(time: str | float | None) -> float | None:
    """Read a time, also as a hit shows an estimated one."""
    return None if time in (None, "") else read_time(str(time).removeprefix("about "))


class ListShows(Tool):
    """List the archive's shows, with the number and dates of their episodes."""

    limit: Length = 30
    cursor: Cursor = None

    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        shows = archive.shows()
        page, cursor = _page(shows, self.limit, self.cursor)
        yield f"Shows: {len(shows):,}."
        for show in page:
            yield "- " + line(
                f"{show.title} (show {show.id})",
                show.private and "private",
                f"episodes: {show.episodes:,}, with a transcript: {show.searchable_episodes:,}",
                show.earliest and f"{day(show.earliest)} to {day(show.latest)}",
                links.page(f"/shows/{show.id}"),
                shortened(show.description, 160),
            )
        yield from _more(cursor)


class ListEpisodes(Tool):
    """List episodes, newest first. To find one by its title or subject, use search."""

    show: Show = None
    limit: Length = 20
    cursor: Cursor = None

    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        page = archive.episode_page(self.limit, self.cursor, archive.show(self.show).id if self.show else None)
        yield from (f"- {_about(each, links)}" for each in page.items)
        yield from _more(page.next_cursor) if page.items else ["There are no episodes here."]


def _about(episode: Episode, links: Links) -> str:
    return line(
        heading(episode),
        episode.duration and f"length {clock(episode.duration)}",
        episode.private and "private",
        not episode.segments and "no transcript yet",
        links.page(f"/episodes/{episode.id}"),
    )


class ListSpeakers(Tool):
    """List the named speakers, those in most episodes first. For one show, also says who is a host or a guest."""

    show: Show = None
    name: str | None = Field(default=None, description="Only those whose name contains this.")
    limit: Length = 30
    cursor: Cursor = None

    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        from castsearch.text.words import fold

        people: list[tuple[str, str | None, int]] = (
            [(each.name, each.role, each.episodes) for each in archive.people_of_show(self.show)]
            if self.show
            else [(each.name, None, each.episodes) for each in archive.speakers()]
        )
        people = [each for each in people if not self.name or fold(self.name) in fold(each[0])]
        page, cursor = _page(people, self.limit, self.cursor)
        yield f"Named speakers: {len(people):,}."
        yield from ("- " + line(name, role, f"episodes: {episodes:,}") for name, role, episodes in page)
        yield from _more(cursor)


class DescribeEpisode(Tool):
    """Give an episode's summary and chapters, each with a link to cite, and the publisher's notes."""

    episode_id: Id

    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        episode = archive.episode(self.episode_id)
        yield _about(episode, links)
        people = ", ".join(f"{each.name} ({each.role})" if each.role else each.name for each in episode.people)
        notes = shortened(episode.description, 500)
        for label, text in {"Publisher's page": episode.link, "People": people, "Publisher's notes": notes}.items():
            yield from [line(f"{label}: {text}")] if text else []
        if any(each.time_is_estimate for each in archive.segments(episode.id)):
            yield "Some of this transcript's times are estimates, so those below may be too."
        yield "\nSummary, in sentences quoted from it:" if episode.summary else "\nIt has no summary."
        for quote in episode.summary:
            link = links.moment(episode.id, quote.start, quote.word_offset)
            yield "- " + line(place(quote.start, quote.word_offset), quote.speaker, quote.text, link)
        origins = " and ".join(sorted({each.origin for each in episode.chapters}))
        yield f"\nChapters ({origins}):" if episode.chapters else "\nIt has no chapters."
        for chapter in episode.chapters[:_MOST_CHAPTERS]:
            word = chapter.word_offset or 0
            yield "- " + line(place(chapter.start, word), chapter.title, links.moment(episode.id, chapter.start, word))
        if len(episode.chapters) > _MOST_CHAPTERS:
            yield f"Its page has {len(episode.chapters) - _MOST_CHAPTERS:,} more."
        if episode.ads:
            spans = (f"{place(ad.start, ad.start_word)} to {place(ad.end, ad.end_word)}" for ad in episode.ads)
            yield f"\nSponsor reads: {', '.join(spans)}"


class ListTopics(Tool):
    """List the topics that were learnt from the archive, largest first, with their share of all that is said."""

    limit: Length = 30
    cursor: Cursor = None

    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        topics = archive.topics()
        page, cursor = _page(topics, self.limit, self.cursor)
        yield f"Topics: {len(topics):,}." if topics else archive.why_no_topics() or "There are no topics."
        for topic in page:
            keywords = ", ".join(topic.keywords[:_MAIN_KEYWORDS])
            yield "- " + line(f"{topic.label} (topic {topic.id})", f"{topic.share:.1%}", keywords)
        yield from _more(cursor)


class DescribeTopic(Tool):
    """Give a topic's keywords and its most typical passages, each with a link to cite."""

    topic_id: Id
    limit: int = Field(default=3, ge=1, le=25, description="How many passages.")

    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        topic = archive.topic(self.topic_id)
        yield line(f"{topic.label} (topic {topic.id})", f"{topic.share:.1%}", links.page(f"/topics/{topic.id}"))
        yield line(f"Keywords: {', '.join(topic.keywords)}")
        if topic.retired:
            yield line("No longer in use", topic.successor_id and f"the nearest is topic {topic.successor_id}")
        yield from ("\n" + describe_hit(hit, links) for hit in archive.typical_segments(topic.id, self.limit))


class Trends(Tool):
    """Count how often words or topics come up, period by period. With neither, lists the topics that are rising."""

    is_search = True

    queries: list[str] = Field(default=[], max_length=5, description="Words or phrases to count, as search takes them.")
    topic_ids: list[Id] = Field(default=[], max_length=5, description="From list_topics.")
    by: Literal["day", "week", "month", "year"] | None = Field(default=None, description="By default, as suits.")
    show: Show = None
    date_from: Date = None
    date_to: Date = None

    def answer(self, archive: Castsearch, links: Links) -> Iterator[str]:
        queries, dates = list(filter(None, self.queries)), {"from": self.date_from, "to": self.date_to}
        if not (queries or self.topic_ids):
            if self.show or any(dates.values()):
                raise BadInput("Give `queries` or `topic_ids`. The rising topics are those of the whole archive.")
            yield from _rising(archive)
            return
        show = archive.show(self.show).id if self.show else ()
        found = archive.trends(
            *queries, topics=self.topic_ids, by=self.by, show=show, date_from=self.date_from, date_to=self.date_to
        )
        if not (spoken := [at for at, period in enumerate(found.periods) if period.episodes]):
            yield found.note or "There are no episodes here."
            return
        yield "Dated episodes only. A query has its mentions outside ads, and a topic its share of the words."
        if len(spoken) > _MOST_PERIODS:
            yield f"The last {_MOST_PERIODS} of {len(spoken):,} periods follow. For the rest, change `by` or the dates."
        labels = (line(each.label) + " (per 10,000 words)" * bool(each.rates) for each in found.series)
        yield " | ".join((found.by, "episodes", *labels))
        for at in spoken[-_MOST_PERIODS:]:
            period = found.periods[at]
            yield " | ".join((period.label, str(period.episodes), *(_cell(each, at) for each in found.series)))
        asked = {"q": queries, "topic": self.topic_ids, "by": found.by, "show": show, **dates}
        yield "Link: " + links.page("/trends?" + urlencode({name: each for name, each in asked.items() if each}, True))


def _cell(series: Series, at: int) -> str:
    if (share := series.shares[at]) is None:
        return "-"
    return f"{series.mentions[at]} ({series.rates[at]:.3g})" if series.mentions and series.rates else f"{share:.1%}"


def _rising(archive: Castsearch) -> Iterator[str]:
    rising = archive.rising_topics()[:10]
    yield "Topics that the latest episodes say more about:" if rising else "No topic is rising."
    for each in rising:
        change = f"{each.recent_share:.1%} of the words since {day(each.since)}, and {each.earlier_share:.1%} before"
        yield "- " + line(f"{each.label} (topic {each.id})", change)


def _page(everything: Sequence[Item], limit: int, cursor: str | None) -> tuple[Sequence[Item], str | None]:
    (first,) = read_cursor(cursor, 1) or (0,)
    return everything[first : first + limit], str(first + limit) if len(everything) > first + limit else None


def _more(cursor: str | None) -> list[str]:
    return [f'\nThere are more: ask again with cursor="{cursor}".'] if cursor else []


TOOLS: dict[str, type[Tool]] = {
    "search": Search,
    "read_transcript": ReadTranscript,
    "list_shows": ListShows,
    "list_episodes": ListEpisodes,
    "list_speakers": ListSpeakers,
    "describe_episode": DescribeEpisode,
    "list_topics": ListTopics,
    "describe_topic": DescribeTopic,
    "trends": Trends,
}
