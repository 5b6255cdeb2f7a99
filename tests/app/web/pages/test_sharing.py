import re

import lxml.etree
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castsearch import BadInput
from castsearch.settings import read_settings
from castsearch.web.pages import sharing
from castsearch.web.rendering.branding import Branding, contrast
from tests.conftest import OWNER
from tests.radio import BULLETIN, episode_id
from tests.reading import AS_BROWSER, link, read, sign_in, texts

HOST = "https://show.example"


def framers(response):
    return response.headers["content-security-policy"].partition("frame-ancestors ")[2]


def locations(response):
    return lxml.etree.fromstring(response.content).xpath("//*[local-name() = 'loc']/text()")


def graph(page):
    return {each.get("property")[3:]: each.get("content") for each in page.xpath("//meta[@property]")}


def test_the_site_takes_the_owners_name_logo_and_colour(open_station, tmp_path):
    (logo := tmp_path / "Logo.PNG").write_bytes(b"a picture")
    own = {"SITE_NAME": "Tide <&> Time", "SITE_LOGO": str(logo), "ACCENT_COLOUR": "#B41"}
    client = open_station(**{f"CASTSEARCH_{name}": value for name, value in own.items()})
    page = read(client.get("/shows"))

    assert texts(page, "//title | //*[@class='brand']") == ["Shows · Tide <&> Time", "Tide <&> Time"]
    picture = client.get(graph(page)["image"])
    assert (picture.content, picture.headers["content-type"]) == (b"a picture", "image/png")
    assert "--accent: light-dark(#" in client.get(page.xpath("//link[@rel='stylesheet']/@href")[1]).text
    assert "Tide &lt;&amp;&gt; Time" in client.get("/search.atom?q=walrus").text


@settings(derandomize=True, deadline=None)
@given(st.binary(min_size=3, max_size=3))
def test_any_accent_can_be_read_in_both_themes(colour):
    (sheet,) = Branding.of(read_settings({"CASTSEARCH_ACCENT_COLOUR": colour.hex()})).files.values()
    for accent, paper in zip(re.findall(r"#(\w{6})", sheet.decode()), ("f1efe9", "262a29"), strict=True):
        assert contrast(*([each / 255 for each in bytes.fromhex(text)] for text in (accent, paper))) >= 4.5


@pytest.mark.parametrize(
    ("name", "value"),
    [("ACCENT_COLOUR", "red;}"), ("SITE_LOGO", "/no/logo.png"), ("EMBED_ORIGINS", f"{HOST};script-src")],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(BadInput, match=name):
        Branding.of(read_settings({f"CASTSEARCH_{name}": value}))


def test_only_the_embed_may_be_framed_and_it_knows_no_owner(open_station, visitor):
    client = sign_in(open_station(CASTSEARCH_EMBED_ORIGINS=f"{HOST}/, https://*.example.org"))
    snippet = texts(read(client.get("/shows/2")), "//code[contains(., 'iframe')]")[0]
    assert 'src="http://localhost/embed?show=2"' in snippet
    assert len(read(client.get("/embed?q=walrus")).xpath("//mark")) == 2
    assert not read(client.get("/embed?q=walrus&show=2")).xpath("//mark")

    client.patch("/api/v1/shows/1", json={"private": True}, headers=OWNER).raise_for_status()
    for path, status in [("", 200), ("?q=ferry", 200), ("?show=1", 404), ("?limit=0", 422), ("?q=a&from=x", 422)]:
        answer = client.get(f"/embed{path}", headers=OWNER)
        assert (answer.status_code, framers(answer)) == (status, f"{HOST} https://*.example.org")
        assert not re.search("Coast|csrf|Library|Sign", answer.text)
    assert {framers(client.get(path)) for path in ("/", "/library", "/search?q=a", "/embed/x")} == {"'none'"}
    assert framers(visitor.get("/embed")) == "'none'"


def test_a_closed_site_offers_no_embed_even_to_its_owner(open_station):
    client = sign_in(open_station(CASTSEARCH_REQUIRE_TOKEN="true", CASTSEARCH_EMBED_ORIGINS=HOST))
    assert "closed to visitors" in read(client.get("/embed?q=walrus", headers=AS_BROWSER), 401).text_content()
    assert "Sitemap" not in client.get("/robots.txt").text


def test_the_sitemap_lists_the_public_pages_whoever_asks(owner, monkeypatch):
    hidden = episode_id(owner, BULLETIN)
    owner.patch(f"/api/v1/episodes/{hidden}", json={"private": True}, headers=OWNER).raise_for_status()
    listed = locations(owner.get(re.search("Sitemap: (.+)", owner.get("/robots.txt").text)[1]))

    assert sum("/episodes/" in each for each in listed) == 24 and f"http://localhost/episodes/{hidden}" not in listed
    assert {owner.get(each).status_code for each in listed[:12]} == {200}
    monkeypatch.setattr(sharing, "MOST_IN_A_SITEMAP", 10)
    assert [each for part in locations(owner.get("/sitemap.xml")) for each in locations(owner.get(part))] == listed


def test_a_shared_moment_shows_its_quotation(visitor):
    path = f"/episodes/{episode_id(visitor, BULLETIN)}?t=10&quote=met+a+walrus.&length=19"
    page = read(visitor.get(path))

    assert texts(page, "//mark") == ["met a walrus.", "The ferry"]
    assert graph(page)["description"] == "“met a walrus. The ferry”" and graph(page)["url"].endswith(path)
    assert not read(visitor.get(path.replace("met", "saw"))).xpath("//mark")  # The text has changed since.


def test_follow_explains_the_feed_and_gives_its_address(visitor):
    page = read(visitor.get(link(read(visitor.get("/search?q=walrus&show=1")), "Follow")))
    (address,) = texts(page, "//*[@class='copyable']/code")
    assert address == "http://localhost/search.atom?q=walrus&show=1" and visitor.get(address).text.count("<entry>") == 2


@pytest.mark.parametrize("path", ["/search?q=ferry&", "/topics/1?", "/trends?q=ferry&"])
def test_a_mistake_in_the_dates_stands_beside_its_field(visitor, path):
    read(visitor.get(f"{path}from=5 Jan 2024&to=June 2024"))
    for dates, field, words in [("from=soon", "from", "not a date"), ("from=2025&to=May 2024", "to", "wrong way")]:
        page = read(visitor.get(path + dates), 422)
        assert words in texts(page, f"//input[@name='{field}'][@aria-invalid]/following-sibling::*")[0]


def test_a_range_that_is_reversed_in_the_query_is_named(visitor):
    assert "2023 is before 2024" in visitor.get("/api/v1/search?q=ferry from:2024 to:2023").json()["note"]
