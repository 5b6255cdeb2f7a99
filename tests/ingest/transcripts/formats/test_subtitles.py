import pytest

from castsearch_ingest.errors import BadInput
from tests.ingest.transcripts.reading import details_of, segments_of, srt, time_of, turns

ASS = r"""[Script Info]
; a remark
Title: Default Aegisub file

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Main,,0,0,0,,check this line
Dialogue: 0,0:00:04.50,0:00:06.00,Main,Bo,0,0,0,,{\an8\i1}Row,{a note}\hif a<b>c.
Dialogue: 0,0:00:01.00,0:00:03.00,Main,Ada,0,0,0,,The fog\Nlifts.
Dialogue: 1,0:00:01.00,0:00:03.00,Edge,Ada,0,0,0,,{\blur2}The fog\Nlifts.
Dialogue: 0,0:00:03.00,0:00:04.00,Sign,,0,0,0,,{\p1}m 0 0 l 9 0 9 9{\p0}
"""


def test_ass_gives_its_dialogue_once_and_without_styles_or_drawings():
    assert turns(ASS) == [("Ada", 1000, "The fog lifts."), ("Bo", 4500, "Row, if a<b>c.")]
    assert details_of(ASS).title is None


def test_the_format_line_of_ass_names_its_columns():
    assert turns("[Events]\nFormat: End, Start, Text\nDialogue: 0:00:03.00,0:00:01.00,Fog, then sun.") == [
        (None, 1000, "Fog, then sun.")
    ]
    with pytest.raises(BadInput, match="lacks some of the fields"):
        turns("[Events]\nDialogue: 0,0:00:01.00")


@pytest.mark.parametrize(
    "content",
    [
        '<transcript><text start="1" dur="1">it&amp;#39;s</text>'
        '<text start="2.5">&lt;i&gt;fog&lt;/i&gt;</text></transcript>',
        '<timedtext><window id="1"/><text t="1000" d="900">it&amp;#39;s</text><text t="2500">fog</text></timedtext>',
        '<timedtext format="3"><body><w t="0"/><p t="1000" d="3000"><s>it&#39;s</s><s t="1500"> fog</s></p>'
        '<p t="3000" a="1">\n</p></body></timedtext>',
        "[ti:Weather]\n[by:whisper.cpp]\n[offset:+500]\n[00:01.50]it's\n[00:03.00]fog\n",
        "[00:01.00]<00:01.00>it's <00:02.50>fog\n",
    ],
    ids=["srv1", "srv2", "srv3", "LRC", "LRC with word times"],
)
def test_youtubes_xml_and_lrc_give_words_and_times_and_no_markup(content):
    assert (turns(content), time_of("fog", content)) == ([(None, 1000, "it's fog")], 2500)


def test_a_line_of_lrc_is_said_at_each_of_its_times():
    content = "[ti:Shanty]\n[00:01.00][00:09.00]Heave.\n[00:05.00]Rest.\n"
    assert (turns(content), details_of(content).title) == ([(None, 1000, "Heave. Rest. Heave.")], "Shanty")


@pytest.mark.parametrize("said", ["if a<b and c>d then", "when x<i or y>u stop", "so u<v and w>z", "1 < 2 > 0"])
def test_comparisons_in_captions_are_not_tags(said):
    assert turns(srt(f'<font color="red"><b>{said}</b></font>')) == [(None, 1000, said)]


@pytest.mark.parametrize("ruby", ["<ruby>灯台<rt>とうだい</rt></ruby>", "<ruby>灯<rt>とう</rt>台<rt>だい</ruby>"])
def test_ruby_text_is_not_said_twice(ruby):
    assert turns(f"WEBVTT\n\n00:01.000 --> 00:02.000\n港の{ruby}です") == [(None, 1000, "港の灯台です")]


def ttml(body, parameters=""):
    return f'<tt xmlns="http://www.w3.org/ns/ttml" xmlns:p="p" {parameters}><body>{body}</body></tt>'


@pytest.mark.parametrize(
    ("parameters", "begin", "start"),
    [
        ('p:frameRate="30" p:frameRateMultiplier="1000 1001"', "3000f", 100_100),
        ('p:frameRate="30" p:frameRateMultiplier="1000 1001"', "00:01:40:15", 100_500),
        ('p:frameRate="30" p:frameRateMultiplier="1000 1001" p:timeBase="smpte"', "00:01:40:00", 100_100),
        ('p:frameRateMultiplier="1000 1001" p:timeBase="smpte" p:dropMode="dropNTSC"', "00:10:00:00", 599_999),
        ('p:frameRate="25" p:subFrameRate="2"', "100t", 2000),
        ('p:frameRate="25" p:subFrameRate="2"', "00:00:01:01.1", 1060),
        ("", "100t", 100_000),
    ],
)
def test_ttmls_rates_follow_its_standard(parameters, begin, start):
    assert turns(ttml(f'<div><p begin="{begin}">Fog.</p></div>', parameters)) == [(None, start, "Fog.")]


@pytest.mark.parametrize(
    ("body", "spans"),
    [
        ('<div timeContainer="seq"><p dur="2s">A</p><p begin="1s" end="4s">B</p></div>', [(0, 2), (3, 6)]),
        ('<div begin="10s"><p begin="20s" end="22s">A</p><p begin="30s" dur="1s">B</p></div>', [(30, 32), (40, 41)]),
        (
            '<div begin="5s"><div><p begin="6s" dur="1s">A</p></div><p begin="9s" dur="1s">B</p></div>',
            [(11, 12), (14, 15)],
        ),
        ('<div begin="10s" end="14s"><p begin="10s" end="12s">A</p><p begin="12s">B</p></div>', [(10, 12), (12, 14)]),
    ],
    ids=["seq", "relative", "through a bare div", "counted from zero"],
)
def test_ttml_counts_from_the_parent_or_the_sibling_before(body, spans):
    spoken = body.replace(">A<", ' agent="Ada">A<').replace(">B<", ' agent="Bo">B<')
    assert [(each.start / 1000, each.end / 1000) for each in segments_of(ttml(spoken))] == spans
