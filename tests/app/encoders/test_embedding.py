import math
import pickle
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from castsearch.encoders.embedding import Encoder
from castsearch.encoders.files import Unusable, find_model

TEXT = "tide harbour anchor oven dough loaf doctor fever tide tide anchor oven harbour loaf"


def load(folder):
    return Encoder(find_model(str(folder), download=False))


def hidden_states(write_model, folder, kind, text):
    """The published equations, slowly."""
    weights, ids = load_file(folder / "model.safetensors"), [write_model.words.index(word) for word in text.split()]

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        return (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True) * weights[f"{name}.weight"] + weights[
            f"{name}.bias"
        ]

    def bucket(offset):
        far = 8 + int(math.log(max(abs(offset), 8) / 8) / math.log(16) * 8)
        return 16 * (offset > 0) + (abs(offset) if abs(offset) < 8 else min(far, 15))

    places = np.arange(len(ids))
    x = (
        weights["embeddings.word_embeddings.weight"][ids]
        + weights.get("embeddings.token_type_embeddings.weight", [0])[0]
    )
    x = x + weights["embeddings.position_embeddings.weight"][places + 2 * (kind in ("mpnet", "xlm-roberta"))]
    x, bias = norm(x, "embeddings.LayerNorm"), 0
    if kind == "mpnet":
        bias = weights["encoder.relative_attention_bias.weight"][np.vectorize(bucket)(places - places[:, None])]
        bias = bias.transpose(2, 0, 1)
    for layer in range(write_model.layers):
        stem = f"{'transformer' if kind == 'distilbert' else 'encoder'}.layer.{layer}"
        *roles, out, first, up, down, second = (f"{stem}.{part}" for part in write_model.parts[kind])
        q, k, v = (linear(x, role).reshape(len(ids), write_model.heads, -1).swapaxes(0, 1) for role in roles)
        attended = softmax(q @ k.swapaxes(1, 2) / math.sqrt(q.shape[2]) + bias, axis=2) @ v
        x = norm(x + linear(attended.swapaxes(0, 1).reshape(x.shape), out), first)
        inner = linear(x, up)
        x = norm(x + linear(inner * (1 + erf(inner / math.sqrt(2))) / 2, down), second)
    return x


def cosine(one, other):
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


@pytest.mark.parametrize("kind", ["bert", "distilbert", "xlm-roberta", "mpnet"])
@pytest.mark.parametrize(
    ("mode", "pool"),
    [("cls_token", lambda x: x[0]), ("mean_tokens", lambda x: x.mean(0)), ("max_tokens", lambda x: x.max(0))],
)
def test_safetensors_give_what_the_equations_give_under_the_models_own_pooling(write_model, kind, mode, pool):
    folder = write_model(kind=kind, pooling={f"pooling_mode_{mode}": True})

    assert cosine(load(folder).encode_query(TEXT), pool(hidden_states(write_model, folder, kind, TEXT))) > 0.998


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("e5-small-v2", {}),
        ("other", {"config_sentence_transformers": {"prompts": {"query": "query: ", "document": "passage: "}}}),
    ],
)
def test_queries_and_passages_get_the_models_prefixes(write_model, name, files):
    plain, prefixed = load(write_model()), load(write_model(name, **files))

    assert prefixed.encode_query("tide") == pytest.approx(plain.encode_query("query: tide"))
    assert prefixed.encode_passage("the tide", "en") == pytest.approx(plain.encode_query("passage: tide"))


def test_a_model_is_known_by_its_content_and_not_by_its_place(write_model, tmp_path):
    def fingerprint(folder):
        return find_model(str(folder), download=False).fingerprint

    first = fingerprint(write_model())

    assert fingerprint(shutil.copytree(tmp_path / "model", tmp_path / "copy")) == first
    assert fingerprint(write_model(seed=1)) != first
    assert fingerprint(write_model(pooling={"pooling_mode_cls_token": True})) != first


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.safetensors", None, "neither onnx/model.onnx"),
        ("model.safetensors", "version https://git-lfs.github.com/spec/v1", "header"),
        ("onnx/model_quantized.onnx", "rubbish", "PROTOBUF"),
        ("tokenizer.json", None, "no tokenizer.json"),
        ("tokenizer.json", "{}", "Model missing"),
        ("config.json", "{", "Expecting"),
        ("config.json", '{"model_type": "gpt2"}', "BERT-like"),
        ("config.json", '{"model_type": "bert", "num_hidden_layers": 3, "num_attention_heads": 4}', "lacks 'encoder"),
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "needs a Dense module"),
    ],
)
def test_an_unusable_model_gives_one_line_with_the_cause(write_model, file, content, cause):
    path = write_model() / file
    path.parent.mkdir(exist_ok=True)
    path.unlink() if content is None else path.write_text(content)

    with pytest.raises(Unusable, match=f"^the text model .*model cannot be used: .*{cause}") as raised:
        load(path.parents[file.count("/")])
    assert "\n" not in str(raised.value)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
