import random

import pytest

from castsearch.search.query import LONGEST_QUERY, MOST_PREFIXES
from tests.app.searching import MODES, ask, get, hits, marked, site_after, texts, titles, write_turns
from tests.subjects import write_show

OLD, NEW, UNDATED = "1969-07-20 Old", "2024-06-30T1400 New", "Undated"
LONG_TURN = [f"w{number}" for number in range(500)]
LONG_CHINESE = "".join(map(chr, range(0x7000, 0x7000 + 900)))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("language")
    write_turns(
        top / "Coast" / f"{OLD}.json",
        "Ada Brill: The red anchor lies in the harbour",
        "Ada Brill: mouth, beside the keel and a café.",
        "Ben Okoro: An anchor, red with rust, hangs from the mast.",
    )
    write_turns(
        top / "Coast" / f"{NEW}.json",
        "Ben Okoro: Red anchors hold the hull, and O’Brien doesn’t mind.",
        "Zoë Marsh: Rudder or keel, the skipper must die happy.",
    )
    write_turns(top / "Inland Waters" / f"{UNDATED}.json", "Ada Brill: A canal boat needs no anchor, only a rudder.")
    write_turns(top / "Coast" / "Long" / "One turn.json", " ".join(LONG_TURN))
    write_turns(top / "de" / "Deutsch.json", "Die Häuser stehen an der Straße.")
    write_turns(
        top / "zh" / "中文.json", "Li: 2008年北京举办了", "Li: 奥运会。", "Wu: 南京在北方吗", f"Xu: {LONG_CHINESE}"
    )
    write_turns(top / "ja" / "日本語.json", "東京の天気は晴れです。", "京都でラーメンを食べました。")
    commands = [("add", top / code, "--language", code) for code in ("de", "zh", "ja")]
    commands.append(("add", top / "Coast", top / "Inland Waters", write_show(top / "Talk")))
    with site_after(top, *commands, ("train", "--topics", 5)) as client:
        yield client


def own(site, q, mode="keyword", **more):
    """The episodes found, other than the made-up text that is there for length and for a model."""
    return {hit["episode"]["title"] for hit in hits(site, q, mode, limit=1000, **more) if not is_padding(hit)}


def is_padding(hit):
    return hit["episode"]["show"]["title"] in ("Talk", "Long")


@pytest.mark.parametrize("mode", MODES)
def test_a_quoted_phrase_is_exact(site, mode):
    assert [marked(hit) for hit in hits(site, '"red anchor"', mode)] == [["red anchor"]]
    assert titles(site, "“RED anchors”", mode) == [NEW]
    assert texts(site, '"anchor harbour red"', mode) == []


@pytest.mark.parametrize("mode", MODES)
def test_a_phrase_runs_across_cues_but_not_across_speakers(site, mode):
    assert titles(site, '"harbour mouth"', mode) == [OLD]
    assert titles(site, '"café an anchor"', mode) == []


@pytest.mark.parametrize("mode", ["keyword", "best"])
def test_a_phrase_runs_across_a_cut_for_length(site, mode):
    (first,) = texts(site, "w0")
    cut = len(first.split())

    assert cut < len(LONG_TURN)
    for before, after in ((1, 1), (3, 2), (40, 40)):
        (hit,) = hits(site, '"{}"'.format(" ".join(LONG_TURN[cut - before : cut + after])), mode)
        assert marked(hit) == [" ".join(LONG_TURN[cut - before : cut])]
    assert texts(site, f'"w{cut - 1} w{cut + 1}"', mode) == []


@pytest.mark.parametrize("mode", ["keyword", "best"])
@pytest.mark.parametrize("q", ["北京", "奥运会", "举办了奥运", "2008年", '"2008年"', "会", "東京", "天気", "ラーメン"])
def test_chinese_and_japanese_are_found_and_marked(site, mode, q):
    (hit, *_) = hits(site, q, mode)

    assert q.strip('"') in marked(hit)[0]


def test_best_marks_the_part_of_a_chinese_run_that_a_hit_says(site):
    assert sorted(map(marked, hits(site, "北京天気", "best"))) == [["北京"], ["天気"]]


def test_two_characters_must_stand_together(site):
    assert texts(site, "北京") == ["2008年北京举办了奥运会。"]
    assert texts(site, "京北") == texts(site, "2008月") == []


def test_chinese_is_found_across_a_cut_for_length(site):
    cut = len(texts(site, LONG_CHINESE[:2])[0])

    assert cut < len(LONG_CHINESE)
    for before, after in ((1, 1), (1, 2), (2, 1), (4, 4), (2, 0), (0, 2)):
        assert len(hits(site, LONG_CHINESE[cut - before : cut + after])) == 1, (before, after)


def test_every_word_must_occur_unless_joined_by_or(site):
    assert own(site, "anchor rudder") == {UNDATED}
    assert own(site, "canal OR rust") == {UNDATED, OLD}
    assert own(site, 'rudder canal OR "must die"') == {UNDATED, NEW}
    assert own(site, "canal or rust") == set()


@pytest.mark.parametrize("mode", MODES)
def test_exclusions_hold_in_every_mode(site, mode):
    found = " ".join(texts(site, 'anchor OR keel -rudders -"red anchor" -regat*', mode, limit=1000)).lower()

    assert "rust" in found
    assert not any(words in found for words in ("rudder", "red anchor ", "regatta"))


@pytest.mark.parametrize("mode", MODES)
def test_a_prefix_matches_what_starts_so(site, mode):
    assert "skipper" in {word for hit in hits(site, "skip*", mode) for word in marked(hit)}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("inline", "parameters", "expected"),
    [
        ("show:coast", {"show": "Coast"}, {OLD, NEW}),
        ('show:"Inland Waters"', {"show": "inland"}, {UNDATED}),
        ("show:nowhere", {"show": "nowhere"}, set()),
        ("speaker:brill", {"speaker": "Ada Brill"}, {OLD, UNDATED}),
        ("to:1969", {"to": "1969-07-20"}, {OLD}),
        ("to:1969-07-19", {"to": "1900"}, set()),
        ("from:1969-07-20 to:9999", {"from": "1800"}, {OLD, NEW}),
        ("date:2024-06-30", {"from": "1969-07-21", "to": "2024-06-30T14:00"}, {NEW}),
        ("from:2025 to:1960", {"from": "2025", "to": "1960"}, set()),
    ],
)
def test_filters_work_inline_and_as_parameters(site, mode, inline, parameters, expected):
    assert own(site, f"anchor {inline}", mode) == own(site, "anchor", mode, **parameters) == expected


def test_shows_and_speakers_can_be_joined_by_or(site):
    assert own(site, "rudder speaker:zoe OR speaker:ada") == {NEW, UNDATED}


@pytest.mark.parametrize("mode", MODES)
def test_shows_and_speakers_can_be_left_out(site, mode):
    speakers = {hit["speaker"] for hit in hits(site, 'anchor show:coast -speaker:"Ada Brill"', mode)}

    assert own(site, "anchor -show:coast", mode) & {OLD, NEW, UNDATED} == {UNDATED}
    assert "Ben Okoro" in speakers and "Ada Brill" not in speakers


@pytest.mark.parametrize(
    ("q", "note"),
    [
        ("anchor speaker:nobody", "No speaker is called “nobody”."),
        ("anchor show:nowhere", "No show is called “nowhere”."),
        ("anchor from:6/1/2024", "'6/1/2024' is not a date"),
    ],
)
def test_a_filter_that_cannot_hold_says_why(site, q, note):
    assert ask(site, q)["note"].startswith(note)


def test_a_count_is_what_its_filter_then_gives(site):
    speakers = ask(site, "anchor rus*", "best", counts=True)["counts"]["speakers"]

    assert speakers
    for speaker in speakers:
        narrowed = ask(site, "anchor rus*", "best", counts=True, speaker=speaker["name"])
        assert (narrowed["counts"]["total"], len(narrowed["hits"])) == (speaker["count"], speaker["count"])


def test_a_completion_that_follows_the_word_before_comes_first(site):
    assert get(site, "suggestions", q="h")["items"][0] != "hangs"
    assert get(site, "suggestions", q="rust h")["items"][0] == "rust hangs"


def test_filters_alone_list_what_passes_them(site):
    (hit,) = hits(site, "speaker:zoe")

    assert (hit["speaker"], hit["reasons"][0]["kind"]) == ("Zoë Marsh", "filter")
    assert hits(site, "") == []


def test_a_bad_date_parameter_is_refused(site):
    assert "'June' is not a date" in ask(site, "anchor", status=422, to="June")["detail"]


@pytest.mark.parametrize("q", ['"canal', 'canal"', "(canal)", "+canal^", "canal - boat", "*canal", "--canal", "-canal"])
def test_stray_syntax_and_exclusions_alone_are_text(site, q):
    assert titles(site, q) == titles(site, q, "best")[:1] == [UNDATED]


@pytest.mark.parametrize("q", ["rudder keel OR", "OR rudder keel", "rudder OR -canal keel"])
def test_an_or_that_joins_nothing_is_a_word(site, q):
    assert titles(site, q) == [NEW]


def test_accents_and_curly_apostrophes_fold(site):
    assert [marked(hit) for q in ("cafe", "CAFÉ", "cafe\u0301") for hit in hits(site, q)] == [["café"]] * 3
    assert titles(site, "\"o'brien doesn't\"") == titles(site, "O’Brien") == [NEW]


def test_each_language_is_stemmed_as_its_own(site):
    assert titles(site, "haus") == titles(site, "hauser") == titles(site, "strasse") == ["Deutsch"]
    assert set(titles(site, "die")) == {"Deutsch", NEW}
    assert titles(site, "dying") == [NEW]


@pytest.mark.parametrize("mode", MODES)
def test_a_query_may_be_long_up_to_a_stated_limit(site, mode):
    longest = " ".join(["anchor", *LONG_TURN])[:LONGEST_QUERY]

    assert ask(site, longest, mode, limit=1)["query"] == longest
    assert f"{LONGEST_QUERY:,}" in ask(site, longest + "x", mode, status=422)["detail"]
    assert str(MOST_PREFIXES) in ask(site, "an* " * (MOST_PREFIXES + 1), mode, status=422)["detail"]


@pytest.mark.parametrize("mode", MODES)
def test_no_punctuation_breaks_a_search(site, mode):
    rng = random.Random(mode)
    pieces = [
        *'""**--:()[]{}^~\\/\'’“「|+#.?%_\0\n\u00ad\u0301北🙂½    ',
        " OR ",
        "show:",
        "to:",
        "anchor",
        "c++",
        "50",
    ]
    for _ in range(50):
        q = "".join(rng.choices(pieces, k=rng.randint(1, 9)))
        assert [hit["text"] for hit in ask(site, q, mode, limit=2, counts=True)["hits"] if not hit["reasons"]] == [], q
        get(site, "suggestions", q=q)


@pytest.mark.parametrize(
    ("typed", "suggested"),
    [
        ("red anch", ["red anchor", "red anchors"]),
        ("caf", ["café"]),
        ("O’Br", ["o'brien"]),
        ("'cana", ["'canal"]),
        ("keel speaker:zo", ['keel speaker:"Zoë Marsh"']),
        ('show:"inland w', ['show:"Inland Waters"']),
        ("show:coast speaker:oko", ['show:coast speaker:"Ben Okoro"']),
        ("speaker:brill cana", ["speaker:brill canal"]),
        ("speaker:cana", []),
        ("anchor ", []),
    ],
)
def test_the_last_word_or_name_is_completed(site, typed, suggested):
    assert get(site, "suggestions", q=typed)["items"] == suggested
