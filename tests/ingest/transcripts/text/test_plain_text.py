import pytest

from tests.ingest.transcripts.reading import time_of, turns


@pytest.mark.parametrize(
    "layout",
    [
        "[00:{time}] {name}: {text}\n",
        "({time}) {name}: {text}\n",
        "{time} {name}: {text}\n",
        "00:{time} - {name}: {text}\n",
        "{name} [{time}]: {text}\n",
        "{name} ({time}):\n{text}\n\n",
        "{name} [00:{time}] {text}\n\n",
        "[00:{time}.000] - {name}\n{text}\n\n",
        "00:{time}.0 --> 00:{time}.9\n{name}\n{text}\n\n",
        "{name}: [00:{time}] {text}\n",
        "{name}: ({time})\n{text}\n\n",
        "{name}  {time}  \n{text}\n\n",
        "[{name}] 00:{time}\n{text}\n\n",
        "00:{time} {name}\n{text}\n\n",
        "{name}\n{time}\n{text}\n\n",
        "{time}\n{name}:\n{text}\n\n",
        "[00:{time}.000 --> 00:{time}.900]  {name}: {text}\n",
        "**{name}:** \\[{time}\\] {text}\n\n",
        "- **{name}** ({time}): {text}\n",
        "### {name} [{time}]\n\n{text}\n\n",
        "[{time}](https://example.org/?t=1) **{name}**: {text}\n\n",
        "<cite>{name}:</cite><time>{time}</time><p>{text}</p>",
        "<p><b>{name}</b> ({time}): {text}</p>",
        "<div><time>{time}</time><p>{name}: {text}</p></div>",
    ],
)
def test_speakers_and_times_are_found_wherever_tools_put_them(layout):
    talk = [
        ("Ada van Dijk", 3000, "High tide is at six."),
        ("Speaker 2", 75_000, "Thanks."),
        ("Ada van Dijk", 80_000, "Bye."),
    ]
    content = "".join(layout.format(name=n, time=f"{t // 60_000:02}:{t // 1000 % 60:02}", text=s) for n, t, s in talk)
    assert turns(content) == talk


def test_a_speaker_carries_over_wrapped_lines_paragraphs_and_notes():
    content = "ADA: The tide\nturns.\n\nNote: twice a day.\nDr. Bo Li (guest): Yes.\n"
    assert turns(content) == [("ADA", None, "The tide turns. Note: twice a day."), ("Dr. Bo Li (guest)", None, "Yes.")]


@pytest.mark.parametrize(
    "content",
    [
        "Fellow Citizens:\n\nThe harvest was good.",
        "10:30 is when we meet.\nBring a coat.",
        "Read on.\nJohn 3:16\nThat is all.",
        "[Music] Welcome back.",
        "Gentlemen: The harvest was good.",
        "Prices rose.\n1990 -> 2020\nThey doubled.",
        "https://example.org has more.",
        "2 * 3 * 4 is snake_case_text.",
        "We go on.\n\n" * 60 + "Energy: we need more.\n\nEnergy: and soon.",
    ],
)
def test_prose_keeps_every_word_and_gains_no_speaker_or_time(content):
    assert turns(content) == [(None, None, " ".join(content.split()))]


def test_a_time_inside_a_paragraph_times_the_words_after_it():
    content = "[00:00:00] Ada: The tide [00:01:00] turns slowly."
    assert (turns(content), time_of("turns", content)) == ([("Ada", 0, "The tide turns slowly.")], 60_000)


def test_markdown_marks_are_not_speech():
    content = "# Tides\n\n**Ada:** See *the* [chart](https://example.org) of `tides`.\n\n---\n\n> __Bo:__ Yes."
    assert turns(content) == [("Ada", None, "See the chart of tides."), ("Bo", None, "Yes.")]


def test_a_pages_scripts_menus_and_cited_books_are_not_speech_or_speakers():
    page = "<html><title>T</title><nav>Home</nav><script>go()</script><p>I read <cite>Kon-Tiki</cite> twice.</p></html>"
    assert turns(page) == [(None, None, "I read Kon-Tiki twice.")]


def test_a_header_that_recurs_names_a_speaker_in_any_letter_case():
    content = "ada k  0:01\nHi.\n\nbo  0:05\nHey.\n\nada k  0:09\nBye.\n\nTranscribed by https://otter.ai\n"
    assert turns(content) == [("ada k", 1000, "Hi."), ("bo", 5000, "Hey."), ("ada k", 9000, "Bye.")]


def test_a_transcribers_timed_remark_at_the_start_of_a_line_names_nobody():
    content = "Ada  0:01\nReady?\n\nBo  0:05\n[inaudible 00:00:06] ready.\n\nAda  0:09\nGo.\n\nBo  0:12\nGone."
    assert turns(content)[1] == ("Bo", 5000, "[inaudible 00:00:06] ready.")
