"""Run Castsearch or faster-whisper on recordings as whole commands, with the same int8 model and with word times."""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.support.sound import Piece, stored_speech, word_errors, write_wav
from castsearch_ingest.speech.models import model_folder

DEFAULTS, BATCHED, OURS = "faster-whisper, its defaults", "faster-whisper, batched and greedy", "Castsearch"


@dataclass(frozen=True)
class Outcome:
    errors: dict[str, np.ndarray]  # By file, as `word_errors` counts them.
    seconds: float
    peak_mb: float


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="short recordings in English, each with its words")
    parser.add_argument("--model", default="openai/whisper-base")
    return parser


def measure(system: str, files: dict[str, list[Piece]], model: str, second_pass: str = "none") -> Outcome:
    """Time a system from its start to its end. Ours is `add` and `sync`, with every stage but embedding."""
    converted = model_folder(model)
    with TemporaryDirectory() as scratch:
        folder, data = Path(scratch) / "recordings", Path(scratch) / "data"
        folder.mkdir()
        for name, pieces in files.items():
            write_wav(folder / f"{name}.wav", (samples for samples, _ in pieces))
        began = time.perf_counter()
        if system == OURS:
            settings = {"DATA_DIR": str(data), "SPEECH_MODEL": model, "EMBEDDING_MODEL": "none"}
            settings["SECOND_PASS_MODEL"] = second_pass
            commands = (["add", str(folder), "--language", "en"], ["sync"])
            peak = max(run_module(["castsearch", *command], settings) for command in commands)
            seconds = time.perf_counter() - began
            texts = {name: " ".join(each.text for each in said) for name, said in stored_speech(data).items()}
        else:
            peer = [
                "benchmarks.speech.peer",
                str(converted),
                str(folder),
                str(data),
                *["--batched"] * (system == BATCHED),
            ]
            peak = run_module(peer, {})
            seconds = time.perf_counter() - began
            texts = json.loads(data.read_text())
    errors = {name: word_errors(" ".join(text for _, text in pieces), texts[name]) for name, pieces in files.items()}
    return Outcome(errors, seconds, peak)


def run_module(module: list[str], settings: dict[str, str]) -> float:
    """Run a Python module, and return the most MB that it and its children held at once."""
    environment = os.environ | {f"CASTSEARCH_{name}": value for name, value in settings.items()}
    process, peak = psutil.Popen([sys.executable, "-m", *module], env=environment, stdout=subprocess.DEVNULL), 0
    while True:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.2):
                raise RuntimeError(f"{module} failed")
            return peak / 2**20
