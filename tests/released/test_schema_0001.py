"""An archive that the first release wrote opens whole. 0001/README.md says what each id is."""

import hashlib
import shutil
from pathlib import Path

import pytest

from tests.released.layout import DATA_DIR, DATABASE, RELEASED, Layout, repointed, stored_rows, unpack_data

OWNER, VISITOR = {"Authorization": "Bearer released-token"}, {}

PUBLIC, PRIVATE, REMOVED = {1, 2, 5, 6, 7, 8, 9, 12, 15, 16, 17, 18}, {3, 10, 14}, {4, 11, 13}
SHOWS = {1: "Notes from the Harbour", 2: "Family Tapes", 4: "Orchard Hour", 5: "Listener Post"}
# A word that only this episode says. The last two were corrected away.
SAID_IN = {
    "horn": 1, "Skerrimoal": 2, "ledger": 3, "walrus": 4, "everyone": 5, "café": 6, "heirloom": 10, "zeppelin": 11,
    "badger": 13, "gooseberry": 14, "belfry": 15, "millstone": 17, "Mole": None, "steeple": None,
}  # fmt: skip
RECORDED = (1, 5, 10)
PLAIN_TOPIC, HIDDEN_TOPIC, LABELLED_TOPIC = 3, 1, 2


@pytest.fixture
def environment(environment):
    """With no token in the settings, the stored one must let the owner in."""
    return {**environment, "CASTSEARCH_TOKEN": "", "CASTSEARCH_FREE_DISK_GB": "0"}


@pytest.fixture(params=["opened in place", "restored from its backup", "backed up today and restored"])
def released(request, environment, database_kind, castsearch, server, tmp_path):
    """The released archive, opened by today's program. Ask for it before `client`."""
    layout, data_dir = Layout(tmp_path.resolve(), server), data_dir_of(environment)
    if request.param == "restored from its backup":
        castsearch("restore", layout.backup())
    elif request.param == "backed up today and restored":
        target = dict(environment)
        environment.update(CASTSEARCH_DATABASE_URL="", CASTSEARCH_DATA_DIR=str(layout.root / "old"))
        layout.data_folder(layout.root / "old")
        castsearch("backup", layout.root / "today.zip")
        shutil.rmtree(layout.root / "old")
        environment.update(target)
        castsearch("restore", layout.root / "today.zip")
    elif database_kind == "postgresql":
        environment["CASTSEARCH_DATABASE_URL"] = request.getfixturevalue("new_postgresql")(migrated=False)
        layout.postgresql(environment["CASTSEARCH_DATABASE_URL"], data_dir)
    else:
        layout.data_folder(data_dir)
    castsearch("status")
    return layout


def data_dir_of(environment):
    return Path(environment["CASTSEARCH_DATA_DIR"]).resolve()


def get(client, path, who, **params):
    response = client.get(f"/api/v1{path}", headers=who, params=params)
    assert response.status_code == 200, f"{path}: {response.text}"
    return response.json()


def listed(client, path, who, **params):
    return {item["id"]: item for item in get(client, path, who, **params)["items"]}


def turns(client, episode, who=OWNER):
    return [(each["speaker"], each["text"]) for each in get(client, f"/episodes/{episode}/segments", who)["items"]]


def found(client, word, who):
    return {hit["episode"]["id"] for hit in get(client, "/search", who, q=word, mode="keyword")["hits"]}


DEFAULT_MODELS_FINGERPRINT = "@80f4ac48976a8863"  # Migration 0005 adds it to the name.


def assert_rows_kept(released_rows, places, environment):
    """Later tables, columns and rows are allowed. A restore gives the archive a new uid, to have caches rebuilt."""
    now = stored_rows(environment["CASTSEARCH_DATABASE_URL"] or data_dir_of(environment) / DATABASE)
    for table in released_rows.keys() - {"alembic_version"}:
        assert table in now
        for row in released_rows[table]:
            old = {name: repointed(value, places) for name, value in row.items() if (table, name) != ("archive", "uid")}
            if table == "vectors":
                old["model"] += DEFAULT_MODELS_FINGERPRINT
            assert old in [{name: each[name] for name in old} for each in now[table]], table


def assert_seen_whole(client, original):
    """Both audiences see what they did, and nothing else. `original` is the released data folder."""
    for who, visible in ((OWNER, PUBLIC | PRIVATE), (VISITOR, PUBLIC)):
        assert_listings(client, who, visible)
        assert_edits(client, who)
        assert_topics_and_chapters(client, who)
        for word, episode in SAID_IN.items():
            assert found(client, word, who) == {episode} & visible, word
        for episode in visible.intersection(RECORDED):
            sound = client.get(f"/api/v1/episodes/{episode}/audio", headers=who)
            assert sound.content == (original / f"audio/recordings/{episode}.mp3").read_bytes()


def assert_listings(client, who, visible):
    shows, episodes = listed(client, "/shows", who), listed(client, "/episodes", who, limit=100)
    assert {key: show["title"] for key, show in shows.items()} == {
        key: title for key, title in SHOWS.items() if key != 2 or who is OWNER
    }
    assert episodes.keys() == visible
    for episode in visible:
        page = client.get(f"/episodes/{episode}", headers=who)
        assert page.status_code == 200
        assert episodes[episode]["title"] in page.text
    for episode in (PRIVATE | REMOVED) - visible:
        for part in ("", "/segments", "/transcript", "/chapters", "/audio"):
            response = client.get(f"/api/v1/episodes/{episode}{part}", headers=who, follow_redirects=False)
            assert response.status_code == 404, (episode, part)


def assert_edits(client, who):
    swarm = get(client, "/episodes/15", who)
    assert (swarm["title"], swarm["published"][:10]) == ("The great swarm", "2024-04-20")
    for episode, speaker, opening in (
        (2, "Maren Thole", "We sail to Skerrimoal today."),
        (15, "Wren Tallowby", "The queen flew to the belfry."),
        (16, "Wren Tallowby", "The ladder is mended."),
    ):
        name, text = turns(client, episode, who)[0]
        assert (name, text[: len(opening)]) == (speaker, opening)


def assert_topics_and_chapters(client, who):
    topics = listed(client, "/topics", who, hidden="false")
    assert topics[LABELLED_TOPIC]["label"] == "Fruit growing"
    weights = topics[PLAIN_TOPIC]["keyword_weights"]
    assert len(weights) == len(topics[PLAIN_TOPIC]["keywords"]) and min(weights) > 0 and sum(weights) < 1.001
    assert HIDDEN_TOPIC not in topics
    if who is OWNER:
        assert listed(client, "/topics", who, hidden="true")[HIDDEN_TOPIC]["hidden"]
    chapters = get(client, "/episodes/16", who)["chapters"]
    assert [(each["start"], each["title"], each["origin"], each["topic"]["label"]) for each in chapters] == [
        (0, "Up the ladder", "publisher", "Fruit growing"),
        (20, "Corin’s advice", "publisher", "Fruit growing"),
    ]
    assert get(client, "/episodes/2", who)["chapters"][0]["origin"] == "automatic"


def assert_segments_kept(client, rows):
    for episode in (PUBLIC | PRIVATE) - {12}:
        stored = [row for row in rows["segments"] if row["episode_id"] == episode]
        served = get(client, f"/episodes/{episode}/segments", OWNER)["items"]
        assert [(each["segment_id"], each["speaker"], each["start"], each["text"]) for each in served] == [
            (row["id"], row["speaker"], row["start"] and row["start"] / 1000, row["text"])
            for row in sorted(stored, key=lambda row: row["position"])
        ]


def test_the_first_migration_never_changes():
    """Released databases have run it already. Put a change in a new migration."""
    source = (Path(__file__).parents[2] / "migrations/versions/0001_first_schema.py").read_text("utf-8")
    assert (
        hashlib.sha256(source.encode()).hexdigest()
        == "4d3be693daa9d6f11dbe4037d7050e67cb6160001354bc872c54701f81de5983"
    )


def test_every_row_and_stored_file_is_kept(released, environment):
    data_dir = data_dir_of(environment)
    assert_rows_kept(released.rows, released.places(data_dir), environment)
    files = [path.relative_to(released.original) for path in released.original.glob("audio/**/*.*")]
    assert len(files) == 5
    for path in files:
        assert (data_dir / path).read_bytes() == (released.original / path).read_bytes()


def test_owner_and_visitor_see_what_they_saw(released, client):
    assert_seen_whole(client, released.original)
    assert_segments_kept(client, released.rows)
    for row in released.rows["chapters"]:
        chapters = get(client, f"/episodes/{row['episode_id']}", OWNER)["chapters"]
        assert [each["title"] for each in chapters] == [each["title"] for each in row["items"]]
    assert listed(client, "/feeds", OWNER).keys() == {4}
    assert "503 Service Unavailable" in str(get(client, "/status", OWNER))


def test_the_untouched_backup_restores_whole_without_its_sources(environment, castsearch, client, tmp_path):
    original = unpack_data(tmp_path / "original")
    castsearch("restore", RELEASED / "backup.zip")
    assert_rows_kept(stored_rows(original / DATABASE), {DATA_DIR: str(data_dir_of(environment))}, environment)
    client.refresh()
    assert_seen_whole(client, original)


def test_syncs_keep_ids_edits_privacy_and_removals(released, castsearch, client):
    castsearch("retry")
    castsearch("sync")  # The text grows by over a tenth, so topics are learnt again too.
    client.refresh()
    assert_seen_whole(client, released.original)
    assert_segments_kept(client, released.rows)
    assert turns(client, 12)[0][0] == "Wren Tallowby"  # Fetched only now, and named as in the rest of its show.

    # Every caption file changes, so each is read again and the stored edits must be applied anew.
    ending = "\n00:00:40.000 --> 00:00:42.000\n<v Announcer>Farewell.\n"
    for path in released.podcasts.rglob("*.vtt"):
        path.write_bytes(path.read_bytes() + ending.encode())
    for name in [name for name in released.feed if name.endswith(".vtt")]:
        released.feed[name] += ending
    released.feed["feed.xml"] = released.feed["feed.xml"].replace(".vtt", ".vtt?edition=2")
    released.serve_feed()
    castsearch("sync")
    client.refresh()
    assert_seen_whole(client, released.original)
    for episode in (1, 2, 3, 10, 14, 15, 16):
        assert turns(client, episode)[-1] == ("Announcer", "Farewell.")


def test_what_is_added_later_gets_ids_never_used(released, castsearch, client, tmp_path):
    (tmp_path / "Regatta.txt").write_text("The regatta starts at noon.")
    castsearch("add", tmp_path / "Regatta.txt", "--show", "Races")
    client.refresh()
    (hit,) = get(client, "/search", VISITOR, q="regatta", mode="keyword")["hits"]
    assert hit["episode"]["id"] > max(PUBLIC | PRIVATE | REMOVED)
    assert hit["episode"]["show"]["id"] > max(SHOWS)
    assert hit["segment_id"] > released.rows["archive"][0]["last_segment_id"]
