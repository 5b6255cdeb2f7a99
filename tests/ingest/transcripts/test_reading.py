import unicodedata
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts import LARGEST_TRANSCRIPT, NotATranscript, read_transcript
from tests.ingest.transcripts.reading import segments_of, turns

FRENCH = "Nous sommes très heureux d’être à la radio, près de la forêt."
VTT = f"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Zoé>{FRENCH}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_encodings_and_line_ends_make_no_difference(encoding, line_end):
    assert turns(VTT.replace("\n", line_end).encode(encoding)) == [("Zoé", 1000, FRENCH)]


@pytest.mark.parametrize("hint", ["a.srt", "application/json", "text/html", "a.md"])
def test_the_content_decides_the_format(hint):
    assert turns(VTT, hint) == [("Zoé", 1000, FRENCH)]


@pytest.mark.parametrize(
    "head",
    [
        "---\nlayout: post\ntitle: Tides: part 1\ndate: 1790-01-08\nlanguage: fr\ntags:\n  - sea\n---\n",
        '+++\ntitle = "Tides: part 1"\ndate = 1790-01-08T01:00:00+01:00\nlang = "fr"\n+++\n',
        "Title: Tides: part 1\nDate: 1790-01-08\nLanguage: French\n\n",
    ],
)
@pytest.mark.parametrize("body", [VTT, f"Zoé: {FRENCH}"])
def test_front_matter_describes_the_episode_and_is_not_speech(head, body):
    transcript = read_transcript((head + body).encode())
    assert (transcript.title, transcript.language) == ("Tides: part 1", "fr")
    assert transcript.published == datetime(1790, 1, 8, tzinfo=UTC)
    assert [(cue.speaker, cue.text) for cue in transcript.cues] == [("Zoé", FRENCH)]


def test_speech_between_two_rules_is_not_front_matter():
    assert turns("---\nAda: Hello.\n---\nBo: Hi.\n") == [("Ada", None, "Hello."), ("Bo", None, "Hi.")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"WEBVTT\n\n", "no words"),
        (b"1\n00:00:01,000 --> 00:00:02,000\n...\n", "no words"),
        (b'{"segments": []}', "no words"),
        (b" \n", "no words"),
        (b'{"segments": [{"body": "cut sho', "JSON is broken at line 1"),
        (b"{not json", "JSON is broken at line 1"),
        (b'{"segments": [{"body": "a b", "startTime": "soon"}]}', "'soon' is not a time"),
        (b'{"segments": [{"body": "a b", "startTime": 1e12}]}', "within the limit of 596 hours"),
        (b'{"monologues": [{}]}', "Rev JSON, but the field 'elements' is missing"),
        (b'{"colour": "blue"}', "no transcript format"),
        (b"[" * 500_000 + b"]" * 500_000, "depth"),
        (b"<tt>" + b"<div>" * 300 + b"</div>" * 300 + b"</tt>", "limits"),
        (b"<div>" * 3000 + b"deep", "limit"),
        (b"<html><title>404 Not Found</title><p>Nothing here.</p></html>", "error or sign-in page"),
        (b"%PDF-1.7 words", "PDF, but is damaged"),
        (b"PK\x03\x04 words", "damaged or cut short"),
        (b"\xd0\xcf\x11\xe0 words", "save the transcript as DOCX"),
        (bytes(range(256)) * 8, "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadInput, match=cause):
        read_transcript(content)


def test_a_file_past_the_size_limit_is_refused():
    with pytest.raises(BadInput, match="limit of 64 MB"):
        read_transcript(bytes(LARGEST_TRANSCRIPT + 1))


@pytest.mark.parametrize("content", [b"<rss><channel/></rss>", b'<?xml version="1.0"?><opml/>', b'{"chapters": []}'])
def test_feeds_and_chapters_are_known_for_what_they_are(content):
    with pytest.raises(NotATranscript):
        read_transcript(content)


scraps = st.sampled_from(
    [*"\n\n\t ,:{}[]\"<>*#", "WEBVTT\n", "0:01", " --> ", "Ada: ", "word", "<v ", "<p>", "<cite>", "<time>", "<0:02.0>",
     "<tt><body><p begin='1'>", "start\tend\ttext\n", "r 1 2 3 w\n", "---\n", "海", "\0", "9" * 30, "[0:03]"]
)  # fmt: skip
KEYS = """segments text body start end startTime words word results channels alternatives items transcripts monologues
elements value transcription offsets from speaker speakers audio_url job format timestamp duration"""
keys = st.sampled_from(KEYS.split())
documents = st.recursive(
    st.sampled_from([None, True, -1, 2.5, 4000, "", "a b", "0:01"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(scraps, max_size=14).map("".join) | documents)
def test_any_file_gives_words_or_a_one_line_refusal(content):
    try:
        segments = segments_of(content)
    except BadInput as error:
        assert "\n" not in str(error)
    else:
        assert segments and all(segment.text.isprintable() for segment in segments)


@pytest.mark.parametrize(
    "content",
    [
        unicodedata.normalize("NFD", VTT),
        VTT.replace(" ", "\xa0"),
        VTT.replace("radio", "\x1b[32mradio\x1b[0m"),
        f"```vtt\n{VTT}```\n",
        VTT.replace(" près", "\n\nnext\n00:02.000 --> 00:03.000\nprès").replace("\n", "\r"),
    ],
    ids=["separate accents", "no-break spaces", "terminal colours", "code fence", "old Mac"],
)
def test_the_marks_of_copying_and_saving_make_no_difference(content):
    assert turns(content) == [("Zoé", 1000, FRENCH)]


def test_front_matter_may_name_the_speaker():
    assert turns("---\nspeaker: Ada Li\n---\nHigh tide.") == [("Ada Li", None, "High tide.")]


@pytest.mark.parametrize("head", ["Title: Tides\nInterviewer: Ada Li\n", "Interviewer: Ada Li\nTape no: 4\n"])
def test_a_date_is_found_below_fields_of_any_other_name(head):
    transcript = read_transcript(f"{head}Date: 9 June 1968\nPlace: Leith\n\nAL: Hello.\nBO: Hi.".encode())
    assert transcript.published == datetime(1968, 6, 9, tzinfo=UTC)
    assert [(cue.speaker, cue.text) for cue in transcript.cues] == [("AL", "Hello."), ("BO", "Hi.")]


def test_speech_above_a_line_like_a_field_is_not_front_matter():
    assert turns("Ada: When was it?\nDate: unknown.")[0] == ("Ada", None, "When was it? Date: unknown.")


@pytest.mark.parametrize("head", ["", "Title: Tides\n"])
@pytest.mark.parametrize("opening", ["hello there", "Let us go.", "Let us go. ", "はい。", 'He said "go."'])
def test_unpunctuated_or_short_turns_above_a_line_like_a_field_are_kept(head, opening):
    content = f"{head}Ada: {opening}\nDate: any day suits\nBo: Fine.\nAda: Good."
    assert turns(content)[0] == ("Ada", None, f"{opening.strip()} Date: any day suits")


def test_a_date_at_the_foot_leaves_the_speech_above_it():
    assert turns("Ada: high tide\nDate: 1968-06-09\n") == [("Ada", None, "high tide Date: 1968-06-09")]


def test_a_speakers_label_may_be_a_field_that_gives_the_name():
    content = "Interviewer: Ada Li\nDate: 1968-06-09\n\nInterviewer: Born where?\nBo: Here."
    assert turns(content) == [("Interviewer", None, "Born where?"), ("Bo", None, "Here.")]


def test_a_terminals_colours_are_not_speech():
    assert turns("[00:00:01] \x1b[38;5;71mAda: High\x1b[0m tide.") == [("Ada", 1000, "High tide.")]
