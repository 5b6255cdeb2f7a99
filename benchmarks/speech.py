"""Transcription beside faster-whisper's defaults, with the same int8 model and word times.

python benchmarks/speech.py backlog FOLDER...              throughput and word error, on many files and on one long one
python benchmarks/speech.py guards FOLDER... --music FILE  invented words, and real words dropped
python benchmarks/speech.py memory FOLDER...               peak memory on ten minutes and on three hours

A FOLDER holds short recordings, with their words in a .txt or .lab of the same name, or in `transcripts.psv`
(`name|words`). Each system runs in a fresh process, and its time includes loading the model.
"""

import argparse
import os
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from support.sound import RATE, recordings_in, samples_of, silence, transcribe_folder, word_errors, write_wav

from castsearch_ingest.speech.models import model_folder

Piece = tuple[np.ndarray, str]
PEER, OURS = "faster-whisper defaults", "Castsearch"


@dataclass(frozen=True)
class Outcome:
    errors: dict[str, np.ndarray]
    seconds: float
    cpu_seconds: float
    peak_mb: float


def utterances(folders: list[Path]) -> Iterator[Piece]:
    for folder in folders:
        listed = folder / "transcripts.psv"
        texts = dict(line.split("|")[:2] for line in listed.read_text().splitlines()) if listed.exists() else {}
        texts |= {path.stem: path.read_text() for path in folder.iterdir() if path.suffix in (".txt", ".lab")}
        yield from ((samples_of(path), texts[path.stem]) for path in recordings_in(folder))


def take(pieces: Iterator[Piece], minutes: float) -> list[Piece]:
    taken, length = [], 0
    while length < minutes * 60 * RATE:
        taken += [next(pieces), (silence(0.3), "")]
        length += len(taken[-2][0]) + len(taken[-1][0])
    return taken


def hear(system: str, folder: Path, model: str) -> tuple[dict[str, str], float, float, float]:
    began, cpu_began = time.perf_counter(), time.process_time()
    if system == OURS:
        texts = {name: " ".join(s.text for s in said) for name, said in transcribe_folder(folder, model).items()}
    else:
        from faster_whisper import WhisperModel

        peer = WhisperModel(str(model_folder(model)), "cpu", compute_type="int8")
        texts = {
            path.stem: "".join(part.text for part in peer.transcribe(str(path), word_timestamps=True)[0])
            for path in recordings_in(folder)
        }
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return texts, time.perf_counter() - began, time.process_time() - cpu_began, peak


def measure(system: str, files: dict[str, list[Piece]], model: str) -> Outcome:
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("forkserver")) as process:
        for name, pieces in files.items():
            write_wav(Path(folder) / f"{name}.wav", (samples for samples, _ in pieces))
        texts, *costs = process.submit(hear, system, Path(folder), model).result()
    errors = {name: word_errors(" ".join(text for _, text in pieces), texts[name]) for name, pieces in files.items()}
    return Outcome(errors, *costs)


def backlog(speech: list[Piece], options: argparse.Namespace) -> None:
    pieces = cycle(speech)
    many = {f"episode {number}": take(pieces, options.minutes) for number in range(options.episodes)}
    one = {"long": [piece for episode in many.values() for piece in episode]}
    seconds = sum(len(samples) for samples, _ in one["long"]) / RATE
    print(f"{seconds / 60:.1f} minutes of speech, {options.model}, {os.cpu_count()} cores\n")
    print(
        "| System | Files | Seconds | Times real time | Speed-up | Cores busy | Word error | Peak MB |\n"
        + "|---" * 8
        + "|"
    )
    peer_seconds = None
    for system, files in ((PEER, many), (OURS, many), (OURS, one)):
        got = measure(system, files, options.model)
        peer_seconds = peer_seconds or got.seconds
        words, *wrong = sum(got.errors.values())
        speed = f"{got.seconds:.1f} | {seconds / got.seconds:.1f} | {peer_seconds / got.seconds:.2f}"
        rest = f"{got.cpu_seconds / got.seconds:.2f} | {sum(wrong) / words:.1%} | {got.peak_mb:.0f}"
        print(f"| {system} | {len(files)} | {speed} | {rest} |", flush=True)


def guards(speech: list[Piece], options: argparse.Namespace) -> None:
    music, random = samples_of(options.music), np.random.default_rng(0)
    talk = take(cycle(speech), 0.8)

    def under(background: np.ndarray, speech_ahead_db: float) -> list[Piece]:
        voice = np.concatenate([samples for samples, _ in talk])
        bed = np.resize(background, len(voice)) * voice.std() / background.std() * 10 ** (-speech_ahead_db / 20)
        return [((voice + bed) / 2, " ".join(text for _, text in talk))]

    breaks = cycle([(music[: 12 * RATE], ""), (silence(20), ""), (music[-15 * RATE :], "")])
    files = {
        "Music": [(music, "")],
        "Silence": [(silence(60), "")],
        "Hiss": [(random.normal(0, 0.02, 30 * RATE), "")],
        "Speech alone": talk,
        "Speech between music and silence": [piece for said in talk[::2] for piece in (next(breaks), said)],
        "Speech over equally loud music": under(music, 0),
        "Speech in noise 10 dB below it": under(random.normal(size=10 * RATE), 10),
        "Speech 35 dB fainter": [(samples * 10 ** (-35 / 20), text) for samples, text in talk],
        "One sentence said six times": [min(speech, key=lambda piece: len(piece[0])), (silence(0.5), "")] * 6,
    }
    peer, ours = (measure(system, files, options.model).errors for system in (PEER, OURS))
    print(f"| Recording | Words said | {PEER}: wrong / dropped / invented | {OURS} |\n" + "|---" * 4 + "|")
    for name in files:
        counts = (" / ".join(map(str, errors[name][1:])) for errors in (peer, ours))
        print(f"| {name} | {ours[name][0]} | {' | '.join(counts)} |")


def memory(speech: list[Piece], options: argparse.Namespace) -> None:
    print("| Minutes | Peak MB | Seconds |\n|---|---|---|")
    for minutes in (10, options.long_minutes):
        wordless = [(samples, "") for samples, _ in take(cycle(speech), minutes)]  # Aligning hours of words is slow.
        got = measure(OURS, {"long": wordless}, options.model)
        print(f"| {minutes:g} | {got.peak_mb:.0f} | {got.seconds:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["backlog", "guards", "memory"])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--episodes", type=int, default=4)
    parser.add_argument("--minutes", type=float, default=5, help="of each episode")
    parser.add_argument("--long-minutes", type=float, default=180)
    parser.add_argument("--music", type=Path)
    options = parser.parse_args()
    if options.what == "guards" and not options.music:
        parser.error("guards needs --music")
    model_folder(options.model)
    {"backlog": backlog, "guards": guards, "memory": memory}[options.what](list(utterances(options.folders)), options)


if __name__ == "__main__":
    main()
