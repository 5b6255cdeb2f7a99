"""Take out an episode or a show. Its row stays behind, so that the next sync does not bring it back."""

from castsearch.archive import Archive
from castsearch.stages.audio import delete_unwanted_audio
from castsearch.stages.topics.publish import drop_unsaid_keywords
from castsearch.store import corrections, episodes, problems, segments, shows
from castsearch.store.database import Connection
from castsearch.store.derived import chapters, mixtures, vectors
from castsearch.store.listings import existing_episode, existing_show


def remove_episode(archive: Archive, episode_id: int) -> str:
    """Returns its title."""
    with archive.database.write() as connection:
        episode = existing_episode(connection, episode_id)
        _forget_text(connection, episode_id)
        episodes.update(connection, episode_id, removed=True)
    delete_unwanted_audio(archive)
    drop_unsaid_keywords(archive)
    return episode.title


def remove_show(archive: Archive, show_id: int) -> str:
    """Returns its title. Adding its feed or folder again brings it back."""
    with archive.database.write() as connection:
        show = existing_show(connection, show_id)
        for episode_id in episodes.ids_of_show(connection, show_id):
            _forget_text(connection, episode_id)
        problems.clear_show(connection, show_id)
        shows.update(connection, show_id, removed=True)
    delete_unwanted_audio(archive)
    drop_unsaid_keywords(archive)
    return show.title


def _forget_text(connection: Connection, episode_id: int) -> None:
    segments.replace(connection, episode_id, [])
    for derived in (chapters, corrections, mixtures, vectors):
        derived.forget(connection, episode_id)
    problems.clear_episode(connection, episode_id)
    emptied = {"segment_count": 0, "word_count": 0, "transcript_digest": None, "transcript_origin": None}
    episodes.update(connection, episode_id, by_owner=False, **emptied)
