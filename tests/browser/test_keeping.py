"""Kept moments, and the search in another site's frame."""

import csv

from playwright.sync_api import expect

from tests.browser.test_listening import select, until
from tests.conftest import OWNER
from tests.podcasts import vtt


def test_moments_are_kept_and_exported_with_their_sources(page, site, bulletin):
    content = vtt("=SUM(1) is a *petrel*.")
    site.post("/api/v1/uploads?name=Sums.vtt", content=content, headers=OWNER).raise_for_status()
    page.goto(bulletin)
    select(page, "swimmers met")
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_role("button", name="Keep", pressed=True)).to_be_visible()
    page.goto("search?q=petrel&mode=keyword")
    page.get_by_label("Keep this moment").click()
    page.get_by_role("link", name="Kept").click()
    expect(page.locator(".hit")).to_have_count(2)

    files = {}
    for name in ("Markdown", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        files[name] = download.value.path().read_text("utf-8-sig")
    first, second = csv.DictReader(files["CSV"].splitlines())
    assert (first["text"], first["speaker"], first["show"]) == ("swimmers met", "Tomas", "Coast Radio")
    assert first["link"].startswith(f"{site.base_url}{bulletin}?t=9.") and second["text"].startswith("'=SUM")
    assert "> “swimmers met”\n\n— [Tomas, " in files["Markdown"] and first["link"] in files["Markdown"]

    page.get_by_label("Keep this moment").first.click()
    page.reload()
    expect(page.locator(".hit")).to_have_count(1)


def test_a_listed_site_frames_the_search_which_plays_there(open_page, site, framer):
    page = open_page(owner=True)
    page.goto(
        framer.serve("/", f'<iframe src="{site.base_url}embed?show=1" width=500 height=560></iframe>', "text/html")
    )
    frame = page.frame_locator("iframe")
    frame.get_by_label("Search Coast Radio").last.fill("swimmers")
    frame.get_by_role("button", name="Search").click()
    frame.get_by_text("Play segment").first.click()
    until(page.frames[1], "audio.currentTime > 8")

    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Transcript").first.click()
    expect(opened.value.locator("#moment")).to_contain_text("swimmers")
    expect(frame.locator("mark").first).to_have_text("swimmers")
