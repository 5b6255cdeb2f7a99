import tracemalloc

import numpy as np
import pytest
from av.stream import Disposition

from castsearch_ingest.errors import BadInput
from castsearch_ingest.speech.decoding import read_span, read_whole, stated_length, tracks_of
from castsearch_ingest.speech.decoding.plain_mix import loses_speech
from tests.sounds import (
    RATE,
    about_the_doctors,
    about_the_seal,
    decoded,
    encoded,
    likeness,
    silence,
    sweep,
    tune,
    with_channels,
    with_tracks,
)

SOUND = sweep(4)


@pytest.fixture(scope="module")
def voices():
    """Five seconds of each of two speakers."""
    return about_the_seal()[: 5 * RATE], about_the_doctors()[: 5 * RATE]


def saved(data, folder):
    (folder / "source").write_bytes(data)
    return folder / "source"


def id3_tag(size):
    return b"ID3\3\0\0" + bytes(size >> shift & 127 for shift in (21, 14, 7, 0)) + bytes(size)


@pytest.mark.parametrize("bleed", [0, 0.1])
@pytest.mark.parametrize("guest_gain", [1, 0.2])
def test_a_microphone_on_each_track_is_mixed(bleed, guest_gain, voices, tmp_path):
    host, guest = voices
    tracks = np.concatenate([host, bleed * guest]), guest_gain * np.concatenate([bleed * host, guest])
    path = saved(with_tracks(*tracks), tmp_path)
    assert np.allclose(decoded(path.read_bytes(), tmp_path), sum(tracks), atol=1e-3)
    assert likeness(read_span(path, 6000, 9000, RATE), guest[RATE:]) > 0.99


def test_a_track_that_begins_late_or_ends_early_keeps_its_time(voices, tmp_path):
    data = with_tracks(*voices, starts={1: 7})
    assert np.allclose(decoded(data, tmp_path), np.concatenate([voices[0], silence(2), voices[1]]), atol=1e-3)
    assert likeness(read_span(saved(data, tmp_path), 6000, 10_000, RATE)[RATE:], voices[1]) > 0.99


@pytest.mark.parametrize("first", [silence(5), tune(5)], ids=["silence", "music"])
def test_speech_is_found_behind_a_first_track_without_any(first, voices, tmp_path):
    data = with_tracks(first, voices[0], languages={0: "eng", 1: "deu"})
    assert np.allclose(decoded(data, tmp_path), first + voices[0], atol=1e-3)


def test_the_default_track_is_heard_and_a_dub_is_named(voices, tmp_path):
    path = saved(with_tracks(*voices, marks={1: Disposition.default}), tmp_path)
    assert tracks_of(path).left_out == {0: "it speaks over another track"}
    assert np.allclose(np.concatenate(list(read_whole(path, RATE))), voices[1], atol=1e-3)


@pytest.mark.parametrize("mark", [{"languages": {0: "eng", 1: "ger"}}, {"marks": {1: Disposition.comment}}], ids=str)
def test_a_track_marked_as_an_alternative_is_not_mixed_in(mark, voices, tmp_path):
    tracks = tracks_of(saved(with_tracks(*voices, starts={1: 5}, **mark), tmp_path))
    assert (list(tracks.delays), tracks.left_out) == ([0], {1: "it is marked as another language or a commentary"})


def test_silence_and_the_same_sound_again_are_left_out_without_a_word(voices, tmp_path):
    mix = np.concatenate(voices)
    tracks = tracks_of(saved(with_tracks(mix, silence(10), np.roll(mix, 200) / 2, voices[0]), tmp_path))
    assert (list(tracks.delays), tracks.left_out) == ([0], {})


def test_a_truncated_file_of_several_tracks_is_refused(voices, tmp_path):
    data = with_tracks(*voices)
    with pytest.raises(BadInput, match="truncated"):
        decoded(data[: len(data) // 2], tmp_path)


def test_memory_does_not_grow_with_the_gap_between_tracks(voices, tmp_path):
    path = saved(with_tracks(*voices, starts={1: 600}), tmp_path)
    tracks = tracks_of(path)
    tracemalloc.start()
    length = sum(map(len, read_whole(path, RATE, tracks)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length == 605 * RATE
    assert peak < length  # A quarter of what the samples take.


@pytest.mark.parametrize("right", [1, -1, -0.6])
def test_stereo_keeps_its_level_in_either_phase(right, tmp_path):
    mono = decoded(with_channels(SOUND, right * SOUND), tmp_path)
    assert np.allclose(mono, SOUND * (1 + abs(right)) / 2, atol=1e-3)


def test_phase_may_be_inverted_in_only_a_part(tmp_path):
    right = np.concatenate([SOUND[:RATE], -SOUND[RATE : 3 * RATE], SOUND[3 * RATE :]])
    wrong = np.abs(decoded(with_channels(SOUND, right), tmp_path) - SOUND) > 0.01
    assert wrong.sum() < 0.25 * RATE


@pytest.mark.parametrize(("count", "codec"), [(3, "pcm_s16le"), (6, "pcm_s24le"), (8, "flac"), (8, "aac")])
def test_each_of_many_channels_is_heard(count, codec, tmp_path):
    hum = 0.4 * np.sin(2 * np.pi * 80 * np.arange(RATE) / RATE, dtype=np.float32)  # AAC's bass channel carries this.
    mono = decoded(with_channels(*np.kron(np.eye(count, dtype=np.float32), hum), codec=codec), tmp_path)
    assert mono[: count * RATE].reshape(count, -1).std(axis=1).min() > 0.05


def test_a_plain_mix_is_known_to_lose_speech_only_where_it_does(voices, tmp_path):
    one, other = voices
    fine = [encoded(one), with_channels(one, one), with_channels(one, other), with_tracks(one, silence(5))]
    lossy = [
        with_channels(np.concatenate(voices), np.concatenate([one, -other]), codec="aac"),
        with_channels(*[silence(5)] * 3, one, *[silence(5)] * 2, codec="flac"),
        with_tracks(*voices, starts={1: 5}),
    ]
    assert [loses_speech(saved(data, tmp_path)) for data in fine + lossy] == [False] * 4 + [True] * 3


@pytest.mark.parametrize("tags", [id3_tag(900), id3_tag(1_500_000) + id3_tag(40)], ids=len)
@pytest.mark.parametrize("kind", [("adts", "aac"), ("ipod", "aac"), ("flac", "flac"), ("wav", "pcm_s16le")], ids=str)
def test_an_id3_tag_changes_nothing_before_any_format(tags, kind, tmp_path):
    data = encoded(SOUND, *kind)
    assert np.array_equal(decoded(tags + data, tmp_path), decoded(data, tmp_path))
    path = saved(tags + data, tmp_path)
    assert stated_length(path) == pytest.approx(4000, abs=300)
    assert len(read_span(path, 2000, 3000, RATE)) == RATE


@pytest.mark.parametrize("kind", [("mp3", "libmp3lame"), ("wav", "pcm_s16le")], ids=str)
def test_a_large_tag_does_not_hide_that_a_file_is_truncated(kind, tmp_path):
    data = encoded(SOUND, *kind)
    with pytest.raises(BadInput, match="truncated"):
        decoded(id3_tag(1_500_000) + data[: len(data) // 2], tmp_path)


def test_a_tag_with_nothing_behind_it_is_refused(tmp_path):
    with pytest.raises(BadInput, match="cannot be decoded"):
        decoded(id3_tag(5000)[:3000], tmp_path)
