"""Store the words of a second pass over an episode, with the owner's edits to the first."""

from collections import defaultdict
from collections.abc import Sequence

from castsearch.store import corrections, respellings, segments
from castsearch.store.database import Connection
from castsearch.transcripts.blending import Blend, HeardSpan, Protected, blend
from castsearch.transcripts.corrections import bare_words, corrected_places
from castsearch.transcripts.save import store_transcript
from castsearch_ingest.segments import Segment

_AROUND_A_CORRECTION = 2  # Words that stay too. They hold the place of what was deleted.


def store_second_pass(connection: Connection, episode_id: int, heard: Sequence[HeardSpan]) -> Blend | None:
    """Return what was stored, or None if the text stays because it is the better one. End with `Screen.check`."""
    stored, sources = segments.of_episode(connection, episode_id), segments.source_speakers(connection, episode_id)
    first = [
        Segment(
            each.text, sources.get(each.id, each.speaker) or None, each.start, each.end, each.time_map, each.continues
        )
        for each in stored
    ]
    words = [word for part in first for word in bare_words(part.text)]
    if blended := blend(
        first, heard, Protected(_corrected(connection, episode_id, words), _respelled(connection, words))
    ):
        store_transcript(connection, episode_id, blended.segments, "speech", in_place=True)
    return blended


def _corrected(connection: Connection, episode_id: int, words: list[str]) -> set[int]:
    places = corrected_places(
        [each for each in corrections.of_episode(connection, episode_id) if not each.lapsed], words
    )
    return {at for each in places for at in range(each.start - _AROUND_A_CORRECTION, each.stop + _AROUND_A_CORRECTION)}


def _respelled(connection: Connection, words: list[str]) -> dict[int, set[str]]:
    """Find the words that are spelt as the owner wants, and for each the spellings that would be corrected to it."""
    found = defaultdict(set)
    present = set(words)
    for rule in respellings.every(connection):
        if (right := bare_words(rule.new)) and present.issuperset(right):
            for start in (
                at for at, word in enumerate(words) if word == right[0] and words[at : at + len(right)] == right
            ):
                for at in range(start, start + len(right)):
                    found[at].add("".join(bare_words(rule.old)))
    return dict(found)
