"""Recognise short stretches from all over a recording at the cost of one, by joining them into one window."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.io import wavfile

from castsearch_ingest.alignment.check import LEAST_WORDS, PROBE_MS, PROBES_A_WINDOW, Probe
from castsearch_ingest.speech.decoding import SPEECH_RATE, read_span
from castsearch_ingest.speech.recognition import recognise_span
from castsearch_ingest.speech.words import Word

_SLOT_MS = PROBE_MS + 500  # The silence keeps two probes from running together as one word.


def recognise_probes(path: Path, probes: Sequence[Probe], model: str, language: str | None) -> list[list[Word]]:
    """Return the words of each probe, timed from the start of the recording."""
    heard = _recognise(path, probes, model, language)
    # Whisper may stop part of the way through a window. A second try costs less than a check that settles nothing.
    silent = [at for at, words in enumerate(heard) if len(words) < LEAST_WORDS]
    if len(probes) - 1 in silent or 2 * len(silent) >= len(probes):
        silent = silent[::-1][:PROBES_A_WINDOW]
        for at, words in zip(silent, _recognise(path, [probes[at] for at in silent], model, language), strict=True):
            heard[at] = words
    return heard


def _recognise(path: Path, probes: Sequence[Probe], model: str, language: str | None) -> list[list[Word]]:
    heard: list[list[Word]] = [[] for _ in probes]
    with TemporaryDirectory(prefix="castsearch-probes-") as folder:
        for first in range(0, len(probes), PROBES_A_WINDOW):
            own, joined = probes[first : first + PROBES_A_WINDOW], Path(folder) / "probes.wav"
            slots = np.zeros((len(own), _SLOT_MS * SPEECH_RATE // 1000), np.float32)
            for slot, probe in zip(slots, own, strict=True):
                samples = read_span(path, *probe)
                slot[: len(samples)] = samples
            wavfile.write(joined, SPEECH_RATE, slots.ravel())
            for word in recognise_span(joined, 0, len(own) * _SLOT_MS, model, language).words:
                number = min((word.start + word.end) // 2 // _SLOT_MS, len(own) - 1)
                shift = own[number][0] - number * _SLOT_MS
                heard[first + number].append(replace(word, start=word.start + shift, end=word.end + shift))
    return heard
