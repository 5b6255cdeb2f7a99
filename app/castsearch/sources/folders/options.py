"""Apply the options of an `add` to what it found, and bring back what the owner asks for again."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from castsearch.jobs.report import AddOptions
from castsearch.sources.folders.write import move_to_show
from castsearch.store import episodes, shows
from castsearch.store.database import Connection
from castsearch.store.listings import existing_show
from castsearch.store.shows import Show
from castsearch.store.sources import files, folders, holds
from castsearch.store.sources.files import KnownFile
from castsearch.text.words import fold

Given = dict[str, Any]  # The options that were given: show_id, language and private.


def named_show(connection: Connection, options: AddOptions) -> Show | None:
    """Find the show that the owner means, whatever its case and accents. Of several, a private one comes first."""
    if options.show_id:
        return existing_show(connection, options.show_id)
    wanted = _plain(options.show or "")
    found = [show for show in shows.present(connection) if _plain(show.title) == wanted] if wanted else []
    return min(found, key=lambda show: (show.title != options.show, not show.private), default=None)


def _plain(title: str) -> str:
    return fold(" ".join(title.split()))


def resolve_options(connection: Connection, options: AddOptions, is_folder: bool) -> Given:
    """Return the options that were given, with a show's name turned into its id."""
    given = {"language": options.language, "private": options.private}
    given = {name: value for name, value in given.items() if value is not None}
    if not (options.show or options.show_id):
        return given
    existing = named_show(connection, options)
    show_id = existing.id if existing else shows.create(connection, title=options.show)
    # Episodes that join a show keep their language to themselves, and a single file its privacy too.
    if settings := {name: given[name] for name in given if (name == "private" and is_folder) or not existing}:
        shows.update(connection, show_id, by_owner=True, **settings)
    return given | {"show_id": show_id}


def restore_removed(
    connection: Connection, places: Sequence[Path], rows: Sequence[KnownFile], is_folder: bool, given: Given
) -> bool:
    """Say whether there was any to bring back: a folder's show, or an episode whose own file is named."""
    restored = [row for row in rows if (not is_folder if row.removed else row.show_removed)]
    homes: set[int | None] = set()
    if "show_id" not in given:
        homes = {folders.options_at(connection, place).get("show_id") for place in places}
        homes |= {folders.show_of(connection, place) for place in places} | {row.show_id for row in restored}
    returned = [show_id for show_id in homes if show_id and restore_show(connection, show_id)]
    for episode_id in {row.episode_id for row in restored}:
        episode = episodes.get(connection, episode_id)
        if episode and (old := shows.get(connection, episode.show_id)):
            move_to_show(connection, episode, old, shows.get(connection, given.get("show_id", 0)) or old)
            episodes.update(connection, episode_id, removed=False)
    files.update(connection, restored, size=files.STALE)
    return bool(restored or returned)


def restore_show(connection: Connection, show_id: int) -> bool:
    """Say whether it was removed. It returns empty, so that asking for one episode does not bring back all."""
    if was_removed := shows.update(connection, show_id, removed=False):
        for episode_id in episodes.ids_of_show(connection, show_id):
            episodes.update(connection, episode_id, removed=True)
    return was_removed


def apply_options(connection: Connection, rows: Sequence[KnownFile], is_folder: bool, given: Given) -> int:
    """Return how many episodes were changed. A folder's options are its show's; a file's are its episode's."""
    if not given:
        return 0
    kept = {row.episode_id: row.show_id for row in rows if row.episode_id and not row.removed}
    changed_shows = set()
    if is_folder and "show_id" not in given:
        changed_shows = {id_ for id_ in set(kept.values()) if shows.update(connection, id_, by_owner=True, **given)}
    found: dict[int, Any] = {id_: shows.get(connection, id_) for id_ in {*kept.values(), given.get("show_id", 0)}}
    held, changed = holds.ids(connection), 0
    for episode_id, show_id in kept.items():
        old, show = found[show_id], found[given.get("show_id", show_id)]
        fields = {"show_id": show.id}
        if language := given.get("language") or (old.language if old is not show else None):
            fields["language"] = None if language == show.language else language
        private = given.get("private", True if old.private and not show.private else None)
        is_changed = False
        if private and not show.private:
            is_changed = holds.make_private(connection, episode_id)
        elif private is False and episode_id not in held:
            is_changed = episodes.update(connection, episode_id, private=False)
        changed += episodes.update(connection, episode_id, **fields) or is_changed or show_id in changed_shows
    return changed
