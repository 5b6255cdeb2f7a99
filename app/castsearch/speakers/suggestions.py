"""The renames that are put to the owner. They are worked out when asked for, and change nothing until confirmed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from castsearch.index.catalog import Catalog
from castsearch.index.memo import weak_cache
from castsearch.speakers.directory import directory_of
from castsearch.speakers.introductions import NameGuess, guess_names
from castsearch.speakers.merges import Merge, find_merges
from castsearch.store import dismissals, listings, segments
from castsearch.store.database import Connection

_CONVERSATION = 6  # Changes of speaker between two names. One person's two names may meet by a slip.


@dataclass(frozen=True)
class SpeakerSuggestion:
    """To confirm it, rename the speaker with these `episode_id`, `old`, `new` and `whole_show`."""

    episode_id: int  # With `whole_show`, one of those in which `old` speaks.
    old: str
    new: str
    whole_show: bool
    reason: str
    episode_title: str
    show_id: int
    show_title: str


def merges_in_show(connection: Connection, catalog: Catalog, show_id: int) -> Iterator[SpeakerSuggestion]:
    episodes, known = directory_of(catalog).spellings.get(show_id, {}), _known_merges(catalog)
    if show_id not in known:
        known[show_id] = find_merges(episodes, _conversing(catalog))
    merges = known[show_id]
    dismissed = dismissals.of_show(connection, show_id) if merges else []
    for merge in merges:
        episode = listings.episode(connection, merge.episode_id or max(episodes[merge.old]), owner=True)
        if episode and not _is_dismissed(dismissed, episode.id, merge.old, merge.new):
            yield _suggestion(episode, merge.old, merge.new, merge.episode_id is None, merge.reason)


def names_in_episode(connection: Connection, catalog: Catalog, episode_id: int) -> Iterator[SpeakerSuggestion]:
    if episode := listings.episode(connection, episode_id, owner=True):
        people = {each["name"]: each.get("role") for each in episode.people or []}
        known, key = _known_guesses(catalog), (episode_id, *people.items())
        if key not in known:
            known[key] = guess_names(segments.of_episode(connection, episode_id), people)
        for guess in known[key]:
            if not _is_dismissed(dismissals.of_show(connection, episode.show_id), episode_id, guess.label, guess.name):
                yield _suggestion(episode, guess.label, guess.name, False, guess.reason)


def _suggestion(
    episode: listings.ListedEpisode, old: str, new: str, whole_show: bool, reason: str
) -> SpeakerSuggestion:
    return SpeakerSuggestion(
        episode.id, old, new, whole_show, reason, episode.title, episode.show_id, episode.show_title
    )


def _is_dismissed(dismissed: list[dismissals.Dismissal], episode_id: int, old: str, new: str) -> bool:
    return any(
        (each.old, each.new) == (old, new) and (each.whole_show or each.episode_id == episode_id) for each in dismissed
    )


@weak_cache
def _known_merges(_: Catalog) -> dict[int, list[Merge]]:
    """By show, filled as each is asked for."""
    return {}


@weak_cache
def _known_guesses(_: Catalog) -> dict[object, list[NameGuess]]:
    """By episode and its people, since the library's page asks for the same ones at every visit."""
    return {}


def _conversing(catalog: Catalog) -> Callable[[str, str], bool]:
    def converse(one: str, other: str) -> bool:
        first, second = (
            (catalog.rows["speaker"] == catalog.speakers.index(name)) & catalog.live_rows for name in (one, other)
        )
        return int(((first[1:] & second[:-1]) | (first[:-1] & second[1:])).sum()) >= _CONVERSATION

    return converse
