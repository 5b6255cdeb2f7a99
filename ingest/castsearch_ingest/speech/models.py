"""A Whisper model by name or folder, fetched and converted once for each user of the machine."""

import hashlib
import logging
import re
import shutil
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from castsearch_ingest.errors import Unavailable
from castsearch_ingest.files import move

log = logging.getLogger(__name__)

MODEL_FILES = ["*.json", "model.safetensors", "model-*.safetensors", "model.bin", "vocabulary.*"]


def model_folder(name: str) -> Path:
    """The CTranslate2 folder for `name`: a Hugging Face name, a size such as `small`, or a folder of either layout."""
    local = Path(name).expanduser()
    if (local / "model.bin").exists():
        return _complete(local, name)
    if local.is_dir():
        key = hashlib.sha256(bytes(local.resolve())).hexdigest()[:16]
    elif re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        name = name if "/" in name else f"openai/whisper-{name.removeprefix('whisper-')}"
        key = name.replace("/", "--")
    else:
        raise Unavailable(f"the speech model {name} is neither a folder nor a model's name")
    folder = user_cache_path("castsearch") / "speech-models" / key
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _install(_complete(local if local.is_dir() else _download(name), name), folder, name)
    return folder


def _complete(folder: Path, name: str) -> Path:
    if not (folder / "tokenizer.json").exists():
        raise Unavailable(f"the speech model {name} has no tokenizer.json")
    return folder


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    log.info("Fetching the speech model %s; this happens once", name)
    try:
        return Path(snapshot_download(name, allow_patterns=MODEL_FILES))
    except Exception as error:  # The client passes on the errors of whichever HTTP library it uses.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise Unavailable(
            f"the speech model {name} cannot be downloaded ({cause}); check the network and CASTSEARCH_SPEECH_MODEL"
        ) from error


def _install(source: Path, folder: Path, name: str) -> None:
    from safetensors import SafetensorError

    from castsearch_ingest.speech.conversion import convert

    partial = Path(f"{folder}.part")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        if (source / "model.bin").exists():
            shutil.copytree(source, partial)
        else:
            partial.mkdir()
            convert(source, partial)
    except (FileNotFoundError, KeyError, SafetensorError, TypeError, ValueError) as error:
        raise Unavailable(
            f"the speech model {name} is not a Whisper model in safetensors or CTranslate2 form ({error!r})"
        ) from error
    move(partial, folder)
