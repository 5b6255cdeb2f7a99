import pytest

from castsearch_ingest.errors import BadInput
from tests.app.searching import write_turns
from tests.conftest import OWNER


def every_text(facade):
    return sorted(hit.text for hit in facade.search("show:News", limit=100).hits)


@pytest.fixture
def news(facade, tmp_path):
    write_turns(
        tmp_path / "News" / "one.json", "In castle meyer, or Kestlemere.", "Castle-Meyer's bridge.", "Newcastle Meyer."
    )
    facade.add(tmp_path / "News")
    return tmp_path / "News"


def test_a_preview_changes_nothing(facade, news):
    before, found = every_text(facade), facade.preview_spelling("Castle Meyer", "Kestlemere")

    assert (found.places, found.episodes, [each.old for each in found.examples]) == (
        2,
        1,
        ["castle meyer", "Castle-Meyer"],
    )
    assert (every_text(facade), facade.corrected_spellings()) == (before, [])


def test_a_correction_holds_for_later_episodes_and_is_undone_in_them_too(facade, news):
    before, done = every_text(facade), facade.correct_spelling("Castle Meyer", "Kestlemere")
    write_turns(news / "two.json", "Back from Castle Meyer today.")
    facade.add(news)

    assert every_text(facade) == [
        "Back from Kestlemere today.",
        "In Kestlemere, or Kestlemere.",
        "Kestlemere's bridge.",
        "Newcastle Meyer.",
    ]
    assert (done.segments, facade.search("Kestlemere", counts=True).counts.total) == (2, 3)
    assert facade.undo_spelling(done.id).segments == 3
    assert (every_text(facade), facade.corrected_spellings()) == (["Back from Castle Meyer today.", *before], [])


def test_a_new_version_is_corrected_again_but_not_where_the_owner_typed_the_old_spelling(facade, news):
    facade.correct_spelling("bridge", "brig")
    facade.correct_segment(facade.search("newcastle").hits[0].segment_id, "Newcastle Meyer bridge.")
    write_turns(
        news / "one.json", "In castle meyer, or Kestlemere.", "Castle-Meyer's bridge.", "Newcastle Meyer.", "More."
    )
    facade.add(news)

    assert {"Castle-Meyer's brig.", "Newcastle Meyer bridge."} < set(every_text(facade))


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("old", "new", "text", "expected"),
    [
        ("Yellen", "Janet Yellen", "Yellen met Janet Yellen", "Janet Yellen met Janet Yellen"),
        ("don", "Dawn", "Don, I don't know", "Dawn, I don't know"),
        ("c++", r"C\1", "We use C++ here", r"We use C\1 here"),
        ("nasa", "NASA", "Nasa and NASA", "NASA and NASA"),
        ("ÉMIL", "Émile", "émil est là", "Émile est là"),
        ("京都", "東京", "我在京都住", "我在東京住"),
    ],
)
def test_only_whole_words_change(facade, tmp_path, old, new, text, expected):
    facade.add(write_turns(tmp_path / "News" / "one.json", text).parent)
    done = facade.correct_spelling(old, new)
    assert every_text(facade) == [expected]

    facade.undo_spelling(done.id)
    assert every_text(facade) == [text]


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(("old", "new"), [("", "a"), ("a", "?!"), ("a", "a"), ("a" * 201, "b"), ("TAKEN", "other")])
def test_a_senseless_correction_is_refused(facade, old, new):
    facade.correct_spelling("taken", "given")

    with pytest.raises(BadInput):
        facade.correct_spelling(old, new)


def test_the_command_and_the_api_preview_correct_and_undo(castsearch, client, news):
    assert (
        "[castle meyer → Kestlemere]" in castsearch("spelling", "correct", "castle meyer", "Kestlemere", "--yes").output
    )
    (kept,) = client.get("/api/v1/spellings", headers=OWNER).json()["items"]
    assert client.delete(f"/api/v1/spellings/{kept['id']}", headers=OWNER).json()["segments"] == 2

    asked = {"old": "bridge", "new": "brig"}
    assert client.get("/api/v1/spellings/preview", params=asked).status_code == 401
    assert client.get("/api/v1/spellings/preview", params=asked, headers=OWNER).json()["places"] == 1
    made = client.post("/api/v1/spellings", json=asked, headers=OWNER).json()
    assert "bridge → brig" in castsearch("spelling", "list").output
    assert "1 segment" in castsearch("spelling", "undo", made["id"]).output
