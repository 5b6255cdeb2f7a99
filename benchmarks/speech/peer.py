"""Transcribe a folder with faster-whisper, into a JSON file of each recording's text."""

import argparse
import json
import os
from pathlib import Path

from faster_whisper import BatchedInferencePipeline, WhisperModel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--batched", action="store_true", help="decode greedily, in batches, with a thread a core")
    options = parser.parse_args()
    model = WhisperModel(
        options.model, "cpu", compute_type="int8", cpu_threads=os.cpu_count() if options.batched else 0
    )
    recogniser, search = (BatchedInferencePipeline(model), {"beam_size": 1}) if options.batched else (model, {})
    texts = {}
    for path in sorted(options.folder.iterdir()):
        parts, _ = recogniser.transcribe(str(path), language="en", word_timestamps=True, **search)
        texts[path.stem] = "".join(part.text for part in parts)
    options.output.write_text(json.dumps(texts))


if __name__ == "__main__":
    main()
