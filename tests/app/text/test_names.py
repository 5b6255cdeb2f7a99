import pytest

from castsearch.text.names import is_name, name_parts


@pytest.mark.parametrize(
    "label", ["A", "Speaker 2", "SPEAKER_00", "spk0", "Speaker B", "Host", "Guest 2", "MUSIC", "..", "S1"]
)
def test_a_label_is_no_name(label):
    assert not is_name(label)


@pytest.mark.parametrize("name", ["Ada", "Al", "Ada Host", "Manuel", "Guy Voice-Lee", "李", "Malcolm X", "AC/DC"])
def test_a_name_is_one(name):
    assert is_name(name)


@pytest.mark.parametrize(
    "name", ["Dr. Zoë J. Marsh", "ZOE MARSH (guest)", "Zoe ‘Zed’ Marsh", "Zoe Marsh, Port of Leith"]
)
def test_a_names_parts_leave_out_what_varies(name):
    assert name_parts(name) == ("zoe", "marsh")
