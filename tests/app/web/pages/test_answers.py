from pathlib import Path

import pytest
from lxml import html

from tests.app.searching import site_after, write_turns

JUDGED = Path(__file__).parents[2] / "search" / "best" / "judged"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("answers")
    for path in JUDGED.glob("*.txt"):
        write_turns(top / "Trades" / f"{path.stem}.json", *path.read_text().splitlines())
    with site_after(top, ("add", top / "Trades")) as client:
        yield client


def page(site, address="/search", **parameters):
    return html.fromstring(site.get(address, params=parameters or None).raise_for_status().text)


def test_what_was_understood_is_shown_and_one_click_removes_it(site):
    found = page(site, q="What does Tomas Lindqvist think about pricing?")
    (chip,) = found.find_class("chosen")

    assert chip.text_content() == "Remove Said by Tomas Lindqvist"
    assert "A ferry is a road" in found.find_class("speech")[0].text_content()
    assert "only related" not in found.text_content()
    without = page(site, chip.get("href"))
    assert not without.find_class("chosen") and not without.xpath("//form[@role='search']//*[@name='infer_speaker']")


def test_a_reply_stands_under_its_question(site):
    first = page(site, q="How long does the crossing take?").find_class("hit")[0]
    (asked,) = first.find_class("asked")

    assert asked.text_content() == "Nell Ashby: How long does the crossing take?"
    assert asked.getnext().text_content().startswith("Forty minutes")


def test_hits_are_grouped_and_a_group_leads_to_the_rest_of_its_hits(site):
    groups = page(site, q="people OR pricing", mode="keyword", group="speaker").find_class("group")
    (host,) = (each for each in groups if each.findtext("h3") == "Nell Ashby")

    rest = page(site, host.xpath("a/@href")[0]).find_class("hit")

    assert len(groups) > 1 and len(host.find_class("hit")) == 3 < len(rest)
    assert all("Nell Ashby" in hit.find_class("meta")[0].text_content() for hit in rest)
