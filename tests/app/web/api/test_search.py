import pytest

from castsearch.search import engine
from tests.app.searching import MODES, ask, get, site_after
from tests.subjects import write_show


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brief")
    with site_after(folder, ("add", write_show(folder / "talk")), ("train",)) as client:
        yield client


@pytest.mark.parametrize("mode", MODES)
def test_leaving_out_topics_changes_no_hit(site, mode):
    whole, brief = ask(site, "tide harbour", mode), ask(site, "tide harbour", mode, topics=False)

    assert whole["hits"] and whole["topics"]
    assert brief == whole | {"topics": [], "topics_note": None}


def test_the_keywords_of_a_querys_topic_have_their_weights(site):
    found = ask(site, "tide")["topics"][0]

    assert found["keyword_weights"] == get(site, f"topics/{found['id']}")["keyword_weights"]
    assert len(found["keyword_weights"]) == len(found["keywords"]) > 0


def test_topics_that_are_left_out_are_not_worked_out(site, monkeypatch):
    monkeypatch.delattr(engine, "topics_of_query")
    monkeypatch.delattr(engine, "_topics_by_proxy")

    assert ask(site, "tide", topics=False)["hits"]


@pytest.mark.parametrize("grouping", [{}, {"group": "episode"}])
def test_without_text_a_hit_keeps_its_snippet_wherever_it_is_listed(site, grouping):
    def every_hit(answer):
        grouped = [hit for group in answer["groups"] or () for hit in group["hits"]]
        return [*answer["hits"], *grouped, *(hit for topic in answer["topics"] for hit in topic["top_segments"])]

    brief, whole = every_hit(ask(site, "tide", text=False, **grouping)), every_hit(ask(site, "tide", **grouping))

    assert all(hit["text"] for hit in whole)
    assert brief == [hit | {"text": "", "highlights": []} for hit in whole]
