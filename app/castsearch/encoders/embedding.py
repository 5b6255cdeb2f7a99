"""Embed queries and passages with a sentence-transformers model, using its own pooling and prefixes."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from castsearch.encoders.calibration import Calibration, calibrate
from castsearch.encoders.files import ModelFiles, Unusable, explained
from castsearch.encoders.transformer import is_multilingual, load_tokenizer, load_transformer, once_for_each_model
from castsearch.text.languages import content_text
from castsearch.topics.model import unit_rows

_MOST_TOKENS = 256
_KNOWN_MODULES = {"Transformer", "Pooling", "Normalize"}
_POOLING: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "pooling_mode_cls_token": lambda states: states[0],
    "pooling_mode_max_tokens": lambda states: states.max(axis=0),
    "pooling_mode_mean_tokens": lambda states: states.mean(axis=0),
    "pooling_mode_mean_sqrt_len_tokens": lambda states: states.sum(axis=0) / np.sqrt(len(states)),
    "pooling_mode_lasttoken": lambda states: states[-1],
}


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        self.fingerprint = files.fingerprint
        with explained(files.name):
            if others := {each["type"].rpartition(".")[2] for each in files.read("modules.json")} - _KNOWN_MODULES:
                raise Unusable(files.name, f"it needs a {min(others)} module")
            pooling = files.read("1_Pooling/config.json") or {"pooling_mode_mean_tokens": True}
            self._pools = [pool for mode, pool in _POOLING.items() if pooling.get(mode)]
            self._query_prefix, self._passage_prefix = _prefixes(files)
            longest = files.read("sentence_bert_config.json").get("max_seq_length") or _MOST_TOKENS
            self._tokenizer, self._forward = load_tokenizer(files, min(longest, _MOST_TOKENS)), load_transformer(files)
            states = self._forward(self._tokenizer.encode("A first try."))
        if states.ndim != 2 or not self._pools or not np.isfinite(states).all():
            raise Unusable(files.name, "it gives no vector for each token that could be pooled")

    @cached_property
    def calibration(self) -> Calibration:
        return calibrate(self.fingerprint, self.encode_query, self.encode_passage)

    def knows(self, word: str) -> bool:
        """Say whether the model has the word whole. It would give any string of letters a meaning.

        A multilingual model has few of any language's words whole, so a few long pieces will do.
        """
        pieces = len(self._tokenizer.encode(word, add_special_tokens=False).ids)
        return 0 < pieces <= (1 + len(word) // 4 if is_multilingual(self._tokenizer) else 1)

    def encode_query(self, text: str) -> np.ndarray:
        return self._encode(self._query_prefix + text)

    def encode_passage(self, text: str, language: str) -> np.ndarray:
        return self._encode(self._passage_prefix + content_text(text, language))

    def _encode(self, text: str) -> np.ndarray:
        states = self._forward(self._tokenizer.encode(text))
        return unit_rows(np.concatenate([pool(states) for pool in self._pools]))


load_encoder = once_for_each_model(Encoder)


def quantise(vectors: np.ndarray) -> np.ndarray:
    """Round to one byte a dimension. Only a vector's direction survives, which is all that a cosine needs."""
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=-1, keepdims=True))).astype(np.int8)


def _prefixes(files: ModelFiles) -> tuple[str, str]:
    """Return what goes before a query and before a passage. The e5 models need theirs, but do not declare them."""
    if prompts := files.read("config_sentence_transformers.json").get("prompts"):
        return prompts.get("query", ""), prompts.get("document") or prompts.get("passage", "")
    is_e5 = re.search(r"(?i)(?<![a-z\d])e5[-_](small|base|large)", files.name)
    return ("query: ", "passage: ") if is_e5 else ("", "")
