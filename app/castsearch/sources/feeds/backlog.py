"""Which of a feed's episodes are queued for transcription: the latest few of its backlog, and all that follow."""

from datetime import UTC, datetime

from castsearch.store.database import Connection
from castsearch.store.sources import feed_items, feeds
from castsearch.store.sources.feed_items import StoredItem
from castsearch.store.sources.feeds import StoredFeed

# Ours would keep the publisher's transcript out, so its links get a few chances first.
TRANSCRIPT_ATTEMPTS = 3

_UNDATED = datetime.min.replace(tzinfo=UTC)


def choose_latest(connection: Connection, feed: StoredFeed) -> str | None:
    """Apply the feed's `latest`, which can only add to what was chosen. Returns a note of what is left out."""
    rows = [row for row in feed_items.of_show(connection, feed.show_id) if row.audio_url and not row.removed]
    rows.sort(key=lambda row: (row.published or _UNDATED, row.episode_id), reverse=True)
    unserved = [row for row in rows if not row.offers_transcript]
    latest = {row.episode_id for row in rows[: feed.latest] + unserved[: feed.latest]}
    feed_items.choose(connection, latest)

    passed_over = [row for row in rows if not row.chosen and row.episode_id not in latest]
    # Pages that could not be read yet hold backlog, however few episodes are known so far.
    edge = passed_over or (rows[-1:] if feed.unread_pages and feed.latest is not None else [])
    feeds.update(connection, [feed.show_id], backlog_until=edge[0].published if edge else None)
    return _left_out([row for row in passed_over if not row.offers_transcript and not row.transcript_origin])


def queue_chosen(connection: Connection, show_id: int) -> None:
    feed_items.want_transcription(connection, show_id, TRANSCRIPT_ATTEMPTS)


def _left_out(rows: list[StoredItem]) -> str | None:
    if not rows:
        return None
    known = [row.estimated_duration for row in rows if row.estimated_duration]
    hours = f"about {sum(known) / len(known) * len(rows) / 3_600_000:,.1f} hours of audio in " if known else ""
    episodes = "1 older episode" if len(rows) == 1 else f"{len(rows):,} older episodes"
    return f"{hours}{episodes} will not be transcribed; add it again with --latest all to take them"
