"""Decide on an episode that is held: publish it, merge it into the one that it repeats, or drop it."""

from typing import Literal, cast

from castsearch.archive import Archive
from castsearch.manage.remove import clean_up, forget, remove_episode
from castsearch.store import episodes, segments
from castsearch.store.database import Connection
from castsearch.store.derived import ads, chapters
from castsearch.store.episodes import Episode
from castsearch.store.listings import existing_episode, existing_show
from castsearch.store.sources import feed_files, feed_items, files, fingerprints, holds
from castsearch.store.sources.holds import HeldEpisode
from castsearch_ingest.errors import BadInput, NotFound

Decision = Literal["publish", "merge", "drop"]


def decide(archive: Archive, episode_id: int, decision: Decision) -> str:
    """Carry out the decision, and return a sentence that says what came of it."""
    if decision == "drop":
        with archive.database.read() as connection:
            _held(connection, episode_id)
        return f"Dropped “{remove_episode(archive, episode_id)}”."
    return (_publish if decision == "publish" else _merge)(archive, episode_id)


def _held(connection: Connection, episode_id: int) -> HeldEpisode:
    if found := holds.held(connection, [episode_id]):
        return found[0]
    raise NotFound(f"Episode {episode_id} is not held. `castsearch held` lists those that are.")


def _publish(archive: Archive, episode_id: int) -> str:
    with archive.database.write() as connection:
        held = _held(connection, episode_id)
        holds.end(connection, episode_id, holds.PUBLISHED)
        episodes.update(connection, episode_id, by_owner=True, private=False)
        if existing_show(connection, held.show_id).private:
            return f"“{held.title}” is no longer held. Its show is private, so only you can see it."
    return f"Published “{held.title}”."


def _merge(archive: Archive, episode_id: int) -> str:
    """The earlier episode keeps its id, privacy and corrections, and takes this one's text and source."""
    from castsearch.identity.screen import Screen

    with archive.database.write() as connection:
        held = _held(connection, episode_id)
        target = episodes.get(connection, held.like_id or 0)
        if target is None:
            raise BadInput(f"Episode {episode_id} repeats no other, so publish it or drop it.")
        new, is_out = (
            existing_episode(connection, episode_id),
            holds.standings(connection, [target.id])[target.id].is_out,
        )
        if 0 < 2 * new.word_count < target.word_count:
            raise BadInput(
                f"Merging would replace “{target.title}” with less than half as much. Publish it or drop it."
            )
        fingerprints.hand_over(connection, episode_id, target.id)
        if not is_out:
            _hand_over_text(connection, new, target.id)
        _hand_over_source(connection, new, target)
        holds.end(connection, episode_id, holds.MERGED)
        holds.redirect(connection, episode_id, target.id)
        forget(connection, [episode_id])
        episodes.update(connection, episode_id, removed=True)
        Screen().check(connection)
    clean_up(archive)
    return f"Merged “{held.title}” into “{target.title}”{', which stays removed' * is_out}."


def _hand_over_text(connection: Connection, new: Episode, target_id: int) -> None:
    from castsearch.transcripts.save import Origin, store_transcript
    from castsearch.transcripts.times import retime, source_times
    from castsearch_ingest.segments import Segment

    rows = segments.of_episode(connection, new.id)
    retime(connection, rows, list(map(source_times, rows)))  # The target is aligned to its own audio.
    if parts := [
        Segment(row.text, row.speaker, row.start, row.end, row.time_map, row.continues, row.margin)
        for row in segments.of_episode(connection, new.id)
    ]:
        holds.hand_over_edits(connection, new.id, target_id)
        for mark in ads.marks(connection, [new.id])[new.id]:
            ads.add_mark(connection, target_id, mark)
        if chapters.edited(connection, target_id) is None:
            chapters.set_edited(connection, target_id, chapters.edited(connection, new.id))
        store_transcript(connection, target_id, parts, cast(Origin, new.transcript_origin))


def _hand_over_source(connection: Connection, new: Episode, target: Episode) -> None:
    """The next sync reads it, and so brings its title and its audio."""
    files.update(connection, files.of_episode(connection, new.id), episode_id=target.id, size=files.STALE)
    if new.show_id == target.show_id and feed_items.exchange(connection, new.id, target.id):
        feed_files.hand_over(connection, new.id, target.id)
        if new.audio_url:
            episodes.update(connection, target.id, audio_url=new.audio_url, audio_is_secret=new.audio_is_secret)
