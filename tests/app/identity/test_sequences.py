"""Random sequences of what owners and publishers do, against a real archive, real files and a real feed.

SEQUENCES=5000 runs so many, in place of the few that CI does.
"""

import contextlib
import io
import itertools
import os
import re
import shutil
import sqlite3
from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from castsearch import Castsearch
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions
from castsearch.manage.playback import episode_audio
from castsearch.sources.feeds.refresh import refresh_feeds
from castsearch.sources.feeds.subscribe import subscribe
from castsearch.sources.folders.add import add_path, rescan_folders
from castsearch.store import archive as counters
from castsearch.store import listings, segments
from castsearch.store.sources import folders
from castsearch_ingest.errors import BadInput, NotFound
from tests.podcasts import FIRST_DAY, item, rss, transcript_link
from tests.talks import captions, recording, talk

FOLDERS = ("drafts", "done", "2024", "old")
STEMS = ("1", "2", "3", "2024-01-01 d")
SEQUENCES = int(os.environ.get("SEQUENCES", "30"))
SEARCHED_EVERY = SEQUENCES // 3 + 1  # Three sequences of a run end with a whole sync, and a visitor's search.

picks = st.integers(0, 11)
places = st.tuples(st.sampled_from(FOLDERS), st.sampled_from(STEMS))
disguises = st.sampled_from(["none", "re-save", "edit"])


@dataclass(frozen=True)
class Work:
    """A talk or a recording, as one file has it."""

    number: int
    is_sound: bool = False
    edits: tuple[int, ...] = ()  # The places of the words that were changed.
    saves: int = 0

    @property
    def suffix(self):
        return ".wav" if self.is_sound else ".vtt"

    @property
    def data(self):
        if self.is_sound:
            return recording(self.number, f"take {self.saves}" if self.saves else "")
        words = [f"other{at}" if at in self.edits else word for at, word in enumerate(talk(self.number))]
        text = captions(words, f"Guest{self.number}x")
        return ("\ufeff" * (self.saves % 3 == 2) + text.replace("\n", "\r\n" if self.saves % 2 else "\n")).encode()

    def disguised(self, how, pick=0):
        if how == "edit" and not self.is_sound and len(self.edits) < 4:
            return replace(self, edits=(*self.edits, 16 + 10 * pick))
        return self if how == "none" else replace(self, saves=self.saves + 1)


@dataclass
class Entry:
    """An item of the feed."""

    work: Work
    guid: str
    title: str
    link: str
    day: int
    served: bytes | None = None  # What its link gives in place of the transcript.


@dataclass
class View:
    """What one audience gets of an episode."""

    episode: object
    parts: list
    sound: int | None

    @cached_property
    def said(self):
        return " ".join(f"{part.speaker} {part.text}" for part in self.parts)

    @cached_property
    def works(self):
        return {int(number) for number in re.findall(r"mark(\d+)x", self.said)} | ({self.sound} - {None})


class Owner(RuleBasedStateMachine):
    """The model holds only what the owner would know: what was made, what was copied, and what they have hidden."""

    def __init__(self, bench):
        super().__init__()
        self.bench, self.archive, self.top = bench, bench.archive, bench.reset()
        self.core, self.numbers = self.archive.runtime.archive, itertools.count(1)
        self.files, self.feed, self.is_followed = {}, [], False
        self.sounds, self.private_folders = {}, set()
        self.secret, self.withheld, self.removed, self.kept_out = set(), set(), set(), set()
        self.stored, self.replaced, self.told_by, self.copies = set(), set(), {}, Counter()
        self.owners_views = self.parts = (None, None)  # Each with the change that it was read at.

    # Files

    @initialize(first=st.lists(st.tuples(places, st.booleans()), min_size=3, max_size=6), how=st.integers(0, 4))
    def start(self, first, how):
        for place, is_sound in first:
            self.record(place, is_sound)
        add_path(self.core, self.top, AddOptions(), Progress())
        for pick in (0, 1):
            self.guard(pick, (how + 3 * pick) % 5)

    @rule(place=places, is_sound=st.booleans())
    def record(self, place, is_sound):
        work = self.new_work(is_sound)
        if (path := self.path(place, work)) not in self.files:
            self.write(path, work)

    @rule(pick=picks, place=places, how=disguises, then_sync=st.booleans())
    def rename_move_or_swap(self, pick, place, how, then_sync):
        if source := self.pick(sorted(self.files), pick):
            target = self.path(place, self.files[source])
            self.swap(source, target)
            moved = {source: target, target: source}
            self.files = {moved.get(path, path): work for path, work in self.files.items()}
            self.change(target, how, pick)
        if then_sync:
            self.sync()

    @rule(one=st.sampled_from(FOLDERS), other=st.sampled_from(FOLDERS), renumber=st.booleans(), how=disguises)
    def rename_or_swap_folders(self, one, other, renumber, how):
        if (self.top / one).exists():
            self.swap(self.top / one, self.top / other)
            moved = {one: other, other: one}
            self.private_folders = {moved.get(name, name) for name in self.private_folders}
            self.files = {
                self.top / moved.get(path.parent.name, path.parent.name) / path.name: work
                for path, work in self.files.items()
            }
            for path in [path for path in self.files if path.parent.name == other]:
                self.change(path, how, 3)
                if renumber:
                    self.files[path.rename(path.with_name(f"no. {next(self.numbers)}{path.suffix}"))] = self.files.pop(
                        path
                    )

    @rule(pick=picks, place=places, how=disguises)
    def copy(self, pick, place, how):
        """A transcript may be copied over another."""
        if source := self.pick(sorted(self.files), pick):
            work = self.files[source]
            self.copies[work.number] += 1
            self.write(self.path(place, work), work.disguised(how, pick))

    @rule(pick=picks, how=st.sampled_from(["re-save", "edit"]), where=picks)
    def save_again(self, pick, how, where):
        if path := self.pick(sorted(self.files), pick):
            self.change(path, how, where)

    @rule(pick=picks)
    def delete(self, pick):
        if path := self.pick(sorted(self.files), pick):
            path.unlink()
            del self.files[path]

    @rule(
        pick=st.none() | picks,
        is_sound=st.booleans(),
        stem=st.sampled_from("ab"),
        how=disguises,
        private=st.sampled_from([None, False, True]),
    )
    def upload(self, pick, is_sound, stem, how, private):
        earlier = None if pick is None else self.pick([*self.files.values(), *(each.work for each in self.feed)], pick)
        work = earlier.disguised(how, pick) if earlier else self.new_work(is_sound)
        self.copies[work.number] += bool(earlier)
        self.archive.upload(stem + work.suffix, io.BytesIO(work.data), private=private)
        if private and not earlier:
            self.secret.add(work.number)

    # The feed

    @rule(
        what=st.sampled_from(["add", "add on the same day", "swap guids", "upload again", "roll", "reuse", "break"]),
        pick=picks,
        by_position=st.booleans(),
        how=disguises,
    )
    def change_feed(self, what, pick, by_position, how):
        entry, number = self.pick(self.feed, pick), next(self.numbers)
        if entry is None or what.startswith("add") or what == "roll":
            day = entry.day if entry and what == "add on the same day" else number
            title = "News" if pick % 2 else f"Episode {number}"
            self.feed = [
                Entry(self.new_work(), f"g{number}", title, f"/{number}", day),
                *self.feed[: -1 if what == "roll" else 4],
            ]
        elif what == "swap guids":
            entry.guid, self.feed[0].guid = self.feed[0].guid, entry.guid
        elif what == "upload again":
            entry.work, entry.guid, entry.link = entry.work.disguised(how, pick), f"g{number}", f"/{number}"
            entry.title, entry.day = (f"Again {number}", number) if pick % 2 else (entry.title, entry.day)
            self.copies[entry.work.number] += 1
        elif what == "reuse":
            entry.work, entry.day, entry.served = self.new_work(), number, None
        else:
            data = entry.work.data
            entry.served = data[: len(data) // 3] if pick % 2 else b"This transcript is no longer available."
        for position, each in enumerate(self.feed if by_position else ()):
            each.guid = f"place {position}"
        self.serve_feed()
        self.sync(feeds=True)

    def serve_feed(self):
        items = []
        for each in self.feed:
            link = transcript_link(self.bench.server.serve(f"{each.link}.vtt", each.served or each.work.data))
            date = FIRST_DAY + timedelta(days=each.day)
            items.append(item(0, link, title=each.title, guid=each.guid, date=date, audio=f"{each.link}.mp3"))
        url = self.bench.server.serve("/feed", rss(*items))
        if not self.is_followed:
            self.is_followed = bool(subscribe(self.core, url, AddOptions(), Progress()))

    # The archive

    @rule()
    def sync(self, feeds=False):
        if feeds:
            assert refresh_feeds(self.core, Progress()).failures == [] or any(each.served for each in self.feed)
        assert rescan_folders(self.core, Progress()).failures == []
        out = {path.with_suffix("") for path, work in self.files.items() if work.number in self.removed}
        for path, work in self.files.items():
            if path.with_suffix("") in out:  # A transcript that joins a removed recording is removed with it.
                self.kept_out.add(work.number)
            is_new = work.number not in self.stored and not self.copies[work.number]
            if is_new and path.parent.name in self.private_folders:
                self.secret.add(work.number)

    @rule(pick=picks, how=st.integers(0, 4))
    def guard(self, pick, how):
        """Hide, remove or correct an episode, and every copy of it that the archive holds."""
        views = self.views(owner=True)
        if not (chosen := self.pick([view for view in views if view.works], pick)):
            return
        in_its_show = [view for view in views if view.episode.show_id == chosen.episode.show_id]
        works = set().union(*(view.works for view in in_its_show)) if how == 4 else chosen.works
        if how == 4:
            self.hide_show(chosen.episode.show_id)
        for view in (view for view in views if view.works & works and not (how == 4 and view in in_its_show)):
            if how in (0, 4):
                self.archive.edit_episode(view.episode.id, private=True)
            elif how == 1:
                self.archive.remove_episode(view.episode.id)
                self.removed |= view.works
            else:
                self.correct(view, works, whole_show=how == 3)
        if how in (0, 1, 4):
            self.secret |= works

    def hide_show(self, show_id):
        """Its folder is private from now on, if the last scan saw it where it is."""
        self.archive.edit_show(show_id, private=True)
        with self.core.database.read() as connection:
            for path, folder in folders.with_shows(connection).items():
                if folder.show_id == show_id and os.path.exists(path) and os.stat(path).st_ino == folder.inode:  # noqa: PTH110, PTH116
                    self.private_folders.add(os.path.basename(path))  # noqa: PTH119

    def correct(self, view, works, whole_show):
        for number in works:
            name, guest = f"name{number}x", f"Guest{number}x"
            for part in view.parts:
                if name in part.text and not whole_show:
                    self.archive.correct_segment(part.id, part.text.replace(name, "[withheld]"))
                    self.withheld.add(name)
            if whole_show and guest in view.said:
                with contextlib.suppress(NotFound):  # A copy in the same show has been renamed already.
                    self.archive.rename_speaker(view.episode.id, guest, "A source", whole_show=True)
                self.withheld.add(guest)

    @rule(pick=picks, decision=st.sampled_from(["publish", "merge", "drop"]))
    def decide(self, pick, decision):
        if not (held := self.pick(self.archive.held(), pick)):
            return
        views = {view.episode.id: view for view in self.views(owner=True)}
        works, like = views[held.id].works, views.get(held.like_id)
        if decision == "merge" and not (like and like.works == works):
            return
        with contextlib.suppress(BadInput):  # It refuses to merge a fragment into the whole.
            self.archive.decide(held.id, decision)
        if decision == "drop":
            self.removed |= works
        elif decision == "publish":
            self.secret -= works
            self.withheld -= {f"{word}{number}x" for number in works for word in ("name", "Guest")}

    @invariant()
    def nothing_is_leaked_lost_or_doubled(self):
        for view in self.views(owner=False):
            assert not view.works & self.secret, f"episode {view.episode.id} is shown"
            assert not [word for word in self.withheld if word in view.said], (
                f"episode {view.episode.id} is uncorrected"
            )
        views = self.views(owner=True)
        holders = Counter(number for view in views for number in view.works)
        # A recording may be saved over, or be given another transcript, as the manual says.
        retold = {number for view in views for number in self.told_by.get((view.episode.id, view.sound), ())}
        self.replaced |= retold - holders.keys()
        assert not self.stored - holders.keys() - self.removed - self.replaced - set(self.sounds.values())
        assert not [number for number, count in holders.items() if count > 1 + self.copies[number]]
        self.stored |= holders.keys()
        self.told_by |= {(view.episode.id, view.sound): view.works for view in views if view.sound}

    def teardown(self):
        self.sync()
        self.nothing_is_leaked_lost_or_doubled()
        assert rescan_folders(self.core, Progress()).updated == 0
        views = {view.episode.id: view for view in self.views(owner=True)}
        on_disk = {work.number for work in self.files.values() if not work.is_sound} - self.kept_out
        assert on_disk <= set().union(*(view.works for view in views.values()))
        for held in self.archive.held():  # None is held for words that it alone says.
            assert "words" not in held.reason or any(self.copies[number] for number in views[held.id].works)
        if next(self.bench.sequences) % SEARCHED_EVERY == 0:
            self.search_as_a_visitor()

    def search_as_a_visitor(self):
        with Castsearch(environment=self.bench.environment) as archive:
            archive.sync()
            self.sounds.clear()
            hits = archive.as_visitor().search("boathouse", mode="keyword", limit=100).hits
            hidden = {f"mark{number}x" for number in self.secret} | self.withheld
            assert not [word for hit in hits for word in hidden if word in f"{hit.speaker} {hit.text}"]
            assert len(hits) == sum("boathouse" in view.said for view in self.views(owner=False))

    # Plumbing

    def views(self, owner):
        """A visitor's is taken anew each time, since the files may have changed under the archive."""
        with self.core.database.read() as connection:
            change = counters.get(connection).last_change
            if owner and change == self.owners_views[0]:
                return self.owners_views[1]
            listed = sorted(listings.newest_episodes(connection, owner, None), key=lambda each: each.id)
            if change != self.parts[0]:
                self.parts = change, segments.of_episodes(connection, range(1, 100))
        views = [View(each, self.parts[1][each.id], self.sound_of(each, owner)) for each in listed]
        self.owners_views = (change, views) if owner else self.owners_views
        return views

    def sound_of(self, episode, owner):
        with contextlib.suppress(NotFound):
            if episode.audio_path:
                return self.sounds.get(episode_audio(self.core, episode.id, owner).read_bytes()[-32:])
        return None

    def new_work(self, is_sound=False):
        work = Work(next(self.numbers), is_sound)
        if is_sound:
            self.sounds[work.data[-32:]] = work.number
        return work

    def path(self, place, work):
        (self.top / place[0]).mkdir(exist_ok=True)
        return self.top / place[0] / (place[1] + work.suffix)

    def write(self, path, work):
        path.write_bytes(work.data)
        os.utime(path, ns=(0, next(self.bench.clock)))
        self.files[path] = work

    def change(self, path, how, pick):
        if how != "none":
            self.write(path, self.files[path].disguised(how, pick))

    def swap(self, one, other):
        spare = one.rename(self.top / "spare")
        if other.exists():
            other.rename(one)
        spare.rename(other)

    @staticmethod
    def pick(choices, pick):
        return choices[pick % len(choices)] if choices else None


class Bench:
    """One archive for all sequences, emptied between them, since a new one would compile every query again."""

    def __init__(self, archive, environment, server, folder):
        self.archive, self.environment, self.server, self.top = archive, environment, server, folder / "shows"
        self.sequences, self.clock = itertools.count(), itertools.count(10**18, 10**9)
        self.empty = sqlite3.connect(":memory:")
        with self.connect() as database:
            database.backup(self.empty)

    def connect(self):
        return contextlib.closing(sqlite3.connect(self.archive.settings.data_dir / "castsearch.db"))

    def reset(self):
        with self.connect() as database:
            self.empty.backup(database)
        for folder in (self.top, self.archive.settings.audio_dir, self.archive.settings.cache_dir):
            shutil.rmtree(folder, ignore_errors=True)
        self.server.requests.clear()
        self.top.mkdir()
        return self.top


@pytest.mark.only_on("sqlite")
def test_no_sequence_of_changes_leaks_loses_or_doubles_an_episode(facade, environment, server, tmp_path):
    bench = Bench(facade, environment | {"CASTSEARCH_FREE_DISK_GB": "0"}, server, tmp_path.resolve())
    options = settings(
        max_examples=SEQUENCES,
        stateful_step_count=14,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(int(os.environ.get("SEED", "0")))(lambda: Owner(bench)), settings=options)
    assert next(bench.sequences) >= SEQUENCES
    bench.empty.close()
