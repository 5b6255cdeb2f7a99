"""Decide what is news to an alert: which episodes are no back catalogue, and which mentions are yet to be told."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import timedelta

from castsearch.store import alerts
from castsearch.store.alerts import Arrival
from castsearch.store.database import Connection
from castsearch.store.tables import now

_RECENT = timedelta(days=7)
_MOST_OLD_AT_ONCE = 3


def watch_from_now(connection: Connection, alert_id: int) -> None:
    """Pass over what the archive holds, but for recent episodes that have no text yet."""
    held = alerts.arrivals(connection, 0)
    _watch(connection, alert_id, held, (each for each in held if _is_recent(each) and not each.segment_count))


def watch_arrivals(connection: Connection, alert_id: int) -> None:
    """Watch the episodes that have come since the last look, unless they are a back catalogue.

    They are sorted when they arrive, not when they get text: a backlog is transcribed one episode at a time.
    """
    alert = alerts.get(connection, alert_id)
    if alert is None or not (arrived := alerts.arrivals(connection, alert.last_episode_id)):
        return
    latest = alerts.latest_dates(connection, alert.last_episode_id)

    def is_new(each: Arrival) -> bool:
        follows = each.published and each.show_id in latest and each.published > latest[each.show_id]
        return bool(follows) or _is_recent(each)

    old = Counter(each.show_id for each in arrived if not is_new(each))
    news = (each for each in arrived if is_new(each) or old[each.show_id] <= _MOST_OLD_AT_ONCE)
    _watch(connection, alert_id, arrived, news)


def untold(places: Sequence[int], told: Sequence[int]) -> list[int]:
    """Return the mentions that a new text adds. The others may have moved, and are matched by nearness."""
    left = list(places)
    for place in told[: len(places)]:
        distances = [abs(each - place) for each in left]
        del left[distances.index(min(distances))]
    return left


def _is_recent(episode: Arrival) -> bool:
    return episode.published is not None and episode.published > now() - _RECENT


def _watch(connection: Connection, alert_id: int, sorted_out: list[Arrival], news: Iterable[Arrival]) -> None:
    if sorted_out:
        alerts.watch(connection, alert_id, (each.id for each in news))
        alerts.update(connection, alert_id, last_episode_id=sorted_out[-1].id)
