"""List speakers and a show's people, describe one speaker, and suggest names to the owner."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from castsearch.facade.base import check_range
from castsearch.facade.browsing import Browsing
from castsearch.facade.records import Episode, Page
from castsearch.search.answer import Hit, ShowRef, seconds
from castsearch.search.request import MOST_HITS, read_cursor
from castsearch.store import dismissals, listings, speakers
from castsearch_ingest.errors import NotFound

if TYPE_CHECKING:
    from castsearch.speakers.directory import Directory, Voice
    from castsearch.speakers.suggestions import SpeakerSuggestion

_MAIN_TOPICS = 8
_EPISODES_READ = 25  # For one page of suggestions.


@dataclass(frozen=True)
class Speaker:
    name: str
    episodes: int
    words: int


@dataclass(frozen=True)
class ShowPerson:
    name: str
    role: Literal["host", "guest"] | None
    episodes: int
    speaks: bool  # False for someone whom only the feed names.


@dataclass(frozen=True)
class Appearance:
    episode: Episode
    words: int
    speaking_time: float | None  # Seconds; None where the transcript has no times.


@dataclass(frozen=True)
class TopicShare:
    id: int
    label: str
    share: float  # Of what the speaker says.


@dataclass(frozen=True)
class SpeakerInFull(Speaker):
    speaking_time: float | None  # In the episodes that have times.
    shows: list[ShowRef]
    topics: list[TopicShare]
    typical_segments: list[Hit]
    appearances: list[Appearance]  # Newest first.


class Speakers(Browsing):
    def speakers(self) -> list[Speaker]:
        """List the speakers who have a name, those in most episodes first."""
        found = (Speaker(each.name, len(each.words), each.words.total()) for each in self._directory.voices.values())
        return sorted(found, key=lambda each: (-each.episodes, -each.words, each.name))

    def speaker(self, name: str, *, segments: int = 5) -> SpeakerInFull:
        """Return a speaker's episodes, speaking time, main topics and typical segments."""
        from castsearch.speakers.directory import directory_of
        from castsearch.speakers.subjects import topics_of_speaker, typical_of_speaker
        from castsearch.text.words import fold

        check_range("segments", segments, 0, MOST_HITS)
        snapshot = self._snapshot
        voice: Voice | None = directory_of(snapshot.catalog).voices.get(fold(" ".join(name.split())))
        with self._read() as connection:
            rows = listings.newest_episodes(connection, self.is_owner, None, among=voice.words) if voice else []
            if not (voice and rows):
                raise NotFound(f"No speaker is called {name!r}")
            spellings = [snapshot.catalog.speakers[number] for number in voice.numbers]
            times = speakers.speaking_times(connection, [row.id for row in rows], spellings)
        appearances = [Appearance(self._episode(row), voice.words[row.id], seconds(times.get(row.id))) for row in rows]
        topics = topics_of_speaker(snapshot, voice)[:_MAIN_TOPICS]
        return SpeakerInFull(
            name=voice.name,
            episodes=len(rows),
            words=sum(each.words for each in appearances),
            speaking_time=seconds(sum(times.values())) if times else None,
            shows=list({row.show_id: ShowRef(row.show_id, row.show_title) for row in rows}.values()),
            topics=[TopicShare(topic.id, topic.label, share) for topic, share in topics],
            typical_segments=typical_of_speaker(snapshot, voice, segments) if segments else [],
            appearances=appearances,
        )

    def people_of_show(self, show: int | str) -> list[ShowPerson]:
        """List a show's hosts and guests, from its transcripts and its feed, those in most episodes first."""
        from castsearch.text.words import fold

        show_id, directory = self.show(show).id, self._directory
        with self._connect() as connection:
            listed = speakers.people_of_show(connection, show_id, self.is_owner)
        return [ShowPerson(*each, fold(each[0]) in directory.voices) for each in directory.people(show_id, listed)]

    def speaker_suggestions(
        self, cursor: str | None = None, *, episode_id: int | None = None
    ) -> Page[SpeakerSuggestion]:
        """Suggest names to merge, and names for voices such as "Speaker 1". `rename_speaker` confirms one.

        The first page has every merge. Each page reads some more episodes for names, so one may be empty.
        """
        from castsearch.speakers.directory import directory_of
        from castsearch.speakers.suggestions import merges_in_show, names_in_episode

        self._require_owner()
        catalog, after = self._snapshot.catalog, read_cursor(cursor, 1)
        directory = directory_of(catalog)
        with self._read() as connection:
            if episode_id is None:
                shows = [] if after else sorted(directory.spellings)
                unnamed = sorted((each for each in directory.unnamed if not after or each < after[0]), reverse=True)
            else:
                shows, unnamed = [listings.existing_episode(connection, episode_id).show_id], [episode_id]
            found = [
                each
                for show_id in shows
                for each in merges_in_show(connection, catalog, show_id)
                if episode_id in (None, each.episode_id)
                or (each.whole_show and episode_id in directory.spellings[show_id][each.old])
            ]
            read = [each for each in unnamed[:_EPISODES_READ] if each in directory.unnamed]
            found += [suggestion for each in read for suggestion in names_in_episode(connection, catalog, each)]
        return Page(found, str(read[-1]) if len(unnamed) > _EPISODES_READ else None)

    def dismiss_speaker_suggestion(self, episode_id: int, old: str, new: str) -> None:
        """Turn a suggestion down, so that it is not made again."""
        archive, made = self._require_owner(), self.speaker_suggestions(episode_id=episode_id).items
        if (whole_show := {(each.old, each.new): each.whole_show for each in made}.get((old, new))) is None:
            raise NotFound(f"Renaming {old!r} to {new!r} is not suggested in episode {episode_id}")
        with archive.database.write() as connection:
            dismissals.add(connection, listings.existing_episode(connection, episode_id).id, old, new, whole_show)

    @property
    def _directory(self) -> Directory:
        from castsearch.speakers.directory import directory_of

        return directory_of(self._snapshot.catalog)
