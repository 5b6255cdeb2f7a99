import json
import shlex

import pytest

from castsearch.store import episodes
from castsearch_ingest.errors import CastsearchError, NotFound
from tests.conftest import OWNER
from tests.reading import read, sign_in, submit, texts
from tests.subjects import FOUR, conversation, subject_of

on_sqlite = pytest.mark.only_on("sqlite")
GUESTS = dict(zip(FOUR, ("Zoë Marsh", "Tobias Wrenfield", "Ada Lovell", "AC/DC #1? Fan"), strict=True))
INTRODUCTION = "I'm Marisol Quine, and my guest today is Ivo Brandt. What about the harbour?"


def write(path, turns):
    cues = [
        {"speaker": speaker, "startTime": at * 30, "endTime": at * 30 + 20, "body": line}
        for at, (speaker, line) in enumerate(turns)
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"version": "1.0.0", "segments": cues}))


@pytest.fixture
def interviews(castsearch, tmp_path):
    """Four guests speak in two episodes each. The host is "Marisol" in half of them."""
    for number in range(16):
        subject, host = FOUR[number % 4], "Marisol Quine" if number % 2 else "Marisol"
        guest = GUESTS[subject] if number < 8 else f"Guest {number}"
        turns = zip([guest, host] * 9, conversation(subject, number), strict=True)
        write(tmp_path / "Talks" / f"2024-01-{number + 1:02} {subject}.json", turns)
    castsearch("add", tmp_path / "Talks")


@pytest.fixture
def unnamed(castsearch, tmp_path):
    write(tmp_path / "Tapes/one.json", [("Speaker 1", INTRODUCTION), ("Speaker 2", "The harbour is deep.")])
    write(tmp_path / "Tapes/two.json", [("Speaker 1", "Our harbour froze."), ("Ada Lovell", "No harbour does.")])
    castsearch("add", tmp_path / "Tapes")


def suggested(client):
    client.refresh()
    found = client.get("/api/v1/speaker-suggestions", headers=OWNER).json()["items"]
    return [(each["old"], each["new"], each["whole_show"]) for each in found]


def test_a_speaker_has_episodes_time_topics_and_typical_segments(interviews, castsearch, client):
    castsearch("train", "--topics", 4)
    client.refresh()

    speaker = client.get("/api/v1/speakers/zoe marsh").json()

    assert (speaker["name"], speaker["episodes"], speaker["speaking_time"]) == ("Zoë Marsh", 2, 2 * 9 * 20)
    assert [(each["episode"]["id"], each["speaking_time"]) for each in speaker["appearances"]] == [(5, 180), (1, 180)]
    main = client.get(f"/api/v1/topics/{speaker['topics'][0]['id']}").json()
    assert subject_of(main["keywords"]) == FOUR[0] and speaker["topics"][0]["share"] > 0.9
    assert [hit["speaker"] for hit in speaker["typical_segments"]] == ["Zoë Marsh"] * 5
    assert "Zoë Marsh: 2 episodes" in castsearch("speaker", "show", "Zoe Marsh").stdout


@on_sqlite
def test_a_show_links_its_hosts_and_guests_to_pages_that_search_within_them(interviews, client):
    page = read(client.get("/shows/1"))

    assert texts(page, "//section[@aria-label='Hosts']//a") == ["Marisol", "Marisol Quine"]
    links = {link.text: link.get("href") for link in page.xpath("//section[@aria-label='Guests']//a")}
    assert set(GUESTS.values()) == links.keys()
    for name in GUESTS.values():
        own = read(client.get(links[name]))
        assert texts(own, "//h1") == own.xpath("//main//form//input[@name='speaker']/@value") == [name]
        assert len(own.xpath("//li[@class='hit']")) == 5


@on_sqlite
def test_the_feeds_roles_hold_and_its_people_are_listed_without_a_page(unnamed, archive, facade):
    people = [{"name": "Ada Lovell", "role": "host"}, {"name": "Bo", "role": "guest"}, {"name": "Cy", "role": "editor"}]
    with archive.database.write() as connection:
        episodes.update(connection, 2, people=people)

    found = [(each.name, each.role, each.speaks) for each in facade.people_of_show("Tapes")]

    assert found == [("Ada Lovell", "host", True), ("Bo", "guest", False)]


@on_sqlite
def test_a_visitor_learns_nothing_of_a_speakers_private_episodes(interviews, facade):
    facade.edit_episode(5, private=True)
    visitor = facade.as_visitor()
    assert (visitor.speaker("Zoë Marsh").episodes, visitor.speaker("Zoë Marsh").speaking_time) == (1, 180)

    facade.edit_episode(1, private=True)

    assert facade.speaker("Zoë Marsh").episodes == 2
    assert "Zoë Marsh" not in [each.name for each in (*visitor.speakers(), *visitor.people_of_show(1))]
    with pytest.raises(NotFound):
        visitor.speaker("Zoë Marsh")
    with pytest.raises(CastsearchError, match="owner"):
        visitor.speaker_suggestions()


@on_sqlite
def test_the_library_suggests_a_merge_that_the_owner_confirms_and_can_undo(interviews, client, facade):
    assert suggested(client) == [("Marisol", "Marisol Quine", True)]

    submit(sign_in(client), "/library", "/speakers")

    assert suggested(client) == []
    assert client.get("/api/v1/speakers/Marisol Quine").json()["episodes"] == 16
    facade.undo_speaker_edit(facade.speaker_edits(1)[0].id)
    assert suggested(client) == [("Marisol", "Marisol Quine", True)]


def test_names_for_unnamed_voices_are_put_only_to_the_owner_until_confirmed(unnamed, castsearch, client):
    assert suggested(client) == [("Speaker 1", "Marisol Quine", False), ("Speaker 2", "Ivo Brandt", False)]
    assert [each["name"] for each in client.get("/api/v1/speakers").json()["items"]] == ["Ada Lovell"]
    assert client.get("/api/v1/speaker-suggestions").status_code == 401
    assert client.get("/speakers/Speaker 1").status_code == 404

    castsearch(*shlex.split(castsearch("speaker", "suggestions").stdout.splitlines()[1])[1:])
    castsearch("speaker", "dismiss", 1, "Speaker 2", "Ivo Brandt")

    assert suggested(client) == []
    assert client.get("/api/v1/speakers/Marisol Quine").json()["episodes"] == 1
    assert "not suggested" in castsearch("speaker", "dismiss", 1, "Speaker 2", "Ivo Brandt", status=2).stderr
    castsearch("remove", "--episode", 1)


@on_sqlite
def test_suggestions_come_a_page_of_episodes_at_a_time(castsearch, facade, tmp_path):
    for number in range(30):
        write(tmp_path / f"Tapes/{number}.json", [("A", f"I'm Ada Lovell, and this is tape {number}.")])
    castsearch("add", tmp_path / "Tapes")

    first = facade.speaker_suggestions()
    last = facade.speaker_suggestions(first.next_cursor)

    assert [each.episode_id for each in first.items + last.items] == list(range(30, 0, -1))
    assert last.next_cursor is None


@on_sqlite
def test_one_label_in_two_episodes_is_two_people_in_the_counts(unnamed, client):
    counts = client.get("/api/v1/search?q=harbour&counts=true").json()["counts"]["speakers"]
    assert [(each["name"], each["episode"] and each["episode"]["title"], each["count"]) for each in counts] == [
        ("Ada Lovell", None, 1),
        ("Speaker 1", "one", 1),
        ("Speaker 2", "one", 1),
        ("Speaker 1", "two", 1),
    ]

    link = read(client.get("/search?q=harbour")).xpath("//details//a[contains(@href, 'speaker=Speaker+1')]/@href")[1]

    assert texts(read(client.get(link)), "//li[@class='hit']/p[@class='speech']") == ["Our harbour froze."]
