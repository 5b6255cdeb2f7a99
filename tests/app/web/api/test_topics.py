import time

import numpy as np
import pytest

from castsearch.facade.exploring import LONGEST_TEXT
from castsearch.stages.topics.options import MODEL_NAMES
from tests.conftest import OWNER
from tests.subjects import FOUR, SUBJECTS, subject_of, write_show


@pytest.fixture
def ids(castsearch, client, tmp_path):
    """Each subject's topic, on a trained archive."""
    castsearch("add", write_show(tmp_path / "talk"))
    castsearch("train")
    client.refresh()
    return topic_ids(client)


def topic_ids(client):
    return {subject_of(topic["keywords"]): topic["id"] for topic in get(client, "topics")["items"]}


def get(client, path, headers=None, **parameters):
    response = client.get(f"/api/v1/{path}", params=parameters, headers=headers)
    assert response.status_code == 200, response.text
    return response.json()


def analyze(client, text, **more):
    return client.post("/api/v1/analyze", json={"text": text, **more})


def test_before_any_model_lists_are_empty_and_analysis_says_why(client):
    assert get(client, "topics") == get(client, "terms/related", q="tide") == {"items": [], "next_cursor": None}
    assert get(client, "topics/map") == {"topics": [], "terms": [], "query": None}
    assert "No topics yet" in analyze(client, "tide").json()["detail"]


def test_the_list_is_paged(client, ids):
    first = get(client, "topics", limit=3)
    rest = get(client, "topics", limit=3, cursor=first["next_cursor"])

    assert [topic["id"] for topic in first["items"] + rest["items"]] == list(ids.values())
    assert rest["next_cursor"] is None


def test_a_topic_has_its_typical_segments(client, ids):
    hits = get(client, f"topics/{ids['baking']}", limit=5)["top_segments"]

    assert [hit["episode"]["title"].split("-")[0] for hit in hits] == ["baking"] * 5


def test_a_retired_topic_says_so_and_names_its_successor(castsearch, client, ids):
    castsearch("train", "--topics", 2)
    client.refresh()

    topics = [get(client, f"topics/{topic_id}") for topic_id in ids.values()]
    retired, in_use = [topic for topic in topics if topic["retired"]], get(client, "topics")["items"]
    assert len(retired) >= 2
    assert all(
        topic["successor_id"] in [each["id"] for each in in_use] and not topic["top_segments"] for topic in retired
    )


def test_only_the_owner_edits_and_sees_hidden_topics(client, ids):
    path, changes = f"/api/v1/topics/{ids['sailing']}", {"label": "<b>Boats</b>", "hidden": True}

    assert client.patch(path, json=changes).status_code == 401
    assert client.patch(path, json=changes, headers=OWNER).json().items() >= changes.items()
    assert client.get(path).status_code == 404
    assert [len(get(client, "topics", headers, hidden=True)["items"]) for headers in (None, OWNER)] == [3, 4]
    assert ids["sailing"] not in [topic["id"] for topic in get(client, "search", q="harbour", mode="topic")["topics"]]
    assert analyze(client, "harbour").json()["words"][0]["topic_id"] is None


@pytest.mark.parametrize(
    ("changes", "cause"), [({"label": "x" * 121}, "120 characters"), ({"lable": "Boats"}, "lable")]
)
def test_a_bad_edit_is_refused_with_its_cause(client, ids, changes, cause):
    response = client.patch("/api/v1/topics/1", json=changes, headers=OWNER)

    assert (response.status_code, cause in response.json()["detail"]) == (422, True)


def test_the_owner_can_ask_for_a_new_model(client, ids):
    assert client.post("/api/v1/topics/train").status_code == 401
    assert client.post("/api/v1/topics/train", json={"topics": 2}, headers=OWNER).status_code == 202

    while client.app.state.site.archive.runtime.background.busy_with:
        time.sleep(0.3)
    assert len(get(client, "topics")["items"]) == 2


def test_related_terms_are_of_the_same_subject(client, ids):
    words = [item["word"] for item in get(client, "terms/related", q="Harbours", limit=13)["items"]]

    assert set(words) == set(SUBJECTS["sailing"]) - {"harbour"}
    assert get(client, "terms/related", q="zeppelin")["items"] == []


def test_similar_segments_are_of_the_same_subject_and_leave_out_the_segment_itself(client, ids):
    segment_id = get(client, f"topics/{ids['astronomy']}")["top_segments"][0]["segment_id"]

    hits = get(client, f"segments/{segment_id}/similar")["items"]

    assert [hit["episode"]["title"].split("-")[0] for hit in hits] == ["astronomy"] * 10
    assert segment_id not in [hit["segment_id"] for hit in hits]
    assert client.get("/api/v1/segments/99999/similar").status_code == 404


def test_on_the_map_a_query_lies_nearest_to_its_own_topic(client, ids):
    for subject in FOUR:
        plane = get(client, "topics/map", q=" ".join(SUBJECTS[subject]))
        query = plane["query"]
        nearest = min(plane["topics"], key=lambda point: np.hypot(point["x"] - query["x"], point["y"] - query["y"]))
        assert nearest["topic_id"] == ids[subject]


@pytest.mark.parametrize("model", MODEL_NAMES)
def test_analysis_gives_the_mixture_and_each_words_topic(castsearch, client, ids, model):
    castsearch("train", "--model", model, "--topics", 4)
    client.refresh()
    text, score = (
        "😀 Yeah, the Ovens and flour, dough and a comet",
        "cosine" if model in ("lsi", "ica") else "probability",
    )

    answer = analyze(client, text).json()

    assert topic_ids(client) == ids
    assert answer["topics"][0]["id"] == ids["baking"]
    assert [name for name in ("probability", "cosine") if answer["topics"][0][name] is not None] == [score]
    assert all(text[word["start"] : word["end"]] == word["text"] for word in answer["words"])
    comet = ids["baking" if model == "unigrams" else "astronomy"]  # That model allows a text one topic.
    assert [word["topic_id"] for word in answer["words"]] == [
        None,
        None,
        ids["baking"],
        None,
        ids["baking"],
        ids["baking"],
        None,
        None,
        comet,
    ]
    if model == "plsi":
        assert [topic["probability"] for topic in answer["topics"]] == pytest.approx([0.75, 0.25], abs=0.01)


@pytest.mark.parametrize("text", ["", "?!", "zeppelin", "\0 um"])
def test_a_text_with_no_known_words_has_no_topics(client, ids, text):
    assert analyze(client, text).json()["topics"] == []


def test_an_overlong_text_or_a_bad_language_is_refused(client):
    assert str(LONGEST_TEXT) in analyze(client, "a" * (LONGEST_TEXT + 1)).json()["detail"]
    assert "not a language code" in analyze(client, "tide", language="Klingon!").json()["detail"]
