from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castsearch_ingest.details.fields import chapters_in, read_fields
from castsearch_ingest.details.languages import detect_language, language_tag
from castsearch_ingest.details.record import Details
from castsearch_ingest.details.videos import watch_url
from castsearch_ingest.feeds.values import Chapter, Person
from tests.ingest.transcripts.reading import details_of

VIDEO = "https://www.youtube.com/watch?v=Zx9_k2-LmQw"
YAML = """---
title: Fog: part #2
published: true
publishDate: 2022-03-02 09:30:00 +0100
description: >
  Two rowers,

  one boat.
host: Ada Li
guests:
- name: Bo Ng
- Cy Oda
lang: Deutsch
permalink: /fog/
canonical_url: https://fog.example/2
image: {src: "https://fog.example/2.jpg", alt: Fog}
audio:
  url: https://fog.example/2.mp3
youtube: Zx9_k2-LmQw
chapters:
  - {start: "0:00", title: Weather}
  - start: 1:04
    title: Oars
---
"""
TOML = """+++
title = "Fog: part #2"
date = 2022-03-02T09:30:00+01:00
summary = "Two rowers,\\none boat."
hosts = ["Ada Li"]
guest = "Bo Ng and Cy Oda"
language = "ger"
url = "https://fog.example/2"
images = ["https://fog.example/2.jpg"]
chapters = ["00:00 Weather", "01:04 Oars"]
[params]
podcast_file = "https://fog.example/2.mp3"
video = "https://youtu.be/Zx9_k2-LmQw?si=x"
+++
"""


@pytest.mark.parametrize("head", [YAML, TOML], ids=["YAML", "TOML"])
def test_front_matter_is_read_under_site_generators_names(head):
    assert details_of(f"{head}Ada: Hello.") == Details(
        title="Fog: part #2",
        published=datetime(2022, 3, 2, 8, 30, tzinfo=UTC),
        description="Two rowers,\none boat.",
        persons=(Person("Ada Li", "host"), Person("Bo Ng", "guest"), Person("Cy Oda", "guest")),
        language="de",
        chapters=(Chapter(0, "Weather"), Chapter(64_000, "Oars")),
        link="https://fog.example/2",
        artwork_url="https://fog.example/2.jpg",
        audio_url="https://fog.example/2.mp3",
        video_url=VIDEO,
    )


@pytest.mark.parametrize("link", ["javascript:alert(1)", "file:///home/ada/a.mp3", "/a.mp3", "C:\\a.mp3"])
def test_only_web_links_are_kept(link):
    assert read_fields(dict.fromkeys(["audio", "url", "image", "video"], link)) == Details()


values = st.recursive(
    st.sampled_from([None, True, 7, 1e99, "", "x", "0001-01-01T00:00+09:00", "http://[", "1:00 a", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["url", "start", "title"]), inner),
    max_leaves=6,
)
NAMES = ["title", "date", "description", "guest", "lang", "chapters", "url", "audio", "vimeo", "params"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.dictionaries(st.sampled_from(NAMES), values))
def test_any_fields_give_details_that_can_be_stored(fields):
    details = read_fields(fields)
    assert f"{details.title}{details.description}{details.language}".isprintable() or "\n" in details.description
    assert not details.link and not details.audio_url


@pytest.mark.parametrize("text", ["Hi!\n(00:00) Weather\n(01:04) Oars", "Weather - 0:00\nOars (1:04)"])
def test_a_description_may_list_chapters(text):
    assert chapters_in(text) == (Chapter(0, "Weather"), Chapter(64_000, "Oars"))


@pytest.mark.parametrize("text", ["Doors at 18:30\nTalk at 19:00", "0:00 Alone", "3:16 John\n1:01 Mark"])
def test_other_times_in_a_description_are_no_chapters(text):
    assert chapters_in(text) == ()


@pytest.mark.parametrize(
    ("link", "watched"),
    [
        ("https://m.youtube.com/watch?list=a&v=Zx9_k2-LmQw&t=5s", f"{VIDEO}&t=723s"),
        ("https://www.youtube-nocookie.com/embed/Zx9_k2-LmQw", f"{VIDEO}&t=723s"),
        ("https://youtube.com/live/Zx9_k2-LmQw?si=x", f"{VIDEO}&t=723s"),
        ("https://vimeo.com/channels/fog/4711#t=1", "https://vimeo.com/4711#t=723s"),
        ("https://player.vimeo.com/video/4711?h=0a1b2c3d4e", "https://vimeo.com/4711/0a1b2c3d4e#t=723s"),
        ("https://www.youtube.com/@fogcast", None),
        ("https://youtube.com.fog.example/watch?v=Zx9_k2-LmQw", None),
        (None, None),
    ],
)
def test_a_video_link_opens_at_the_second(link, watched):
    assert watch_url(link, 723.9) == watched


def test_an_untimed_hit_opens_the_video_at_its_start():
    assert watch_url(VIDEO, None) == VIDEO


def test_a_language_may_be_written_as_a_tag_a_code_or_a_name():
    written = ["pt-BR", "por", "fre", "English (US)", "Español", "und", "auto"]
    assert list(map(language_tag, written)) == ["pt-BR", "pt", "fr", "en", "es", None, None]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Der Nebel hebt sich, und dann rudern wir hinaus zur Insel.", "de"),
        ("GOOD EVENING. WE HAVE BEEN TOLD THAT THE FERRY WILL NOT BE RUNNING TONIGHT.", "en"),
        ("霧が晴れたら島へ漕ぎ出します。", "ja"),
        ("High tide.", None),
        ("wave1 wave2 wave3 kelp kelp tide 12 13 14", None),
    ],
)
def test_the_text_tells_its_language_unless_there_is_too_little(text, language):
    assert detect_language([text]) == language
