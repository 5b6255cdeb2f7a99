import pytest
from lxml import html

from tests.ads import READ, chat
from tests.subjects import write_episode


@pytest.mark.only_on("sqlite")
def test_a_read_is_folded_out_of_its_segment_and_opens_for_a_match(tmp_path, facade, client):
    write_episode(
        tmp_path / "one.json", [*chat(1), f"Yeah, I think that was it. {READ} Okay, so you were saying?", *chat(2)]
    )
    facade.add(tmp_path / "one.json")
    facade.sync()
    client.refresh()

    (fold,) = html.fromstring(client.get("/episodes/1").text).find_class("ad")
    (found,) = html.fromstring(client.get("/episodes/1?q=zephyrine").text).find_class("ad")

    assert fold.findtext("summary").strip() == "Sponsor"
    texts = [line.findtext("p") for line in (fold.getprevious(), fold.find("div"), fold.getnext())]
    assert texts == ["Yeah, I think that was it.", READ, "Okay, so you were saying?"]
    assert ("open" in fold.attrib, "open" in found.attrib, fold.find("form")) == (False, True, None)
    assert [mark.text.lower()[:9] for mark in found.iter("mark")] == ["zephyrine"] * 4
