import json
import random

import pytest

from castsearch.store import episodes
from castsearch_ingest.errors import BadInput, CastsearchError, NotFound
from tests.conftest import OWNER
from tests.reading import read, sign_in, submit, texts
from tests.subjects import FOUR, turn, write_episode

on_sqlite = pytest.mark.only_on("sqlite")


def magazine():
    rng = random.Random(0)
    return [turn(subject, rng) for subject in FOUR[:3] for _ in range(10)]


@pytest.fixture
def synced(facade, tmp_path):
    """Three chapters of five minutes each."""

    def sync(lines):
        write_episode(tmp_path / "Magazine/first.json", lines)
        facade.add(tmp_path / "Magazine")
        facade.sync()

    sync(magazine())
    return sync


def outline(facade):
    return [(each.start, each.title) for each in facade.chapters(1)]


def said_from(facade, chapter):
    return facade.segment(chapter.segment_id).text[chapter.text_offset :]


def test_the_owner_renames_moves_adds_and_deletes_and_a_new_transcript_keeps_it_all(synced, facade):
    facade.edit_chapter(1, 1, title="Boats")
    facade.edit_chapter(1, 2, title="Bread", start=330)
    facade.delete_chapter(1, 3)
    facade.add_chapter(1, "Knots", 121)
    assert outline(facade) == [(0, "Boats"), (120, "Knots"), (330, "Bread")]

    synced(["A word before we begin.", *magazine()])

    assert outline(facade) == [(0, "Boats"), (150, "Knots"), (360, "Bread")]
    assert all(each.gist and each.gist.start >= each.start and each.origin == "owner" for each in facade.chapters(1))
    facade.reset_chapters(1)
    assert [each.origin for each in facade.chapters(1)] == ["automatic"] * 3


@on_sqlite
def test_a_chapter_starts_at_the_nearest_sentence_and_its_heading_stands_there(synced, facade, client):
    facade.add_chapter(1, "Knots", 135)
    chapter = facade.chapters(1)[1]
    before = facade.segment(chapter.segment_id).text[: chapter.text_offset]
    assert before.endswith(". ") and chapter.start == pytest.approx(135, abs=2)
    client.refresh()

    page = read(client.get("/episodes/1"))

    assert texts(page, "//h2[.='Knots']/following::div[contains(@class, 'line')][1]/p") == [said_from(facade, chapter)]
    assert texts(page, "//h2[.='Knots']/preceding::div[contains(@class, 'line')][1]/p") == [before.strip()]


@on_sqlite
def test_editing_a_publishers_chapters_keeps_their_times_and_outlasts_the_feed(synced, facade, archive):
    def publish(*titles):
        with archive.database.write() as connection:
            given = [{"start": 100_500 * at, "title": title} for at, title in enumerate(titles)]
            episodes.update(connection, 1, publisher_chapters=given)

    publish("One", "Two")
    facade.edit_chapter(1, 2, title="Second")
    publish("Other")

    assert outline(facade) == [(0, "One"), (100.5, "Second")]
    facade.reset_chapters(1)
    assert outline(facade) == [(0, "Other")]


@on_sqlite
def test_an_untimed_transcript_is_edited_by_word(facade, castsearch, tmp_path):
    (tmp_path / "notes.txt").write_text("We sailed at dawn. The wind rose at noon. We were home by dark.")
    facade.add(tmp_path / "notes.txt")

    assert "word 4  Wind" in castsearch("chapters", 1, "--add", "w5", "Wind").stdout
    assert "no times" in castsearch("chapters", 1, "--add", "0:05", "Late", status=2).stderr


@on_sqlite
def test_a_bad_edit_is_refused_and_changes_nothing(synced, facade):
    for error, words, edit in [
        (BadInput, "starts there already", lambda: facade.add_chapter(1, "Twin", 300)),
        (BadInput, "starts there already", lambda: facade.edit_chapter(1, 2, title="Moved", start=0)),
        (BadInput, "between 0:00 and 14:59", lambda: facade.add_chapter(1, "Late", 5_000)),
        (BadInput, "between", lambda: facade.add_chapter(1, "Never", float("nan"))),
        (BadInput, "no word", lambda: facade.add_chapter(1, "Late", word_offset=10**6)),
        (BadInput, "either", lambda: facade.add_chapter(1, "Where")),
        (BadInput, "from 1 to 200", lambda: facade.edit_chapter(1, 1, title=" ")),
        (NotFound, "has 3", lambda: facade.delete_chapter(1, 4)),
        (CastsearchError, "owner", lambda: facade.as_visitor().delete_chapter(1, 1)),
    ]:
        with pytest.raises(error, match=words):
            edit()
    assert [each.origin for each in facade.chapters(1)] == ["automatic"] * 3


@on_sqlite
def test_the_api_and_the_command_edit_the_same_chapters(synced, client, castsearch):
    path = "/api/v1/episodes/1/chapters"
    assert len(client.post(path, json={"title": "Knots", "start": 120}, headers=OWNER).json()) == 4
    assert client.patch(f"{path}/1", json={"title": "Boats"}, headers=OWNER).json()[0]["title"] == "Boats"
    assert client.delete(f"{path}/4", headers=OWNER).status_code == 204
    castsearch("chapters", 1, "--move", 3, "6:00")

    exported = json.loads(castsearch("chapters", 1, "--rename", 3, "Bread", "--json").stdout)

    assert [tuple(each.values()) for each in exported["chapters"]] == [(0, "Boats"), (120, "Knots"), (360, "Bread")]
    assert "one edit" in castsearch("chapters", 1, "--delete", 1, "--reset", status=2).stderr
    client.delete(path, headers=OWNER)
    assert [each["startTime"] for each in client.get(path).json()["chapters"]] == [0, 300, 600]


@on_sqlite
def test_the_owners_page_edits_chapters_and_refuses_a_form_that_is_out_of_date(synced, client, facade):
    page = "/library/episodes/1/chapters"
    submit(sign_in(client), page, "/1/chapters", title="Knots", start="2:15")
    start = facade.chapters(1)[1].start
    submit(client, page, "/2/edit", title="Ropes")
    submit(client, page, "/4/delete")
    assert outline(facade)[1] == (start, "Ropes") and len(outline(facade)) == 3

    (form,) = read(client.get(page)).xpath("//form[@id='delete-2']")
    facade.delete_chapter(1, 1)
    client.post(form.action, data=dict(form.fields))

    assert len(outline(facade)) == 2


@on_sqlite
def test_the_page_opens_with_the_description_and_sentences_that_are_said(synced, facade, archive, client, castsearch):
    with archive.database.write() as connection:
        episodes.update(connection, 1, description="Three subjects.", audio_url="https://example.org/1.mp3")
    client.refresh()
    summary, page = facade.summary(1), read(client.get("/episodes/1"))

    assert len(summary) == 3 and all(each.text in facade.segment(each.segment_id).text for each in summary)
    assert [each.start // 300 for each in summary] == [0, 1, 2]
    assert texts(page, "//div[@class='overview']//p[@dir]") == ["Three subjects.", *(each.text for each in summary)]
    plays = page.xpath("//ul[@class='summary']//a[@data-play]/@href")
    assert plays == [f"https://example.org/1.mp3#t={each.start},{each.end}" for each in summary]
    assert texts(page, "//p[@class='gist']") == [each.gist.text for each in facade.chapters(1)]
    assert summary[0].text in castsearch("summary", 1).stdout


@on_sqlite
def test_a_sentence_that_is_corrected_or_marked_as_an_ad_leaves_the_summary_at_once(synced, facade):
    first, second, third = facade.summary(1)

    facade.correct_segment(first.segment_id, "That was withdrawn.")
    facade.mark_ad(1, second.start, second.end)

    assert facade.summary(1) == [third]
    facade.sync()
    assert len(facade.summary(1)) == 3


@on_sqlite
def test_an_ad_makes_no_chapter_title_gist_or_summary(synced, facade):
    facade.mark_ad(1, 300, 600)
    facade.sync()

    episode = facade.episode(1)
    assert [each.start for each in episode.chapters] == [0, 600]
    quotes = [*episode.summary, *(each.gist for each in episode.chapters)]
    assert len(quotes) == 5 and not [each for each in quotes if 300 <= each.start < 600]


@on_sqlite
def test_an_episode_that_is_all_ad_has_no_outline_and_does_not_wait_for_one(synced, facade):
    facade.mark_ad(1, 0, 900)
    facade.sync()

    assert facade.chapters(1) == facade.summary(1) == facade.status().pending == []


@on_sqlite
@pytest.mark.parametrize("is_moved", [False, True])
def test_an_automatic_title_loses_a_word_that_is_corrected_away(synced, facade, is_moved):
    if is_moved:
        facade.edit_chapter(1, 2, start=305)
    first, second, third = facade.chapters(1)
    facade.correct_segment(1, f"{facade.segment(1).text} Quite so.")
    assert outline(facade) == [(each.start, each.title) for each in (first, second, third)]
    word = max(second.title.lower().split(), key=len)

    facade.correct_spelling(word, "[withheld]")

    for _ in range(2):
        chapters = facade.as_visitor().chapters(1)
        assert [chapters[0].title, chapters[2].title] == [first.title, third.title]
        assert chapters[1].title and word not in repr([chapters, facade.summary(1)]).lower()
        facade.sync()
