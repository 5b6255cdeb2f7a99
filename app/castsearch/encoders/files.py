"""Find a text model's files, in a folder or on the Hugging Face hub, and identify the model by their content."""

import contextlib
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from castsearch_ingest.errors import Unavailable

SAFETENSORS = "model.safetensors"
_QUICKEST_FIRST = ("onnx/model_quantized.onnx", SAFETENSORS, "onnx/model.onnx", "model.onnx")
_SETTINGS = ("modules.json", "1_Pooling/config.json", "sentence_bert_config.json", "config_sentence_transformers.json")
CONVERTIBLE = ("bert", "distilbert", "roberta", "xlm-roberta", "camembert", "mpnet")


class Unusable(Unavailable):
    """A model's files are here, but are not those of a model that can be run."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"the text model {name} cannot be used: {cause}")
        self.name, self.cause = name, cause

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return Unusable, (self.name, self.cause)  # So that a cluster's worker can send it back.


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    weights: Path

    def read(self, name: str) -> Any:
        """Return a JSON file's content, or an empty mapping if the model has no such file."""
        return _read(self.folder / name)

    @property
    def converted(self) -> Path:
        """Where its safetensors are kept in the form that runs."""
        return user_cache_path("castsearch") / "text-models" / self.fingerprint

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that decides the model's output. It is the same wherever the files are kept."""
        paths = (self.weights, self.folder / "tokenizer.json", *(self.folder / name for name in _SETTINGS))
        with explained(self.name):
            stamps = [(path, path.stat().st_size, path.stat().st_ctime_ns) for path in paths if path.is_file()]
            return hashlib.sha256(b"".join(_digest(*stamp) for stamp in stamps)).hexdigest()[:16]


def find_model(name: str, *, download: bool) -> ModelFiles:
    """Return the files of a folder, or of a model on the hub. Nothing is downloaded that is on this machine."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if folder.is_absolute() or name.startswith("."):
            raise Unusable(name, "there is no such folder")
        folder = _hub_folder(name, download)
    with explained(name):
        weights = next((folder / each for each in _usable_weights(folder) if (folder / each).is_file()), None)
    if weights is None:
        raise Unusable(name, f"it has neither onnx/model.onnx nor the {SAFETENSORS} of a BERT-like model")
    if not (folder / "tokenizer.json").is_file():
        raise Unusable(name, "it has no tokenizer.json")
    return ModelFiles(name, folder, weights)


@contextlib.contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn a failure to read or run a model into one line."""
    try:
        yield
    except Unavailable:
        raise
    except Exception as error:  # The tokenizer and the runtimes raise plain exceptions.
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).strip().partition("\n")[0][:200]
        raise Unusable(name, cause or type(error).__name__) from error


def _hub_folder(name: str, download: bool) -> Path:
    """The weights are fetched last, so a folder that has them is whole."""
    import huggingface_hub as hub

    for weights in _QUICKEST_FIRST:
        with contextlib.suppress(ValueError):  # Not a name that the hub allows.
            if isinstance(path := hub.try_to_load_from_cache(name, weights), str):
                folder = Path(path).parents[weights.count("/")]
                if (folder / "tokenizer.json").is_file():
                    return folder
    failure = "it is not on this machine"
    if download:
        try:
            folder = Path(hub.snapshot_download(name, allow_patterns=["config.json", "tokenizer.json", *_SETTINGS]))
            offered = hub.list_repo_files(name)
            for weights in [each for each in _usable_weights(folder) if each in offered][:1]:
                hub.hf_hub_download(name, weights)
            return folder
        except Exception as error:  # The hub's client raises its own, its HTTP library's and the OS's errors.
            failure = type(error).__name__
    raise Unavailable(f"the text model {name} could not be fetched ({failure}); check the network and the name")


def _usable_weights(folder: Path) -> list[str]:
    is_convertible = _read(folder / "config.json").get("model_type") in CONVERTIBLE
    return [name for name in _QUICKEST_FIRST if is_convertible or name != SAFETENSORS]


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


@lru_cache(maxsize=64)
def _digest(path: Path, _size: int, _changed: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
