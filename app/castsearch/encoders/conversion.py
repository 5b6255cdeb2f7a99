"""Convert a BERT-like model's safetensors to an int8 CTranslate2 encoder, once for each user of the machine."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs.transformer_spec import TransformerEncoderLayerSpec
from filelock import FileLock
from safetensors.numpy import load_file

from castsearch.encoders.files import ModelFiles
from castsearch_ingest.files import move

# In a layer: the query, key, value and output products, their norm, the two feed-forward products, and their norm.
_FEED_FORWARD = " intermediate.dense output.dense output.LayerNorm"
_BERT = (
    "attention.self.query attention.self.key attention.self.value attention.output.dense attention.output.LayerNorm"
    + _FEED_FORWARD
)
_LAYERS = {
    "mpnet": "attention.attn.q attention.attn.k attention.attn.v attention.attn.o attention.LayerNorm" + _FEED_FORWARD,
    "distilbert": "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm"
    " ffn.lin1 ffn.lin2 output_layer_norm",
}
_ACTIVATIONS = {"gelu": specs.Activation.GELU, "gelu_new": specs.Activation.GELUTanh, "relu": specs.Activation.RELU}


def converted(files: ModelFiles) -> Path:
    """Return the folder of the converted model."""
    folder = files.converted
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                partial = folder.with_suffix(".part")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                _convert(files, partial)
                move(partial, folder)
    return folder


def _convert(files: ModelFiles, target: Path) -> None:
    config = files.read("config.json")
    kind = config["model_type"]
    prefix = "roberta." if kind in ("xlm-roberta", "camembert") else f"{kind}."
    weights = {name.removeprefix(prefix): array for name, array in load_file(files.weights).items()}
    token_types = weights.get("embeddings.token_type_embeddings.weight")
    encoder = specs.TransformerEncoderSpec(
        config.get("num_hidden_layers") or config["n_layers"],
        config.get("num_attention_heads") or config["n_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config.get("hidden_act", "gelu")],
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    words, positions = (weights[f"embeddings.{each}_embeddings.weight"] for each in ("word", "position"))
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = words
    encoder.embeddings[1].weight = np.zeros_like(words[:1]) if token_types is None else token_types
    # RoBERTa and its kin count positions from the one after their padding token's number.
    encoder.position_encodings.encodings = positions[0 if kind in ("bert", "distilbert") else 2 :]
    if kind == "mpnet":  # Relative positions turn off the others, so those take the place of the token types it lacks.
        encoder.layer = [TransformerEncoderLayerSpec(relative_attention_bias=True) for _ in encoder.layer]
        encoder.embeddings[1].weight = positions[2:]
    _set_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        stem = f"{'transformer' if kind == 'distilbert' else 'encoder'}.layer.{number}"
        query, key, value, output, first_norm, up, down, second_norm = (
            f"{stem}.{part}" for part in _LAYERS.get(kind, _BERT).split()
        )
        _set_linear(layer.self_attention.linear[0], weights, query, key, value)
        _set_linear(layer.self_attention.linear[1], weights, output)
        _set_norm(layer.self_attention.layer_norm, weights, first_norm)
        _set_linear(layer.ffn.linear_0, weights, up)
        _set_linear(layer.ffn.linear_1, weights, down)
        _set_norm(layer.ffn.layer_norm, weights, second_norm)
        if kind == "mpnet":
            layer.self_attention.relative_attention_bias = weights["encoder.relative_attention_bias.weight"]
            layer.self_attention.relative_attention_max_distance = np.int32(128)
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary([str(number) for number in range(len(words))])  # It is given numbers, never tokens.
    spec.config.unk_token, spec.config.layer_norm_epsilon = "0", config.get("layer_norm_eps", 1e-12)
    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(target))


def _set_linear(part: Any, weights: dict[str, np.ndarray], *names: str) -> None:
    part.weight, part.bias = (np.concatenate([weights[f"{n}.{kind}"] for n in names]) for kind in ("weight", "bias"))


def _set_norm(part: Any, weights: dict[str, np.ndarray], name: str) -> None:
    part.gamma, part.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
