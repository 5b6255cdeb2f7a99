import random

import pytest

from castsearch.store import corrections
from tests.app.searching import write_turns
from tests.conftest import OWNER
from tests.reading import notices, sign_in, submit

TURNS = (
    "Ann: Is it raining on the coast?",
    "Bo: Yeah.",
    "Cy: And is it cold up there?",
    "Bo: Yeah.",
    "Ann: Then we stay.",
)


@pytest.fixture
def publish(facade, tmp_path):
    def write(*turns, name="one"):
        facade.add(write_turns(tmp_path / "show" / f"{name}.json", *turns).parent)

    write(*TURNS)
    return write


def speakers(facade, episode=1):
    return " ".join(segment.speaker for segment in facade.segments(episode))


def test_undoing_a_merge_parts_the_speakers_in_every_episode_and_in_search(facade, publish):
    facade.rename_speaker(1, "Bo", "Ann", whole_show=True)
    publish("Bo: Good evening.", "Ann: Hello.", name="two")
    facade.rename_speaker(1, "Ann", "Anna")
    assert (speakers(facade), speakers(facade, 2)) == ("Anna Anna Cy Anna Anna", "Ann Ann")

    merge, _ = facade.speaker_edits(1)
    assert facade.undo_speaker_edit(merge.id).description == "Bo renamed Ann in the whole show"

    assert (speakers(facade), speakers(facade, 2)) == ("Anna Bo Cy Bo Anna", "Bo Ann")
    assert [hit.text for hit in facade.search("evening speaker:bo").hits] == ["Good evening."]


@pytest.mark.only_on("sqlite")
def test_any_edits_undone_in_any_order_leave_the_sources_speakers(facade, publish):
    for seed in range(8):
        rng = random.Random(seed)
        for _ in range(5):
            segment, name = rng.choice(facade.segments(1)), rng.choice(["Ann", "Bo", "Cy", "Di"])
            if rng.random() < 0.5:
                facade.set_speaker(segment.segment_id, name)
            else:
                facade.rename_speaker(1, segment.speaker, name, whole_show=rng.random() < 0.5)
        edited = speakers(facade)
        publish(*TURNS[:-1], f"Ann: Then we stay{'!' * (seed + 1)}")
        assert speakers(facade) == edited, seed
        edits = facade.speaker_edits(1)
        for edit in rng.sample(edits, len(edits)):
            facade.undo_speaker_edit(edit.id)
        assert speakers(facade) == "Ann Bo Cy Bo Ann", seed


def test_one_segments_speaker_follows_its_words_or_is_listed(facade, publish):
    facade.set_speaker(facade.segments(1)[3].segment_id, "Di")
    publish("Ed: A word from our sponsor comes first.", *TURNS)
    assert (speakers(facade), facade.status().lapsed) == ("Ed Ann Bo Cy Di Ann", [])

    publish(*TURNS[:3], TURNS[4])
    (lapsed,) = facade.status().lapsed
    assert speakers(facade) == "Ann Bo Cy Ann" and lapsed.reason.startswith("“Yeah.” given to Di")
    facade.dismiss(lapsed.kind, lapsed.id)
    assert facade.status().lapsed == facade.speaker_edits(1) == []


def test_an_episode_keeps_its_shows_renames_when_it_moves_to_another(facade, publish, tmp_path):
    facade.rename_speaker(1, "Bo", "[withheld]", whole_show=True)
    facade.add(tmp_path / "show" / "one.json", show="Elsewhere")
    publish(*TURNS, "Bo: Goodbye.")
    assert (facade.episode(1).show.title, speakers(facade)) == (
        "Elsewhere",
        "Ann [withheld] Cy [withheld] Ann [withheld]",
    )


def test_a_rename_that_cannot_be_undone_still_holds_and_is_applied_only_once(facade, archive, publish):
    with archive.database.write() as connection:
        for old, new in (("Ann", "Di"), ("Cy", "Ann")):
            corrections.add_rename(connection, 1, None, old, new, undoable=False)
    publish(*TURNS, "Bo: Goodbye.")
    facade.rename_speaker(1, "Bo", "Ann")
    (only,) = facade.speaker_edits(1)
    facade.undo_speaker_edit(only.id)
    assert speakers(facade) == "Di Bo Ann Bo Di Bo"


def test_every_interface_changes_a_speaker_and_undoes_it(facade, publish, castsearch, client):
    second = facade.segments(1)[1].segment_id
    castsearch("speaker", "set", second, "Di")
    castsearch("speaker", "rename", 1, "Cy", "Ann")
    assert castsearch("speaker", "edits", 1).stdout.split("\n")[:2] == [
        "     1  “Yeah.” given to Di",
        "     2  Cy renamed Ann",
    ]
    castsearch("speaker", "undo", 1)
    assert speakers(facade) == "Ann Bo Ann Bo Ann"

    assert client.get("/api/v1/episodes/1/speaker-edits").status_code == 401
    assert client.patch(f"/api/v1/segments/{second}", json={}, headers=OWNER).status_code == 422
    assert client.patch(f"/api/v1/segments/{second}", json={"speaker": "Ed"}, headers=OWNER).json()["speaker"] == "Ed"
    for edit in client.get("/api/v1/episodes/1/speaker-edits", headers=OWNER).json()["items"]:
        assert [client.delete(f"/api/v1/speaker-edits/{edit['id']}", headers=OWNER).status_code for _ in "12"] == [
            204,
            404,
        ]

    submit(sign_in(client), "/episodes/1?t=0&correct=1", "/correct", speaker="Flo")
    assert speakers(facade) == "Flo Bo Cy Bo Ann"
    assert notices(submit(client, "/episodes/1", "/undo")) == ["Undone: “Is it raining on the coast?” given to Flo."]
    assert speakers(facade) == "Ann Bo Cy Bo Ann"


def test_a_filter_knows_no_name_that_was_changed_or_made_private(facade, publish):
    visitor = facade.as_visitor()
    publish("Dee: Good evening.", name="two")
    assert len(visitor.search("", speaker=["Ann", "Cy", "Dee"]).hits) == 4

    facade.rename_speaker(1, "Ann", "Ann Lee")
    facade.rename_speaker(1, "Cy", "A caller")
    facade.edit_episode(2, private=True)

    assert len(visitor.search("", speaker="Ann").hits) == 2
    for name in ("Cy", "Dee"):
        assert visitor.search("", speaker=name).note == f"No speaker is called “{name}”."
