"""Check a CTranslate2 Whisper's description against its weights.

CTranslate2 trusts the description. An alignment head in a layer that the decoder lacks crashes the process, and a
distilled model often inherits such heads from its teacher.
"""

import json
import os
import re
import struct
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple


class _Sizes(NamedTuple):
    layers: int  # Of the decoder.
    heads: int
    mel_bands: int


def repairs(folder: Path) -> dict[str, str]:
    """Return the right text of each file that does not fit the weights, by its name."""
    sizes, right = _read_sizes(folder / "model.bin"), {}
    config = json.loads((folder / "config.json").read_bytes())
    every_head = [list(pair) for pair in product(range(sizes.layers), range(sizes.heads))]
    if not (named := config.get("alignment_heads")) or any(pair not in every_head for pair in named):
        # Where nobody has found the heads that follow the audio, Whisper's authors use the upper half of the decoder.
        upper_half = [pair for pair in every_head if pair[0] >= sizes.layers // 2]
        right["config.json"] = config | {"alignment_heads": upper_half}
    path = folder / "preprocessor_config.json"
    features = json.loads(path.read_bytes()) if path.exists() else {}
    if features.get("feature_size", 80) != sizes.mel_bands:
        right[path.name] = features | {"feature_size": sizes.mel_bands}
    return {name: json.dumps(content) for name, content in right.items()}


def _read_sizes(path: Path) -> _Sizes:
    """Walk the file's list of variables. CTranslate2 has no call that tells these sizes."""
    with path.open("rb") as file:

        def read(layout: str) -> tuple[Any, ...]:
            return struct.unpack(f"<{layout}", file.read(struct.calcsize(f"<{layout}")))

        def text() -> str:
            return file.read(*read("H"))[:-1].decode()

        shapes, scalars = {}, {}
        try:
            _version, kind, (_revision, count) = read("I"), text(), read("II")
            for _ in range(count if kind == "WhisperSpec" else 0):
                name = text()
                *shapes[name], _type, length = read(f"{read('B')[0]}IBI")
                if shapes[name]:
                    file.seek(length, os.SEEK_CUR)
                else:
                    scalars[name] = int.from_bytes(file.read(length), "little")
            read("I")  # More follows the weights, unless the file was cut short.
            layers = {found[1] for name in shapes if (found := re.match(r"decoder/layer_(\d+)/", name))}
            return _Sizes(len(layers), scalars["decoder/num_heads"], shapes["encoder/conv1/weight"][1])
        except (struct.error, UnicodeDecodeError, KeyError) as error:
            raise ValueError("model.bin is cut short, or holds another kind of model") from error
