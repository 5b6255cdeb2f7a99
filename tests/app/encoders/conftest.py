import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

WORDS = ["[UNK]", "query", "passage", ":", "tide", "harbour", "anchor", "oven", "dough", "loaf", "doctor", "fever"]
WIDTH, LAYERS, HEADS = 64, 2, 4
_FEED_FORWARD = ["intermediate.dense", "output.dense", "output.LayerNorm"]
_BERT = [f"attention.{each}" for each in ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")]
PARTS = {
    "bert": _BERT + _FEED_FORWARD,
    "xlm-roberta": _BERT + _FEED_FORWARD,
    "mpnet": [*(f"attention.attn.{each}" for each in "qkvo"), "attention.LayerNorm", *_FEED_FORWARD],
    "distilbert": [
        *(f"attention.{each}_lin" for each in ("q", "k", "v", "out")),
        *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
    ],
}


@pytest.fixture
def write_model(tmp_path, monkeypatch):
    """Write a tiny sentence-transformers model with random weights, and return its folder."""
    monkeypatch.setattr("castsearch.encoders.files.user_cache_path", lambda _: tmp_path / "converted")

    def write(name="model", kind="bert", seed=0, width=WIDTH, **files):
        folder, rng = tmp_path / name, np.random.default_rng(seed)
        shapes = {"embeddings.word_embeddings.weight": (len(WORDS), width)}
        shapes["embeddings.position_embeddings.weight"] = (300, width)
        if kind in ("bert", "xlm-roberta"):
            shapes["embeddings.token_type_embeddings.weight"] = (2, width)
        if kind == "mpnet":
            shapes["encoder.relative_attention_bias.weight"] = (32, HEADS)
        stem = "transformer" if kind == "distilbert" else "encoder"
        for part in ["embeddings.LayerNorm", *(f"{stem}.layer.{n}.{p}" for n in range(LAYERS) for p in PARTS[kind])]:
            shapes[f"{part}.weight"] = (width,) if "norm" in part.lower() else (width, width)
            shapes[f"{part}.bias"] = (width,)
        weights = {key: rng.normal(0, 2 if "relative" in key else 0.12, shape) for key, shape in shapes.items()}
        weights = {key: value + key.lower().endswith("norm.weight") for key, value in weights.items()}
        tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
        save_file({key: value.astype(np.float32) for key, value in weights.items()}, folder / "model.safetensors")
        tokenizer.save(str(folder / "tokenizer.json"))
        config = {"model_type": kind, "num_hidden_layers": LAYERS, "num_attention_heads": HEADS}
        for file, content in {"config": config, **files}.items():
            (folder / f"{'1_Pooling/config' if file == 'pooling' else file}.json").write_text(json.dumps(content))
        return folder

    write.parts, write.words, write.heads, write.layers = PARTS, WORDS, HEADS, LAYERS
    return write
