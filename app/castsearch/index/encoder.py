"""Sentence embeddings from an ONNX model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from castsearch.topics.model import unit_rows
from castsearch_ingest.errors import Unavailable

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx")
_MOST_TOKENS = 256


class Encoder:
    def __init__(self, model: str, *, download: bool) -> None:
        """Load `model`: a name on the Hugging Face hub, or a folder laid out like one."""
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(_fetch(model, ["tokenizer.json"], download)))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Texts side by side scale better than threads within one.
        options.log_severity_level = 3
        weights = _fetch(model, _WEIGHTS, download)
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = {each.name for each in self._session.get_inputs()}

    def knows(self, word: str) -> bool:
        """Whether the model has the word whole. It would give any string of letters a meaning."""
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids) == 1

    def encode(self, text: str) -> np.ndarray:
        """Embed a text as a unit vector. Texts go singly: in a batch, a quantised model's answers interact."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        return unit_rows(states[0].mean(axis=0))


def quantise(vectors: np.ndarray) -> np.ndarray:
    """Round to one byte a dimension. Only a vector's direction survives, which is all that a cosine needs."""
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=-1, keepdims=True))).astype(np.int8)


def _fetch(model: str, names: Sequence[str], download: bool) -> Path:
    """The first of these files that is on this machine, or failing that, the first that can be downloaded."""
    import huggingface_hub

    for name in names:
        if (Path(model) / name).is_file():
            return Path(model) / name
    failure: Exception | None = None
    for local_only in (True, False) if download else (True,):
        for name in names:
            try:
                return Path(huggingface_hub.hf_hub_download(model, name, local_files_only=local_only))
            except Exception as error:  # The hub's client raises its own, its HTTP library's and the OS's errors.
                failure = error
    raise Unavailable(
        f"the embedding model {model} could not be fetched ({type(failure).__name__}); check the network and the name"
    )
