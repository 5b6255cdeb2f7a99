import json
import os
import random
from datetime import timedelta

import numpy as np
import pytest
from fastapi.testclient import TestClient
from scipy.sparse import csr_array

from castsearch.store import episodes
from castsearch.store.derived import mixtures, models, topics
from castsearch.store.tables import now
from castsearch.topics.model import TopicModel
from castsearch.web.app import create_app
from tests.conftest import OWNER
from tests.operations.processes import until
from tests.subjects import FOUR, SUBJECTS, conversation, subject_of, write_episode, write_show


@pytest.fixture
def show(castsearch, tmp_path):
    castsearch("add", write_show(tmp_path / "talk"))
    castsearch("sync")
    return tmp_path / "talk"


def listed(castsearch):
    return json.loads(castsearch("topics", "--json").stdout)["items"]


def by_subject(castsearch):
    return {subject_of(topic["keywords"]): topic for topic in listed(castsearch)}


def model_id(archive, owner=True):
    with archive.database.read() as connection:
        return models.current_id(connection, owner)


def arrays(archive):
    with archive.database.read() as connection:
        return models.load(connection, models.current_id(connection, owner=True))


def mixtures_of(archive, title):
    with archive.database.read() as connection:
        episode = connection.execute(episodes.table.select().where(episodes.table.c.title == title)).one()
        model = models.current(connection, owner=True)
        stored = {each[:2]: each.data for each in mixtures.since(connection, model.id, 0)}
    found = mixtures.decode(stored[episode.id, episode.revision])
    return csr_array(tuple(found), shape=(episode.segment_count, model.topic_count)).toarray()


def test_sync_finds_the_subjects_and_labels_them_with_their_own_words(castsearch, show):
    found = by_subject(castsearch)

    assert found.keys() == set(FOUR)
    for subject, topic in found.items():
        assert set(topic["label"].lower().replace(",", "").split()) - {"and"} <= set(SUBJECTS[subject])


def test_a_segment_holds_its_words_topics_and_a_bare_yeah_has_none(castsearch, archive, show):
    position = [subject_of(topic["keywords"]) for topic in listed(castsearch)].index("baking")

    matrix = mixtures_of(archive, "baking-0")

    np.testing.assert_allclose(matrix[::2, position], 24, atol=0.1)
    assert np.count_nonzero(matrix) == len(matrix[::2])


def test_three_short_documents_make_no_model_and_only_train_complains(castsearch, archive, tmp_path):
    for subject in FOUR[:3]:
        write_episode(tmp_path / "talk" / f"{subject}.json", conversation(subject, 0, turns=1))
    castsearch("add", tmp_path / "talk")
    castsearch("sync")

    assert model_id(archive) is None
    assert "too little text" in castsearch("train", status=1).stderr


def test_an_empty_archive_cannot_be_trained(castsearch):
    assert "too little text" in castsearch("train", status=1).stderr


def test_a_little_new_text_is_folded_in_and_learnt_a_day_later(castsearch, archive, show):
    first = model_id(archive)
    write_show(show, ["sailing"], episodes=1, first=10)
    castsearch("sync")

    assert model_id(archive) == first
    assert mixtures_of(archive, "sailing-10")[0].argmax() == mixtures_of(archive, "sailing-0")[0].argmax()

    for expected in (first + 1, first + 1):  # Age alone is no reason.
        with archive.database.write() as connection:
            connection.execute(models.table.update().values(trained=now() - timedelta(hours=25)))
        castsearch("sync")
        assert model_id(archive) == expected


def test_growth_keeps_ids_labels_and_edits_and_gives_a_new_subject_a_new_id(castsearch, show):
    before = by_subject(castsearch)
    castsearch("topics", "rename", before["baking"]["id"], "Bread", "& cakes")
    castsearch("topics", "hide", before["football"]["id"])
    write_show(show, ["opera"], episodes=2)
    castsearch("sync")

    after = by_subject(castsearch)
    assert [after[subject]["id"] for subject in FOUR] == [before[subject]["id"] for subject in FOUR]
    assert after["opera"]["id"] == 5
    assert (after["baking"]["label"], after["sailing"]["label"]) == ("Bread & cakes", before["sailing"]["label"])
    assert [subject for subject, topic in after.items() if topic["hidden"]] == ["football"]


def test_sync_retrains_with_the_last_options(castsearch, archive, show):
    castsearch("train", "--model", "lda", "--topics", 6, "--seed", 3)
    write_show(show, first=10, episodes=1)
    castsearch("sync")

    with archive.database.read() as connection:
        model = models.current(connection, owner=True)
    assert (model.id, model.name, model.topic_count, model.seed) == (3, "lda", 6, 3)


def test_the_same_command_on_the_same_text_gives_the_same_model(castsearch, archive, show):
    results = []
    for _ in range(2):
        castsearch("train", "--topics", 6, "--seed", 7)
        results.append((arrays(archive), listed(castsearch)))

    np.testing.assert_equal(*results)


def test_a_private_show_is_folded_in_and_changes_nothing_in_the_model(castsearch, archive, show, tmp_path):
    before = arrays(archive), listed(castsearch)
    castsearch("add", "--private", write_show(tmp_path / "secret", ["opera", "sailing"], episodes=2, first=20))
    castsearch("train")

    np.testing.assert_equal((arrays(archive), listed(castsearch)), before)
    assert model_id(archive, owner=False) is not None
    assert mixtures_of(archive, "sailing-20").sum() > 200


def test_mostly_private_text_is_learnt_for_the_owner_alone(castsearch, archive, tmp_path):
    castsearch("add", "--private", write_show(tmp_path / "secret"))

    assert "need the token" in castsearch("train").stdout
    assert model_id(archive, owner=False) is None
    assert by_subject(castsearch).keys() == set(FOUR)


def test_a_show_made_private_is_unlearnt_at_once(castsearch, archive, show, tmp_path):
    castsearch("add", write_show(tmp_path / "secret", ["opera"]))
    castsearch("sync")
    opera = by_subject(castsearch)["opera"]["id"]

    castsearch("edit", "--show", "secret", "--private")

    assert model_id(archive, owner=False) is not None
    assert "soprano" not in TopicModel.from_arrays(arrays(archive)).words
    with archive.database.read() as connection:
        assert topics.get(connection, opera, owner=False) is None
        assert topics.get(connection, opera, owner=True).retired


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("no_background_retraining", [None])
def test_a_server_withholds_the_topics_of_a_show_made_private_and_retrains(castsearch, show, environment, tmp_path):
    castsearch("add", write_show(tmp_path / "secret", ["opera"]))
    castsearch("sync")

    with TestClient(create_app(os.environ | environment), base_url="http://localhost") as client:
        client.patch("/api/v1/shows/2", json={"private": True}, headers=OWNER).raise_for_status()

        assert "soprano" not in client.get("/api/v1/topics").text
        until(lambda: len(client.get("/api/v1/topics").json()["items"]) >= 4)
        assert "soprano" not in client.get("/api/v1/topics").text


def test_a_removed_show_is_unlearnt_by_the_next_sync(castsearch, archive, show, tmp_path):
    castsearch("add", write_show(tmp_path / "more", ["opera"], episodes=2))
    castsearch("sync")
    assert "opera" in by_subject(castsearch)

    castsearch("remove", "--show", "more")
    castsearch("sync")

    assert by_subject(castsearch).keys() == set(FOUR)


def test_removing_everything_leaves_no_model(castsearch, archive, show):
    castsearch("remove", "--show", "talk")
    castsearch("sync")

    assert model_id(archive) is None


def test_a_failure_while_publishing_leaves_the_old_model_whole(castsearch, archive, show, monkeypatch):
    before = arrays(archive), listed(castsearch), mixtures_of(archive, "baking-0")

    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(topics, "assign", full_disk)
    castsearch("train", "--topics", 2, status=1)

    np.testing.assert_equal((arrays(archive), listed(castsearch), mixtures_of(archive, "baking-0")), before)


def test_a_failed_training_is_listed_stops_no_other_stage_and_can_be_retried(castsearch, facade, show, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(topics, "assign", lambda *_: 1 / 0)
        write_show(show, first=10)
        assert "Training topics: ZeroDivisionError" in castsearch("sync", status=1).stderr
        assert facade.status().episodes_without_chapters == 0
        with pytest.raises(ZeroDivisionError):
            facade.train(2)
    assert [(each.name, each.state) for each in facade.status().problems] == [("Training topics", "failed")]

    facade.retry()
    facade.sync()
    assert (facade.status().problems, len(facade.topics())) == ([], 2)


@pytest.mark.only_on("sqlite")
def test_a_training_that_is_killed_is_reported_in_the_library(show, archive, client):
    background = client.app.state.site.archive.runtime.background
    with archive.database.lock("topics"):
        client.post("/api/v1/topics/train", json={}, headers=OWNER).raise_for_status()
        until(lambda: background._running)
        background._running[0].process.kill()
    until(lambda: "killed by signal 9" in client.get("/library", headers=OWNER).text)


def test_a_model_outlasts_new_text_that_cannot_be_trained_on(castsearch, facade, show, monkeypatch):
    facade.edit_topic(1, label="Mine")
    monkeypatch.setattr("castsearch.topics.learning.training.MIN_DOCUMENTS", 10**6)
    write_show(show, first=10)
    castsearch("sync")

    assert (len(facade.topics()), facade.topic(1).label, facade.topic(1).retired) == (4, "Mine", None)
    assert "too little text" in facade.status().problems[0].reason


@pytest.mark.only_on("sqlite")
def test_a_label_and_hiding_pass_to_the_topic_that_absorbs_theirs_and_come_back(castsearch, facade, show):
    carried = 0
    for subject, topic in by_subject(castsearch).items():
        facade.edit_topic(topic["id"], label="Mine", hidden=True)
        facade.train(2)
        (heir,) = [each for each in facade.topics(hidden=True) if (each.label, each.hidden) == ("Mine", True)]
        assert set(heir.keywords) & set(SUBJECTS[subject]) and not facade.status().lapsed
        carried += heir.id != topic["id"]

        facade.train(4)
        assert [each.id for each in facade.topics(hidden=True) if each.hidden or each.label == "Mine"] == [topic["id"]]
        with facade.runtime.archive.database.write() as connection:
            topics.edit(connection, topic["id"], owner_label=None, owner_hidden=None)
    assert carried == 2


def test_labels_that_no_topic_can_take_are_listed_until_dismissed(castsearch, facade, show):
    for subject, topic in by_subject(castsearch).items():
        facade.edit_topic(topic["id"], label=subject)
    facade.train(2)

    lost = facade.status().lapsed
    assert sorted([each.label for each in facade.topics()] + [each.name for each in lost]) == sorted(FOUR)
    assert f"[topic {lost[0].id}] {lost[0].name}: You labelled this topic" in castsearch("status").stdout
    castsearch("dismiss", "topic", lost[0].id)
    assert facade.status().lapsed == lost[1:]


def test_a_retired_topic_comes_back_with_its_id(castsearch, show):
    before = {subject: topic["id"] for subject, topic in by_subject(castsearch).items()}
    castsearch("train", "--topics", 2)
    castsearch("train")

    assert {subject: topic["id"] for subject, topic in by_subject(castsearch).items()} == before


def test_an_ad_read_in_the_hosts_own_words_is_hidden(castsearch, tmp_path):
    rng = random.Random(0)
    pitch = "sponsor promo coupon brought mattress pillow discount trial checkout sheets offer duvet shipping foam"
    for subject in FOUR:
        for number in range(4):
            lines = conversation(subject, number)
            lines[10:10] = [" and the ".join(rng.choices(pitch.split(), k=90)), "Yeah."]
            write_episode(tmp_path / "talk" / f"{subject}-{number}.json", lines)
    castsearch("add", tmp_path / "talk")
    castsearch("train")

    found = listed(castsearch)
    assert {subject_of(topic["keywords"]) for topic in found if not topic["hidden"]} == set(FOUR)
    assert all("mattress" in topic["keywords"] for topic in found if topic["hidden"])


@pytest.mark.parametrize(
    ("language", "subjects"),
    [
        ("de", ["Hafen Anker Segel Ruder Küste Möwe Flut", "Mehl Teig Ofen Hefe Brötchen Zucker Torte"]),
        ("zh", ["港口 帆船 海浪 码头 船长 潮汐 灯塔", "面粉 烤箱 酵母 蛋糕 黄油 饼干 奶酪"]),
        ("hi", ["बंदरगाह जहाज़ लहर नाविक समुद्र लंगर किनारा", "आटा रोटी चीनी मक्खन खमीर मिठाई तंदूर"]),
    ],
)
def test_topics_and_labels_are_found_in_other_languages(castsearch, tmp_path, language, subjects):
    rng = random.Random(0)
    for number in range(6):
        lines = [", ".join(rng.choices(subjects[number % 2].split(), k=70)) + "." for _ in range(3)]
        write_episode(tmp_path / "talk" / f"{number}.json", lines)
    castsearch("add", "--language", language, tmp_path / "talk")
    castsearch("train", "--topics", 2)

    labels = [set(topic["label"].split(", ")) for topic in listed(castsearch)]
    assert [sum(label <= set(words.split()) for label in labels) for words in subjects] == [1, 1]
