"""Whisper, driven a batch of windows at a time.

faster-whisper's own loop searches a beam, carries text from window to window and reads every weight again for each
window's next token. Greedy decoding of independent windows in one batch is as accurate, and one bad window cannot
spoil the next.
"""

import logging
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from joblib import cpu_count
from scipy.sparse import csr_array

from castsearch_ingest.errors import BadInput, Unavailable
from castsearch_ingest.speech.decoding import SPEECH_RATE
from castsearch_ingest.speech.models import model_folder

log = logging.getLogger(__name__)

MOST_TOKENS = 220  # CTranslate2 stops a window a little after this many.
MOST_PROMPT_TOKENS = 100
WINDOW_SAMPLES = 30 * SPEECH_RATE
TRAILING_SAMPLES = 2 * SPEECH_RATE
QUICK_WIDTH = 512  # A model no wider than whisper-base was chosen for speed, so it takes two short cuts.
BATCH_WINDOWS = 3  # At that width, each whole window takes about 70 MB.
ALIGNMENT_STEP_MS = 20
OPENING_MARKS = "\"'“‘¿¡([{-«„"
LANGUAGE_WINDOWS = 2
WHISPER_CODES = {"fil": "tl", "in": "id", "iw": "he", "jv": "jw", "nb": "no"}

_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Guess:
    """A word as Whisper gave it. Times are ms from the start of the window."""

    text: str
    start: int
    end: int
    probability: float


@dataclass(frozen=True, slots=True)
class Reading:
    guesses: list[Guess]
    no_speech: float  # Whisper's own probability that nobody speaks in the window.
    ran_out: bool  # It was stopped at the limit on tokens.


@dataclass(frozen=True, slots=True)
class Encoded:
    states: np.ndarray
    feature_frames: int


class Whisper:
    def __init__(self, name: str) -> None:
        self.name = name
        folder = str(model_folder(name))
        try:
            self._parts = _open(folder)
        except (RuntimeError, ValueError) as error:
            raise Unavailable(f"the speech model in {folder} cannot be loaded: {error}") from error
        self._model = self._parts.model
        # BLAS rounds a dense product differently with each number of threads, and that is enough to change a word.
        self._parts.feature_extractor.mel_filters = csr_array(self._parts.feature_extractor.mel_filters)
        # Features are floored relative to the loudest sound, so a silence needs one before it to be like the real ones.
        noise = np.random.default_rng(0).normal(0, 0.1, SPEECH_RATE // 2).astype(np.float32)
        self._width = self._states(noise, len(noise)).shape[1]
        self._is_quick = self._width <= QUICK_WIDTH
        self._silence = (
            self._states(noise, WINDOW_SAMPLES) if self._is_quick else np.empty((0, self._width), np.float32)
        )

    def encode(self, samples: np.ndarray) -> Encoded:
        """Encode one window, because on a CPU a batch only adds memory.

        Whisper expects 30 seconds, and loops without them. A quick model encodes only the sound, and is given states
        of silence for the rest.
        """
        length = min(len(samples) + TRAILING_SAMPLES, WINDOW_SAMPLES) if self._is_quick else WINDOW_SAMPLES
        states = self._states(samples, length)
        whole = np.concatenate([states, self._silence[len(states) :]])
        return Encoded(whole, len(samples) // self._parts.feature_extractor.hop_length)

    def _states(self, samples: np.ndarray, length: int) -> np.ndarray:
        extractor = self._parts.feature_extractor
        features = extractor(np.pad(samples, (0, length - len(samples))))[:, : length // extractor.hop_length]
        return np.array(self._model.encode(_view([features]), to_cpu=True).to(ctranslate2.DataType.float32))[0]

    def choose_language(self, tag: str | None, windows: Sequence[Encoded]) -> str:
        """Whisper's code for `tag` (such as en-GB), or else for the language that it hears."""
        code = (tag or "").lower().replace("_", "-").partition("-")[0]
        code = WHISPER_CODES.get(code, code)
        if not self._model.is_multilingual:
            if code not in ("", "en"):
                raise BadInput(f"the speech model {self.name} knows only English, and the show's language is {tag}")
            return "en"
        if code and self._parts.hf_tokenizer.token_to_id(f"<|{code}|>") is not None:
            return code
        votes: Counter[str] = Counter()
        for window in windows[:: max(len(windows) // LANGUAGE_WINDOWS, 1)]:
            chances = self._model.detect_language(_view([window.states]))[0]
            votes.update({token.strip("<|>"): chance * window.feature_frames for token, chance in chances})
        return votes.most_common(1)[0][0]

    def read(self, windows: Sequence[Encoded], language: str, prompt: str = "") -> list[Reading]:
        """Decode the windows. Whisper takes `prompt` for the text that came before each."""
        tokenizer = Tokenizer(self._parts.hf_tokenizer, self._model.is_multilingual, "transcribe", language)
        before = [tokenizer.sot_prev, *tokenizer.encode(f" {prompt}")[:MOST_PROMPT_TOKENS]] if prompt else []
        results = [
            result
            for batch in self._batches(windows)
            for result in self._model.generate(
                _view(batch),
                [[*before, *tokenizer.sot_sequence, tokenizer.no_timestamps]] * len(batch),
                beam_size=1,
                return_no_speech_prob=True,
                suppress_tokens=[-1, *tokenizer.non_speech_tokens],
            )
        ]
        readings = []
        for window, result in zip(windows, results, strict=True):
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            guesses = self._align(window, tokens, tokenizer) if tokens else []
            readings.append(Reading(guesses, result.no_speech_prob, len(result.sequences_ids[0]) >= MOST_TOKENS))
        return readings

    def _batches(self, windows: Sequence[Encoded]) -> Iterator[list[np.ndarray]]:
        """Group the states that the decoder attends to, in batches of bounded memory.

        For each token the decoder reads every state, which is most of its time. Neighbouring states are much alike, so
        a quick model reads every other one. Words are still timed and scored on all of them.
        """
        step = 2 if self._is_quick else 1
        size = max(BATCH_WINDOWS * step * QUICK_WIDTH**2 // self._width**2, 1)  # Memory grows with the width's square.
        for first in range(0, len(windows), size):
            yield [window.states[step - 1 :: step] for window in windows[first : first + size]]

    def _align(self, window: Encoded, tokens: list[int], tokenizer: Tokenizer) -> list[Guess]:
        found = self._model.align(_view([window.states]), tokenizer.sot_sequence, [tokens], window.feature_frames)[0]
        path = np.array(found.alignments).reshape(-1, 2)
        if not len(path):
            return []
        starts = path[:, 1].take(np.searchsorted(path[:, 0], np.arange(len(tokens) + 1)), mode="clip")
        times = (starts * ALIGNMENT_STEP_MS).tolist()
        texts, groups = tokenizer.split_to_word_tokens(tokens)
        edges = pairwise(accumulate(map(len, groups), initial=0))
        return _attach_punctuation(
            [
                Guess(text, times[first], times[last], float(np.mean(found.text_token_probs[first:last])))
                for text, (first, last) in zip(texts, edges, strict=True)
            ]
        )


def load(name: str) -> Whisper:
    """The process's one copy of the model, which its threads share."""
    with _loading:
        return _load(name)


@lru_cache(maxsize=2)
def _load(name: str) -> Whisper:
    return Whisper(name)


def _open(folder: str) -> WhisperModel:
    if ctranslate2.get_cuda_device_count():
        try:
            model = WhisperModel(folder, "cuda", compute_type="auto", num_workers=2)
            model.detect_language(np.zeros(16_000, np.float32))  # A missing cuBLAS shows only on first use.
        except RuntimeError as error:
            log.warning("The GPU cannot be used, so transcription runs on the CPU: %s", error)
        else:
            return model
    # Threads that each take a span of their own do more than the same threads sharing each matrix product.
    return WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=1, num_workers=cpu_count())


def _view(arrays: Sequence[np.ndarray]) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(arrays, np.float32))


def _attach_punctuation(pieces: list[Guess]) -> list[Guess]:
    """A mark joins its word, and the pause that it was aligned with belongs to neither."""
    words: list[Guess] = []
    opening = ""
    for piece in pieces:
        if any(character.isalnum() for character in piece.text):
            words.append(replace(piece, text=opening + piece.text))
            opening = ""
        elif words and not opening and not (piece.text.startswith(" ") and piece.text.strip() in OPENING_MARKS):
            words[-1] = replace(words[-1], text=words[-1].text + piece.text)
        else:
            opening += piece.text
    return words
