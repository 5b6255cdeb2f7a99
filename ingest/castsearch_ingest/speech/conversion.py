"""Whisper weights in the Transformers layout become an int8 CTranslate2 model, with NumPy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  It teaches NumPy to read bfloat16.
import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

Weights = dict[str, np.ndarray]


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    generation = source / "generation_config.json"
    config |= json.loads(generation.read_bytes()) if generation.exists() else {}
    spec = WhisperSpec(
        *(config[f"{side}_{n}"] for side in ("encoder", "decoder") for n in ("layers", "attention_heads"))
    )
    _fill(spec, _read_weights(source))
    _describe_tokens(spec, config, Tokenizer.from_file(str(source / "tokenizer.json")))
    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        if (source / name).exists():
            shutil.copyfile(source / name, target / name)


def _read_weights(folder: Path) -> Weights:
    """Half precision is what Whisper was trained in, and halves the memory that converting takes."""
    single = folder / "model.safetensors"
    weights: Weights = {}
    for path in [single] if single.exists() else folder.glob("model-*.safetensors"):
        with safe_open(path, "numpy") as file:
            names = file.keys()
            weights |= {name.removeprefix("model."): file.get_tensor(name).astype(np.float16) for name in names}
    return weights


def _fill(spec: WhisperSpec, weights: Weights) -> None:
    def linear(part: Any, *names: str) -> None:
        """Several names are stacked into one product. The key projections have no bias."""
        matrices = [weights[f"{name}.weight"] for name in names]
        biases = [weights.get(f"{n}.bias", np.zeros(len(m), m.dtype)) for n, m in zip(names, matrices, strict=True)]
        part.weight, part.bias = np.concatenate(matrices), np.concatenate(biases)

    def norm(part: Any, name: str) -> None:
        part.gamma, part.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(part: Any, name: str, *groups: str) -> None:
        norm(part.layer_norm, f"{name}_layer_norm")
        for product_spec, group in zip(part.linear, groups, strict=True):
            linear(product_spec, *(f"{name}.{role}_proj" for role in group.split()))

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights.get("proj_out.weight", spec.decoder.embeddings.weight)


def _describe_tokens(spec: WhisperSpec, config: dict[str, Any], tokenizer: Tokenizer) -> None:
    tokens = [tokenizer.id_to_token(number) for number in range(tokenizer.get_vocab_size())]
    timestamps = [f"<|{step / 50:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary((tokens + timestamps)[: config["vocab_size"]])
    spec.config.suppress_ids = config.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = config.get("begin_suppress_tokens") or []
    spec.config.lang_ids = list(range(tokens.index("<|startoftranscript|>") + 1, tokens.index("<|translate|>")))
    spec.config.alignment_heads = config.get("alignment_heads") or []  # repairs.py checks them.
