from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castsearch_ingest.cues import Cue
from castsearch_ingest.errors import BadInput
from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.transcripts import read_transcript
from castsearch_ingest.transcripts.export import FORMATS, Export
from tests.ingest.transcripts.reading import turns

DAY = datetime(1961, 5, 25, 12, 30, tzinfo=UTC)
AWKWARD = ["tide", "Moon.", "<i>", "<v", "Bo>", "&amp;", "R&D", "-->", "é", "7", "NOTE", "{\\an8}", "<0:01.0>", '"so"']


def written(format_name, cues):
    return FORMATS[format_name].write(Export(cut_into_segments(cues), "Tides\n<b>", DAY, "en"))


@pytest.mark.parametrize("format_name", FORMATS)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.sampled_from(AWKWARD), max_size=40), min_size=1, max_size=5))
def test_an_export_reads_back_with_the_same_words_speakers_and_times(format_name, speeches):
    talk = [(("Ada Li", "Bo & Co")[n % 2], n * 20_000, " ".join(["Well", *words])) for n, words in enumerate(speeches)]
    assert turns(written(format_name, [Cue(text, at, at + 15_000, who) for who, at, text in talk])) == talk


@pytest.mark.parametrize("format_name", ["vtt", "json", "text"])
def test_an_export_carries_the_title_date_and_language(format_name):
    transcript = read_transcript(written(format_name, [Cue("High tide.", 0, 900)]).encode())
    assert (transcript.title.split(), transcript.published, transcript.language) == (["Tides", "<b>"], DAY, "en")


@pytest.mark.parametrize("text", [" ".join(f"wave{n}" for n in range(90)), "今天我们讨论海洋的潮汐" * 30])
def test_captions_are_short_enough_to_show(text):
    rows = [cue.text for cue in read_transcript(written("vtt", [Cue(text, 0, 60_000)]).encode()).cues]
    assert max(map(len, rows)) <= 84
    assert "".join(rows).replace(" ", "") == text.replace(" ", "")


def test_an_untimed_transcript_is_exported_without_inventing_times():
    cues = [Cue("High tide.", speaker="Ada")]
    assert turns(written("text", cues)) == turns(written("json", cues)) == [("Ada", None, "High tide.")]
    with pytest.raises(BadInput, match="no times"):
        written("srt", cues)


def test_webvtt_has_a_blank_line_after_its_signature():
    assert written("vtt", [Cue("High tide.", 0, 900)]).startswith("WEBVTT\n\nNOTE\nTitle: ")
