"""Where sound can be cut without cutting a word. Sound is measured in frames of 32 ms, as the voice detector does."""

import math
from itertools import pairwise

import numpy as np

FRAME_SAMPLES = 512
FRAME_MS = 32
SILENT_DB = -100.0
PAUSE_FRAMES = 9  # Longer than the closure inside a word such as "stop".
SEARCHED_FRAMES = 2500 // FRAME_MS  # Even fast speakers take a breath this often.


def as_frames(samples: np.ndarray) -> np.ndarray:
    """Shape (frames, FRAME_SAMPLES), padded with silence."""
    return np.pad(samples, (0, -len(samples) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)


def levels(frames: np.ndarray) -> np.ndarray:
    """Each frame's power in dB, where 0 is full scale."""
    return 10 * np.log10(frames.var(axis=1) + 10 ** (SILENT_DB / 10))


def cut_at_pauses(loudness: np.ndarray, longest: int) -> list[tuple[int, int]]:
    """Few and even ranges of at most `longest` frames that cover `loudness`, and meet where it is lowest."""
    cuts, total = [0], len(loudness)
    usual = longest - SEARCHED_FRAMES
    while (left := total - cuts[-1]) > longest:
        cuts_to_make = math.ceil((left - longest) / usual)
        even = left // (cuts_to_make + 1)
        earliest = max(left - longest - (cuts_to_make - 1) * usual, even - 2 * SEARCHED_FRAMES)
        latest = min(longest, even + 2 * SEARCHED_FRAMES)
        cuts.append(quietest(loudness, cuts[-1] + earliest, cuts[-1] + latest))
    return list(pairwise([*cuts, total])) if total else []


def quietest(loudness: np.ndarray, earliest: int, latest: int) -> int:
    """The middle of the quietest pause between two frames."""
    around = np.arange(earliest, latest + 1)[:, None] + np.arange(PAUSE_FRAMES) - PAUSE_FRAMES // 2
    return earliest + int(loudness.take(around, mode="clip").mean(axis=1).argmin())


def runs(mask: np.ndarray) -> list[tuple[int, int]]:
    """The (start, stop) of each stretch that is true."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
