import json
import os
import shutil
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
from faster_whisper.utils import available_models
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file, save_file

from castsearch_ingest.errors import Unavailable
from castsearch_ingest.speech.model_names import full_name
from castsearch_ingest.speech.models import MODEL_FILES, model_folder
from castsearch_ingest.speech.recognition import recognise_span
from tests.sounds import EVENING, tiny_model


def test_a_converted_model_is_found_without_the_network(server, monkeypatch):
    folder = model_folder(tiny_model())
    monkeypatch.setenv("HF_ENDPOINT", server.url(""))
    code = "from castsearch_ingest.speech.models import model_folder; print(model_folder('tiny'))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(folder)
    assert not server.requests


def test_what_a_killed_download_left_is_deleted(tmp_path, monkeypatch):
    def offline(*_, **__):
        raise OSError("no network")

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    (blobs := tmp_path / "models--someone--model" / "blobs").mkdir(parents=True)
    for name in ("killed", "growing"):
        (blobs / f"{name}.incomplete").touch()
    os.utime(blobs / "killed.incomplete", (0, 0))
    with pytest.raises(Unavailable, match=r"cannot be downloaded \(no network\)"):
        model_folder("someone/model")
    assert [path.stem for path in blobs.iterdir()] == ["growing"]


def test_a_ctranslate2_folder_is_used_as_it_is():
    folder = model_folder(tiny_model())
    assert model_folder(str(folder)) == folder


def test_a_folder_that_holds_no_whisper_is_refused_with_the_reason(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with pytest.raises(Unavailable, match="neither a folder nor"):
        model_folder(str(tmp_path / "missing"))
    with pytest.raises(Unavailable, match=r"no tokenizer\.json"):
        model_folder(str(tmp_path))
    for name in ("tokenizer.json", "config.json"):
        (tmp_path / name).write_text("{}")
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(Unavailable, match=r"neither model\.safetensors nor"):
        model_folder(str(tmp_path))
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(Unavailable, match=r"not a Whisper model.*lacks 'encoder_layers'"):
        model_folder(str(tmp_path))


def test_a_model_that_was_cut_short_is_refused(converted):
    with (converted / "model.bin").open("r+b") as file:
        file.truncate(5_000_000)
    with pytest.raises(Unavailable, match="cut short"):
        model_folder(str(converted))


def test_every_size_that_faster_whisper_knows_means_the_same_model_here():
    special = {
        "large": "openai/whisper-large-v3",
        "large-v1": "openai/whisper-large",
        "turbo": "openai/whisper-large-v3-turbo",
    }
    for size in available_models():
        usual = f"distil-whisper/{size}" if "distil" in size else f"openai/whisper-{size}"
        assert full_name(size) == special.get(size, usual)
    assert [full_name(name) for name in ("whisper-small", "a/b", "/c")] == ["openai/whisper-small", "a/b", "/c"]


@pytest.fixture
def converted(tmp_path, monkeypatch):
    """A CTranslate2 folder to spoil, and an empty cache."""
    folder = shutil.copytree(model_folder(tiny_model()), tmp_path / "converted")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder


def describe(folder, name="config.json", **fields):
    (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | fields))


def described(folder, field, name="config.json"):
    return json.loads((folder / name).read_text())[field]


@pytest.mark.parametrize("heads", [[[2, 2], [4, 0]], [[3, 6]], [[-1, 0]], [], None, [3, 2]])
def test_alignment_heads_that_the_decoder_lacks_give_way_to_its_upper_half(converted, heads):
    describe(converted, alignment_heads=heads)
    upper_half = [[layer, head] for layer in (2, 3) for head in range(6)]
    assert described(model_folder(str(converted)), "alignment_heads") == upper_half
    assert described(converted, "alignment_heads") == heads


def test_a_model_that_an_earlier_version_converted_is_repaired_without_the_network(converted, tmp_path):
    describe(converted, alignment_heads=[[9, 0]])
    describe(converted, "preprocessor_config.json", feature_size=128)
    kept = shutil.move(converted, tmp_path / "cache/castsearch/speech-models/someone--distilled")
    assert model_folder("someone/distilled") == kept
    assert described(kept, "alignment_heads")[0] == [2, 0]
    assert described(kept, "feature_size", "preprocessor_config.json") == 80


def test_bfloat16_weights_with_no_preprocessor_config_work_and_are_converted_again_when_they_change(
    tmp_path, monkeypatch
):
    source = shutil.copytree(snapshot_download(tiny_model(), allow_patterns=MODEL_FILES), tmp_path / "model")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (source / "preprocessor_config.json").unlink()
    weights = {name: each.astype(ml_dtypes.bfloat16) for name, each in load_file(source / "model.safetensors").items()}
    save_file(weights, source / "model.safetensors")
    assert " library" in [word.text for word in recognise_span(EVENING, 25_800, 31_000, str(source), "en").words]
    first = model_folder(str(source))
    assert model_folder(str(source)) == first

    # Distilled to one layer, with the teacher's heads, and with the 128 bands of the large models.
    describe(source, decoder_layers=1)
    weights["model.encoder.conv1.weight"] = np.resize(weights["model.encoder.conv1.weight"], (384, 128, 3))
    save_file(weights, source / "model.safetensors")
    second = model_folder(str(source))
    assert not first.exists()
    assert described(second, "alignment_heads") == [[0, head] for head in range(6)]
    assert described(second, "feature_size", "preprocessor_config.json") == 128
