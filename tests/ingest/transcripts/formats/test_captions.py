import pytest

from tests.ingest.transcripts.reading import srt, time_of, turns

TALK = [("Ada", 1000, "High tide is at six."), ("Bo", 4000, "Thanks.")]


def said(content):
    return " ".join(text for _, _, text in turns(content))


@pytest.mark.parametrize(
    "content",
    [
        "WEBVTT\n\nNOTE by hand\nover two lines\n\n00:01.000 --> 00:02.000 align:start\n"
        "<v.loud Ada>High <i>tide</i>\n\n"
        "NOTE check\n\nc-2\n00:02.000 --> 00:03.000\nis at six.\n\n00:04.000 --> 00:05.000\n<v Bo>Thanks.</v>",
        "webvtt\n\n1.0 --> 3.0\nAda: High tide\nis at six.\n\n4 --> 5\nBo: Thanks.\n",
        "1\n0:0:1,0 --> 0:0:3,0\nAda: High tide is at six.\n2\n0:0:4,0-->0:0:5,0\nBo: Thanks.",
        "1\n\n00:00:01,000 --> 00:00:03,000\n\nAda: High tide is at six.\n\n\n"
        "2\n\n00:00:04,000 --> 00:00:05,000\n\nBo: Thanks.",
        "7\n00:00:04,000 --> 00:00:05,000\n[Bo]: Thanks.\n\n"
        "3\n00:00:01,000 --> 00:00:03,000\n{\\an8}[Ada]: High tide is at six.",
        "0:00:01.000,0:00:03.000\n>> Ada: High tide is at six.\n\n0:00:04.000,0:00:05.000\n>> Bo: Thanks.\n",
    ],
    ids=["voice tags", "bare seconds", "one-digit fields", "double-spaced", "out of order", "SBV"],
)
def test_every_dialect_gives_the_same_turns(content):
    assert turns(content) == TALK


def test_two_speakers_may_share_a_cue():
    assert turns("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ada>Ready?</v> <v Bo>Yes.</v>") == [
        ("Ada", 1000, "Ready?"),
        ("Bo", 1000, "Yes."),
    ]


@pytest.mark.parametrize(
    "aside",
    ["Note: bring boots.", "Step 2: row.", "Here is the thing: it rains.", "Trouble: more trouble.", "At 10:30 we go."],
)
def test_a_colon_does_not_make_a_speaker(aside):
    assert turns(srt("Ada: Hello.", aside, "Ada: Bye.")) == [("Ada", 1000, f"Hello. {aside} Bye.")]


def test_a_nickname_is_a_speaker_where_every_cue_has_a_label():
    assert [speaker for speaker, _, _ in turns(srt("ada k: Hi.", "bo's iPad: Hey.", "ada k: So."))] == [
        "ada k",
        "bo's iPad",
        "ada k",
    ]


def test_text_that_resembles_markup_or_a_number_stays():
    assert (
        said(srt("x < y > z &amp; R&D <3", "1984", "3", "NOTE the date")) == "x < y > z & R&D <3 1984 3 NOTE the date"
    )


ROLLING = """WEBVTT
Kind: captions

00:00.000 --> 00:02.000
\x20
the<00:00.400><c> moon</c><00:01.300><c> pulls</c>

00:02.000 --> 00:02.010
the moon pulls
\x20

00:02.010 --> 00:03.000
the moon pulls
no

00:03.000 --> 00:03.010
no
\x20

00:03.010 --> 00:04.000
no
no

00:04.000 --> 00:06.000
no
it<00:05.000><c> does</c>
"""


def test_rolling_captions_lose_their_overlap_and_keep_real_repeats():
    assert said(ROLLING) == "the moon pulls no no it does"
    assert (time_of("pulls", ROLLING), time_of("does", ROLLING)) == (1300, 5000)


def test_rolling_captions_are_recognised_without_word_times():
    assert (
        said(srt("one two", "one two\nthree four", "three four\nfive six", "five six")) == "one two three four five six"
    )


def test_growing_captions_are_said_once():
    assert said(srt("the sea", "the sea is", "the sea is calm", "is calm tonight")) == "the sea is calm tonight"


def test_a_line_said_twice_in_ordinary_captions_stays():
    assert said(srt("Row the boat.", "Row the boat.", "Row the boat.\nGently.")) == "Row the boat. " * 3 + "Gently."


def test_chinese_rows_join_without_a_space():
    assert turns(srt("张三：今天讨论\n潮汐", "李四：好的", "张三：开始")) == [
        ("张三", 1000, "今天讨论潮汐"),
        ("李四", 2000, "好的"),
        ("张三", 3000, "开始"),
    ]


@pytest.mark.parametrize("line", ["heave ho\nand away", "row and row and row and row and"])
def test_a_chant_is_not_taken_for_rolling_captions(line):
    assert said(srt(*[line] * 6)).split() == line.split() * 6


def test_highlighted_words_are_said_once_and_keep_their_times():
    rows = ["[Ada]: <u>High</u> 9 tide.", "[Ada]: High 9 tide.", "[Ada]: High 9 <u>tide.</u>"]
    content = srt(*rows, *rows, "[Bo]: <u>Thanks.</u>")
    assert turns(content) == [("Ada", 1000, "High 9 tide. High 9 tide."), ("Bo", 7000, "Thanks.")]
    assert time_of("tide", content) == 3000
