"""Run a transformer encoder on one text at a time, from ONNX or from safetensors, without PyTorch.

Texts go singly because in a batch a quantised model's answer depends on the other texts. Each runs on one thread,
since texts side by side scale better than threads within one.
"""

import os
import threading
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from tokenizers import Encoding, Tokenizer

from castsearch.encoders.files import SAFETENSORS, ModelFiles

CORES = os.cpu_count() or 1
Forward = Callable[[Encoding], np.ndarray]
Model = TypeVar("Model")


def once_for_each_model(load: Callable[[ModelFiles], Model]) -> Callable[[ModelFiles], Model]:
    """Have all of a process's threads share the model that was loaded last."""
    latest: dict[tuple[str, str], Model] = {}
    loading = threading.Lock()

    def shared(files: ModelFiles) -> Model:
        key = (files.name, files.fingerprint)
        with loading:
            if key not in latest:
                latest.clear()
                latest[key] = load(files)
            return latest[key]

    return shared


def load_tokenizer(files: ModelFiles, most_tokens: int) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(files.folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(most_tokens)
    return tokenizer


def is_multilingual(tokenizer: Tokenizer) -> bool:
    return tokenizer.get_vocab_size(with_added_tokens=False) > 100_000  # English models have 30,000 to 50,000.


def load_transformer(files: ModelFiles) -> Forward:
    """Return a function that gives a text's last hidden states, shape (tokens, dimensions)."""
    return _from_safetensors(files) if files.weights.name == SAFETENSORS else _from_onnx(files)


def _from_safetensors(files: ModelFiles) -> Forward:
    import ctranslate2

    from castsearch.encoders.conversion import converted

    model = ctranslate2.Encoder(str(converted(files)), inter_threads=CORES, intra_threads=1)
    is_mpnet = files.read("config.json")["model_type"] == "mpnet"

    def forward(text: Encoding) -> np.ndarray:
        types = list(range(len(text))) if is_mpnet else text.type_ids  # See conversion.py.
        return np.array(model.forward_batch([text.ids], token_type_ids=[types]).last_hidden_state)[0]

    return forward


def _from_onnx(files: ModelFiles) -> Forward:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
    names = [each.name for each in session.get_inputs()]

    def forward(text: Encoding) -> np.ndarray:
        inputs = {"input_ids": text.ids, "attention_mask": text.attention_mask, "token_type_ids": text.type_ids}
        return session.run(None, {name: np.array([inputs[name]], np.int64) for name in names})[0][0]

    return forward
