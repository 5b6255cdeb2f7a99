"""Remove an episode or a show. Its row stays behind, so that the next sync does not bring it back."""

from castsearch.archive import Archive
from castsearch.stages.base import all_stages
from castsearch.store import episodes, problems, shows
from castsearch.store.database import Connection
from castsearch.store.listings import existing_episode, existing_show


def remove_episode(archive: Archive, episode_id: int) -> str:
    """Remove an episode, and return its title."""
    with archive.database.write() as connection:
        episode = existing_episode(connection, episode_id)
        _forget(connection, [episode_id])
        episodes.update(connection, episode_id, removed=True)
    _clean_up(archive)
    return episode.title


def remove_show(archive: Archive, show_id: int) -> str:
    """Remove a show, and return its title. Adding its feed or folder again brings it back."""
    with archive.database.write() as connection:
        show = existing_show(connection, show_id)
        _forget(connection, episodes.ids_of_show(connection, show_id))
        problems.clear_show(connection, show_id)
        shows.update(connection, show_id, removed=True)
    _clean_up(archive)
    return show.title


def _forget(connection: Connection, episode_ids: list[int]) -> None:
    stages = all_stages()
    for episode_id in episode_ids:
        for stage in stages:
            stage.forget(connection, episode_id)
        problems.clear_episode(connection, episode_id)


def _clean_up(archive: Archive) -> None:
    for stage in all_stages():
        stage.after_removal(archive)
