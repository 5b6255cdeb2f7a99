"""Tell whether a cache's files still hold what was written. Neither NumPy nor Tantivy checks what it maps."""

import contextlib
import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path

from castsearch.index.catalog import FILES, Manifest
from castsearch_ingest.files import move

_SEGMENT_PARTS = ("fast", "fieldnorm", "idx", "pos", "store", "term")
_PIECE = 2**20


class Damaged(ValueError):
    """A file has been altered, so whoever has it mapped is reading rubbish."""


@dataclass(frozen=True)
class Seal:
    # For each file, its size and time when it was last known to be whole. An unchanged file need not be read.
    stamps: dict[str, list[int]] = field(default_factory=dict)
    # For each binary file, a length and the CRC-32 up to there. The catalog's only grow, and Tantivy's never change.
    sums: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def read(cls, files: Path) -> "Seal":
        try:
            return cls(**json.loads((files / "seal.json").read_bytes()))
        except FileNotFoundError:  # Its writer was killed before the first.
            return cls()
        except TypeError as error:
            raise ValueError("seal.json is not a seal") from error


def is_untouched(files: Path) -> bool:
    """Say whether every file has its sealed size and time. Quick enough to ask twice a second."""
    with contextlib.suppress(OSError, ValueError):
        return (files.parent / "manifest.json").exists() and Seal.read(files).stamps == _stamps(files)
    return False


def check(files: Path, manifest: Manifest, *, thorough: bool) -> None:
    """Raise OSError or ValueError for a damaged file. Only a thorough check finds rot, which keeps a file's time."""
    seal = Seal.read(files)
    for name, stamp in _stamps(files).items():
        if not thorough and seal.stamps.get(name) == stamp:
            continue
        if name.endswith(".json"):
            whole = bool(json.loads((files / name).read_bytes()))
        else:
            length, expected = seal.sums.get(name, (0, 0))
            whole = length <= manifest.sizes.get(name, stamp[0]) and _crc(files / name, 0, length) == expected
        if not whole:
            raise Damaged(f"{name} does not match its checksum")


def renew(files: Path, manifest: Manifest) -> None:
    """Checksum what has been written since the last check. The caller has held the cache's lock since then."""
    earlier, stamps, sums = Seal.read(files), _stamps(files), {}
    for name in (name for name in stamps if not name.endswith(".json")):
        (length, so_far), size = earlier.sums.get(name, (0, 0)), manifest.sizes.get(name, stamps[name][0])
        sums[name] = [size, _crc(files / name, length, size, so_far)]
    if (seal := Seal(stamps, sums)) != earlier:
        draft = files / "seal.draft"
        draft.write_text(json.dumps(asdict(seal)))
        move(draft, files / "seal.json")


def _stamps(files: Path) -> dict[str, list[int]]:
    found = {name: (files / name).stat() for name in (*FILES, *_index_files(files))}
    return {name: [status.st_size, status.st_mtime_ns] for name, status in found.items()}


def _index_files(files: Path) -> list[str]:
    """Name Tantivy's files in use. A killed writer leaves half-written others, which Tantivy ignores."""
    names = ["meta.json", ".managed.json"]
    try:
        for segment in json.loads((files / "tantivy" / "meta.json").read_bytes())["segments"]:
            deletions = [f"{segment['deletes']['opstamp']}.del"] if segment["deletes"] else []
            names += [f"{segment['segment_id'].replace('-', '')}.{part}" for part in (*_SEGMENT_PARTS, *deletions)]
    except (KeyError, TypeError) as error:
        raise ValueError("meta.json does not list the segments") from error
    return [f"tantivy/{name}" for name in names]


def _crc(path: Path, start: int, end: int, so_far: int = 0) -> int:
    with path.open("rb") as file:
        file.seek(start)
        for at in range(start, end, _PIECE):
            so_far = zlib.crc32(file.read(min(_PIECE, end - at)), so_far)
    return so_far
