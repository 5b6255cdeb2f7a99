import io
from datetime import UTC, datetime
from fractions import Fraction

import av
import numpy as np
import pytest

from castsearch_ingest.details.recordings import Recording, read_recording, read_subtitle_track
from castsearch_ingest.feeds.values import Chapter, Person
from tests.ingest.transcripts.reading import srt

CODECS = {".mp3": "mp3", ".m4a": "aac", ".opus": "libopus", ".mkv": "libopus"}
TAGS = {"title": "Fog", "artist": "Ada Li", "date": "2022-03-02", "comment": "Two rowers."}


def record(path, tags=None, chapters=(), spoken="und", tracks=()):
    """`tracks` are the language, disposition and SRT of each subtitle track."""
    with av.open(str(path), "w") as container:
        container.metadata.update(tags or {})
        sound = container.add_stream(CODECS[path.suffix], 48_000, layout="mono")
        sound.metadata["language"] = spoken
        container.set_chapters(
            [
                {"id": n, "start": n, "end": n + 1, "time_base": Fraction(1), "metadata": {"title": title}}
                for n, title in enumerate(chapters)
            ]
        )
        sources = [av.open(io.BytesIO(text.encode()), format="srt") for _, _, text in tracks]
        streams = [container.add_stream_from_template(source.streams[0]) for source in sources]
        for stream, (language, disposition, _) in zip(streams, tracks, strict=True):
            stream.metadata["language"], stream.disposition = language, av.stream.Disposition[disposition].value
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 96_000), np.int16), layout="mono")
        frame.sample_rate, frame.pts = 48_000, 0
        container.mux([*sound.encode(frame), *sound.encode(None)])
        for source, stream in zip(sources, streams, strict=True):
            for packet in (packet for packet in source.demux() if packet.size):
                packet.stream = stream
                container.mux(packet)
    return path


@pytest.mark.parametrize("suffix", CODECS)
def test_tags_and_chapters_are_read_from_each_container(tmp_path, suffix):
    tags = read_recording(record(tmp_path / f"a{suffix}", TAGS, ["Weather", "Oars"])).tags
    assert (tags.title, tags.published, tags.description) == ("Fog", datetime(2022, 3, 2, tzinfo=UTC), "Two rowers.")
    assert (tags.persons, tags.chapters) == (
        (Person("Ada Li", "host"),),
        (Chapter(0, "Weather"), Chapter(1000, "Oars")),
    )


def test_a_bare_year_and_a_rippers_title_say_nothing_and_a_link_is_the_page(tmp_path):
    path = record(tmp_path / "a.m4a", {"title": "Track 01", "date": "2022", "comment": "https://vimeo.com/4711"})
    tags = read_recording(path).tags
    assert (tags.title, tags.published, tags.description, tags.video_url) == (
        None,
        None,
        None,
        "https://vimeo.com/4711",
    )


def test_a_file_that_is_no_recording_has_no_tags_or_subtitles(tmp_path):
    (path := tmp_path / "a.mkv").write_text("not sound")
    assert (read_recording(path), read_subtitle_track(path)) == (Recording(), None)


def test_the_whole_subtitle_track_in_the_spoken_language_is_the_transcript(tmp_path):
    tracks = [
        ("eng", "default", srt("The fog lifts.")),
        ("ger", "forced", srt("Ein Schild.")),
        ("ger", "original", srt("ADA: Der <i>Nebel</i>,\nendlich.", "BO: Ja.")),
    ]
    transcript = read_subtitle_track(record(tmp_path / "a.mkv", spoken="deu", tracks=tracks))
    assert transcript.language == "de"
    assert [(cue.speaker, round(cue.start, -2), cue.text) for cue in transcript.cues] == [
        ("ADA", 1000, "Der Nebel,"),
        ("ADA", 1000, "endlich."),
        ("BO", 2000, "Ja."),
    ]


def test_a_translation_is_no_transcript(tmp_path):
    assert (
        read_subtitle_track(record(tmp_path / "a.mkv", spoken="deu", tracks=[("eng", "default", srt("Fog."))])) is None
    )
