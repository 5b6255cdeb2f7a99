import random
import unicodedata
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castsearch.identity import lookup
from castsearch.identity.fingerprints import Fingerprint, of_words, overlap
from castsearch.identity.likeness import Neighbour, are_alike, gives_away, is_version
from castsearch.identity.lookup import Lookup
from castsearch.identity.plan import Known, KnownFiles, Presence, Seen, plan
from castsearch.identity.sound import of_sound
from tests.talks import recording, talk

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)


def words(*parts):
    return of_words([" ".join(word for part in parts for word in part)])


def runs(said):
    return set(zip(said, said[1:], said[2:], said[3:], strict=False))


def test_the_way_that_fingerprints_are_made_never_changes():
    """A removed episode's cannot be made again."""
    assert zlib.crc32(of_words(["High tide at the café, 潮."]).pack()) == 3677865184


@pytest.mark.parametrize(
    "texts",
    [
        ["IT’S HIGH-TIDE", "at the CAFE… 満 潮"],
        [unicodedata.normalize("NFD", "“It's high tide” at the café!満潮")],
        ["its\u00a0high\r\ntide\tat the  ｃａｆé 満", "潮"],
    ],
)
def test_case_accents_punctuation_and_cuts_do_not_count(texts):
    assert of_words(texts).digest == of_words(["It's high tide at the café. 満潮。"]).digest


@quick
@given(st.lists(st.text(max_size=40), max_size=5))
def test_any_text_has_a_fingerprint_that_can_be_stored(texts):
    made = of_words(texts)
    kept = Fingerprint.unpack("words", made.pack())
    assert (kept.digest, kept.length, kept.limit) == (made.digest, made.length, made.limit)
    assert kept.hashes.tolist() == sorted(set(made.hashes.tolist()))


def test_other_words_give_the_same_features_so_the_features_cannot_give_the_words():
    tide = of_words(["high tide at noon"])
    others = [n for n in range(3000) if np.array_equal(of_words([f"high w{n} at noon"]).hashes, tide.hashes)]
    assert 3 < len(others) < 30  # One word in 256.


@quick
@given(st.integers(300, 6000), st.floats(0.2, 1), st.floats(0, 0.2), st.integers(0, 99))
def test_the_sample_estimates_the_share_of_runs_that_two_texts_have_in_common(length, part, errors, seed):
    rng = random.Random(seed)
    whole = [f"w{rng.randrange(5000)}" for _ in range(length)]
    piece = [f"x{rng.random()}"[3:9] if rng.random() < errors else word for word in whole[: int(length * part)]]
    found = overlap(words(piece), words(whole))
    exact = len(runs(piece) & runs(whole)) / len(runs(piece))
    assert abs(found.containment - exact) < 0.05 + 2 / found.smaller**0.5


def test_an_excerpt_gives_a_secret_away_unless_visitors_can_read_it_already():
    secret, ad = talk(1, 900), talk(2, 300)[14:]
    assert gives_away(words(ad), words(secret, ad), [])
    assert not gives_away(words(ad), words(secret, ad), [Neighbour(words(talk(3, 900), ad), is_public=True)])


def test_copies_of_a_secret_do_not_make_it_common():
    secret = talk(1, 900)
    copies = [Neighbour(words(secret, [f"take{n}"]), is_public=False) for n in range(5)]
    assert gives_away(words(secret[200:500]), words(secret), copies)


def test_the_uncut_version_of_a_public_episode_is_a_secret():
    public = talk(1, 5000)
    uncut, edited = words(public, ["off", "the", "record"]), words(["so"], public, ["off", "the", "record"])
    assert gives_away(edited, uncut, [Neighbour(words(public), is_public=True)])


def test_texts_made_from_one_template_are_not_versions_of_each_other():
    first, second, *others = (words(talk(0), [f"day{n}"]) for n in range(4))
    assert (is_version(second, first), is_version(second, first, others)) == (True, False)


def test_a_recording_that_goes_on_after_another_is_like_it_but_no_version_of_it(tmp_path):
    for seconds in (4, 6):
        (tmp_path / f"{seconds}.wav").write_bytes(recording(1, seconds=seconds))
    short, long = (of_sound(tmp_path / f"{seconds}.wav") for seconds in (4, 6))
    assert (are_alike(long, short), is_version(long, short)) == (True, False)


def test_a_lookup_finds_a_version_without_visiting_all_that_share_an_opening():
    found = Lookup()
    for number in range(600):
        found.add(number, words(talk(0), talk(number + 1)))
        if number % 50 == 0:
            assert found.nearest(words(talk(0), talk(number // 2 + 1)[5:]), 4)[0][0] == number // 2
    opening = words(talk(0))
    assert are_alike(opening, found.nearest(opening, 4)[0][1])
    assert len(lookup._holders(found._runs[0], opening)[0]) <= lookup._MOST_VOTES * len(opening.hashes)


@quick
@given(st.permutations(range(12)), st.lists(st.integers(0, 2), min_size=8, max_size=8))
def test_however_files_are_shuffled_and_changed_each_follows_its_own_episode(places, changes):
    def files(place, number, change):
        said = ["edited" if change == 2 and at == 50 else word for at, word in enumerate(talk(number))]
        stem, content = str(place % 4), {"words": words(said)}
        return {"folder": f"/{place // 4}", "stem": stem, "files": {stem: f"{number} {change}"}, "content": content}

    known = [Known(**files(n, n, 0), episode_id=n, presence=Presence.CHANGED) for n in range(8)]
    seen = [Seen(**files(place, n, changes[n % 8])) for n, place in enumerate(places)]
    actions = plan(KnownFiles(known), seen)
    assert [action.follows and action.follows.episode_id for action in actions] == [*range(8), *[None] * 4]
