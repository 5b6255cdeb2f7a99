"""Links, finds and the history land on the very words, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_listening import select
from tests.conftest import OWNER
from tests.radio import episode_id, talk, write_transcript

PHONE = {"viewport": {"width": 390, "height": 720}}
LAST = "So it's the the price of indifference, and it is high."


@pytest.fixture(scope="module")
def lectures(site, tmp_path_factory):
    """The addresses of a timed and an untimed transcript. Each has a paragraph taller than a phone, ending in LAST."""
    turns = talk(["harbour", "theatre"], 7, turns_each=30)
    turns[22] = (*turns[22][:3], f"{turns[0][3]} So it's the tide. {turns[1][3]} {LAST}")
    timed = write_transcript(tmp_path_factory.mktemp("lectures") / "timed.json", turns).read_bytes()
    untimed = "\n\n".join(f"{who}: {text}" for _, _, who, text in turns)
    for name, content in [("Timed lecture.json", timed), ("Plain lecture.txt", untimed)]:
        site.post("/api/v1/uploads", params={"name": name}, content=content, headers=OWNER).raise_for_status()
    return [f"episodes/{episode_id(site, title)}" for title in ("Timed lecture", "Plain lecture")]


def settled(page):
    page.evaluate("async () => { for (let at = 0; at < 12; at++) await new Promise(requestAnimationFrame); }")


def first_line_in_sight(page):
    settled(page)
    return page.evaluate(
        "[...document.querySelectorAll('.line')].findIndex(line => line.getBoundingClientRect().top > 0)"
    )


def copied(page, what):
    page.get_by_role("button", name=f"Copy {what}").click()
    expect(page.locator(f"[data-copy={what}]")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_a_link_to_a_selection_marks_it_and_brings_it_into_view(open_page, lectures):
    page, other = open_page(), open_page(**PHONE)
    for lecture in lectures:
        page.goto(lecture)
        select(page, LAST)
        other.goto(copied(page, "link"))
        settled(other)
        expect(other.locator("mark")).to_have_text(LAST)
        expect(other.locator("mark")).to_be_in_viewport(ratio=1)
        assert copied(other, "quotation").startswith(f"“{LAST}”")

    page.evaluate("getSelection().removeAllRanges()")
    assert copied(page, "quotation").startswith(f"“{page.locator('#moment > p').text_content()}”")


def test_a_find_shows_its_words_counts_truly_and_says_when_it_falls_back(open_page, site, lectures):
    page = open_page(**PHONE)
    page.goto("search?q=indifference&mode=keyword")
    page.get_by_role("link", name="Transcript").first.click()
    expect(page.locator("mark.current")).to_be_in_viewport(ratio=1)

    for hit in site.get("/api/v1/search?q=indifference&mode=keyword").json()["hits"]:  # As feeds and alerts link.
        page.goto(hit["url"])
        settled(page)
        assert page.locator("#moment > p").evaluate("words => words.getBoundingClientRect().bottom") < 720

    page.goto(lectures[0])
    for typed, count in [("it's", 2), ("the", 3), ("high of the price", 2), ("price of indifference", 1)]:
        page.get_by_label("Find in this episode").fill(typed)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        expect(page.locator("[data-tally]")).to_have_text(f"1 of {count}")
        settled(page)
        expect(page.locator("mark.current")).to_be_in_viewport(ratio=1)
        expect(page.get_by_text("is not said here")).to_have_count(int("high" in typed))

    before = first_line_in_sight(page)
    page.get_by_label("Find in this episode").fill("zzyzx")
    page.keyboard.press("Enter")
    expect(page.locator("[data-tally]")).to_have_text("0 matches")
    assert first_line_in_sight(page) == before > 20


def test_back_and_reload_keep_the_place_in_a_transcript(open_page, lectures):
    page = open_page(**PHONE)
    page.goto(f"{lectures[0]}?t=60#moment")
    settled(page)
    page.locator(".line").nth(40).scroll_into_view_if_needed()
    before = first_line_in_sight(page)
    page.reload()
    assert first_line_in_sight(page) == before > 30
    page.get_by_role("link", name="Shows").dispatch_event("click")
    expect(page.locator("h1")).to_have_text("Shows")
    page.go_back()
    expect(page.locator(".transcript")).to_be_visible()
    assert first_line_in_sight(page) == before


def test_the_focus_and_what_was_typed_survive_filters_back_and_a_lost_server(page):
    page.goto("search?q=ferry")
    for _ in range(2):  # The second time, the menu has been renamed.
        menu = page.locator(".menu > summary", has_text=re.compile("Sort|Newest"))
        menu.press("Enter")
        page.get_by_role("link", name="Newest").press("Enter")
        expect(page.locator(".menu:not([open]) > summary", has_text="Newest")).to_be_focused()
    title = page.locator("section[aria-labelledby=found] h3 a").nth(2)
    title.press("Enter")
    expect(page.locator("#moment")).to_be_visible()
    page.go_back()
    expect(title).to_be_focused()

    box = page.get_by_role("combobox", name="Search what was said")
    box.fill("lighth")
    expect(page.get_by_role("option", name="lighthouse")).to_be_visible()
    for key in ("ArrowDown", "Escape"):
        box.press(key)
    expect(box).to_have_value("lighth")

    page.context.set_offline(True)
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    expect(box).to_have_value("lighth")


def test_charts_and_a_topics_filters_work_under_a_finger(open_page):
    page = open_page(**PHONE, has_touch=True)
    page.goto("trends?q=ferry&q=actor&split=true&by=month&from=Feb+2024&show=1&show=2")
    page.get_by_label("Remove actor, in Coast Radio").tap()
    expect(page.locator(".legend line")).to_have_count(3)
    assert "from=Feb+2024" in page.get_by_role("link", name="ferry, in Coast Radio").first.get_attribute("href")
    page.locator(".plot a[href*='from=2024-03-01'][href*=ferry][href*='show=1'] rect").tap()
    page.locator(".tooltip", has_text="hits").tap()
    expect(page).to_have_url(re.compile("search.*from=2024-03-01"))

    page.goto("trends?" + "&".join(f"q=ferry+OR+w{number}" for number in range(12)))
    colours = page.locator(".plot .line").evaluate_all("lines => lines.map(line => getComputedStyle(line).stroke)")
    assert len(set(colours)) == 12

    for word in ("cider", "curtain", "ferry"):
        page.goto(f"topics?q={word}")
        expect(page.locator(".map .query circle")).to_be_in_viewport()

    page.goto("topics/1")
    page.get_by_text("Dates", exact=True).tap()
    page.get_by_label("From").fill("February 2024")
    page.get_by_role("button", name="Apply").tap()
    expect(page.get_by_role("link", name="from February 2024")).to_be_in_viewport()
    expect(page.locator("#top-segments")).to_be_in_viewport()
