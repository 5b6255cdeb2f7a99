import pytest

from tests.ingest.transcripts.reading import srt, turns


def who_said(content):
    return [(speaker, text) for speaker, _, text in turns(content)]


@pytest.mark.parametrize(
    "name",
    [
        "Cy Ode - Port Authority Ltd",
        "Cy Ode | Friends of the Old North Pier",
        'Cyril "Cy" Ode',
        "REP. CYRIL ODE (D-ME), CHAIR, HOUSE COMMITTEE ON PORTS AND HARBORS",
    ],
)
@pytest.mark.parametrize("rounds", [1, 2])
def test_a_long_or_quoted_label_is_a_speaker(name, rounds):
    talk = [("Ada Li", "Ready?"), (name, "Quite ready.")] * rounds
    assert who_said(srt(*map(": ".join, talk))) == talk


def test_any_label_is_a_speaker_in_a_meeting_that_labels_every_cue():
    talk = [("Ada", "Ready?"), ("Bo", "Yes.")] * 4 + [("cy from the pier (on a train)", "Wait.")]
    assert who_said(srt(*map(": ".join, talk))) == talk


def test_a_label_in_capitals_may_carry_a_post():
    name = "CY ODE, CHAIR, NORTH PIER TRUST"
    content = f"ADA LI, HOST:\n\nGood day.\n\nIt rains.\n\n{name}: It does.\n\nLI: Thanks."
    assert who_said(content) == [("ADA LI, HOST", "Good day. It rains."), (name, "It does."), ("LI", "Thanks.")]


@pytest.mark.parametrize("name", ["Cy Ode (Guest)", "cy's phone", "Cy Ode - Friends of the Old North Pier"])
def test_one_unusual_name_above_a_cue_leaves_the_others_speakers(name):
    talk = [("Ada Li", "Ready?"), ("Bo", "Yes."), ("Ada Li", "Go."), (name, "Wait.")]
    assert who_said(srt(*map("\n".join, talk))) == talk


def test_chevrons_change_the_speaker_anywhere_in_a_cue():
    content = srt(">> ADA: Ready? >> BO: Yes,", "I am.", ">> Who is there?", "Speak up. >> ADA: Me.")
    assert who_said(content) == [
        ("ADA", "Ready?"),
        ("BO", "Yes, I am."),
        (None, "Who is there? Speak up."),
        ("ADA", "Me."),
    ]


def test_a_known_speaker_takes_over_in_the_middle_of_a_cue():
    content = srt(
        "Ada: Ready? Bo: Yes,", "I am. Plan: row.", "Ada: I asked Dr. Bo: why?", "Bo: Well.", "Fine. Ada: Go."
    )
    assert who_said(content) == [
        ("Ada", "Ready?"),
        ("Bo", "Yes, I am. Plan: row."),
        ("Ada", "I asked Dr. Bo: why?"),
        ("Bo", "Well. Fine."),
        ("Ada", "Go."),
    ]


def test_voice_tags_and_labels_mix_but_a_voiced_cue_keeps_its_words():
    content = srt("<v Ada>I saw\nMoby Dick: a film.", "Bo: Good?", "<v Ada>Yes.")
    assert who_said(content) == [("Ada", "I saw Moby Dick: a film."), ("Bo", "Good?"), ("Ada", "Yes.")]


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ("{}. {}\n", ("Q", "A")),
        ("{}: {}\n", ("Question", "Answer")),
        ("{} - {}\n", ("Ada", "Bo Li")),
        ("{}\t{}\n", ("Ada", "Speaker 2")),
        ("{}\n{}\n\n", ("Ada van Dijk", "Bo")),
        ("[{}] {}\n", ("Ada", "Bo")),
        ("【{}】{}\n", ("山田", "鈴木")),
    ],
)
def test_speakers_who_take_turns_need_no_colon(layout, names):
    talk = list(zip(names * 2, ["Born where?", "In Leith.", "When?", "In 1930."], strict=True))
    assert who_said("".join(layout.format(*turn) for turn in talk)) == talk


def test_names_in_brackets_are_speakers_and_sounds_are_not():
    content = srt("[Ada] Hi.", "[Bo] Hey.", "[Music] La la.", "[Ada] So.", "[Music] La.", "[Bo] Bye.")
    assert who_said(content) == [
        ("Ada", "Hi."),
        ("Bo", "Hey. [Music] La la."),
        ("Ada", "So. [Music] La."),
        ("Bo", "Bye."),
    ]


def test_a_known_label_counts_in_any_case_and_with_no_space_after_it():
    content = "Ada: When?\nBo: Long ago\nADA:1930?\nbo: yes.\nAda: Mix it\nRatio:3 to one.\nBo: Done."
    assert who_said(content) == [
        ("Ada", "When?"),
        ("Bo", "Long ago"),
        ("Ada", "1930?"),
        ("Bo", "yes."),
        ("Ada", "Mix it Ratio:3 to one."),
        ("Bo", "Done."),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Madam Speaker, Members of the House, Friends: We meet again.", "The year was good."],
        ["Yes - it is.", "No - it is not.", "Yes - it is.", "No - never."],
        ["Leith - a port.", "Perth - a city.", "Skye - an island."],
        ["A. Ports.", "B. Ships.", "A. Tides.", "B. Winds."],
        ["Question: why row?", "Nobody knows.", "Question: why sail?"],
        ["[Music] La.", "[Applause] Thanks.", "[Music] La la.", "[Applause] Bye."],
        ["Leith", "Perth", "Leith", "Perth", "Those were the stops."],
        ["We shift x >> 2 here."],
    ],
)
def test_lists_sounds_and_salutations_name_nobody(lines):
    assert who_said("\n".join(lines)) == who_said(srt(*lines)) == [(None, " ".join(lines))]


@pytest.mark.parametrize(
    "lines",
    [
        ["[Door Slams] Who is it?", "[Phone Rings] Hello?"] * 2,
        ["[WHISPERING] Come.", "[SHOUTING] No."] * 2,
        ["[Hook]", "And we row along", "[Bridge]", "All the night long"] * 2,
        ["Ebb - it leaves the sand.", "Flood - it takes it back."] * 2,
        ["Mm - hmm.", "Yeah . Mm - hmm."] * 2,
        ["Which port?", "A. Leith", "B. Perth", "Q. Which sea?", "A. North", "B. Irish"],
    ],
    ids=["sounds", "manners", "parts of a song", "definitions", "murmurs", "a quiz"],
)
def test_marks_that_alternate_need_not_be_speakers(lines):
    assert who_said("\n".join(lines)) == who_said(srt(*lines)) == [(None, " ".join(lines))]


@pytest.mark.parametrize(
    "content",
    [
        "Haul Away\nThe wind is in the west\nJohnny Boy\nThe sun has gone to rest\n" * 2,
        "Tides\n\nThe tides were high.\n\nWinds\n\nThe winds were light.\n\n" * 2,
        "Page 1\nIt began.\nHarbour Board\nIt went on.\nPage 2\nIt grew.\nHarbour Board\nIt ended.",
    ],
    ids=["refrains", "headings", "running heads"],
)
def test_lines_that_recur_in_writing_name_nobody(content):
    assert who_said(content) == [(None, " ".join(content.split()))]


def test_a_clause_before_a_colon_is_no_nickname_in_a_meeting():
    content = srt(*["Ada: Ready?", "Bo: Yes,"] * 4, "but here is the snag: no oars.")
    assert who_said(content)[-1] == ("Bo", "Yes, but here is the snag: no oars.")


def test_the_credits_above_an_interview_name_no_speaker():
    head = "A life at sea\nInterviewer: Ada Li\nPlace: Leith"
    assert who_said(f"{head}\n\nAL: Born where?\nBO: Here.\nAL: When?") == [
        (None, " ".join(head.split())),
        ("AL", "Born where?"),
        ("BO", "Here."),
        ("AL", "When?"),
    ]


def test_bare_chevrons_part_unnamed_turns():
    content = srt(">> Ready?", ">>", "Yes,", "I am. >> Go.")
    assert who_said(content) == [(None, "Ready?"), (None, "Yes, I am."), (None, "Go.")]
