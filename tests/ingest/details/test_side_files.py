import json
from datetime import UTC, datetime

import pytest

from castsearch_ingest.details.record import Details
from castsearch_ingest.details.side_files import Role, read_as_notes, read_side_file, side_file_name
from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.values import Chapter

CHAPTERS = (Chapter(0, "Weather"), Chapter(64_000, "Oars"))
HEAD = "---\ntitle: Fog\naudio: https://fog.example/2.mp3\n---\n"


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("Fog [x].info.json", ("Fog [x]", Role.METADATA)),
        ("Fog.description", ("Fog", Role.DESCRIPTION)),
        ("Fog.live_chat.json", ("Fog", Role.UNUSED)),
        ("Fog.chapters.txt", ("Fog", Role.CHAPTERS)),
        ("chapters.json", ("", Role.CHAPTERS)),
        ("Fog - Show Notes.md", ("Fog", Role.NOTES)),
        ("Fog.json", None),
        ("Lecture notes.txt", None),
        ("The last chapters.txt", None),
    ],
)
def test_a_side_file_is_known_by_its_name(name, found):
    assert side_file_name(name) == found


@pytest.mark.parametrize("timestamp", [1646213400, 1646213400_000])
def test_yt_dlps_record_is_read_without_its_expiring_stream(timestamp):
    record = {
        "title": "Fog",
        "upload_date": "20220302",
        "timestamp": timestamp,
        "description": "Two rowers.",
        "webpage_url": "https://vimeo.com/4711",
        "url": "https://cdn.example/a.mp4?expire=1",
        "thumbnail": "https://fog.example/2.jpg",
        "chapters": [{"start_time": 0.0, "title": "Weather"}, {"start_time": 64.0, "title": "Oars"}],
        "extractor": "vimeo",
    }
    assert read_side_file(json.dumps(record).encode(), Role.METADATA).details == Details(
        title="Fog",
        published=datetime(2022, 3, 2, 9, 30, tzinfo=UTC),
        description="Two rowers.",
        chapters=CHAPTERS,
        link="https://vimeo.com/4711",
        artwork_url="https://fog.example/2.jpg",
        video_url="https://vimeo.com/4711",
    )


def test_a_broken_record_is_refused_with_its_cause():
    with pytest.raises(BadInput, match="not valid JSON"):
        read_side_file(b'{"title": ', Role.METADATA)


@pytest.mark.parametrize(
    "text",
    [
        '{"chapters": [{"startTime": 0, "title": "Weather"}, {"startTime": 64, "title": "Oars"}]}',
        '<chapters><chapter start="0" title="Weather"/><chapter start="01:04" title="Oars"/></chapters>',
        "00:00:00.000 Weather\r\n00:01:04.000 Oars\r\n",
        "CHAPTER01=00:00:00.000\nCHAPTER01NAME=Weather\nCHAPTER02=00:01:04.000\nCHAPTER02NAME=Oars\n",
        "WEBVTT\n\n00:00.000 --> 01:04.000\nWeather\n\n01:04.000 --> 02:00.000\nOars\n",
        "0.000000\t0.000000\tWeather\n64.000000\t64.000000\tOars\n",
    ],
    ids=["JSON", "Podlove", "lines", "OGM", "WebVTT", "Audacity"],
)
def test_a_chapters_file_may_be_in_any_usual_form(text):
    assert read_side_file(text.encode("utf-16"), Role.CHAPTERS).details.chapters == CHAPTERS


@pytest.mark.parametrize("is_beside", [False, True])
def test_links_and_lists_are_notes(is_beside):
    text = f"{HEAD}Two rowers.\n\n## Links\n\n- Oars: https://fog.example/oars\n- 0:00 Weather\n- 1:04 Oars\n"
    details = read_as_notes(text.encode(), "2.md", is_beside=is_beside).details
    assert (details.title, details.audio_url, details.chapters) == ("Fog", "https://fog.example/2.mp3", CHAPTERS)
    assert details.description.startswith("Two rowers.\nLinks\nOars: https://fog.example/oars")


def test_a_blurb_is_notes_only_beside_a_transcript():
    blurb = f"{HEAD}Two rowers in one boat.".encode()
    assert read_as_notes(blurb, "2.md", is_beside=True).details.description == "Two rowers in one boat."
    assert read_as_notes(blurb, "2.md", is_beside=False) is None


@pytest.mark.parametrize(
    "body",
    [
        "- **Ada:** See https://fog.example\n- **Bo:** I will.\n- **Ada:** Good.",
        "- https://fog.example\n\n## Transcript\n\nThe fog lifted at noon, and then we rowed out to the island.",
        "The fog lifted at noon, and we rowed out.\n" * 60,
        "[0:01](https://youtu.be/x?t=1) The fog lifts.\n" * 60,
    ],
    ids=["dialogue", "notes above a transcript", "monologue", "linked times"],
)
def test_speech_is_never_taken_for_notes(body):
    assert read_as_notes((HEAD + body).encode(), "2.md", is_beside=True) is None
