"""Spell names as we know them.

A prompt makes Whisper skip speech and write the prompt's words where nobody said them. So a window is first read
without one. If something in it resembles a known name, it is read again with that name as the prompt, and only the
name is taken from the second reading.
"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from castsearch_ingest.speech.whisper import Encoded, Reading, Whisper
from castsearch_ingest.speech.words import spelling

ALIKE = 60


def with_names(whisper: Whisper, window: Encoded, reading: Reading, language: str, names: Sequence[str]) -> Reading:
    """Return the reading, with each of `names` that is said in the window spelled as given."""
    first = [spelling(guess.text) for guess in reading.guesses]
    near = [name for name in names if ALIKE <= fuzz.partial_ratio(spelling(name), "".join(first)) < 100]
    if not near:
        return reading
    prompted = whisper.read([window], language, f"{', '.join(near)}.")[0].guesses
    second = [spelling(guess.text) for guess in prompted]
    known = {spelling(word) for name in near for word in name.split()}
    guesses = []
    for _, start, stop, new_start, new_stop in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        old, new = first[start:stop], second[new_start:new_stop]
        is_name = old != new and known.issuperset(new) and fuzz.ratio("".join(old), "".join(new)) >= ALIKE
        guesses += prompted[new_start:new_stop] if is_name else reading.guesses[start:stop]
    return replace(reading, guesses=guesses)
