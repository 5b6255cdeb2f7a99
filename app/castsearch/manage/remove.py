"""Remove an episode or a show, and restore an episode.

Its row and its fingerprints stay behind, so that no sync brings it back in any form.
"""

from collections.abc import Sequence

from castsearch.archive import Archive
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import Report
from castsearch.stages.base import all_stages
from castsearch.store import episodes, problems, shows
from castsearch.store.database import Connection
from castsearch.store.listings import existing_episode, existing_show
from castsearch.store.sources import feed_files, feed_items, feeds, files, holds, removed
from castsearch.store.sources.holds import Cause
from castsearch_ingest.errors import BadInput, CastsearchError, NotFound


def remove_episode(archive: Archive, episode_id: int) -> str:
    """Remove an episode, and return its title."""
    _fingerprint(archive, [episode_id])
    with archive.database.write() as connection:
        episode = existing_episode(connection, episode_id)
        forget(connection, [episode_id])
        episodes.update(connection, episode_id, removed=True)
    clean_up(archive)
    return episode.title


def remove_show(archive: Archive, show_id: int) -> str:
    """Remove a show, and return its title. Adding its feed or folder again brings it back."""
    with archive.database.read() as connection:
        episode_ids = episodes.ids_of_show(connection, show_id)
    _fingerprint(archive, episode_ids)
    with archive.database.write() as connection:
        show = existing_show(connection, show_id)
        forget(connection, episodes.ids_of_show(connection, show_id))
        problems.clear_show(connection, show_id)
        shows.update(connection, show_id, removed=True)
    clean_up(archive)
    return show.title


def forget(connection: Connection, episode_ids: Sequence[int]) -> None:
    """Delete all that was derived from episodes, with the owner's corrections, since those hold their words."""
    stages = all_stages()
    for standing in holds.standings(connection, episode_ids).values():
        if standing.corrected and not standing.private:
            holds.place_on_return(connection, standing.id, Cause.CORRECTIONS)
        for stage in stages:
            stage.forget(connection, standing.id)
        problems.clear_episode(connection, standing.id)


def clean_up(archive: Archive) -> None:
    for stage in all_stages():
        stage.after_removal(archive)


def _fingerprint(archive: Archive, episode_ids: Sequence[int]) -> None:
    from castsearch.stages.fingerprint.backfill import fill_in

    fill_in(archive, episode_ids)


def restore_episode(archive: Archive, episode_id: int, progress: Progress) -> Report:
    """Bring back a removed episode, with the text that its feed or its file has now."""
    from castsearch.sources.feeds.backlog import queue_chosen
    from castsearch.sources.feeds.linked_files import use_publisher_transcript
    from castsearch.sources.folders.add import rescan_folders

    with archive.database.write() as connection:
        found = removed.get(connection, episode_id)
        if found is None:
            raise NotFound(f"Episode {episode_id} is not among the removed episodes of the shows that are here.")
        if not found.restorable:
            raise BadInput(f"The file of episode {episode_id} is gone. Add or upload it again, and publish it.")
        episodes.update(connection, episode_id, removed=False)
        rows = files.of_episode(connection, episode_id)
        files.update(connection, rows, size=files.STALE)
        feed_files.forget_what_was_read(connection, found.show_id, episode_id)
        feeds.update(connection, [found.show_id], etag=None, last_modified=None, digest=None)  # Its links may be new.
        feed_items.choose(connection, [episode_id])
        queue_chosen(connection, found.show_id)
        has_link = feed_files.transcript_of(connection, episode_id) is not None
    report = Report(added=1)
    if rows:
        report.failures += rescan_folders(archive, progress).failures
    elif has_link:
        try:
            use_publisher_transcript(archive, episode_id)
        except CastsearchError as error:
            report.notes.append(f"Its transcript could not be fetched, so sync will try again: {error}")
    with archive.database.read() as connection:
        report.notes += holds.notes(connection, [episode_id])
    return report
