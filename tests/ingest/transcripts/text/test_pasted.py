import pytest

from tests.ingest.transcripts.reading import chapters_of, details_of, time_of, turns

IN_WORDS = {
    "English": ["1 second", "2 minutes", "1 hour, 2 minutes, 9 seconds"],
    "French": ["1\xa0seconde", "2\xa0minutes", "1\xa0heure, 2\xa0minutes et 9\xa0secondes"],
    "German": ["1 Sekunde", "2 Minuten", "1 Stunde, 2 Minuten und 9 Sekunden"],
    "Japanese": ["1 秒", "2 分", "1 時間 2 分 9 秒"],
}


def youtube(words, layout="{}{}{}\n"):
    rows = zip(["0:01", "2:00", "1:02:09"], words, ["some fog came", "5 minutes later", "we rowed"], strict=True)
    return "Transcript\nSearch transcript\n" + "".join(layout.format(*row) for row in rows)


@pytest.mark.parametrize("layout", ["{}{}{}\n", "{}\n{}\n{}\n", "{0}\n{2}\n"])
@pytest.mark.parametrize("words", IN_WORDS.values(), ids=IN_WORDS)
def test_a_paste_from_youtube_loses_its_spoken_times(words, layout):
    content = youtube(words, layout)
    assert " ".join(text for _, _, text in turns(content)) == "some fog came 5 minutes later we rowed"
    assert [time_of(word, content) for word in ("some", "5 min", "we")] == [1000, 120_000, 3_729_000]


def test_youtubes_chapter_lines_are_chapters():
    content = "Chapter 1: Why row?\n0:00We had no sail.\nChapter 2: Oars\n0:099 secondsThey were ash.\n"
    assert turns(content) == [(None, 0, "We had no sail. They were ash.")]
    assert chapters_of(details_of(content)) == [(0, "Why row?"), (9000, "Oars")]


def teams(minutes="minutes", minute="minute", seconds="seconds"):
    return (
        f"AL\n\nLi, Ada\n0 {minutes} 2 {seconds}0:02\nLi, Ada 0 {minutes} 2 {seconds}\nWait for 5 {minutes}\n"
        f"Li, Ada 0 {minutes} 30 {seconds}\nthen go.\n\nBo Ng\n1 {minute}1:00\nBo Ng 1 {minute}\nOK\n"
    )


@pytest.mark.parametrize("units", [("minutes", "minute", "seconds"), ("Minuten", "Minute", "Sekunden")])
def test_a_paste_from_teams_gives_speakers_and_times_and_no_labels(units):
    assert turns(teams(*units)) == [("Li, Ada", 2000, f"Wait for 5 {units[0]} then go."), ("Bo Ng", 60_000, "OK")]
    assert time_of("then", teams(*units)) == 30_000


@pytest.mark.parametrize("stamp", ["", "0:05 ", "[0:05] "])
def test_times_of_day_that_open_wrapped_lines_stay_in_the_text(stamp):
    said = "We leave the quay at\n09:15 and are back,\n17:45 at the latest."
    after = f"\n{stamp.replace('5', '9')}Good." if stamp else ""
    assert turns(stamp + said + after)[0][1:] == (
        5000 if stamp else None,
        " ".join(said.split()) + " Good." * bool(stamp),
    )
