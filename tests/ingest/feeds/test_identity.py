from datetime import timedelta

import pytest

from castsearch_ingest.feeds.identity import distinct, match, sighting
from castsearch_ingest.feeds.reader import read_feed
from tests.podcasts import FIRST_DAY, item, rss

MIDNIGHT = FIRST_DAY.replace(hour=0, minute=0)


def sightings(items):
    return [sighting(each) for each in distinct(read_feed(rss(*items).encode(), "https://a.example/").items)]


def hour(number):
    return FIRST_DAY + timedelta(hours=number)


SAME_EPISODES = {
    "new guid": lambda n, v: item(n, guid=f"{v}-{n}"),
    "new guid, undated": lambda n, v: item(n, guid=f"{v}-{n}", date=None),
    "new guid and title": lambda n, v: item(n, guid=f"{v}-{n}", title=f"{v} {n}"),
    "new guid and token": lambda n, v: item(n, guid=f"{v}-{n}", audio=f"/{n}.mp3?token={v}"),
    "new host, guid and file": lambda n, v: item(n, guid=f"{v}-{n}", audio=f"https://{v}.example/{v}{n}.mp3"),
    "the link is the guid": lambda n, v: item(n, guid=f"/{n}.mp3?sig={v}", audio=f"/{n}.mp3?sig={v}"),
    "edited title and date": lambda n, v: item(n, title=f"{v} {n}", date=hour(24 * n + 5 * v)),
    "uploaded again": lambda n, v: item(n, audio=f"/{n}-take-{v}.mp3"),
    "no guid, token in the path": lambda n, v: item(n, guid=None, title="News", audio=f"/{v}/{n}/audio.mp3"),
    "no guid or date, unknown parameter": lambda n, v: item(n, guid=None, date=None, audio=f"/{n}.mp3?z={v}"),
    "no guid or date, id in the query": lambda n, v: item(
        n, guid=None, date=None, title="News", audio=f"/get?id={n}&token={v}"
    ),
    "no guid, new title and parameter": lambda n, v: item(n, guid=None, title=f"{v} {n}", audio=f"/{n}.mp3?t={v}"),
    "one guid for all, new token": lambda n, v: item(n, guid="same", audio=f"/{n}.mp3?z={v}"),
}


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("make", SAME_EPISODES.values(), ids=SAME_EPISODES)
def test_a_changed_item_is_still_its_episode(make, count):
    before, after = (sightings(make(number, version) for number in range(count)) for version in (1, 2))
    assert match(after, before) == {number: number for number in range(count)}


BULLETINS = {
    "one title": lambda n: item(n, title="News", date=hour(n)),
    "one title, no guid": lambda n: item(n, title="News", guid=None, date=hour(n)),
    "one title, no guid or date": lambda n: item(n, title="News", guid=None, date=None),
    "one title, dated by day": lambda n: item(n, title="News", date=MIDNIGHT),
    "one title and link": lambda n: item(n, title="News", audio="/latest.mp3", date=hour(n)),
    "one title and link, no guid": lambda n: item(n, title="News", guid=None, audio="/latest.mp3", date=hour(n)),
    "one title and guid": lambda n: item(n, title="News", guid="news", date=hour(n)),
    "one link, undated": lambda n: item(n, audio="/latest.mp3", date=None),
    "one title, guid and link": lambda n: item(
        n, f"<itunes:duration>{280 + n}</itunes:duration>", title="News", guid="news", audio="/now.mp3", date=hour(n)
    ),
    "daily, with one title, guid and link": lambda n: item(n, title="News", guid="news", audio="/now.mp3"),
    "one title and guid, undated": lambda n: item(n, title="News", guid="news", date=None),
    "one guid": lambda n: item(n, guid="show"),
    "guids in rotation": lambda n: item(n, guid=f"place-{n % 3}"),
    "one title and file name, undated": lambda n: item(n, title="News", audio=f"/{n}/audio.mp3", date=None),
    "titles in rotation": lambda n: item(n, title=f"News {n % 3}", date=hour(n)),
    "file names in rotation": lambda n: item(n, title=f"News {n % 3}", audio=f"/{n % 3}.mp3", date=hour(n)),
}


@pytest.mark.parametrize("window", [1, 3])
@pytest.mark.parametrize("make", BULLETINS.values(), ids=BULLETINS)
def test_every_bulletin_of_a_rolling_feed_is_kept_once(make, window):
    archive = []
    for newest in [*range(window, 9), 8]:
        listed = sightings(make(number) for number in range(newest - window, newest))
        matches = match(listed, archive)
        archive += [one for at, one in enumerate(listed) if at not in matches]
    assert archive == sightings(make(number) for number in range(8))
    assert len(archive) == 8


def test_an_import_at_another_host_that_shifts_the_time_zone_doubles_nothing():
    before = sightings(item(n) for n in range(3))
    after = sightings(item(n, guid=f"new-{n}", audio=f"/{70 + n}.mp3", date=hour(24 * n + 5)) for n in range(4))
    assert match(after, before) == {0: 0, 1: 1, 2: 2}


def test_guids_that_are_positions_in_the_feed_overwrite_nothing():
    before, after = (sightings(item(last - at, guid=f"place-{at}") for at in range(3)) for last in (2, 3))
    assert match(after, before) == {1: 0, 2: 1}


@pytest.mark.parametrize("shared", [{"title": "News"}, {"date": FIRST_DAY}, {"title": "News", "date": FIRST_DAY}])
def test_guids_by_position_overwrite_nothing_though_titles_or_dates_are_equal(shared):
    before, after = (sightings(item(last - at, guid=f"place-{at}", **shared) for at in range(3)) for last in (2, 3))
    assert match(after, before) == {1: 0, 2: 1}


def test_items_of_one_date_that_swap_guids_keep_their_episodes():
    before, after = (sightings(item(n, guid=guids[n], date=FIRST_DAY) for n in range(2)) for guids in ("ab", "ba"))
    assert match(after, before) == {0: 0, 1: 1}


def test_a_feed_that_dates_every_item_by_the_request_doubles_nothing():
    before, after = (sightings(item(n, date=hour(now)) for n in range(3)) for now in (0, 48))
    assert match(after, before) == {0: 0, 1: 1, 2: 2}


def test_an_item_listed_twice_counts_once():
    assert len(sightings([item(1), item(1), item(1, guid="new"), item(2)])) == 2
