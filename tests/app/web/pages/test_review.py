import pytest

from tests.podcasts import item, opml, rss
from tests.reading import notices, problem, read, sign_in, submit, texts
from tests.talks import talk_vtt

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def library(client):
    """With the private show Diary, whose one episode is `draft`."""
    signed_in = sign_in(client)
    upload(signed_in, "draft.vtt", talk_vtt(1), show="Diary", private="true")
    return signed_in


def upload(library, name, content, **typed):
    return submit(library, "/library", "/files", [("files", (name, content))], **typed)


def listed(library, section):
    return texts(read(library.get("/library")), f"//*[@aria-labelledby='{section}']//li")


def test_an_upload_goes_to_the_show_that_is_chosen_from_the_list(library):
    assert "Diary (only you)" in texts(read(library.get("/library")), "//select[@name='into']/option")
    assert (
        notices(upload(library, "b.vtt", talk_vtt(2), into="1"))[1]
        == "b.vtt is episode 2 of Diary. Only you can see it."
    )
    assert "not both" in problem(upload(library, "c.vtt", talk_vtt(3), into="1", show="Other"), 422)


def test_a_held_episode_is_listed_with_its_reason_until_it_is_published(library):
    assert "It is held" in notices(upload(library, "final.vtt", talk_vtt(1, changed=30)))[1]
    (row,) = listed(library, "held")
    assert "Many of its words are those of the private episode “draft”." in row
    assert notices(submit(library, "/library", "/held/2")) == ["Published “final”."]
    assert listed(library, "held") == []


def test_a_removed_feed_episode_is_restored_from_its_page(library, server):
    submit(library, "/library", "/feeds", url=server.serve("/feed", rss(item(1))))
    for episode in (1, 2):
        submit(library, f"/episodes/{episode}", "/remove")
    assert "Its file is gone" in library.get("/library/removed").text
    assert notices(submit(library, "/library/removed", "/removed/2")) == ["The episode is back."]
    assert library.get("/episodes/2").status_code == 200


def test_an_imports_report_and_its_failed_feed_stay_in_the_library(library, server):
    upload(library, "list.opml", opml(server.serve("/feed", rss(item(1))), server.serve("/shut", "", status=403)))
    assert "403" in listed(library, "imports")[0]
    assert "403" in listed(library, "problems")[0] and "Retry" in listed(library, "problems")[0]
