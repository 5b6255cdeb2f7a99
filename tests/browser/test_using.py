import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.conftest import OWNER
from tests.podcasts import item, rss, transcript_link, vtt
from tests.radio import TOKEN, episode_id, topic_on


def test_a_search_is_suggested_made_and_filtered_by_keyboard_alone(page):
    page.goto("about")
    page.keyboard.press("/")
    page.keyboard.type("lighth")
    expect(page.get_by_role("option", name="lighthouse")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    expect(page.locator("mark").first).to_have_text(re.compile("lighthouse", re.IGNORECASE))
    for _ in range(30):
        if page.evaluate("document.activeElement.textContent") == "Speaker":
            break
        page.keyboard.press("Tab")
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"search\?q=lighthouse&speaker=(Mara|Tomas)$"))


def test_back_returns_to_the_same_place_in_a_list(page):
    page.goto("search?q=curtain")
    last = page.locator("section[aria-labelledby=found] h3 a").last
    last.click()
    expect(page.locator("#moment")).to_be_in_viewport()
    page.go_back()
    expect(last).to_be_in_viewport()


def test_a_click_on_a_chart_opens_that_periods_hits(page):
    page.goto("trends?by=month")
    page.get_by_label("Add a search").fill("walrus")
    page.get_by_role("button", name="Draw").click()
    march = page.locator("svg a[href*='from=2024-03-01'][href*=walrus]")
    march.hover()
    expect(page.locator(".tooltip")).to_contain_text("2 hits")
    march.click()
    expect(page.locator("#found")).to_have_text("2 segments")


def test_the_owner_signs_in_adds_a_feed_and_finds_it(page, server):
    page.goto("library")
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not this archive’s token")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Library")
    assert "castsearch_owner" not in page.evaluate("document.cookie")

    address = page.get_by_label("Address of a feed")
    address.fill(server.url("/feed"))
    address.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("404")
    server.serve("/feed", rss(item(1, transcript_link(server.serve("/1.vtt", vtt("A narwhal came by."))))))
    address.press("Enter")  # What was typed is still there.
    expect(page.locator(".notices")).to_contain_text("Added 1 episode")

    page.get_by_label("Search the archive").fill("narwhal")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Tide Tables", exact=True).first).to_be_visible()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()


def test_the_owner_uploads_a_file_and_corrects_it(open_page):
    page = open_page(owner=True)
    page.goto("library")
    file = {"name": "Tape.vtt", "mimeType": "text/vtt", "buffer": vtt("We saw a gannet.").encode()}
    page.get_by_label("Drop transcripts").set_input_files(file)
    page.get_by_role("button", name="Add files").click()
    expect(page.locator(".notices")).to_contain_text("Added 1 episode")
    page.goto("search?q=gannet&mode=keyword")
    page.get_by_role("link", name="Transcript").first.click()
    page.get_by_role("link", name="Correct").click()
    page.get_by_label("The segment’s text").fill("We saw a guillemot.")
    page.get_by_role("button", name="Save correction").click()
    expect(page.locator("#moment > p")).to_have_text("We saw a guillemot.")


@pytest.mark.parametrize("scripts", [True, False], ids=["with JavaScript", "without"])
def test_a_label_given_by_the_owner_shows_in_the_topic_panel(open_page, site, scripts):
    page, label = open_page(owner=True, java_script_enabled=scripts), f"Fruit growing {scripts}"
    page.goto(f"topics/{topic_on(site, 'cider')['id']}")
    page.get_by_label("Label").fill(label)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text(label)
    page.get_by_label("Search the archive").fill("cider")
    page.keyboard.press("Enter")
    expect(page.locator(".top-topics h3").first).to_have_text(label)


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_axe_finds_nothing_serious_and_no_page_scrolls_sideways(open_page, site, bulletin, width, scheme):
    page = open_page(owner=True, viewport={"width": width, "height": 900}, color_scheme=scheme)
    hit = site.get("/api/v1/search?q=swimmers").json()["hits"][0]
    page.goto(bulletin)
    page.keyboard.press("k")
    page.keyboard.press("k")  # The player stays in sight from here on.
    paths = ["", "search?q=walrus+ferry&limit=3", "search?q=ferry&view=compare&limit=2", "search?q=zzyzx", "topics"]
    paths += [f"{bulletin}?t=13&colour=1&q=walrus", "topics/1?limit=2", "trends", "shows", "shows/1", "about", "docs"]
    paths += ["library", "library/topics", f"segments/{hit['segment_id']}/similar", "nowhere"]
    paths += ["follow?q=ferry", "kept", "embed?q=walrus", "sign-in"]
    found = {}
    for path in paths:
        if path == "sign-in":
            page.context.clear_cookies()
        page.goto(path)
        for violation in Axe().run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found[path, violation["id"]] = [node["html"] for node in violation["nodes"][:3]]
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
    assert found == {}


def test_on_a_phone_the_topics_are_a_tap_away_and_a_hits_actions_fit_one_row(open_page):
    page = open_page(viewport={"width": 390, "height": 800})
    page.goto("search?q=swimmers+ferry")
    actions = page.locator(".hit", has_text="Play segment").first.locator(".action")
    assert len({action.bounding_box()["y"] for action in actions.all()}) == 1
    assert actions.last.bounding_box()["width"] > 60  # It has its words.
    page.get_by_role("link", name="Top topics").click()
    expect(page.locator("#top-topics")).to_be_in_viewport()


def test_colouring_the_words_keeps_the_place_in_a_find(page, site):
    page.goto(f"episodes/{episode_id(site, '2024-01-05')}?q=ferry")
    page.get_by_label("Next match").click()
    page.get_by_role("switch").click()
    expect(page.get_by_role("switch")).to_be_checked()
    expect(page.locator("[data-tally]")).to_contain_text("2 of")


@pytest.mark.parametrize("arrival", ["loaded", "followed"])
def test_back_shows_nothing_private_after_signing_out(open_page, site, arrival):
    words = f"The password is swordfish, {arrival}."
    upload = {"name": f"{arrival}.vtt", "show": f"Diary {arrival}", "private": True}
    site.post("/api/v1/uploads", params=upload, content=vtt(words), headers=OWNER).raise_for_status()
    page = open_page(owner=True)
    page.goto(f"search?q=swordfish+{arrival}&mode=keyword")
    link = page.locator("main a[href*='/episodes/']").first
    page.goto(link.get_attribute("href")) if arrival == "loaded" else link.click()
    expect(page.locator(".transcript")).to_contain_text(words)

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    for place in ("/episodes/", "/search"):
        page.go_back()
        expect(page).to_have_url(re.compile(place))
        expect(page.get_by_role("link", name="Sign in")).to_be_visible()
        assert "password" not in page.content()
