"""Recognise a file by its bytes."""

import hashlib
import os
from pathlib import Path

from castsearch.store.database import Connection
from castsearch.store.sources import files

_SAMPLE = 2**16
_LARGEST_READ_WHOLE = 64 * 2**20


def digest_of(path: Path, *, is_audio: bool) -> str:
    """Of a recording, its size and three samples tell enough. Raises OSError."""
    with path.open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        digest = hashlib.sha256(str(size).encode())
        if not is_audio and size <= _LARGEST_READ_WHOLE:
            digest.update(stream.read())
        else:
            for place in (0, size // 2, max(size - _SAMPLE, 0)):
                stream.seek(place)
                digest.update(stream.read(_SAMPLE))
    return digest.hexdigest()[:32]


def was_replaced(connection: Connection, episode_id: int, audio_path: str) -> bool:
    """Whether another recording lies where an episode's did. Until a scan has seen it, it may be a private one."""
    path = Path(audio_path)
    try:
        return digest_of(path, is_audio=True) != files.digest_at(connection, episode_id, path)
    except OSError:
        return False
