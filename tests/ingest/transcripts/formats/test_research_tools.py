from datetime import UTC, datetime

import pytest

from castsearch_ingest.errors import BadInput
from castsearch_ingest.feeds.values import Person
from tests.ingest.transcripts.reading import chapters_of, details_of, time_of, turns

TALK = [("Ada", 1000, "The fog lifts."), ("Bo", 4000, "Then we row.")]
TIERS = {
    "Ada - words": [(1, 2, "the"), (2, 2.5, "fog"), (2.5, 3, "lifts")],
    "Ada - phones": [(1, 2, "DH AH0 F AA1 G L IH1 F T S")],
    "Ada": [(0, 1, ""), (1, 3, "The fog lifts.")],
    "Bo - utterances": [(0, 4, "sil"), (4, 6, "Then we row.")],
}


def textgrid(is_short):
    rows = [("xmin = ", 0), ("xmax = ", 6), ("tiers? ", "<exists>"), ("size = ", len(TIERS)), ("item []:", "")]
    for number, (name, spans) in enumerate(TIERS.items(), 1):
        rows += [(f"item [{number}]:", ""), ("class = ", '"IntervalTier"'), ("name = ", f'"{name}"')]
        rows += [("xmin = ", 0), ("xmax = ", 6), ("intervals: size = ", len(spans))]
        for place, (start, end, text) in enumerate(spans, 1):
            rows += [(f"intervals [{place}]:", ""), ("xmin = ", start), ("xmax = ", end), ("text = ", f'"{text}"')]
    lines = [str(value) if is_short else f"{label}{value} " for label, value in rows]
    return 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n' + "\n".join(filter(None, lines)) + "\n"


@pytest.mark.parametrize("is_short", [False, True])
def test_a_textgrid_gives_one_tier_of_speech_for_each_speaker(is_short):
    assert turns(textgrid(is_short).encode("utf-16")) == TALK


def test_a_textgrid_that_is_cut_short_is_refused():
    with pytest.raises(BadInput, match="damaged or cut short"):
        turns(textgrid(False)[:-12])


def eaf():
    def tier(marks, kind, note, text):
        value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
        return f"<TIER {marks}><ANNOTATION><{kind} {note}>{value}</{kind}></ANNOTATION></TIER>"

    aligned = 'ANNOTATION_ID="a{0}" TIME_SLOT_REF1="t{0}" TIME_SLOT_REF2="t{1}"'.format
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}000"/>' for n in (1, 3, 4, 6))
    tiers = [
        tier('TIER_ID="ref@Bo"', "ALIGNABLE_ANNOTATION", aligned(4, 6), "fog.002"),
        tier('TIER_ID="tx@Bo" PARENT_REF="ref@Bo"', "REF_ANNOTATION", 'ANNOTATION_REF="a4"', "Then we row."),
        tier('TIER_ID="one" PARTICIPANT="Ada"', "ALIGNABLE_ANNOTATION", aligned(1, 3), "The fog lifts."),
        tier('TIER_ID="two" PARENT_REF="one"', "REF_ANNOTATION", 'ANNOTATION_REF="a1"', "Der Nebel hebt sich."),
    ]
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{''.join(tiers)}</ANNOTATION_DOCUMENT>"


def test_elan_gives_what_was_said_and_not_its_numbers_or_translation():
    assert turns(eaf()) == TALK


def ohms(body):
    return (
        '<ROOT xmlns="https://www.weareavp.com/nunncenter/ohms"><record dt="2020-01-01"><date value="1975-03-02"/>'
        "<title>Rowing out</title><interviewee>Bo Ng</interviewee><language>English</language>"
        "<media_url>https://vimeo.com/4711</media_url>"
        f"<index><point><time>30</time><title>Oars</title></point></index>{body}</record></ROOT>"
    )


SYNCED = ohms(
    "<sync>2:|3(1)|4(2)</sync><transcript>ADA LI: Who rowed?[[footnote]]1[[/footnote]]\n\nBO NG: We all did,\n"
    "even my aunt.\n[[footnotes]][[note]]Mrs Ng.[[/note]][[/footnotes]]</transcript>"
)


def test_an_ohms_record_gives_its_details_and_the_captions_inside_it():
    captions = "".join(f"\n\n00:0{at // 1000}.000 --> 00:09.000\n<v {who}>{text}" for who, at, text in TALK)
    notes = '\n\nNOTE\nANNOTATIONS BEGIN\n\n<annotation ref="1">Sea fog.</annotation>'
    content = ohms(
        f"<transcript>No transcript.</transcript><vtt_transcript><![CDATA[WEBVTT{captions}{notes}]]></vtt_transcript>"
    )
    details = details_of(content)
    assert turns(content) == TALK
    assert (details.title, details.published, details.language) == (
        "Rowing out",
        datetime(1975, 3, 2, tzinfo=UTC),
        "en",
    )
    assert (details.persons, chapters_of(details)) == ((Person("Bo Ng", "guest"),), [(30_000, "Oars")])
    assert (details.video_url, details.audio_url) == ("https://vimeo.com/4711", None)


def test_an_older_ohms_transcript_is_timed_by_its_sync_marks_and_loses_its_footnotes():
    assert turns(SYNCED) == [("ADA LI", 0, "Who rowed?"), ("BO NG", 120_000, "We all did, even my aunt.")]
    assert time_of("aunt", SYNCED) == 240_000


def test_an_ohms_record_with_only_an_index_says_so():
    with pytest.raises(BadInput, match="no transcript"):
        turns(ohms("<transcript/>"))


HEADER = "Transcribed with noScribe vers. 0.6\nAudio file: C:/private/bo.wav\n(Language: en | Timestamps: 1)"
OVERLAPPING = [("Ada", "The fog lifts."), ("S01", "At last."), ("Ada", "Take an oar.")]
NOSCRIBE = (
    f"<html><body><p>bo</p><p>{HEADER}</p><p><a name='ts_1000_3000_S00'>Ada <span>[00:00:01]</span>: The fog lifts.</a>"
    "<a name='ts_3000_3400_S00'> (..)</a><a name='ts_3500_4000_//S01'> //S01: At last.</a>"
    "<a name='ts_4200_6000_S00'></a><a href='ts_4200_6000_S00'>// Take an</a> oar.</p></body></html>"
)


def test_noscribes_anchors_give_times_and_its_header_is_left_out():
    assert turns(NOSCRIBE) == [(who, at, text) for (who, text), at in zip(OVERLAPPING, (1000, 3500, 4200), strict=True)]


def test_noscribes_text_loses_its_header_and_parts_overlapping_speech():
    content = f"bo\n{HEADER}\n\nS00: The fog lifts. //S01: At last.// Take an oar.\nS01: Yes.\n"
    assert [(who, text) for who, _, text in turns(content)] == [
        ("S00", "The fog lifts."),
        ("S01", "At last."),
        ("S00", "Take an oar."),
        ("S01", "Yes."),
    ]
