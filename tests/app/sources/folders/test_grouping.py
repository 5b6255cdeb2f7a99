import random
from pathlib import Path

import pytest

from castsearch.sources.folders.grouping import File, grouped
from castsearch.sources.folders.names import kind_of

CLIP = "Fog [a1B2c3D4e5A]"
TOGETHER = [
    ["a.mp3", "a.eng.srt"],
    ["a.mp3", "a.English.srt", "a.en.sdh.srt", "a.en.forced.srt"],
    ["a.mp3", "a.md", "a.de.vtt"],
    ["a.en.vtt", "a.en-orig.vtt"],
    [f"{CLIP}.webm", f"{CLIP}.en-nP7-2PuUl7o.vtt", f"{CLIP}.info.json", f"{CLIP}.live_chat.json"],
    [f"{CLIP}.en.srv3", f"{CLIP}.description"],
    ["Fog.mp3", "Fog transcript.docx", "Fog notes.txt", "Fog.chapters.json"],
    ["Fog - Recording.mp4", "Fog - Transcript.docx"],
    ["7-fog.md", "7-transcript.json", "07 shownotes.md"],
]
APART = [
    [["a.mp3", "a.en.vtt"], ["a.de.vtt"]],
    [["a.mp3", "a.de-orig.vtt", "a.de.vtt"], ["a.en.vtt"]],
    [["a.md"], ["a.de.md"]],
    [["Dr.mp3"], ["Dr.No.srt"]],
    [["7 Fog.vtt"], ["7 transcript.vtt"]],
    [["7 Fog.mp3"], ["7 Oars.mp3"], ["7 transcript.vtt"]],
    [["Fog.vtt"], ["Fog notes.mp3"]],
    [["Fog.mp3"], ["audio.mp3"]],
    [["Fog.vtt"], ["transcript.vtt"]],
]


def episodes_among(names, is_whole=True):
    files = [File(name, kind_of(name), 1, 0, 0, is_named=False) for name in names]
    groups = grouped(Path(), files, is_whole=is_whole)
    return sorted(sorted(file.name for file in (*group.files, *group.side_files)) for group in groups)


@pytest.mark.parametrize("names", TOGETHER)
def test_an_episodes_files_are_found_among_others(names):
    assert episodes_among([*names, "Oars.vtt"]) == sorted([sorted(names), ["Oars.vtt"]])


@pytest.mark.parametrize("episodes", APART)
def test_rival_recordings_transcripts_and_translations_stay_apart(episodes):
    assert episodes_among([name for names in episodes for name in names]) == sorted(map(sorted, episodes))


@pytest.mark.parametrize(
    "names", [["transcript.vtt", "audio.mp3", "index.md", "chapters.json"], ["Fog.mp3", "captions.srt"]]
)
def test_generic_names_join_only_in_a_whole_folder_with_one_episode(names):
    assert episodes_among(names) == [sorted(names)]
    assert len(episodes_among(names, is_whole=False)) > 1
    assert len(episodes_among([*names, "Oars.vtt", "Tides.vtt"])) > 3


def test_every_transcript_and_recording_is_in_exactly_one_episode():
    chance = random.Random(1)
    stems = ["a", "a.en", "a.eng", "a.de.sdh", "a.sdh", "a transcript", "a notes", "7 b", "7 notes", "audio", "a.mp3"]
    pool = [f"{stem}.{extension}" for stem in stems for extension in ("mp3", "vtt", "md")]
    for _ in range(500):
        names = chance.sample(pool, chance.randint(1, 8))
        assert sorted(name for episode in episodes_among(names) for name in episode) == sorted(names)
