"""One short exchange, as each tool writes it."""

import pytest

from castsearch_ingest.errors import BadInput
from tests.ingest.transcripts.reading import segments_of, time_of, turns

WORDS = [("High", 1.0, 0), ("tide.", 2.5, 0), ("Thanks.", 4.0, 1)]


def timed(text="word", scale=1, **more):
    return [
        {text: word, "start": start * scale, "end": (start + 0.25) * scale}
        | {key: how[who] for key, how in more.items()}
        for word, start, who in WORDS
    ]


def aws_items(words):
    for word, start, _ in words:
        yield {"start_time": str(start), "end_time": str(start + 0.25), "alternatives": [{"content": word.strip(".")}]}
        if word.endswith("."):
            yield {"type": "punctuation", "alternatives": [{"content": "."}]}


def rev_elements(words):
    for word, start, _ in words:
        yield {"type": "text", "value": word.strip("."), "ts": start, "end_ts": start + 0.25}
        yield from ({"type": "punct", "value": mark} for mark in (". " if word.endswith(".") else " "))


def cpp(text, start):
    return {"text": text, "offsets": {"from": start, "to": start + 250}}


NAMED, NUMBERED, NOBODY = ("Ada", "Bo"), ("Speaker 0", "Speaker 1"), None
SEGMENTS = [{"text": " High tide.", "start": 1.0, "end": 3.0}, {"text": " Thanks.", "start": 4.0, "end": 5.0}]
WITH_WORD_TIMES = {
    "Podcasting 2.0": (
        NAMED,
        {"segments": [{"speaker": NAMED[who], "startTime": at, "body": w} for w, at, who in WORDS]},
    ),
    "Whisper": (NOBODY, {"segments": [SEGMENTS[0] | {"words": timed()[:2]}, SEGMENTS[1] | {"words": timed()[2:]}]}),
    "OpenAI's API": (NOBODY, {"segments": SEGMENTS, "words": [w | {"word": w["word"].strip(".")} for w in timed()]}),
    "WhisperX": (
        NAMED,
        {
            "segments": [
                SEGMENTS[0] | {"speaker": "Ada", "words": timed()[:2]},
                SEGMENTS[1] | {"speaker": "Bo", "words": [{"word": "Thanks."}]},
            ]
        },
    ),
    "whisper.cpp": (
        NOBODY,
        {
            "transcription": [
                cpp(" High tide.", 1000)
                | {"tokens": [cpp("[_BEG_]", 0), cpp(" High", 1000), cpp(" ti", 2500), cpp("de.", 2700)]},
                cpp(" Thanks.", 4000),
            ]
        },
    ),
    "Deepgram": (
        NUMBERED,
        {"results": {"channels": [{"alternatives": [{"words": timed("punctuated_word", speaker=(0, 1))}]}]}},
    ),
    "Deepgram channels": (
        ("Channel 1", "Channel 0"),
        {"results": {"channels": [{"alternatives": [{"words": words}]} for words in (timed()[2:], timed()[:2])]}},
    ),
    "AssemblyAI": (
        ("Speaker A", "Speaker B"),
        {"audio_url": "", "utterances": None, "words": timed("text", 1000, speaker="AB")},
    ),
    "AWS speakers": (
        ("spk_0", "spk_1"),
        {
            "results": {
                "items": list(aws_items(WORDS)),
                "speaker_labels": {
                    "segments": [{"start_time": f"{at}", "speaker_label": f"spk_{who}"} for _, at, who in WORDS]
                },
            }
        },
    ),
    "AWS channels": (
        ("ch_1", "ch_0"),
        {
            "results": {
                "transcripts": [],
                "channel_labels": {
                    "channels": [
                        {"channel_label": "ch_0", "items": list(aws_items(WORDS[2:]))},
                        {"channel_label": "ch_1", "items": list(aws_items(WORDS[:2]))},
                    ]
                },
            }
        },
    ),
    "Rev": (
        NUMBERED,
        {
            "monologues": [
                {"speaker": n, "elements": list(rev_elements(w))} for n, w in enumerate((WORDS[:2], WORDS[2:]))
            ]
        },
    ),
    "Google": (
        NOBODY,
        {"results": [{"alternatives": [{"words": [{"word": w, "startTime": f"{at}s"} for w, at, _ in WORDS]}]}]},
    ),
    "Speechmatics": (
        NAMED,
        {
            "format": "2.9",
            "job": {},
            "results": [
                {"start_time": at, "end_time": at + 0.25, "alternatives": [{"content": w, "speaker": NAMED[who]}]}
                for w, at, who in WORDS
            ],
        },
    ),
    "CTM": (
        ("Channel A", "Channel B"),
        ";; made up\nr B 4 .25 Thanks. 0.9\nr A 1.0 0.25 High\nr A 2.5 0.25 tide.\nr A 3 0.1 <unk>",
    ),
    "Apple's TTML": (
        NAMED,
        '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:m="m" xmlns:p="p"><body><div begin="1.0">'
        '<p begin="1.0" m:agent="Ada">'
        '<span begin="1.0" p:unit="word">High</span><span begin="2.5" p:unit="word">tide.</span></p>'
        '<p begin="0:04.0" m:agent="Bo"><span begin="4.0" p:unit="word">Thanks.</span></p></div></body></tt>',
    ),
    "TTML": (
        NAMED,
        '<?xml version="1.0"?><tt tickRate="10"><head><agent xml:id="a"><name>Ada</name></agent></head>'
        "<body><div>"
        '<p begin="10t" dur="2s" agent="a"><span begin="0s">Hi<span>gh</span></span><br/>'
        '<span begin="1500ms">tide.</span></p>'
        '<p begin="00:00:04:00" agent="Bo">Thanks.</p></div></body></tt>',
    ),
    "Podlove": (
        NAMED,
        '<transcripts><speech><speaker>Ada</speaker><item start="00:00:01.000">High</item>'
        '<item start="00:00:02.500">tide.</item>'
        '</speech><speech><speaker>Bo</speaker><item start="00:00:04.000">Thanks.</item></speech></transcripts>',
    ),
}
WITH_CUE_TIMES = {
    "a list in milliseconds": (
        NOBODY,
        [{"start": 1000, "end": 3000, "text": "High tide."}, {"start": 4000, "end": 5000, "text": "Thanks."}],
    ),
    "times as strings": (
        NOBODY,
        {"segments": [{"startTime": "1", "body": "High tide."}, {"startTime": "0:04", "body": "Thanks."}]},
    ),
    "chunks": (
        NOBODY,
        {"chunks": [{"timestamp": [1.0, 3.0], "text": " High tide."}, {"timestamp": [4.0, None], "text": " Thanks."}]},
    ),
    "TSV": (NOBODY, "start\tend\ttext\n1000\t3000\tHigh tide.\n\n4000\t5000\tThanks.\n"),
    "CSV": (NAMED, 'Tides\nSpeaker Name;Start Time;End Time;Text\nAda;1,0;3,0;"High tide."\n;;;\nBo;4,0;5,0;Thanks.\n'),
    "STM": (
        NAMED,
        "r 1 Ada 1 3 <o,f0> High { tide. / tied. }\nr 1 - 3 4 ignore_time_segment_in_scoring\nr 1 Bo 4 5 Thanks.",
    ),
}


@pytest.mark.parametrize("name", WITH_WORD_TIMES | WITH_CUE_TIMES)
def test_words_speakers_and_times_are_read(name):
    speakers, content = (WITH_WORD_TIMES | WITH_CUE_TIMES)[name]
    if speakers:
        assert turns(content) == [(speakers[0], 1000, "High tide."), (speakers[1], 4000, "Thanks.")]
    else:
        assert (turns(content), time_of("Thanks", content)) == ([(None, 1000, "High tide. Thanks.")], 4000)


@pytest.mark.parametrize("name", WITH_WORD_TIMES)
def test_word_times_are_kept(name):
    assert time_of("tide", WITH_WORD_TIMES[name][1]) == 2500


def test_an_edited_text_wins_over_its_list_of_words():
    content = {"segments": [{"text": "Spring tide.", "start": 1.0, "end": 3.0, "words": timed()[:2]}]}
    assert (turns(content), time_of("tide", content)) == ([(None, 1000, "Spring tide.")], 2500)


def test_chinese_words_keep_their_times_and_gain_no_spaces():
    words = [{"word": word, "start": at, "end": at + 0.5} for at, word in enumerate(["今天", "讨论", "潮汐"])]
    content = {"segments": [{"text": "今天讨论潮汐", "start": 0.0, "end": 3.0, "words": words}]}
    assert (turns(content), time_of("潮汐", content)) == ([(None, 0, "今天讨论潮汐")], 2000)


def test_a_quotation_that_spans_rows_of_whispers_tsv_swallows_none():
    assert turns('start\tend\ttext\n0\t900\t"Row on,\n900\t2000\tshe said."\n') == [(None, 0, '"Row on, she said."')]


def test_recordings_in_one_file_follow_one_another():
    assert turns("a 1 Ada 0 2 One.\na 1 Bo 2 3 Two.\nb 1 Cy 0 1 Three.")[2] == ("Cy", 3000, "Three.")


@pytest.mark.parametrize("mark", [",", ".", "\xa0"])
def test_milliseconds_that_a_spreadsheet_grouped_are_still_milliseconds(mark):
    content = f"start\tend\ttext\n31\t2{mark}434\tHigh tide.\n2{mark}695\t3{mark}500\tThanks.\n"
    assert (turns(content), time_of("Thanks", content)) == ([(None, 31, "High tide. Thanks.")], 2695)


def test_a_word_that_whisperx_could_not_time_is_kept():
    words = [timed()[0], {"word": "2024.", "start": float("nan"), "end": float("nan")}]
    assert turns({"segments": [{"start": 1.0, "end": 3.0, "text": "High 2024.", "words": words}]}) == [
        (None, 1000, "High 2024.")
    ]


def test_youtubes_json3_has_timed_words_or_rows():
    events = [
        {"tStartMs": 0, "dDurationMs": 9000, "id": 1},
        {"tStartMs": 1000, "dDurationMs": 3000, "segs": [{"utf8": "High"}, {"utf8": " tide.", "tOffsetMs": 1500}]},
        {"tStartMs": 3900, "aAppend": 1, "segs": [{"utf8": "\n"}]},
        {"tStartMs": 4000, "dDurationMs": 1000, "segs": [{"utf8": "Row.\n>> Bo: Thanks."}]},
    ]
    content = {"wireMagic": "pb3", "events": events}
    assert turns(content) == [(None, 1000, "High tide. Row."), ("Bo", 4000, "Thanks.")]
    assert time_of("tide", content) == 2500


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        (('"High\ntide."', '"Row\t""on""."'), 'High tide. Row "on".'),
        (('"High tide.', 'Row on."'), '"High tide. Row on."'),
    ],
)
def test_a_tsvs_quotes_hold_one_cell_or_are_speech(cells, text):
    assert turns("start\tend\ttext\n1000\t3000\t{}\n4000\t5000\t{}\n".format(*cells)) == [(None, 1000, text)]


def test_a_stray_row_far_down_a_table_of_milliseconds_changes_nothing():
    table = "start\tend\ttext\n" + "".join(f"{n}000\t{n}900\tHigh tide.\n" for n in range(1, 300))
    assert turns(f"{table}The end\n") == turns(table)


@pytest.mark.parametrize("odd", ["n/a", "#VALUE!", "-", "NaN", ""])
def test_one_odd_cell_in_a_table_costs_only_its_own_time(odd):
    table = f"start,end,speaker,text\n2.5E-01,3,Ada,The fog lifts.\n3,{odd},Bo,Then we row.\n8,9,Ada,Row on.\n"
    assert [(each.start, each.end) for each in segments_of(table)] == [(250, 3000), (3000, 8000), (8000, 9000)]


def test_a_column_that_holds_no_times_is_refused_with_its_row():
    with pytest.raises(BadInput, match="row 1 below the header, 'dawn' under 'start'"):
        turns("start,text\ndawn,The fog lifts.\nnoon,We row.\n")


ROWED = [("Ada", 1000, "The fog lifts."), ("Bo", 4000, "Then we row.")]


@pytest.mark.parametrize(
    ("key", "times"),
    [
        ("timestamp", ["00:01-00:03", "00:04-00:06"]),
        ("time", ["00:00:01,000 --> 00:00:03,000", "00:00:04,000 --> 00:00:06,000"]),
        ("time_range", ["1.0s - 3.0s", "4.0s - 6.0s"]),
        ("timestamps", [{"from": "0:01", "to": "0:03"}, {"from": "0:04", "to": "0:06"}]),
        ("range", [[1000, 3000], [4000, 6000]]),
    ],
)
def test_a_time_may_be_a_range(key, times):
    records = [{"speaker": who, key: time, "text": text} for (who, _, text), time in zip(ROWED, times, strict=True)]
    assert turns(records) == ROWED
    assert [segment.end for segment in segments_of(records)] == [3000, 6000]


@pytest.mark.parametrize("wrap", [lambda t: {"transcript": {"parts": [{"turns": t}]}}, lambda t: {"segments": t}, list])
def test_turns_may_lie_deep_and_hand_their_speaker_and_start_down(wrap):
    nested = [{"speaker": {"name": who}, "start": at / 1000, "blocks": [{"text": text}]} for who, at, text in ROWED]
    assert turns(wrap(nested)) == ROWED


def test_nested_texts_with_no_times_or_speakers_are_no_transcript():
    with pytest.raises(BadInput, match="no transcript format"):
        turns({"menu": {"items": [{"name": "Open", "text": "Open a file"}]}})


def google(speaker_tags):
    words = [
        {"word": word, "start_time": f"{n + 1}s", "end_time": {"seconds": n + 2}, "speaker_tag": tag}
        for n, (word, tag) in enumerate(zip(["Fog", "lifts.", "Row."], speaker_tags, strict=True))
    ]
    return {
        "results": [{"alternatives": [{"words": part}], "language_code": "en-gb"} for part in (words[:2], words[2:])]
    }


@pytest.mark.parametrize(
    "wrap",
    [
        dict,
        lambda heard: {"name": "7", "done": True, "response": heard},
        lambda heard: {"name": "7", "done": True, "response": {"results": {"gs://b/a.wav": {"transcript": heard}}}},
    ],
)
def test_googles_json_is_read_in_snake_case_and_in_its_wrappers(wrap):
    assert turns(wrap(google([0, 0, 0]))) == [(None, 1000, "Fog lifts. Row.")]
    assert turns(wrap(google([1, 1, 2]))) == [("Speaker 1", 1000, "Fog lifts."), ("Speaker 2", 3000, "Row.")]


def test_googles_failed_operation_is_refused_with_its_message():
    with pytest.raises(BadInput, match=r"Google's error.*bad audio"):
        turns({"name": "7", "done": True, "error": {"message": "bad audio"}})
