import pytest

from castsearch.store import episodes
from tests.conftest import OWNER
from tests.radio import BULLETIN, BULLETIN_TURNS, SUBJECTS, episode_id, topic_on
from tests.reading import having, link, notices, problem, read, submit, texts

MOMENT = "//*[@id='moment']"


@pytest.mark.parametrize(("t", "turn"), [("0", 0), ("6", 1), ("11.99", 1), ("0:12", 2), ("0m21s", 3), ("1:00:00", 3)])
def test_a_link_to_a_time_marks_the_segment_that_is_being_said(visitor, t, turn):
    page = read(visitor.get(f"/episodes/{episode_id(visitor, BULLETIN)}?t={t}"))
    assert texts(page, f"{MOMENT}/p") == [BULLETIN_TURNS[turn][3]]
    assert link(page, "Play segment").endswith("#t={:.1f},{:.1f}".format(*BULLETIN_TURNS[turn]))
    assert visitor.get(link(page, "Clip")).headers["content-type"] == "audio/mpeg"


@pytest.mark.parametrize("t", ["soon", "-1", "nan", "1e999"])
def test_a_time_that_is_none_is_explained(visitor, t):
    assert "is not a time" in problem(visitor.get(f"/episodes/1?t={t}"), 422)


def test_an_untimed_transcript_is_linked_by_word_and_offers_no_subtitles(client):
    text = "Ines: The first turn is short.\n\nRavi: The second mentions a walrus.\n\nInes: The third ends it."
    client.post("/api/v1/uploads?name=talk.txt", content=text, headers=OWNER)
    page = read(client.get(link(read(client.get("/search?q=walrus")), "Transcript")))
    assert texts(page, f"{MOMENT}/*[self::b or self::p]") == ["Ravi", "The second mentions a walrus."]
    assert texts(page, "//header//a[@download]") == ["Plain text", "Podcasting 2.0 JSON"]


@pytest.mark.parametrize(
    ("q", "marked"),
    [
        ("walruses", ["walrus", "walrus"]),
        ("the walrus", ["the walrus"]),
        ("walrus ferry", ["walrus", "ferry", "walrus"]),
        ("lighth", ["lighthouse"]),
        ('"ferry walrus"', []),
    ],
)
def test_find_takes_the_phrase_or_else_the_words_or_else_a_beginning(visitor, q, marked):
    assert texts(read(visitor.get(f"/episodes/{episode_id(visitor, BULLETIN)}", params={"q": q})), "//mark") == marked


def test_find_steps_through_its_matches_and_wraps_around(visitor):
    address, seen = f"/episodes/{episode_id(visitor, BULLETIN)}?q=walrus", []
    for _ in range(3):
        page = read(visitor.get(address))
        seen.append((*texts(page, "//*[@data-tally]"), *page.xpath(f"{MOMENT}/@data-start")))
        (address,) = page.xpath("//a[@aria-label='Next match']/@href")
    assert seen == [("1 of 2", "6.0"), ("2 of 2", "20.0"), ("1 of 2", "6.0")]


def test_the_timeline_and_the_words_take_the_colours_of_their_topics(visitor):
    plain = read(visitor.get(f"/episodes/{episode_id(visitor, '2024-01-05')}"))
    assert not plain.xpath("//*[@data-id]/p/span")
    page = read(visitor.get(plain.xpath("//a[@role='switch']/@href")[0]))
    stretches = page.xpath(f"//*[{having('timeline')}]/svg/a")
    assert [stretch.xpath("rect/@x")[0] for stretch in stretches] == ["0.0%", "50.0%"]
    for stretch, subject in zip(stretches, ("harbour", "orchard"), strict=True):
        colour = stretch.get("class")
        assert texts(page, f"//aside//li[@class='{colour}']") == [topic_on(visitor, subject)["label"]]
        words = {word.lower() for word in texts(page, f"//*[@data-id]/p/span[@class='{colour}']")}
        assert words == set(SUBJECTS[subject].split())


def test_chapters_are_listed_and_head_their_segments(visitor):
    path = f"/episodes/{episode_id(visitor, '2024-01-05')}"
    chapters, page = visitor.get(f"/api/v1{path}").json()["chapters"], read(visitor.get(path))
    assert chapters
    assert texts(page, f"//*[{having('chapters')}]//span[2]") == [each["title"] for each in chapters]
    headed = page.xpath(f"//*[{having('transcript')}]/h2/following-sibling::div[1]/@data-start")
    assert list(map(float, headed)) == [each["start"] for each in chapters]


def test_the_owner_corrects_a_segment_renames_a_speaker_and_removes_the_episode(owner):
    path = f"/episodes/{episode_id(owner, BULLETIN)}"
    corrected = submit(owner, link(read(owner.get(f"{path}?t=7")), "Correct"), "/correct", text="They met a narwhal.")
    assert texts(read(corrected), f"{MOMENT}/p") == ["They met a narwhal."]
    renamed = submit(owner, path, "/speakers", old="Tomas", new="Tomas Reyl")
    assert notices(renamed) == ["Tomas is now Tomas Reyl, in 2 segments."]
    assert [hit["speaker"] for hit in owner.get("/api/v1/search?q=narwhal&mode=keyword").json()["hits"]] == [
        "Tomas Reyl"
    ]
    assert submit(owner, path, "/remove").url.path.startswith("/shows/")
    assert owner.get(path).status_code == 404


def test_an_edit_changes_only_the_fields_that_the_owner_changed(owner):
    bulletin = episode_id(owner, BULLETIN)
    page = read(submit(owner, f"/episodes/{bulletin}", "/edit", title="The walrus", private="on"))
    assert texts(page, "//h1") == ["The walrus"]
    submit(owner, f"/episodes/{bulletin}", "/edit", private=None)
    with owner.app.state.site.archive.runtime.archive.database.read() as connection:
        stored = episodes.get(connection, bulletin)
    assert (stored.edited, stored.private) == (["private", "title"], False)
    assert "is not a date" in problem(submit(owner, f"/episodes/{bulletin}", "/edit", published="Tuesday"), 422)


def test_a_link_keeps_its_match_among_several_in_one_segment(visitor):
    page = read(visitor.get(f"/episodes/{episode_id(visitor, '2024-01-05')}?q=ferry&t=0&match=3"))
    coloured = read(visitor.get(page.xpath("//a[@role='switch']/@href")[0]))
    assert texts(coloured, "//*[@data-tally]")[0].startswith("3 of ")
