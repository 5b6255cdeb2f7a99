from datetime import UTC, datetime

import pytest

from castsearch_ingest.details.file_names import companions, date_in_name, read_name, split_subtitle_suffix


@pytest.mark.parametrize(
    ("stem", "moment"),
    [
        ("1790-01-08 Address", (1790, 1, 8)),
        ("2022-03-02T14:30:15", (2022, 3, 2, 14, 30, 15)),
        ("2022-03-02 at 2.30 PM", (2022, 3, 2, 14, 30)),
        ("2022-03-02T1430+0100", (2022, 3, 2, 13, 30)),
        ("2022-03-02_1430-news", (2022, 3, 2, 14, 30)),
        ("2022-03-02-14-30 news", (2022, 3, 2, 14, 30)),
        ("2022-03-02T14", (2022, 3, 2, 14)),
        ("2022-03-02 1800 news", (2022, 3, 2, 18)),
        ("2022-03-02T2021 news", (2022, 3, 2, 20, 21)),
        ("2022-03-02 12 angry men", (2022, 3, 2)),
        ("2022-03-02-1080p", (2022, 3, 2)),
        ("2022-03-02 2021 in review", (2022, 3, 2)),
        ("2022-03-02 after 2021-12-31", (2022, 3, 2)),
        ("20220302 Fog", (2022, 3, 2)),
        ("20220302 - 2021 in review", (2022, 3, 2)),
        ("GMT20220302-143005_Recording_1280x720", (2022, 3, 2, 14, 30, 5)),
        ("Crew call-20220302_143005-Meeting Recording", (2022, 3, 2, 14, 30, 5)),
        ("Crew call (2022-03-02 14_30 GMT-5) - Transcript", (2022, 3, 2, 19, 30)),
        ("abc-defg-hij (2022-03-02 at 14:30 GMT+5:30)", (2022, 3, 2, 9)),
        ("Crew call - 2022_03_02 14_30 CET - Recording", (2022, 3, 2, 13, 30)),
        ("REC20220302143005", (2022, 3, 2, 14, 30, 5)),
        ("AUD-20220302-WA0007", (2022, 3, 2)),
        ("220302_0014S12", (2022, 3, 2)),
        ("Hearing, March 2nd, 2022", (2022, 3, 2)),
        ("Hearing 25.03.2022", (2022, 3, 25)),
        ("Hearing 02.03.2022", None),
        ("From 2022-03-02 to 2022-03-09", None),
        ("2022-13-45 typo", None),
        ("tape 20229302", None),
        ("a20220302f", None),
        ("order 2022030211", None),
        ("20990302", None),
        ("Market 2 2022", None),
    ],
)
def test_a_date_in_a_name_is_read_only_where_it_is_unambiguous(stem, moment):
    assert date_in_name(stem) == (moment and datetime(*moment, tzinfo=UTC))


@pytest.mark.parametrize(
    ("stem", "title", "has_video"),
    [
        ("Fog [Zx9_k2-LmQw]", "Fog", True),
        ("20220302_Zx9_k2-LmQw_Fog", "Fog", True),
        ("Fog [471147114]", "Fog", False),
        ("Fog [Interviewed]", "Fog [Interviewed]", False),
        ("Fog [2022-03-02]", "Fog [2022-03-02]", False),
        ("20220302_harbour_fog_report", "20220302_harbour_fog_report", False),
    ],
)
def test_a_video_id_leaves_the_title(stem, title, has_video):
    assert (read_name(stem).title, bool(read_name(stem).video_url)) == (title, has_video)


@pytest.mark.parametrize(
    ("suffix", "language"),
    [
        *((suffix, "en") for suffix in ["en", "eng", "English", "en.sdh", "en.hi", "en-orig", "en-uYU-mmqFLq8", "ENG"]),
        ("ger.forced", "de"),
        ("pt-BR", "pt-BR"),
        ("zh-Hans", "zh-Hans"),
        ("hi", "hi"),
        ("sdh", None),
    ],
)
def test_a_subtitle_suffix_gives_the_recordings_stem_and_the_language(suffix, language):
    assert split_subtitle_suffix(f"Dr. Li v1.2.{suffix}") == ("Dr. Li v1.2", language)


@pytest.mark.parametrize("stem", ["Dr.No", "node.js", "talk.final", "talk.the", "en", "part.2"])
def test_other_endings_are_part_of_the_name(stem):
    assert split_subtitle_suffix(stem) == (stem, None)


def test_a_transcript_finds_the_one_name_that_it_belongs_with():
    stems = {"07-transcript", "7-fog", "70-oars", "8_transcript", "8-a", "8-b", "Nets", "Nets - Transcript", "x notes"}
    assert companions(stems) == {"07-transcript": "7-fog", "Nets - Transcript": "Nets"}
