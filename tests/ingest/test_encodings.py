import random

import pytest

from castsearch_ingest.encodings import decode
from castsearch_ingest.xml import parse_xml

SAID = {
    "cp1252": "Zoé’s crêpes are très bonnes, déjà prêtes près de la forêt.\n",
    "cp1251": "Сегодня мы говорим о маяке в старом порту.\n",
    "cp932": "今日は港の灯台について話します。\n",
    "gb18030": "今天我们讨论海洋的潮汐和港口的灯塔。\n",
    "cp949": "오늘은 항구의 등대에 대해 이야기합니다.\n",
}


@pytest.mark.parametrize("line", SAID.values(), ids=SAID)
def test_a_cut_character_anywhere_in_utf8_costs_only_itself(line):
    text, chance = line * 3, random.Random(1)
    for place in [0, len(text), *chance.sample(range(len(text)), 10)]:
        stump = chance.choice([b"\xc3", b"\xe7\x81", b"\xaf", b"\xf0\x9f\x8c"])
        assert decode(text[:place].encode() + stump + text[place:].encode()) == f"{text[:place]}\ufffd{text[place:]}"


@pytest.mark.parametrize("stated", [None, "utf-8", "no-such-charset", "hex"])
@pytest.mark.parametrize("encoding", SAID)
def test_older_encodings_are_read_even_when_wrongly_labelled(encoding, stated):
    assert decode((SAID[encoding] * 3).encode(encoding), stated) == SAID[encoding] * 3


def test_a_stated_encoding_is_believed_where_no_guess_could_be_right():
    assert decode("Łoś".encode("iso-8859-2"), "ISO-8859-2") == "Łoś"
    assert decode('<meta charset="iso-8859-2">Łoś'.encode("iso-8859-2")).endswith("Łoś")
    assert parse_xml("<a>Łoś</a>".encode("iso-8859-2"), "iso-8859-2").text == "Łoś"
    assert (
        parse_xml('<?xml version="1.0" encoding="iso-8859-2"?><a>Łoś & co</a>'.encode("iso-8859-2")).text == "Łoś & co"
    )


def test_a_servers_default_label_does_not_garble_utf8():
    assert decode("Zoé’s".encode(), "iso-8859-1") == "Zoé’s"


def test_a_cut_character_in_one_element_leaves_the_others_whole():
    root = parse_xml("<a><b>Zoé’s café</b><c>caf".encode() + b"\xc3</c></a>")
    assert [each.text for each in root] == ["Zoé’s café", "caf\ufffd"]


@pytest.mark.parametrize("stated", [None, "iso-8859-1"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bom_outranks_a_servers_label(encoding, stated):
    assert decode(SAID["cp932"].encode(encoding), stated) == SAID["cp932"]
