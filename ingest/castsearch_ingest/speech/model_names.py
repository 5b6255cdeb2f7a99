"""What the name of a speech model means."""

import re
from pathlib import Path

_SIZES = {"large": "large-v3", "large-v1": "large", "turbo": "large-v3-turbo"}  # As faster-whisper means them.


def full_name(name: str) -> str:
    """Return the Hugging Face name that a size such as `small` or `turbo` stands for. Any other name stays."""
    if not re.fullmatch(r"\w[\w.-]*", name) or Path(name).is_dir():
        return name
    if name.startswith("distil-"):
        return f"distil-whisper/{name}"
    return f"openai/whisper-{_SIZES.get(name, name).removeprefix('whisper-')}"
