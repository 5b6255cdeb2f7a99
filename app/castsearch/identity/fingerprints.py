"""Fingerprints of words and of sound, and how much two of them share.

A fingerprint is a sample of small overlapping features. Every fingerprint samples by the same rule, the smallest
hashes, so the share that two samples have in common estimates the share that the wholes do.
They are stored, and outlive a removed episode's text, so the way that they are made must never change.
"""

import hashlib
import re
import struct
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Literal

import numpy as np

from castsearch.text.words import is_unspaced

Kind = Literal["words", "sound"]

RUN = 4  # The words in a feature. Changing one word changes this many features.
_FEWEST_KEPT = 256
_EVERY_HASH = 2**32 - 1
_USUAL_LIMIT = 2**32 // 8
_HEADER = struct.Struct("<16sQI")

_KEPT = (ascii_lowercase + ascii_uppercase + digits).encode() + bytes(range(128, 256))
_LOWER_CASE_OR_SPACE = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower()
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_APOSTROPHES = "’‘ʼ´\u00ad"
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False, slots=True)
class Fingerprint:
    kind: Kind
    digest: bytes  # Equal for the same words or samples, however they were saved.
    length: int  # Words or milliseconds.
    limit: int  # It holds every feature whose hash is no higher.
    hashes: np.ndarray  # Sorted uint32.

    def pack(self) -> bytes:
        return _HEADER.pack(self.digest, self.length, self.limit) + self.hashes.astype("<u4").tobytes()

    @classmethod
    def unpack(cls, kind: Kind, data: bytes) -> "Fingerprint":
        digest, length, limit = _HEADER.unpack_from(data)
        return cls(kind, digest, length, limit, np.frombuffer(data, "<u4", offset=_HEADER.size))

    def sample_against(self, other: "Fingerprint") -> np.ndarray:
        """The hashes that the other would hold too, if it had their features."""
        return self.hashes if self.limit <= other.limit else self.hashes[self.hashes <= other.limit]

    def holds(self, hashes: np.ndarray) -> np.ndarray:
        if not len(self.hashes):
            return np.zeros(len(hashes), bool)
        return self.hashes.take(self.hashes.searchsorted(hashes), mode="clip") == hashes


@dataclass(frozen=True, slots=True)
class Overlap:
    """Counts of sampled features."""

    shared: int
    smaller: int
    larger: int
    is_whole: bool  # Neither was sampled, so even small counts are exact.

    @property
    def resemblance(self) -> float:
        return self.shared / max(self.larger, 1)

    @property
    def containment(self) -> float:
        return self.shared / max(self.smaller, 1)


def overlap(one: Fingerprint, other: Fingerprint, ignored: np.ndarray | None = None) -> Overlap:
    ours, theirs = one.sample_against(other), other.sample_against(one)
    if ignored is not None:
        ours, theirs = (np.setdiff1d(each, ignored, assume_unique=True) for each in (ours, theirs))
    smaller, larger = sorted((len(ours), len(theirs)))
    return Overlap(int(other.holds(ours).sum()), smaller, larger, one.limit == other.limit == _EVERY_HASH)


def from_features(kind: Kind, content: bytes, length: int, features: np.ndarray) -> Fingerprint:
    """Keep an eighth of the uint32 features, or more where that would be too few."""
    hashes = features * np.uint32(0x9E3779B1)
    hashes ^= hashes >> np.uint32(15)
    hashes *= np.uint32(0x85EBCA6B)
    limit, kept = _USUAL_LIMIT, _distinct(hashes[hashes <= _USUAL_LIMIT])
    if len(kept) < _FEWEST_KEPT:
        kept = _distinct(hashes)[:_FEWEST_KEPT]
        limit = int(kept[-1]) if len(kept) == _FEWEST_KEPT else _EVERY_HASH
    return Fingerprint(kind, hashlib.sha256(content).digest()[:16], length, limit, kept)


def of_words(texts: Iterable[str]) -> Fingerprint:
    """Fingerprint a transcript, whatever its case, accents, punctuation, speakers and cuts.

    A feature is a run of four words, of which each counts only as one of 256 classes. So no word is kept.
    """
    plain = " ".join(text if text.isascii() else _NOT_ASCII.sub(_plain_match, text) for text in texts)
    words = _hash_words(plain.encode().translate(_LOWER_CASE_OR_SPACE, b"'`"))
    classes = bytes(RUN - 1) + (words >> np.uint32(24)).astype(np.uint8).tobytes() + bytes(RUN - 1)
    runs = np.ndarray(len(words) + RUN - 1 if len(words) else 0, "<u4", classes, strides=1)
    return from_features("words", words.tobytes(), len(words), runs)


def _hash_words(text: bytes) -> np.ndarray:
    """Hash each word's length, first eight bytes and last eight, with no loop over the words."""
    padded = b" " * 8 + text + b" " * 8
    spaces = np.flatnonzero(np.frombuffer(padded, np.uint8) == ord(" "))
    gaps = np.diff(spaces)
    before = np.flatnonzero(gaps > 1)
    starts, lengths = spaces[before] + 1, gaps[before] - 1
    eights = np.ndarray(len(padded) - 7, "<u8", padded, strides=1)
    mixed = (eights[starts] & _FIRST_BYTES.take(lengths, mode="clip")) * _ODD
    long = np.flatnonzero(lengths > 8)
    mixed[long] ^= eights[starts[long] + lengths[long] - 8] + lengths[long].astype(np.uint64)
    mixed ^= mixed >> np.uint64(32)
    return (mixed * _ODD >> np.uint64(32)).astype("<u4")


def _plain_match(match: re.Match[str]) -> str:
    return _plain(match[0])


@lru_cache(maxsize=50_000)
def _plain(letters: str) -> str:
    """Without case, accents or punctuation. In a script that has no spaces, each character is a word."""
    bare = unicodedata.normalize("NFKD", "".join(each for each in letters if each not in _APOSTROPHES)).casefold()
    kept = (each for each in bare if not unicodedata.category(each).startswith("M"))
    return "".join(f" {each} " if is_unspaced(each) else each if each.isalnum() else " " for each in kept)


def _distinct(hashes: np.ndarray) -> np.ndarray:
    """As np.unique, which takes several times as long."""
    ordered = np.sort(hashes)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])] if len(ordered) else ordered
