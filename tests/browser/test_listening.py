import re

import pytest
from playwright.sync_api import expect

from tests.conftest import OWNER
from tests.podcasts import item, rss, transcript_link, vtt
from tests.radio import BULLETIN_TURNS, episode_id, talk, write_transcript


def audio(page, expression):
    return page.evaluate(f"(audio => {expression})(document.querySelector('audio'))")


def until(page, condition):
    """Playwright's own wait evaluates a string in the page, which the Content-Security-Policy forbids."""
    page.evaluate(
        f"""() => new Promise((resolve, reject) => {{
            const audio = document.querySelector('audio');
            setInterval(() => ({condition}) && resolve(), 20);
            setTimeout(() => reject(new Error('Still waiting, at ' + audio.currentTime)), 20000);
        }})"""
    )


def began_at(page, second):
    """The event comes a moment after the sound begins."""
    return -0.05 < page.evaluate("heard.playing[0]") - second < 0.5


def select(page, words):
    """Select words of the transcript, and return where the first is on the screen."""
    return page.evaluate(
        """words => {
            const lines = [...document.querySelectorAll('.line > p')];
            const node = lines.find(line => line.textContent.includes(words)).firstChild;
            const at = node.data.indexOf(words);
            node.parentNode.scrollIntoView({block: 'center'});
            getSelection().setBaseAndExtent(node, at, node, at + words.length);
            const {left, top, height} = getSelection().getRangeAt(0).getBoundingClientRect();
            return [left + 8, top + height / 2];
        }""",
        words,
    )


def test_play_segment_starts_just_before_the_match_and_stops_at_the_segments_end(page, site):
    page.goto("")
    page.get_by_role("combobox", name="Search what was said").fill("swimmers")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"/radio/search\?q=swimmers$"))
    page.locator("li", has=page.locator("mark", has_text="swimmers")).get_by_text("Play segment").first.click()
    expect(page.get_by_label("Player", exact=True)).to_contain_text("End of the segment")
    match_time = site.get("/api/v1/search?q=swimmers").json()["hits"][0]["match_time"]
    assert began_at(page, match_time - 2)
    assert audio(page, "audio.paused && audio.currentTime") == pytest.approx(12, abs=0.4)
    page.keyboard.press("k")
    until(page, "audio.currentTime > 12.6")


def test_play_file_goes_on_past_the_segment_and_from_page_to_page(page):
    page.goto("search?q=met&mode=keyword")
    page.get_by_text("Play file").first.click()
    page.get_by_label("Speed").select_option("2")
    for section in ("Topics", "Shows"):
        page.get_by_role("navigation").get_by_text(section).click()
        expect(page.locator("h1")).to_have_text(section)
    page.go_back()
    expect(page).to_have_title("Topics · Castsearch")
    until(page, "audio.currentTime > 12.5")
    assert page.evaluate("heard.pause") == [] and audio(page, "[audio.paused, audio.playbackRate]") == [False, 2]


def test_a_click_on_a_word_seeks_to_it_and_the_transcript_follows(page, site, bulletin):
    page.goto(bulletin)
    place = select(page, "let it pass")
    page.evaluate("getSelection().removeAllRanges()")
    page.mouse.click(*place)
    expect(page.locator(".speaking")).to_contain_text("asleep on the pier")
    said_at = site.get('/api/v1/search?q="let it pass"').json()["hits"][0]["match_time"]
    assert began_at(page, said_at)
    assert float(re.search(r"t=([\d.]+)", page.url)[1]) == pytest.approx(said_at, abs=0.05)
    until(page, "[...CSS.highlights.get('spoken')][0].startContainer.data.startsWith('It was last')")


def test_the_keyboard_plays_skips_seeks_and_changes_speed(page, bulletin):
    page.goto(f"{bulletin}?t=6")
    page.keyboard.press("k")
    until(page, "audio.currentTime > 6.1")
    page.keyboard.press("Space")
    paused_at = audio(page, "audio.paused && audio.currentTime")
    page.keyboard.press("l")
    page.keyboard.press(">")
    page.get_by_label("Position").press("ArrowLeft")
    assert audio(page, "[audio.currentTime, audio.playbackRate]") == pytest.approx([paused_at + 10, 1.25], abs=0.01)
    page.keyboard.press("/")
    page.keyboard.type("kjl")
    assert audio(page, "audio.paused")
    expect(page.get_by_label("Search the archive")).to_have_value("kjl")


def test_the_player_heeds_keys_after_clicks_and_keeps_a_segments_end_over_a_reload(open_page, bulletin):
    page = open_page(viewport={"width": 390, "height": 720})
    page.goto(f"{bulletin}?t=12")
    page.get_by_text("Play segment").click()
    page.get_by_label("Speed").focus()
    page.keyboard.press("k")
    assert audio(page, "audio.paused")
    page.get_by_label("Back 15 seconds").click()
    page.keyboard.press("Space")
    until(page, "!audio.paused && audio.currentTime > 0.2")

    page.mouse.wheel(0, 20)
    follow, tools = (page.locator(each) for each in ("[data-follow]", ".tools"))
    expect(follow).to_be_visible()
    assert follow.bounding_box()["y"] + follow.bounding_box()["height"] < tools.bounding_box()["y"] + 40
    page.reload()
    expect(page.get_by_label("Player", exact=True)).to_contain_text("Segment, until 0:20")


def test_colouring_the_words_keeps_the_focus_the_moment_and_the_sound(page, bulletin):
    page.goto(bulletin)
    page.get_by_role("link", name="0:12", exact=True).click()
    page.get_by_role("switch").press("Space")
    expect(page.locator("#moment > p > span").first).to_have_text("ferry")
    expect(page.get_by_role("switch", checked=True)).to_be_focused()
    assert page.evaluate("heard.pause") == [] and not audio(page, "audio.paused")


def test_a_copied_link_opens_at_its_moment_and_plays_from_it(page, open_page, bulletin):
    page.goto(bulletin)
    page.get_by_role("link", name="0:20", exact=True).click()
    page.get_by_text("Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    other = open_page(viewport={"width": 390, "height": 500})
    other.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(other.locator("#moment > p")).to_have_text(BULLETIN_TURNS[3][3])
    expect(other.locator("#moment > p")).to_be_in_viewport()
    other.get_by_text("Play from here").click()
    until(other, "audio.currentTime > 20.2")
    assert began_at(other, 20)


def test_a_selection_is_copied_with_its_source_and_cut_as_a_clip(page, site, bulletin):
    page.goto(bulletin)
    select(page, "swimmers met")
    page.get_by_text("Copy quotation").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    words, source, link = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert words == "“swimmers met”"
    assert re.fullmatch("— Tomas, .*Noon bulletin, Coast Radio, 9 Mar 2024, at 0:09", source)
    assert link.startswith(f"{site.base_url}{bulletin}?t=9.")
    with page.expect_download() as clip, page.expect_request(re.compile(r"clip\?start=9\.\d+&end=11\.\d+$")):
        page.get_by_role("link", name="Clip").click()
    assert clip.value.path().stat().st_size > 1000 and clip.value.suggested_filename.endswith("s.mp3")
    page.get_by_role("link", name="Clip").evaluate("link => link.search = '?start=0&end=601'")
    page.get_by_role("link", name="Clip").dispatch_event("click")
    expect(page.get_by_role("alert")).to_contain_text("at most 600 seconds")

    page.goto(link)
    page.get_by_text("Play segment").click()
    expect(page.get_by_label("Player", exact=True)).to_contain_text("End of the segment")
    assert began_at(page, float(re.search(r"t=([\d.]+)", link)[1])) and audio(page, "audio.currentTime") < 11.8


def test_audio_that_fails_to_load_says_so(page, site, server):
    words = server.serve("/1.vtt", vtt("A cormorant."))
    feed = server.serve("/feed", rss(item(1, transcript_link(words), audio=server.url("/gone.mp3")), title="Birds"))
    site.post("/api/v1/feeds", json={"url": feed}, headers=OWNER).raise_for_status()
    page.goto("search?q=cormorant")
    page.get_by_text("Play segment").first.click()
    expect(page.get_by_label("Player", exact=True)).to_contain_text("could not be loaded from its publisher")
    assert [request.headers["Referer"] for request in server.requests_for("/gone.mp3")][:1] == [None]


def test_a_five_hour_episode_opens_at_a_late_moment_and_find_steps_through_it(page, site, tmp_path):
    turns = talk(["harbour", "theatre"], 5, turns_each=300)
    for at in (10, 590):
        turns[at] = (*turns[at][:3], "Here comes a puffin.")
    data = write_transcript(tmp_path / "long.json", turns).read_bytes()
    site.post("/api/v1/uploads?name=Marathon.json", content=data, headers=OWNER).raise_for_status()
    page.goto(f"episodes/{episode_id(site, 'Marathon')}?t=4:30:00")
    expect(page.locator("#moment > a", has_text="4:30:00")).to_be_in_viewport()
    page.keyboard.press("f")
    page.keyboard.type("puffin\n")
    expect(page.locator("[data-tally]")).to_have_text("1 of 2")
    page.keyboard.press("Enter")
    expect(page.locator("[data-tally]")).to_have_text("2 of 2")
    page.evaluate("async () => { for (let at = 0; at < 6; at++) await new Promise(requestAnimationFrame); }")
    expect(page.locator("mark").last).to_be_in_viewport()  # Still, now that the lines around it are drawn.
    page.keyboard.press("ArrowRight")
    before = page.evaluate("scrollY")
    page.keyboard.type("s")
    assert page.evaluate("scrollY") == before
    page.reload()
    expect(page.locator("[data-tally]")).to_have_text("2 of 2")
