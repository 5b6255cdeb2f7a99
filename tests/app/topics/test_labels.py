import numpy as np
import pytest
from scipy.sparse import csr_array

from castsearch.text.languages import term
from castsearch.topics.keywords import choose_keywords, npmi_among
from castsearch.topics.labels import label_from, still_fits
from castsearch.topics.phrases import TermWeight, phrases


def candidates(keywords, segment, language="en", segments=6):
    scored = {term(word, language): TermWeight(word, 1 - 0.1 * rank, 0.6) for rank, word in enumerate(keywords.split())}
    return phrases(scored, list(enumerate([segment] * segments)))


def label(keywords, segment, taken=(), **options):
    return label_from(candidates(keywords, segment, **options), taken)


@pytest.mark.parametrize(
    ("keywords", "segment", "expected"),
    [
        (
            "open source github license",
            "So, open source is on GitHub, with a license.",
            "Open source and GitHub",
        ),
        ("iphone battery", "And the iPhone has a battery.", "iPhone and battery"),
        ("vault covenant", "Well, OP_VAULT is a covenant.", "OP_VAULT and covenant"),
        ("write tests coverage bugs", "We write the tests, for coverage of bugs.", "Coverage of bugs and tests"),
        ("britain british navy", "In Britain, the British had a navy.", "Britain and navy"),
        ("taxes taxation burden", "The taxes, the taxation, the burden.", "Taxes and burden"),
        ("crime police punish", "The crime, the police, catch and punish.", "Crime and police"),
        ("email send inbox", "You send an email, and I send it to the inbox.", "Email and inbox"),
        ("word mouth referrals", "It grew by word of mouth, through referrals.", "Word of mouth and referrals"),
        ("meeting agenda", "A meeting, one meeting, two meetings, and no agenda.", "Meetings and agenda"),
        ("product managers pm pms roles", "Product managers are a PM, or PMs, in roles.", "Product managers"),
        ("tide harbour", "At the tide. Harbour to the harbour.", "Tide and harbour"),
    ],
)
def test_a_label_names_things_as_they_are_written(keywords, segment, expected):
    assert label(keywords, segment) == expected


def test_one_segments_turn_of_phrase_does_not_make_a_label():
    assert "Mini" not in label("linux mac", "On Linux or a Mac Mini, a Mac Mini, a Mac Mini, a Mac Mini.", segments=1)


def test_one_guests_pet_phrase_yields_to_what_many_episodes_say():
    scored = {term(word, "en"): TermWeight(word, 1, 0.6) for word in ("models", "spatial", "intelligence")}
    typical = [(0, "It is about spatial intelligence.")] * 12 + [
        (episode, "We like models.") for episode in range(1, 20)
    ]

    assert phrases(scored, typical)[0].text == "models"


def test_another_language_gets_no_english_conjunction():
    assert label("hafen anker", "Im Hafen ist ein Anker.", language="de") == "Hafen, Anker"


def test_a_label_that_another_topic_has_is_lengthened():
    keywords, segment = "tide mast keel hull", "The tide, a mast, a keel, a hull."

    assert label(keywords, segment, taken={"Tide, mast and keel"}) == "Tide, mast, keel and hull"


def test_an_old_label_fits_only_while_its_parts_are_leading_noun_phrases():
    found = candidates("tide mast punish", "At high tide the masts rise, and they punish the crew.")

    assert still_fits("High tide and masts", found)
    assert not still_fits("Secret tide and masts", found)
    assert not still_fits("Tide and keel", found)
    assert not still_fits("Tide and high tide", found)
    assert not still_fits("Tide and punish", found)


def test_a_topic_with_no_typical_text_is_named_by_its_words():
    assert label("tide mast", "") == "Tide and mast"


def test_npmi_is_one_for_inseparable_words_zero_for_independent_ones_and_minus_one_for_strangers():
    counts = csr_array(np.array([[1, 2, 1, 0], [3, 1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 1]], np.float32))

    np.testing.assert_allclose(npmi_among(np.array([[0, 1, 2, 3]]), counts)[0, 0], [1, 1, 0, -1], atol=1e-9)


def test_a_salient_word_that_never_meets_the_others_is_no_keyword():
    counts = np.zeros((20, 11), np.float32)
    counts[:10], counts[:10, 5], counts[10:, 5] = 1, 0, 1

    keywords = choose_keywords(np.linspace(1, 0.5, 11)[:, None], csr_array(counts))

    assert keywords.tolist() == [[0, 1, 2, 3, 4, 6, 7, 8, 9, 10]]
