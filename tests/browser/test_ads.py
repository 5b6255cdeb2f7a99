import pytest
from playwright.sync_api import expect

from tests.browser.test_listening import audio, select, until
from tests.conftest import OWNER


@pytest.fixture
def marked(site, bulletin):
    """The bulletin's second turn is an ad, for one test."""

    def mark(start, end, is_ad):
        body = {"start": start, "end": end, "is_ad": is_ad}
        site.post(f"/api/v1/{bulletin}/ads", json=body, headers=OWNER).raise_for_status()

    mark(6, 12, True)
    yield bulletin
    mark(0, 30, False)


def test_an_ad_is_folded_and_the_player_skips_it_when_asked(page, marked):
    page.goto(marked)
    expect(page.locator(".line > p", has_text="surprised swimmers")).to_be_hidden()
    page.locator("summary", has_text="0:06–0:12").click()
    page.locator("details.ad .line > a").click()

    page.get_by_role("button", name="Skip sponsor").click()

    assert audio(page, "audio.currentTime") >= 12
    expect(page.get_by_role("button", name="Skip sponsor")).to_be_hidden()


def test_a_listener_may_have_ads_skipped_unasked(page, marked):
    page.goto(f"{marked}?t=4.5")
    page.get_by_label("Skip them when playing").check()
    page.get_by_text("Play from here").click()

    until(page, "audio.currentTime > 12.2")

    assert audio(page, "[audio.played.length, audio.played.end(0) < 9]") == [2, True]


def test_the_owner_marks_a_selection_and_unmarks_a_fold(open_page, site, marked):
    def ads():
        return [(ad["start"], ad["end"]) for ad in site.get(f"/api/v1/{marked}").json()["ads"]]

    page = open_page(owner=True)
    page.goto(f"{marked}?t=7")
    page.get_by_role("button", name="Not an ad").click()
    expect(page.locator("details.ad")).to_have_count(0)

    select(page, "captain dropped anchor by the lighthouse")
    expect(page.locator("#moment")).to_contain_text("ferry captain")
    page.get_by_role("button", name="Mark as ad").click()

    expect(page.locator("details.ad")).to_have_count(1)
    assert ads() == [(12, 20)]
