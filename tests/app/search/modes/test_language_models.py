import math

import numpy as np
import pytest

from castsearch.text.words import split_words
from tests.subjects import write_episode, write_show

pytestmark = pytest.mark.only_on("sqlite")
MODES = ["lm", "relevance"]


def hits(client, q, mode, **parameters):
    response = client.get("/api/v1/search", params={"q": q, "mode": mode, "limit": 1000, **parameters})
    assert response.status_code == 200, response.text
    return response.json()["hits"]


def subjects(found):
    return {hit["episode"]["title"].partition("-")[0] for hit in found}


def kinds(hit):
    return {reason["kind"] for reason in hit["reasons"]}


@pytest.fixture
def added(castsearch, client, tmp_path):
    castsearch("add", write_show(tmp_path / "talk"))
    client.refresh()


@pytest.fixture
def trained(added, castsearch, client):
    castsearch("train", "--topics", 4)
    client.refresh()


def test_without_a_model_the_score_is_dirichlet_smoothed_likelihood(castsearch, client, tmp_path):
    lines = ["Gulls chase gulls over ferries", "One gull sleeps", "Nothing flies today at all"]
    write_episode(tmp_path / "show/a.json", lines)
    castsearch("add", tmp_path / "show")
    client.refresh()

    def gain(count, length, usual):
        return math.log((count + 150 * usual) / (length + 150) / usual)

    expected = [(gain(2, 5, 3 / 13) + gain(1, 5, 1 / 13)) / 2, (gain(1, 3, 3 / 13) + gain(0, 3, 1 / 13)) / 2]
    found = hits(client, "the gull ferry unheard", "lm")
    assert [(hit["text"], hit["score"]) for hit in found] == list(
        zip(lines, map(pytest.approx, expected), strict=False)
    )


def test_the_score_follows_wei_and_croft(client, trained):
    snapshot = client.app.state.site.archive.runtime.live.snapshot(False)
    space, catalog = snapshot.space, snapshot.catalog
    given_topic = space.model.term_topic[space.model.term_index["en:keel"]]
    usual = catalog.term_counts[catalog.vocabulary.term_ids["en:keel"]] / len(catalog.tokens)

    found = hits(client, "keel", "lm")
    assert len(found) == 36
    for hit in found:
        words = split_words(hit["text"])
        mixture = space.mixture(np.flatnonzero(catalog.rows["segment_id"] == hit["segment_id"])[0])
        mixture = mixture + 10 * space.model.topic_prior
        by_topic = given_topic @ mixture / mixture.sum() * usual / (given_topic @ space.model.topic_prior)
        own = (words.count("keel") + 150 * usual) / (len(words) + 150)
        assert hit["score"] == pytest.approx(math.log((0.7 * own + 0.3 * by_topic) / usual), abs=1e-4)


def test_topics_bring_segments_that_lack_the_word_and_the_reason_says_so(client, trained):
    found = hits(client, "marina", "lm")
    lacking = [hit for hit in found if "marina" not in hit["text"]]

    assert subjects(found) == {"sailing"}
    assert kinds(found[0]) == {"words", "topic"}
    assert lacking and all(kinds(hit) == {"topic"} for hit in lacking)


def test_feedback_brings_related_words_even_without_a_model(client, added):
    lacking = [hit for hit in hits(client, "marina", "relevance") if "marina" not in hit["text"]]

    assert subjects(lacking) == {"sailing"}
    assert all(kinds(hit) == {"meaning"} for hit in lacking)
    assert all("marina" in hit["text"] for hit in hits(client, "marina", "lm"))


def test_the_query_language_and_filters_hold(client, trained):
    for mode in MODES:
        assert subjects(hits(client, "keel OR yeast", mode)) == {"sailing", "baking"}
        assert subjects(hits(client, "telesc*", mode)) == {"astronomy"}
        assert {"mast" in hit["text"] for hit in hits(client, "keel -mast", mode)} == {False}
        assert {"the keel and" in hit["text"] for hit in hits(client, '"the keel and" tide', mode)} == {True}
        assert {hit["episode"]["id"] for hit in hits(client, "the", mode, episode=2)} == {2}
        assert hits(client, "keel speaker:Nobody", mode) == hits(client, "zeppelin", mode) == []


def test_pages_join_up(client, trained):
    for mode in MODES:
        first = client.get("/api/v1/search", params={"q": "keel", "mode": mode, "limit": 5}).json()
        rest = hits(client, "keel", mode, cursor=first["next_cursor"])

        assert first["hits"] + rest == hits(client, "keel", mode)


def test_cosines_are_not_used_as_probabilities(castsearch, client, added):
    without = hits(client, "keel", "lm")
    castsearch("train", "--model", "lsi", "--topics", 4)
    client.refresh()

    assert without and hits(client, "keel", "lm") == without
