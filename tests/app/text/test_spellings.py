import numpy as np
import pytest

from castsearch.text import marks
from castsearch.text.compounds import is_part
from castsearch.text.languages import renewed_term, term
from castsearch.text.prefixes import with_other_prefixes
from castsearch.topics.model import TopicModel


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "colours", "color"),
        ("en", "centre", "centers"),
        ("en", "neighbour's", "neighbor"),
        ("en", "containerising", "containerize"),
        ("en", "travelled", "traveled"),
        ("en", "o'brien", "obrien"),
        ("zh", "經濟", "经济"),
        ("zh", "什麼", "什么"),
        ("en", "臺灣", "台湾"),  # A transcript that names no language.
        ("ar", "الدورى", "الدوري"),
        ("ar", "إسلام", "اسلام"),
        ("ar", "مدرسه", "مدرسة"),
        ("ar", "كتـــاب", "كتاب"),
        ("ar", "٢٠٢٤", "2024"),
        ("fa", "كيف", "کیف"),
    ],
)
def test_spellings_of_one_word_share_a_term(language, one, other):
    assert term(one, language) == term(other, language)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [("en", "tyres", "tired"), ("en", "four", "for"), ("en", "expertise", "expert"), ("ja", "機", "机")],
)
def test_other_words_stay_apart(language, one, other):
    assert term(one, language) != term(other, language)


def test_a_stored_term_gets_its_present_name():
    stored = [("en:colour", "colours"), ("zh:經濟", "經濟"), ("en:run", "running")]

    assert [renewed_term(*each) for each in stored] == ["en:color", "zh:经济", "en:run"]


@pytest.mark.parametrize(
    ("language", "word", "compound", "expected"),
    [
        ("de", "schutz", "klimaschutzpolitik", True),
        ("de", "markt", "arbeitsmarktes", True),
        ("de", "schule", "schulbuch", True),
        ("de", "ende", "kriegsende", True),
        ("de", "hafen", "kestlemerehafen", True),
        ("nl", "haven", "havenuitbreiding", True),
        ("sv", "utbyggnad", "hamnutbyggnaden", True),
        ("da", "havn", "havneudvidelsen", True),
        ("fi", "kaupunki", "satamakaupunki", True),
        ("de", "hafen", "schafen", False),
        ("de", "eis", "preis", False),
        ("de", "eis", "eisenbahn", False),
        ("de", "bau", "baumes", False),
        ("de", "ende", "legende", False),
        ("de", "ende", "arbeitende", False),
        ("de", "wirt", "wirtschaft", False),
        ("de", "rat", "piraten", False),
    ],
)
def test_a_compound_holds_words_and_not_chance_letters(language, word, compound, expected):
    assert is_part(word, compound, language, lambda _: False) == expected


def test_prefixes_are_added_and_taken_off_but_a_first_letter_is_none():
    assert {"בירושלים", "ולירושלים"} < set(with_other_prefixes("ירושלים"))
    assert {"בית", "בבית"} < set(with_other_prefixes("הבית"))
    assert "لحم" not in with_other_prefixes("حم") and "לחם" not in with_other_prefixes("חם")
    assert with_other_prefixes("harbour") == []


@pytest.mark.parametrize(
    ("chunk", "expected"),
    [
        ("tide", [0]),
        ("IT,", [marks.CAPITAL | marks.CAPITALS | marks.PAUSE]),
        ("Wi-Fi.", [marks.CAPITAL | marks.JOINED, marks.CAPITAL | marks.SENTENCE_END]),
        (".net", [marks.DOTTED]),
        ("...NET", [marks.CAPITAL | marks.CAPITALS]),
    ],
)
def test_marks_keep_case_and_punctuation(chunk, expected):
    assert list(marks.marked_words(chunk)[1]) == expected


def test_a_model_that_kept_spellings_apart_still_knows_them():
    numbers = np.ones((3, 1), np.float32), np.ones(1, np.float32), np.ones((3, 1), np.float32)
    model = TopicModel("plsi", ["en:colour", "en:color", "zh:經濟"], ["colours", "color", "經濟"], *numbers, 3)
    arrays = {name: array for name, array in model.to_arrays().items() if name != "standard_spellings"}

    assert TopicModel.from_arrays(arrays).term_index == {term("colour", "en"): 0, term("經濟", "zh"): 2}
