import random
from itertools import pairwise

import pytest

from castsearch.manage.status import archive_status
from castsearch.store import episodes, segments, shows
from castsearch.store.derived import mixtures, models
from castsearch.transcripts.corrections import LONGEST_CORRECTION, correct_segment
from castsearch.transcripts.save import store_transcript
from castsearch_ingest.segments import Segment
from tests.app.searching import get, hits, texts, write_turns
from tests.conftest import OWNER
from tests.reading import sign_in, submit
from tests.subjects import write_show

on_sqlite = pytest.mark.only_on("sqlite")


class Transcript:
    def __init__(self, archive, *lines):
        self.archive, self.version = archive, 0
        with archive.database.write() as connection:
            self.id = episodes.create(connection, shows.create(connection, title="Show"), title="Episode")
        self.publish(*lines)

    def publish(self, *lines):
        """A new version, even with the same words."""
        self.version += 1
        parts = [Segment(line, f"Voice {self.version}", None, None, b"", False) for line in lines]
        with self.archive.database.write() as connection:
            store_transcript(connection, self.id, parts, "file")
        return [row.text for row in self.rows()]

    def rows(self):
        with self.archive.database.read() as connection:
            return segments.of_episode(connection, self.id)

    def correct(self, position, text):
        correct_segment(self.archive, self.rows()[position].id, text)


def cut_at_random(words, rng):
    cuts = [0, *sorted(rng.sample(range(1, len(words)), 8)), len(words)]
    return [words[start:end] for start, end in pairwise(cuts)]


@on_sqlite
@pytest.mark.parametrize(("alphabet", "space"), [("abcdefghijklmnop", " "), ("abcd", " "), ("北京上海天气很好", "")])
def test_corrections_survive_a_new_version_however_it_is_cut(archive, alphabet, space):
    for seed in range(15):
        rng = random.Random(seed)
        words = rng.choices(alphabet, k=50)
        parts = cut_at_random(words, rng)
        lines = [space.join(part) for part in parts]
        transcript = Transcript(archive, *lines)
        for _ in range(5):
            part = parts[position := rng.randrange(len(parts))]
            start = rng.randint(0, len(part))
            part[start : start + rng.randint(0, 2)] = rng.choices(alphabet, k=rng.randint(len(part) < 3, 2))
            transcript.correct(position, space.join(part))
        corrected = [space.join(part) for part in parts]

        assert transcript.publish(*lines) == corrected, seed
        assert space.join(transcript.publish(*map(space.join, cut_at_random(words, rng)))) == space.join(corrected), (
            seed
        )


@on_sqlite
def test_a_short_turn_is_told_from_others_like_it(archive):
    lines = ["Is it raining", "Yeah.", "Is it cold", "Yes.", "Is it late", "Yeah."]
    transcript = Transcript(archive, *lines)
    transcript.correct(5, "Yes.")

    assert transcript.publish("A new intro, first.", *lines) == ["A new intro, first.", *lines[:5], "Yes."]


@on_sqlite
@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("So, we met Anna Lee at the dock today.", "So, we met Annalise Leigh at the dock today."),
        ("then i saw anna lee at the dock today", "then i saw Annalise Leigh at the dock today"),
        ("so we met Annalise Leigh at the dock today", "so we met Annalise Leigh at the dock today"),
        ("so we met Anneliese at the dock today", "so we met Annalise Leigh at the dock today"),
        ("so we met an a lease lay at the dock today", "so we met Annalise Leigh at the dock today"),
        ("then i saw anna leah at the dock today", "then i saw Annalise Leigh at the dock today"),
        ("so we met her brother at the dock today", "so we met her brother at the dock today"),
        ("nothing of it is left", "nothing of it is left"),
    ],
)
def test_a_correction_follows_its_words_however_they_are_spelt_or_is_listed(archive, version, expected):
    transcript = Transcript(archive, "so we met anna lee at the dock today")
    transcript.correct(0, "so we met Annalise Leigh at the dock today")

    assert transcript.publish(version) == [expected]
    assert bool(archive_status(archive).lapsed) == ("Annalise" not in expected)


@on_sqlite
def test_a_respelt_word_is_corrected_although_the_right_spelling_is_said_nearby(archive):
    transcript = Transcript(archive, "and i asked Rachitsky, then and i asked ratchet ski about growth loops")
    transcript.correct(0, corrected := "and i asked Rachitsky, then and i asked Rachitsky about growth loops")

    assert transcript.publish("and i asked Rachitsky, then and i asked rachinski about growth loops") == [corrected]


@on_sqlite
def test_a_number_that_the_publisher_changes_is_theirs(archive):
    transcript = Transcript(archive, "it cost about 1500 dollars in all")
    transcript.correct(0, "it cost about 15000 dollars in all")

    assert transcript.publish("it cost about 1600 dollars in all") == ["it cost about 1600 dollars in all"]


def test_a_lapsed_correction_is_listed_until_it_applies_again_or_is_dismissed(archive, castsearch, client):
    transcript = Transcript(archive, "we met anna lee at the dock")
    transcript.correct(0, "we met Annalise Leigh at the dock")
    transcript.publish("nothing of it is left")
    reason = "You corrected “we met anna lee at the dock” to “we met Annalise Leigh at the dock”"
    assert f"[correction 1] Show: Episode: {reason}" in castsearch("status").stdout

    assert transcript.publish("we met anna lee at the dock") == ["we met Annalise Leigh at the dock"]
    assert client.delete("/api/v1/lapsed/1?kind=correction", headers=OWNER).status_code == 404

    transcript.publish("nothing of it is left")
    client.refresh()
    assert reason in sign_in(client).get("/library").text
    assert reason not in submit(client, "/library", "/dismiss").text
    assert transcript.publish("we met anna lee at the dock") == ["we met anna lee at the dock"]


@on_sqlite
@pytest.mark.parametrize("corrected", ["we did not sail today", "we did sail today then", "so we did sail today"])
def test_words_that_the_publisher_adds_too_are_not_doubled(archive, corrected):
    transcript = Transcript(archive, "we did sail today")
    transcript.correct(0, corrected)

    assert transcript.publish(corrected) == [corrected]


def test_a_correction_is_searchable_at_once_and_after_the_file_changes(castsearch, client, tmp_path):
    path = write_turns(tmp_path / "show" / "one.json", "Ines: We asked fortson agar", "Ines: about water.")
    castsearch("add", path.parent)
    client.refresh()
    (hit,) = hits(client, "fortson")
    route, text = f"/api/v1/segments/{hit['segment_id']}", "We asked Schwarzenegger about water."

    assert client.patch(route, json={"text": text}).status_code == 401
    for refused in (" ", "x" * (LONGEST_CORRECTION + 1)):
        assert client.patch(route, json={"text": refused}, headers=OWNER).status_code == 422
    assert client.patch(route, json={"text": text}, headers=OWNER).json()["text"] == text
    assert (texts(client, "fortson"), hits(client, "about")[0]["match_time"]) == ([], 10)
    assert get(client, f"episodes/{hit['episode']['id']}")["words"] == 5

    write_turns(path, "Olaf: Welcome.", "Ines: We asked fortson agar about water.")
    castsearch("add", path.parent)
    client.refresh()

    assert [(each["text"], each["start"]) for each in hits(client, "schwarzenegger")] == [(text, 10)]
    assert client.patch(route, json={"text": text}, headers=OWNER).status_code == 404


def test_a_correction_keeps_the_episodes_topics_until_they_are_found_again(archive, castsearch, client, tmp_path):
    castsearch("add", write_show(tmp_path / "show"))
    castsearch("train", "--topics", 4)
    client.refresh()
    before = hits(client, "anchor", "topic")
    client.patch(
        f"/api/v1/segments/{before[0]['segment_id']}", json={"text": f"{before[0]['text']} Aye."}, headers=OWNER
    )

    assert {hit["segment_id"] for hit in hits(client, "anchor", "topic")} == {hit["segment_id"] for hit in before}
    with archive.database.read() as connection:
        assert [each.id for each in mixtures.missing(connection, models.current_id(connection, True))] == [
            before[0]["episode"]["id"]
        ]


@pytest.mark.parametrize(("whole_show", "renamed"), [(False, {"one"}), (True, {"one", "two", "three"})])
def test_a_speakers_name_survives_a_new_version(castsearch, client, tmp_path, whole_show, renamed):
    for name in ("one", "two"):
        write_turns(tmp_path / "show" / f"{name}.json", f"Host: The tide of {name}.")
    castsearch("add", tmp_path / "show")
    client.refresh()
    route = f"/api/v1/episodes/{hits(client, 'one')[0]['episode']['id']}/speakers"

    for old, new, status in (("Host", "Mara", 200), ("Mara", "Mara Voss", 200), ("Host", "Nobody", 404)):
        renaming = {"old": old, "new": new, "whole_show": whole_show}
        assert client.post(route, json=renaming, headers=OWNER).status_code == status
    assert hits(client, "one")[0]["speaker"] == "Mara Voss"

    for name in ("one", "three"):
        write_turns(tmp_path / "show" / f"{name}.json", "Guest: Hello.", f"Host: The high tide of {name}.")
    castsearch("add", tmp_path / "show")
    client.refresh()

    assert {hit["episode"]["title"] for hit in hits(client, "tide speaker:voss")} == renamed


@on_sqlite
@pytest.mark.parametrize("way", ["spelling", "segments", "files"])
def test_a_word_that_is_corrected_away_leaves_the_topics_though_a_private_show_says_it(facade, tmp_path, way):
    facade.add(write_show(tmp_path / "talks", episodes=2))
    facade.train(4)
    visitor, word = facade.as_visitor(), facade.topics()[0].keywords[0]
    facade.add(write_turns(tmp_path / "diary" / "day.json", f"Ann: I saw the {word}.").parent, private=True)

    if way == "spelling":
        facade.correct_spelling(word, "thing")
    elif way == "segments":
        for each in [each for episode in visitor.episodes() for each in visitor.segments(episode.id)]:
            facade.correct_segment(each.segment_id, each.text.replace(word, "thing"))
    else:
        for path in (tmp_path / "talks").iterdir():
            path.write_text(path.read_text().replace(word, "thing"))
        facade.sync()

    assert len(visitor.topics()) == 4 and word not in repr(visitor.topics()).lower()
    assert all(len(topic.keyword_weights) == len(topic.keywords) for topic in visitor.topics())
