import json

import pytest

from castsearch import BadInput, CastsearchError
from tests.ads import INTRO, OUTRO, READ, chat, said
from tests.conftest import OWNER
from tests.subjects import FOUR, conversation, write_episode

MIXED = f"Yeah, I think that was it. {READ} Okay, so I guess you were saying something about the boat?"


@pytest.fixture
def show(tmp_path):
    write_episode(tmp_path / "show" / "one.json", [*chat(1), MIXED, *chat(2)])
    return tmp_path / "show"


def synced(facade, *paths, **options):
    facade.add(*paths, **options)
    facade.sync()


def test_the_api_gives_a_reads_times_within_its_cue(show, facade, client):
    synced(facade, show)

    (ad,) = client.get("/api/v1/episodes/1").json()["ads"]

    assert 240 < ad["start"] < 245 < 260 < ad["end"] < 269
    assert said(facade, 1) == [("sponsor", READ)]
    assert facade.status().pending == []


@pytest.mark.only_on("sqlite")
def test_an_earlier_episode_learns_its_intro_from_later_ones(tmp_path, facade):
    for number in range(3):
        assert not number or facade.episode(1).intro_and_outro == []
        write_episode(tmp_path / "show" / f"{number}.json", [INTRO, *chat(number, 20), OUTRO])
        synced(facade, tmp_path / "show")

    assert said(facade, 1) == [("intro", INTRO), ("outro", OUTRO)]
    assert facade.episode(1).ads == []


def test_private_episodes_bear_on_nothing_that_a_visitor_sees(tmp_path, facade):
    for number in range(4):
        write_episode(tmp_path / "show" / f"{number}.json", [INTRO, *chat(number, 20), OUTRO])
    facade.add(tmp_path / "show")
    for episode_id in (2, 3, 4):
        facade.edit_episode(episode_id, private=True)
    facade.sync()
    assert (facade.as_visitor().episode(1).intro_and_outro, len(facade.episode(2).intro_and_outro)) == ([], 2)

    facade.edit_episode(2, private=False)

    assert facade.as_visitor().episode(2).intro_and_outro == []


def test_the_owners_marks_outlast_a_sync_and_a_transcript_that_is_cut_anew(show, facade, client):
    synced(facade, show)
    (ad,), marked = facade.episode(1).ads, [("sponsor", chat(1)[2])]

    for mark in ({"start": ad.start, "end": ad.end, "is_ad": False}, {"start": 59.5, "end": 89}):
        assert client.post("/api/v1/episodes/1/ads", json=mark).status_code == 401
        assert client.post("/api/v1/episodes/1/ads", json=mark, headers=OWNER).status_code == 200
    assert said(facade, 1) == marked
    facade.sync()
    assert said(facade, 1) == marked

    file = json.loads((show / "one.json").read_text())
    file["segments"][0]["body"] += " And some more words were said here." * 5
    (show / "one.json").write_text(json.dumps(file))
    facade.sync()
    assert "some more words" in facade.segments(1)[0].text
    assert said(facade, 1) == marked


@pytest.mark.only_on("sqlite")
def test_an_untimed_transcript_is_marked_by_words(tmp_path, facade):
    (tmp_path / "talk.txt").write_text("The tide is high. Buy our fine boats. The tide is low.")
    facade.add(tmp_path / "talk.txt")

    with pytest.raises(BadInput, match="no times"):
        facade.mark_ad(1, 4, 8)
    facade.mark_ad(1, 4, 8, unit="words")

    assert said(facade, 1) == [("sponsor", "Buy our fine boats.")]
    assert [(ad.start, ad.start_word, ad.end_word) for ad in facade.episode(1).ads] == [(None, 4, 8)]


@pytest.mark.parametrize(("start", "end"), [(9, 3), (-1, 5), (9_000, 9_100), (0, float("inf")), (float("nan"), 5)])
@pytest.mark.only_on("sqlite")
def test_a_stretch_that_holds_nothing_is_refused(show, facade, start, end):
    facade.add(show)

    with pytest.raises(BadInput, match="stretch"):
        facade.mark_ad(1, start, end)
    with pytest.raises(CastsearchError, match="owner"):
        facade.as_visitor().mark_ad(1, 0, 30)


@pytest.mark.only_on("sqlite")
def test_a_correction_keeps_a_read_in_its_place(show, facade):
    synced(facade, show)

    facade.correct_segment(facade.segments(1)[8].segment_id, MIXED.replace("Yeah,", "Oh yes,"))

    assert said(facade, 1) == [("sponsor", READ)]


def test_ads_teach_no_topic_and_a_mark_reaches_the_topics_at_the_next_sync(tmp_path, facade):
    for number, subject in enumerate(FOUR * 3):
        turns = conversation(subject, number)
        write_episode(tmp_path / "show" / f"{number:02}.json", [*turns[:8], READ, *turns[8:]])
    facade.add(tmp_path / "show")
    facade.train(topics=4)
    assert "zephyrine" not in facade.topic_factors().terms

    def has_topic(position):
        factors = facade.topic_factors()
        return factors.segment_given_topic[[factors.segment_ids.index(facade.segments(1)[position].segment_id)]].nnz > 0

    assert (has_topic(0), has_topic(8)) == (True, False)
    facade.mark_ad(1, 0, 29)
    facade.sync()
    assert not has_topic(0)
