"""Score how well a passage answers a question, with a model that reads the two together."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from safetensors import safe_open
from tokenizers import Encoding

from castsearch.encoders.files import SAFETENSORS, ModelFiles, Unusable, explained
from castsearch.encoders.transformer import (
    CORES,
    is_multilingual,
    load_tokenizer,
    load_transformer,
    once_for_each_model,
)
from castsearch.topics.model import unit_rows

_MOST_TOKENS = 384
_threads = ThreadPoolExecutor(CORES, "cross-encoder")


class CrossEncoder:
    def __init__(self, files: ModelFiles) -> None:
        with explained(files.name):
            self._tokenizer, self._forward = load_tokenizer(files, _MOST_TOKENS), load_transformer(files)
            is_open = files.weights.name == SAFETENSORS
            self._head = _read_head(files) if is_open else None
            self._words = _read_words(files) if is_open else None
            self._ids = {token.removeprefix("▁"): at for token, at in sorted(self._tokenizer.get_vocab().items())}
            if self._logits(self._tokenizer.encode("Why?", "Because.")).shape != (1,):
                raise Unusable(files.name, "it is not a cross-encoder with one score")

    def knows(self, language: str) -> bool:
        return language == "en" or is_multilingual(self._tokenizer)

    def word_cosines(self, words: Sequence[str], others: Sequence[str]) -> np.ndarray:
        """Compare words by their input vectors, shape (words, others). One of `words` in several pieces gets zeros."""
        if self._words is None:
            return np.zeros((len(words), len(others)), np.float32)
        pieces = [self._tokenizer.encode(word, add_special_tokens=False).ids for word in others]
        wanted = unit_rows(np.array([self._words[ids].sum(axis=0) for ids in pieces]))
        ids = np.array([self._ids.get(word, -1) for word in words], np.intp)
        # Not `@`: a large product wakes BLAS's threads, which then spin on the cores that the reranker needs.
        return np.einsum("wd,od->wo", self._words[ids], wanted) * (ids >= 0)[:, None]

    def pair(self, question: str, passage: str) -> Encoding:
        """Tokenise a pair. Its length says what it will cost to score."""
        return self._tokenizer.encode(question, passage)

    def score(self, pairs: Sequence[Encoding]) -> np.ndarray:
        """Return each pair's logit, using every core."""
        return np.array([logits[0] for logits in _threads.map(self._logits, pairs)])

    def _logits(self, pair: Encoding) -> np.ndarray:
        output = self._forward(pair)
        if self._head is None:  # An ONNX model holds its own.
            return output
        pool, pool_bias, classify, bias = self._head
        return classify @ np.tanh(pool @ output[0] + pool_bias) + bias


load_cross_encoder = once_for_each_model(CrossEncoder)


def _read_head(files: ModelFiles) -> list[np.ndarray]:
    """Read the two layers that turn the first token's state into a score."""
    with safe_open(files.weights, "numpy") as file:
        names = file.keys()
        is_bert = "classifier.weight" in names
        layers = ("bert.pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
        return [file.get_tensor(f"{layer}.{part}") for layer in layers for part in ("weight", "bias")]


def _read_words(files: ModelFiles) -> np.ndarray:
    """Read each token's input vector, less what they all share, at unit length."""
    with safe_open(files.weights, "numpy") as file:
        names = file.keys()
        (name,) = (each for each in names if each.endswith("word_embeddings.weight"))
        vectors = unit_rows(file.get_tensor(name).astype(np.float32))
    return unit_rows(vectors - vectors.mean(axis=0))
