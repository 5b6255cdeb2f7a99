"""Fingerprint a recording by its sound, so that neither its tags nor its format matter.

A feature is a pair of nearby peaks in the spectrogram: their frequencies, and the time between them.
"""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from castsearch.identity.fingerprints import Fingerprint, from_features
from castsearch_ingest.errors import BadInput

_RATE = 8_000
_WINDOW, _HOP = 512, 128  # Samples.
_STRETCHES, _STRETCH_MS = 3, 8_000  # Spread over the middle, since a show's episodes begin and end alike.
_PEAK_FRAMES, _PEAK_BINS = 6, 8  # A peak is the highest within so many on each side.
_QUIETEST_PEAK = 0.03  # Of the stretch's highest.
_PARTNERS = 3
_FRAMES_A_STEP = 3  # Times are this coarse, so that a shift of part of a frame changes few of them.


def of_sound(path: Path) -> Fingerprint | None:
    """None if the file cannot be decoded. Only three short stretches are."""
    from castsearch_ingest.speech.decoding import read_span, stated_length

    try:
        length = stated_length(path)
        stretches = [read_span(path, start, end, _RATE) for start, end in _spans(length)]
    except BadInput:
        return None
    features = np.concatenate([_peak_pairs(samples) for samples in stretches])
    return from_features("sound", np.concatenate(stretches).tobytes(), length, features)


def _spans(length: int) -> list[tuple[int, int]]:
    if length <= (_STRETCHES + 1) * _STRETCH_MS:  # Or it is unknown.
        return [(0, (_STRETCHES + 1) * _STRETCH_MS)]
    middles = (length * number // (_STRETCHES + 1) for number in range(1, _STRETCHES + 1))
    return [(middle - _STRETCH_MS // 2, middle + _STRETCH_MS // 2) for middle in middles]


def _peak_pairs(samples: np.ndarray) -> np.ndarray:
    if len(samples) <= _WINDOW:
        return np.zeros(0, np.uint32)
    # Differences lift the higher frequencies. Without them most peaks are a voice's pitch, which its recordings share.
    windows = sliding_window_view(np.diff(samples), _WINDOW)[::_HOP] * np.hanning(_WINDOW).astype(np.float32)
    spectra = np.abs(np.fft.rfft(windows))[:, : _WINDOW // 2]  # Frames × bins.
    highest = _running_maximum(_running_maximum(spectra, _PEAK_FRAMES).T, _PEAK_BINS).T
    frames, bins = np.nonzero((spectra == highest) & (spectra > _QUIETEST_PEAK * spectra.max()))
    pairs = []
    for step in range(1, _PARTNERS + 1):
        apart = (frames[step:] - frames[:-step] + 1) // _FRAMES_A_STEP
        low, high = np.minimum(bins[step:], bins[:-step]), np.maximum(bins[step:], bins[:-step])
        pairs.append(apart << 16 | high << 8 | low)
    return np.concatenate(pairs).astype(np.uint32)


def _running_maximum(values: np.ndarray, reach: int) -> np.ndarray:
    highest = values.copy()
    for shift in range(1, reach + 1):
        np.maximum(highest[shift:], values[:-shift], out=highest[shift:])
        np.maximum(highest[:-shift], values[shift:], out=highest[:-shift])
    return highest
