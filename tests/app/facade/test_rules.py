import io

import pytest

from castsearch import BadInput, CastsearchError, NotFound
from castsearch.jobs.background import Background
from tests.conftest import OWNER
from tests.operations.processes import every_row
from tests.subjects import write_episode, write_show


@pytest.fixture
def talks(facade, tmp_path):
    write_episode(tmp_path / "Open" / "tide.json", ["The tide is high."])
    write_episode(tmp_path / "Diary" / "walrus.json", ["A walrus came at high tide."])
    facade.add(tmp_path / "Open")
    facade.add(tmp_path / "Diary", private=True)
    return facade


def titles(archive, query, **options):
    return sorted(hit.episode.title for hit in archive.search(query, mode="keyword", **options).hits)


def test_a_visitor_sees_nothing_private(talks):
    assert titles(talks, "tide") == ["tide", "walrus"]
    visitor = talks.as_visitor()
    assert titles(visitor, "tide") == ["tide"]
    assert [show.title for show in visitor.shows()] == ["Open"]
    assert visitor.suggest("walr") == []
    assert visitor.transcripts_added([1, 2]).keys() == {1}
    for read in (visitor.episode, visitor.segments, visitor.export, visitor.show, visitor.episodes, visitor.segment):
        with pytest.raises(NotFound):
            read(2)
    with pytest.raises(NotFound):
        visitor.show("Diary")


def test_a_visitor_can_change_nothing(talks, environment, tmp_path):
    visitor, before = talks.as_visitor(), every_row(environment)
    for call in (
        lambda: visitor.add(tmp_path / "Diary", private=False),
        lambda: visitor.upload("a.txt", io.BytesIO(b"Hello there.")),
        lambda: visitor.edit_episode(1, title="Defaced"),
        lambda: visitor.correct_segment(1, "Defaced"),
        lambda: visitor.remove_show(1),
        lambda: visitor.backup(tmp_path / "stolen.zip"),
        *(visitor.sync, visitor.train, visitor.retry, visitor.status, visitor.token, visitor.feeds),
    ):
        with pytest.raises(CastsearchError, match="owner"):
            call()
    assert every_row(environment) == before


def test_a_change_by_another_process_is_seen_at_once(talks, castsearch):
    visitor = talks.as_visitor()
    assert titles(visitor, "tide") == ["tide"]
    castsearch("edit", "--show", "Open", "--private")
    castsearch("edit", "--show", "Diary", "--public")
    assert titles(visitor, "tide") == ["walrus"]


def test_a_filter_takes_one_name_or_several(talks):
    assert titles(talks, "tide", show="Diary") == titles(talks, "tide", show=2) == ["walrus"]
    assert titles(talks, "tide", show=[1, "Diary"]) == ["tide", "walrus"]


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda archive: archive.search("tide", mode="fuzzy"), BadInput, "mode cannot be 'fuzzy': use best"),
        (lambda archive: archive.search("tide", limit=0), BadInput, "limit cannot be 0"),
        (lambda archive: archive.train(1), BadInput, "topics cannot be 1"),
        (lambda archive: archive.trends("tide", by="hour"), BadInput, "by cannot be 'hour'"),
        (lambda archive: archive.export(1, "doc"), BadInput, "format cannot be 'doc'"),
        (lambda archive: archive.add("nowhere"), BadInput, "nowhere: there is no such file"),
        (lambda archive: archive.add("nowhere", language="Klingon"), BadInput, "not a language code"),
        (lambda archive: archive.add("nowhere", privat=True), TypeError, "privat"),
        (lambda archive: archive.edit_episode(1, removed=True), TypeError, "removed"),
        (lambda archive: archive.topic_factors(), CastsearchError, "No topics yet"),
    ],
)
def test_a_mistake_is_named(talks, call, error, cause):
    with pytest.raises(error, match=cause):
        call(talks)


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(("minutes", "requests"), [("30", 2), ("0", 0)])
def test_new_text_through_the_api_requests_a_sync(environment, minutes, requests, request, monkeypatch):
    environment["CASTSEARCH_SYNC_MINUTES"], commands = minutes, []
    monkeypatch.setattr(Background, "request", lambda _, *command: commands.append(command))
    client = request.getfixturevalue("client")

    client.post("/api/v1/uploads?name=a.txt", content="The tide is high.", headers=OWNER).raise_for_status()
    client.patch("/api/v1/segments/1", json={"text": "The tide is low."}, headers=OWNER).raise_for_status()
    client.patch("/api/v1/episodes/1", json={"title": "Tides"}, headers=OWNER).raise_for_status()

    assert commands == [("sync",)] * requests


def test_the_factors_give_the_probabilities_that_search_reports(facade, tmp_path):
    facade.add(write_show(tmp_path / "talks"))
    facade.train(4)
    factors, answer = facade.topic_factors(), facade.search("comet", mode="topic")

    joint = factors.term_given_topic[factors.terms.index("comet")] * factors.topic_prior
    given_query = joint / joint.sum()
    scores = dict(zip(factors.segment_ids, factors.segment_given_topic @ given_query, strict=True))

    assert factors.term_given_topic.sum(axis=0) == pytest.approx(1)
    assert factors.segment_given_topic.sum(axis=0) == pytest.approx(1)
    assert answer.topics[0].probability == pytest.approx(given_query[factors.topic_ids.index(answer.topics[0].id)])
    assert [hit.score for hit in answer.hits] == pytest.approx([scores[hit.segment_id] for hit in answer.hits], 1e-4)


def test_a_visitors_factors_hold_no_private_segment_or_hidden_topic(facade, tmp_path):
    facade.add(write_show(tmp_path / "talks"))
    facade.add(write_show(tmp_path / "diary", episodes=1, first=9), private=True)
    facade.train(4)
    facade.edit_topic(1, hidden=True)

    factors = facade.as_visitor().topic_factors()

    public = [each.segment_id for episode in facade.episodes("talks") for each in facade.segments(episode.id)]
    assert factors.segment_ids == sorted(public) != facade.topic_factors().segment_ids
    assert sorted(factors.topic_ids) == [2, 3, 4]
    facade.train(4, model="lsi")
    with pytest.raises(CastsearchError, match="no probabilities"):
        facade.topic_factors()
