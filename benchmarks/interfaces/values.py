"""The queries, ids and files that fill in a call. They are found or made before its time starts."""

import contextlib
import io
import itertools
import json
import random
import re
import shlex
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from castsearch.web.pages.assets import static_path
from tests.podcasts import item, opml, rss, transcript_link, vtt

_PLACE = re.compile(r"\{(\w+)\}")
_SERIAL_NUMBERS = itertools.count(1)


class NoSuchValue(Exception):
    """This archive has nothing to make the call on, as one with no recording has no clip."""


class Call(NamedTuple):
    words: list
    keywords: dict


class Source:
    """What is drawn from: an open archive, queries of its words, and a loopback server for feeds and webhooks."""

    def __init__(self, archive, queries, server, scratch):
        self.archive, self.queries, self.server, self.scratch = archive, queries, server, scratch
        self.episodes = [each for each in archive.episodes() if each.segments]


class Values:
    """One draw. A plain property is looked up anew for each call, since the call before may have changed it."""

    def __init__(self, source):
        self._source, self._archive, self._server = source, source.archive, source.server
        self._rng = rng = random.Random(number := next(_SERIAL_NUMBERS))
        self.scratch, self.static, self.name = source.scratch, static_path(), f"Trial {number}"
        self.q, self.long = rng.choice(source.queries), " ".join(rng.sample(source.queries, 20))
        self.queries, self.prefix, self.question = [self.q], self.q[:3], f"what do they say about {self.q}?"
        self.common = rng.choice(["the", "you know", "i think", "of the", "like", "and so"])
        self.new_word, episode = self._nonsense(1), rng.choice(source.episodes)
        self.episode, self.show = episode.id, episode.show.id
        self.longest = max(source.episodes, key=lambda each: each.words).id
        self.segment = max(self._archive.segments(self.episode), key=lambda each: len(each.text)).segment_id
        self.episodes, self.segments = [self.episode], [self.segment]

    def fill(self, call, *, has_address=False):
        """Split a call, and put the values in. With `has_address`, its words are the method and a URL."""
        words, keywords = [], {}
        for word in shlex.split(call):
            if keyword := re.fullmatch(r"([\w{}-]+)=(.*)", word):
                keywords[self._text(keyword[1])] = self._value(keyword[2])
            else:
                words.append(self._text(word, quote) if has_address else self._value(word))
        return Call(words, keywords)

    def _text(self, pattern, escape=str):
        return _PLACE.sub(lambda place: escape(str(getattr(self, place[1]))), pattern)

    def _value(self, pattern):
        if place := _PLACE.fullmatch(pattern):
            return getattr(self, place[1])
        with contextlib.suppress(ValueError):
            return json.loads(pattern)
        return self._text(pattern)

    def _nonsense(self, words):
        """Text that repeats no episode, so that nothing is held."""
        return " ".join("".join(self._rng.choices("abdegiklmnoprstu", k=7)) for _ in range(words))

    def _file(self, suffix, text):
        path = Path(self.scratch, self.name + suffix)
        path.write_text(text)
        return path

    @cached_property
    def topic(self):
        return self._rng.choice(self._archive.topics_by_size()).id

    @property
    def topic_labels(self):
        return {self.topic: {"label": self.new_word}}

    @property
    def speaker(self):
        return self._archive.segment(self.segment).speaker

    @property
    def corrected(self):
        return f"{self._archive.segment(self.segment).text} {self.new_word}"

    @cached_property
    def rare_word(self):
        return max(re.findall("[a-z]+", self._archive.segment(self.segment).text), key=len)

    @cached_property
    def recording(self):
        for episode in self._source.episodes:
            if episode.audio_url:
                return episode.id
        raise NoSuchValue

    @cached_property
    def recorded_segment(self):
        return self._rng.choice(self._archive.segments(self.recording)).segment_id

    @property
    def mid_chapter(self):
        """A second, halfway through the longest episode's first chapter."""
        return int(self._archive.chapters(self.longest)[1].start / 2)

    @property
    def second_chapter(self):
        return self._archive.chapters(self.longest)[1].title

    @property
    def speaker_edit(self):
        return self._archive.speaker_edits(self.episode)[-1].id

    @property
    def spelling(self):
        return self._archive.corrected_spellings()[-1].id

    @property
    def alert(self):
        return self._archive.alerts()[-1].id

    @property
    def token(self):
        return self._archive.token()

    @cached_property
    def transcript(self):
        """Its two names for one speaker bring a suggestion."""
        names = ("Ada Lovell", "Ben Oakes", "Ada", "Ben Oakes")
        cues = (f"0{at}:00.000 --> 0{at}:50.000\n<v {name}>{self._nonsense(100)}" for at, name in enumerate(names))
        return self._file(".vtt", "\n\n".join(["WEBVTT", *cues]))

    @property
    def opened_transcript(self):
        return io.BytesIO(self.transcript.read_bytes())

    @cached_property
    def upload_show(self):
        return self._archive.show(self.name).id

    @cached_property
    def upload(self):
        return self._archive.episodes(self.upload_show)[0].id

    @cached_property
    def held(self):
        """Most of the upload, which is private by now, under another name."""
        excerpt = " ".join(each.text for each in self._archive.segments(self.upload)[:2])
        self._upload(f"{self.name} again", excerpt)
        return self._archive.held()[-1].id

    @cached_property
    def lapsed(self):
        """A correction to a transcript that is then replaced."""
        show = f"{self.name} replaced"
        self._upload(show, self._nonsense(50))
        (segment,) = self._archive.segments(self._archive.episodes(show)[0].id)
        self._archive.correct_segment(segment.segment_id, segment.text.replace(segment.text.split()[9], self.new_word))
        self._upload(show, self._nonsense(50), replace=True)
        return self._archive.status().lapsed[-1].id

    def _upload(self, show, text, replace=False):
        self._archive.upload(f"{show}.vtt", io.BytesIO(vtt(text).encode()), show=show, replace=replace)
        self._archive.update_index()

    @cached_property
    def feed(self):
        """Twenty episodes with transcripts."""
        stem = f"/{self.new_word}"
        links = [transcript_link(self._server.serve(f"{stem}/{at}.vtt", vtt(self._nonsense(50)))) for at in range(20)]
        items = (item(at, link, guid=f"{stem}/{at}", audio=f"{stem}/{at}.mp3") for at, link in enumerate(links))
        return self._server.serve(f"{stem}.xml", rss(*items, title=f"{self.name} feed"))

    @cached_property
    def feed_show(self):
        return self._archive.show(f"{self.name} feed").id

    @cached_property
    def feed_episode(self):
        return self._archive.episodes(self.feed_show)[0].id

    @cached_property
    def opml(self):
        return self._file(".opml", opml(self.feed))

    @property
    def opml_bytes(self):
        return self.opml.read_bytes()

    @cached_property
    def webhook(self):
        return self._server.serve("/hook", "").replace("http", "json", 1) + "?method=GET"
