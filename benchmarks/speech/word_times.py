"""True word times for the alignment benchmark, from PocketSphinx's forced alignment. It shares nothing with Whisper."""

import re

import numpy as np
from pocketsphinx import Decoder
from scipy.signal import resample_poly

from benchmarks.support.sound import RATE, plain_words

_FRAME_MS = 10
_LETTER_SOUNDS = "AE,B,K,D,EH,F,G,HH,IH,JH,K,L,M,N,AA,P,K,R,S,T,AH,V,W,K S,IY,Z"
_SOUNDS = dict(zip("abcdefghijklmnopqrstuvwxyz", _LETTER_SOUNDS.split(","), strict=True))


def word_times(samples: np.ndarray, text: str) -> list[tuple[int, int] | None]:
    """Return the start and end (ms) of each item of text.split(), or None for one that is not said, such as <NOISE>."""
    decoder = Decoder(lm=None, loglevel="FATAL", bestpath=False, beam=1e-90, wbeam=1e-70, pbeam=1e-90)
    items = [[] if item[0] in "<[" else plain_words(item) for item in text.split()]
    words = [word for item in items for word in item]
    for word in words:
        if not decoder.lookup_word(word):  # Letter by letter is near enough to find the edges of a rare name.
            decoder.add_word(word, " ".join(_SOUNDS[letter] for letter in re.sub(r"'|(.)(?=\1)", "", word)))
    decoder.set_align_text(" ".join(words))
    decoder.start_utt()
    decoder.process_raw(
        (resample_poly(samples, 16_000, RATE).clip(-1, 1) * 32767).astype("<i2").tobytes(), full_utt=True
    )
    decoder.end_utt()
    found = [each for each in decoder.seg() or () if each.word[0] not in "<[("]
    if len(found) != len(words):
        raise ValueError(f"PocketSphinx cannot align “{text}”")
    said = iter((each.start_frame * _FRAME_MS, (each.end_frame + 1) * _FRAME_MS) for each in found)
    bounds = [[next(said) for _ in item] for item in items]
    return [(own[0][0], own[-1][1]) if own else None for own in bounds]
