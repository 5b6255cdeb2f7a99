import math
import random
from collections import Counter

import numpy as np
import pytest

from tests.app.searching import MODES, ask, every_page, hits, marked, site_after, texts, titles, write_turns
from tests.subjects import subject_of, write_show

pytestmark = pytest.mark.only_on("sqlite")
WORDS = ["tide", "gull", "reef", "kelp", "foam", "crab", "dock", "salt", "wind", "rock"]


def bm25(query, documents):
    """The textbook formula, with a short turn's length moved half way to 40 words."""
    lengths = [len(words) + max(0, (40 - len(words)) // 2) for words in documents]
    frequency = Counter(word for words in documents for word in set(words))
    scores = {}
    for words, length in zip(documents, lengths, strict=True):
        damping = 1.2 * (0.25 + 0.75 * length / np.mean(lengths))
        if set(query) <= set(words):
            scores[" ".join(words)] = sum(
                math.log(1 + (len(documents) - frequency[word] + 0.5) / (frequency[word] + 0.5))
                * (2.2 * words.count(word) / (words.count(word) + damping))
                for word in query
            )
    return scores


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    top = tmp_path_factory.mktemp("ranking")
    write_turns(top / "News" / "1933-03-04 Early.json", "Ada: The anchor is up.", "Ben: Drop the anchor.")
    write_turns(top / "News" / "1969-12-31T2359 Middle.json", "Ada: An anchor again.")
    write_turns(top / "News" / "2024-01-01 Late.json", "Ada: Fine weather.", "Ada: Anchors aweigh, and anchor down.")
    write_turns(top / "News" / "Undated.json", "Ben: No anchor here.")
    (top / "News" / "Untimed.txt").write_text("Calm seas for days. " * 30 + "🙂 Then a walrus came. " + "Calm. " * 40)
    with site_after(top, ("add", top / "News", write_show(top / "Talk")), ("train", "--topics", 4)) as client:
        yield client


def test_keyword_scores_are_bm25(castsearch, client, tmp_path):
    rng = random.Random(4)
    documents = [rng.choices(WORDS, range(1, 11), k=rng.randint(6, 40)) for _ in range(60)]
    castsearch("add", write_turns(tmp_path / "sea.json", *map(" ".join, documents)))
    client.refresh()

    for query in (["tide"], ["gull", "rock"], ["reef", "kelp", "foam"]):
        scores = {hit["text"]: hit["score"] for hit in hits(client, " ".join(query))}
        assert scores == pytest.approx(bm25(query, documents), rel=1e-4)
        assert list(scores.values()) == sorted(scores.values(), reverse=True)


def test_the_panel_gives_p_of_topic_and_a_score_is_p_of_segment(trained):
    snapshot = trained.app.state.site.archive.runtime.live.snapshot(owner=False)
    model, counts = snapshot.space.model, snapshot.space.counts.toarray()
    joint = [model.term_topic[model.words.index(word)] * model.topic_prior for word in ("mast", "keel", "flour")]
    topic_given_query = np.mean([each / each.sum() for each in joint], axis=0)
    segment_given_query = counts / counts.sum(axis=0) @ topic_given_query
    expected = dict(zip(snapshot.catalog.rows["segment_id"].tolist(), segment_given_query, strict=True))

    answer = ask(trained, "mast keel flour", "topic", limit=1000)
    panel, scores = answer["topics"], [hit["score"] for hit in answer["hits"]]

    assert [subject_of(topic["keywords"]) for topic in panel[:2]] == ["sailing", "baking"]
    assert [topic["probability"] for topic in panel] == pytest.approx(sorted(topic_given_query)[:0:-1], abs=1e-5)
    assert [len(topic["top_segments"]) for topic in panel] == [3, 3, 3]
    assert scores == pytest.approx([expected[hit["segment_id"]] for hit in answer["hits"]], abs=1e-6)
    assert scores == sorted(scores, reverse=True)
    assert sum(scores) == pytest.approx(1, abs=1e-3)


def test_topic_mode_finds_the_subject_without_the_word(trained):
    without = [hit for hit in hits(trained, "marina", "topic", limit=30, show="Talk") if "marina" not in hit["text"]]

    assert {hit["episode"]["title"].split("-")[0] for hit in without} == {"sailing"}
    assert {reason["kind"] for hit in without for reason in hit["reasons"]} == {"topic"}


def test_with_too_little_text_for_a_model_the_panel_says_why(castsearch, client, tmp_path):
    assert [ask(client, "tide", mode, counts=True)["hits"] for mode in MODES] == [[]] * len(MODES)
    castsearch("add", write_turns(tmp_path / "one.json", "High tide.", "Low tide.", "No tide."))
    castsearch("sync")
    client.refresh()

    for mode, found in (("keyword", 3), ("best", 3), ("topic", 0)):
        answer = ask(client, "tide", mode)
        assert (len(answer["hits"]), answer["topics"]) == (found, [])
        assert "No topics yet" in answer["topics_note"]
    assert "No topics yet" in answer["note"]


@pytest.mark.parametrize("mode", ["keyword", "best"])
def test_hits_sort_by_date_with_the_undated_last(trained, mode):
    def order(sort):
        return [title.split()[-1] for title in titles(trained, "anchor show:news", mode, sort=sort)]

    assert order("newest") == ["Late", "Middle", "Early", "Early", "Undated"]
    assert order("oldest") == ["Early", "Early", "Middle", "Late", "Undated"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("sort", ["relevance", "newest"])
def test_pages_and_counts_add_up_to_the_whole_list(trained, mode, sort):
    whole = ask(trained, "anchor", mode, sort=sort, limit=1000, counts=True)
    found, counts = whole["hits"], whole["counts"]

    assert every_page(trained, "search", "hits", q="anchor", mode=mode, sort=sort, limit=13) == found
    assert counts["listed"] == len(found) > 13
    assert counts["related"] == sum(not hit["highlights"] for hit in found)
    found = hits(trained, "anchor")
    assert {each["name"]: each["count"] for each in counts["shows"] if each["count"]} == Counter(
        hit["episode"]["show"]["title"] for hit in found
    )
    assert {each["name"]: each["count"] for each in counts["speakers"] if each["count"]} == Counter(
        hit["speaker"] for hit in found if hit["speaker"]
    )


@pytest.mark.parametrize("mode", ["keyword", "best"])
@pytest.mark.parametrize("sort", ["relevance", "newest"])
def test_an_episode_that_arrives_shifts_no_page(castsearch, client, tmp_path, mode, sort):
    castsearch("add", write_turns(tmp_path / "2020-01-01.json", *(f"{'tide ' * n}{WORDS[n]}" for n in range(1, 10))))
    client.refresh()
    whole, first = texts(client, "tide", mode, sort=sort), ask(client, "tide", mode, sort=sort, limit=3)
    castsearch("add", write_turns(tmp_path / "2021-01-01.json", "tide " * 12, "tide " * 11))
    client.refresh()

    rest = every_page(client, "search", "hits", q="tide", mode=mode, sort=sort, limit=3, cursor=first["next_cursor"])

    assert [hit["text"] for hit in first["hits"] + rest] == whole
    assert len(hits(client, "tide", mode)) == len(whole) + 2


@pytest.mark.parametrize("mode", ["keyword", "best"])
def test_an_episode_that_changes_the_weights_of_words_shifts_no_page(castsearch, client, tmp_path, mode):
    turns = [f"{'tide ' * (1 + n % 5)}{'gull ' * (1 + n // 5)}rope{n}" for n in range(20)]
    castsearch("add", write_turns(tmp_path / "old.json", *turns, *(f"tide {n}" for n in range(60))))
    client.refresh()
    whole = [hit["segment_id"] for hit in ask(client, "tide gull", mode, limit=500)["hits"]]
    first = ask(client, "tide gull", mode, limit=7)
    castsearch("add", write_turns(tmp_path / "new.json", *(f"gull {n}" for n in range(200))))
    client.refresh()

    rest = every_page(client, "search", "hits", q="tide gull", mode=mode, limit=7, cursor=first["next_cursor"])

    assert [hit["segment_id"] for hit in first["hits"] + rest] == whole


@pytest.mark.parametrize("cursor", ["x", "1", "-1.5", "10000.1"])
def test_a_cursor_that_was_never_given_is_refused(trained, cursor):
    assert ask(trained, "anchor", cursor=cursor, status=422)["status"] == 422


def test_a_hit_marks_every_form_and_points_at_the_first(trained):
    (hit,) = hits(trained, "anchor and date:2024")

    assert (marked(hit), hit["start"], hit["match_time"], hit["end"]) == (["Anchors", "anchor"], 0, 10, 20)
    assert hit["episode"]["published"] == "2024-01-01T00:00:00Z"
    assert hit["url"] == f"/episodes/{hit['episode']['id']}?t=10#moment"


def test_an_untimed_hit_has_no_times_and_links_to_its_word(trained):
    (hit,) = hits(trained, "walrus")

    assert (hit["start"], hit["end"], hit["match_time"], hit["clip_url"]) == (None,) * 4
    assert marked(hit) == marked(hit["snippet"]) == ["walrus"]
    assert hit["url"].endswith("?w=123#moment")
