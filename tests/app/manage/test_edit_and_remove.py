import json

import pytest

from tests.app.searching import MODES, ask, get, hits, titles, write_turns
from tests.conftest import OWNER
from tests.subjects import SUBJECTS, write_show

on_sqlite = pytest.mark.only_on("sqlite")


@pytest.fixture
def shows(castsearch, client, tmp_path):
    write_turns(tmp_path / "Open" / "2020-01-01 One.json", "Ada: The tide is in, at the Häuser.")
    write_turns(tmp_path / "Open" / "Two.json", "Ada: The tide is out.")
    write_turns(tmp_path / "Members" / "Three.json", "Zelda: The tide hides a zeppelin.")
    castsearch("add", tmp_path / "Open")
    castsearch("add", tmp_path / "Members", "--private")
    client.refresh()


def episode_saying(client, word):
    return hits(client, word, headers=OWNER)[0]["episode"]


@pytest.mark.usefixtures("shows")
def test_edits_reach_search_and_outlive_a_changed_file(castsearch, client, tmp_path):
    episode = episode_saying(client, "häuser")["id"]
    castsearch("edit", "--episode", episode, "--title", " High  water", "--date", "1953-02", "--language", "de-AT")
    castsearch("edit", "--show", "open", "--title", "Tide Tables")
    write_turns(tmp_path / "Open" / "2020-01-01 One.json", "Ada: Die Häuser sind nass.")
    castsearch("add", tmp_path / "Open")
    client.refresh()

    assert titles(client, 'haus nass date:1953 show:"tide tables"') == ["High water"]
    assert client.patch(f"/api/v1/episodes/{episode}", json={"published": None}, headers=OWNER).is_success
    assert titles(client, "nass to:2100") == []


@pytest.mark.usefixtures("shows")
def test_a_visitor_finds_no_trace_of_a_private_show(client):
    def traces(headers):
        answers = [ask(client, q, mode, headers=headers, counts=True) for q in ("tide", "zepelin") for mode in MODES]
        answers += [get(client, "suggestions", headers, q=q) for q in ("zep", "speaker:", "show:")]
        answers += [get(client, path, headers) for path in ("episodes", "shows")]
        return {word for word in ("zeppelin", "Zelda", "Members", "Three") if word in json.dumps(answers)}

    (hit,) = hits(client, "zeppelin", headers=OWNER)
    episode, show = f"episodes/{hit['episode']['id']}", f"shows/{hit['episode']['show']['id']}"

    assert (traces(None), len(traces(OWNER))) == (set(), 4)
    assert [ask(client, "tide", headers=each, counts=True)["counts"]["total"] for each in (None, OWNER)] == [2, 3]
    for path in (episode, f"{episode}/segments", f"segments/{hit['segment_id']}", show):
        assert get(client, path, status=404) != get(client, path, OWNER)
    assert client.patch(f"/api/v1/{episode}", json={"private": False}, headers=OWNER).status_code == 422
    for private, count in ((False, 4), (True, 0)):
        client.patch(f"/api/v1/{show}", json={"private": private}, headers=OWNER)
        assert len(traces(None)) == count


@pytest.mark.usefixtures("shows")
def test_a_removed_episode_stays_away_even_when_its_file_changes(castsearch, client, tmp_path):
    route = f"/api/v1/episodes/{episode_saying(client, 'out')['id']}"

    assert [client.delete(route, headers=each).status_code for each in (None, OWNER, OWNER)] == [401, 204, 404]
    assert titles(client, "tide") == ["2020-01-01 One"]

    write_turns(tmp_path / "Open" / "Two.json", "Ada: The tide is far out.")
    castsearch("sync")
    client.refresh()

    assert titles(client, "tide") == [each["title"] for each in get(client, "episodes")["items"]] == ["2020-01-01 One"]


@on_sqlite
@pytest.mark.parametrize("command", [("remove",), ("edit", "--private")])
def test_a_withdrawn_show_leaves_every_result_and_every_topic(castsearch, client, tmp_path, command):
    def opera_words():
        client.refresh()
        echoes = dict.fromkeys(("query", "note", "unsaid"))
        answers = [ask(client, "soprano OR anchor", mode) | echoes for mode in MODES]
        answers += [client.get(f"/api/v1/topics/{topic}").json() for topic in range(1, 6)]
        answers += [get(client, "terms/related", q="anchor", limit=100), get(client, "topics/map")]
        said = json.dumps([answers, get(client, "topics"), get(client, "suggestions", q="sopr")])
        return {word for word in SUBJECTS["opera"][:10] if word in said.lower()}

    castsearch("add", write_show(tmp_path / "Talk"), write_show(tmp_path / "Stalls", ["opera"]))
    castsearch("train", "--topics", 5)
    assert len(opera_words()) == 10

    castsearch(*command, "--show", "Stalls")
    assert opera_words() == set()

    castsearch("sync")
    assert opera_words() == set()
    assert ask(client, "anchor")["topics"]


@on_sqlite
@pytest.mark.usefixtures("shows")
def test_adding_a_removed_show_again_brings_it_back(castsearch, client, tmp_path):
    before = episode_saying(client, "out")
    client.delete(f"/api/v1/shows/{before['show']['id']}", headers=OWNER)
    assert hits(client, "tide") == get(client, "shows")["items"] == []

    castsearch("add", tmp_path / "Open")
    client.refresh()

    assert episode_saying(client, "out") == before
