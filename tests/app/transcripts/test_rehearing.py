import random
from dataclasses import replace

import pytest

from castsearch.transcripts.blending import HeardSpan
from castsearch.transcripts.rehearing import store_second_pass
from castsearch.transcripts.save import store_transcript
from tests.app.transcripts.test_blending import TALK, first_pass, said
from tests.podcasts import vtt

pytestmark = pytest.mark.only_on("sqlite")

SPAN_MS = 40_000


@pytest.fixture
def hear(archive, facade, tmp_path):
    """Return functions that store the words of a first pass, by turn, and of a second, which gives the new text."""
    (tmp_path / "talk.vtt").write_text(vtt("To be replaced."))
    facade.add(tmp_path / "talk.vtt")

    def first(*turns):
        with archive.database.write() as connection:
            store_transcript(connection, 1, first_pass(*turns), "speech")
        return facade.segments(1)

    def second(words):
        ends = range(SPAN_MS, words[-1].start + SPAN_MS + 1, SPAN_MS)
        spans = [HeardSpan(end, [word for word in words if end - SPAN_MS <= word.start < end]) for end in ends]
        with archive.database.write() as connection:
            assert store_second_pass(connection, 1, spans)
        return " ".join(part.text for part in facade.segments(1))

    return first, second


@pytest.mark.parametrize("seed", range(12))
def test_a_passage_that_the_owner_took_out_does_not_come_back(facade, hear, seed):
    rng = random.Random(seed)
    words, turn, start = rng.choices(TALK.split(), k=240), rng.randrange(3), rng.choice([0, 10, 30])
    secret = slice(80 * turn + start, 80 * turn + start + 50)
    words[secret] = [f"secret{at}" if at % 3 == 1 or at in (0, 49) else word for at, word in enumerate(words[secret])]
    truth = said(" ".join(words))
    part = hear[0](truth[:80], truth[80:160], truth[160:])[turn]
    kept = part.text.split()
    kept[start : start + 50] = rng.choice([[], ["[removed]"]])
    facade.correct_segment(part.segment_id, " ".join(kept))
    better = [replace(word, text=" um") if rng.random() < 0.1 else word for word in truth]
    text = hear[1]([replace(word, start=word.start + 100) for word in better])
    assert "secret" not in text and "um" in text and abs(len(text.split()) - 190) < 3


def test_a_deletion_is_found_after_edits_that_changed_its_neighbours_and_moved_it(facade, hear):
    words = said(f"{TALK} and her number is 555 0100 which she told us twice {TALK}")
    (part,) = hear[0](words)
    text = part.text
    for old, new in (("555 0100 ", ""), ("told", "gave"), ("the ferry left the harbour at dawn and", "it")):
        facade.correct_segment(part.segment_id, text := text.replace(old, new, 1))
    assert hear[1](words) == text
