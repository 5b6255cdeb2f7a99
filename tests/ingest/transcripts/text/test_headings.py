import pytest

from tests.ingest.transcripts.reading import chapters_of, details_of, turns

SPEECH = "Ada (00:00:01):\nThe fog lifts.\n\nBo (00:01:04):\nThen we row.\n"
TALK = [("Ada", 1000, "The fog lifts."), ("Bo", 64_000, "Then we row.")]


@pytest.mark.parametrize("heading", ["## Transcript", "**Full transcript:**", "TRANSCRIPT", "Transkript\n---"])
def test_a_heading_that_says_transcript_is_not_speech_and_what_is_above_it_describes(heading):
    content = f"A talk about fog.\n\n{heading}\n\n{SPEECH}"
    assert (turns(content), details_of(content).description) == (TALK, "A talk about fog.")


def test_a_list_of_chapters_above_the_transcript_is_not_speech():
    content = f"# Fog\n\n- 0:00 Weather\n- 1:04 Oars\n\n## Transcript\n\n{SPEECH}"
    assert (turns(content), chapters_of(details_of(content))) == (TALK, [(0, "Weather"), (64_000, "Oars")])


def test_speech_above_the_word_transcript_is_kept():
    said = " ".join(text for _, _, text in turns(f"{SPEECH * 2}\nTranscript\n\n{SPEECH * 3}"))
    assert said.count("fog") == 5


@pytest.mark.parametrize("layout", ["## {}\n\n{}\n\n", "<h2>{}</h2><p>{}</p>"])
def test_headings_are_chapters_and_not_speech(layout):
    content = layout.format("Weather", "[0:01] Ada: The fog lifts.") + layout.format("[1:04] Oars", "Bo: Then we row.")
    assert (turns(content), chapters_of(details_of(content))) == (TALK, [(1000, "Weather"), (64_000, "Oars")])


def test_a_question_set_as_a_heading_is_speech():
    assert turns("## Who rowed?\n\nWe all did.") == [(None, None, "Who rowed? We all did.")]


def test_html_and_shortcodes_in_markdown_are_not_speech():
    content = '{{< youtube abc >}}\n\n<iframe src="x"></iframe>\n\nThe <span class="a">fog</span> lifts if a<b and c>d.'
    assert turns(content, ".md") == [(None, None, "The fog lifts if a<b and c>d.")]
