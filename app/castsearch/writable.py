"""Find somewhere to keep caches when their usual folder is read-only."""

import atexit
import contextlib
import logging
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

log = logging.getLogger(__name__)


def cache_variables(data_dir: Path) -> dict[str, str]:
    """Return the variables that send models and compiled code to the data folder, if the user's cache is read-only.

    Models that are in a read-only cache already, as in a prepared image, go on being read from there.
    """
    usual, spare = platformdirs.user_cache_path(), data_dir / "models"
    if _is_writable(usual):
        return {}
    hub = usual / "huggingface" if os.access(usual / "huggingface", os.R_OK) else spare / "huggingface"
    defaults = {"NUMBA_CACHE_DIR": spare / "numba", "HF_HOME": hub}
    found = {name: os.environ.get(name) or str(folder) for name, folder in defaults.items()}
    return found if os.access(usual / "castsearch", os.R_OK) else found | {"XDG_CACHE_HOME": str(spare)}


@cache
def writable_copy(folder: Path) -> Path:
    """Return the folder, or if any of it is read-only, a private copy that lasts as long as this process."""
    paths = [Path(parent, name) for parent, folders, files in os.walk(folder) for name in (*folders, *files)]
    if all(map(_is_writable, [folder, *paths])):
        return folder
    log.warning("%s cannot be written, so this process works on a temporary copy. Give it to this user.", folder)
    copy = Path(tempfile.mkdtemp(prefix="castsearch-cache-"))
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    for path in paths:
        with contextlib.suppress(OSError):  # A cache that lacks a file is rebuilt.
            if path.is_dir():
                (copy / path.relative_to(folder)).mkdir()
            else:
                shutil.copyfile(path, copy / path.relative_to(folder))
    return copy


def _is_writable(path: Path) -> bool:
    """One that is not there is judged by the folder in which it would be made."""
    return os.access(path, os.W_OK) or (
        not os.access(path, os.F_OK) and path != path.parent and _is_writable(path.parent)
    )
