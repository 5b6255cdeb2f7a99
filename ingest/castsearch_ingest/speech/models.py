"""A Whisper model by name or folder, fetched and converted once for each user of the machine."""

import contextlib
import hashlib
import logging
import re
import shutil
import time
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from castsearch_ingest.errors import Unavailable
from castsearch_ingest.files import move
from castsearch_ingest.speech.model_names import full_name
from castsearch_ingest.speech.repairs import repairs

log = logging.getLogger(__name__)

MODEL_FILES = ["*.json", "model.safetensors", "model-*.safetensors", "model.bin", "vocabulary.*"]
_ABANDONED_SECONDS = 60


def model_folder(name: str) -> Path:
    """The CTranslate2 folder for `name`: a Hugging Face name, a size such as `small`, or a folder of either layout."""
    from safetensors import SafetensorError

    try:
        if (local := Path(name).expanduser()).is_dir():
            return _from_folder(_complete(local, name))
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name := full_name(name)):
            raise Unavailable(f"the speech model {name} is neither a folder nor a model's name")
        return _from_hub(name)
    except (AttributeError, KeyError, SafetensorError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise Unavailable(
            f"the speech model {name} is not a Whisper model in safetensors or CTranslate2 form ({cause})"
        ) from error
    except OSError as error:
        raise Unavailable(f"the speech model {name} cannot be made ready: {error}") from error


def _from_folder(source: Path) -> Path:
    """The owner's folder is never written to. Our copy is named after its files, so a change makes a new one."""
    if (source / "model.bin").exists() and not repairs(source):
        return source
    files = [(path.name, path.stat()) for path in _model_files(source)]
    stamp = repr([(name, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in files])
    key, version = (hashlib.sha256(data).hexdigest()[:16] for data in (bytes(source.resolve()), stamp.encode()))
    if not (folder := _cache() / f"{key}-{version}").exists():
        with _locked(key):
            for outdated in set(_cache().glob(f"{key}*/")) - {folder}:
                shutil.rmtree(outdated, ignore_errors=True)
            if not folder.exists():
                _install(source, folder)
    return folder


def _from_hub(name: str) -> Path:
    folder = _cache() / name.replace("/", "--")
    if not folder.exists() or repairs(folder):  # Version 0.1.0 converted without checking.
        with _locked(folder.name):
            if folder.exists():
                _repair(folder)
            else:
                _install(_complete(_download(name), name), folder)
    return folder


def _cache() -> Path:
    return user_cache_path("castsearch") / "speech-models"


def _locked(key: str) -> FileLock:
    return FileLock(_cache() / f"{key}.lock")


def _model_files(folder: Path) -> list[Path]:
    return sorted({path for pattern in MODEL_FILES for path in folder.glob(pattern)})


def _complete(folder: Path, name: str) -> Path:
    for needed in ("tokenizer.json", "config.json"):
        if not (folder / needed).exists():
            raise Unavailable(f"the speech model {name} has no {needed}")
    if not any(path.suffix in (".bin", ".safetensors") for path in _model_files(folder)):
        raise Unavailable(f"the speech model {name} has neither model.safetensors nor a CTranslate2 model.bin")
    return folder


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    log.info("Fetching the speech model %s; this happens once", name)
    _drop_broken_downloads(name)
    try:
        return Path(snapshot_download(name, allow_patterns=MODEL_FILES))
    except Exception as error:  # The client passes on the errors of whichever HTTP library it uses.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise Unavailable(
            f"the speech model {name} cannot be downloaded ({cause}); check the network and the name"
        ) from error
    finally:
        _drop_broken_downloads(name)


def _drop_broken_downloads(name: str) -> None:
    """A download that was killed leaves its file, which the hub's client neither resumes nor deletes."""
    from huggingface_hub.constants import HF_HUB_CACHE

    for path in Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "blobs").glob("*.incomplete"):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()


def _install(source: Path, folder: Path) -> None:
    partial = Path(f"{folder}.part")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    if (source / "model.bin").exists():
        for path in _model_files(source):
            shutil.copyfile(path, partial / path.name)
    else:
        from castsearch_ingest.speech.conversion import convert

        convert(source, partial)
    _repair(partial)
    move(partial, folder)


def _repair(folder: Path) -> None:
    for name, text in repairs(folder).items():
        (whole := folder / f"{name}.part").write_text(text)
        move(whole, folder / name)
