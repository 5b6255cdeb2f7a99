"""What the speech benchmarks share: recordings with known words, and a run of the real pipeline."""

import math
import re
import wave
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from num2words import num2words

from castsearch.archive import open_archive
from castsearch.jobs.progress import Progress
from castsearch.jobs.report import AddOptions
from castsearch.settings import read_settings
from castsearch.sources.folders.add import add_path
from castsearch.stages.audio import save_new_audio
from castsearch.stages.base import Run
from castsearch.stages.transcribe.stage import transcribe_waiting
from castsearch.store import listings, segments
from castsearch_ingest.speech.decoding import read_whole

RATE = 24_000
SUFFIXES = (".flac", ".mp3", ".ogg", ".wav")
Piece = tuple[np.ndarray, str]  # Samples, and the words said in them.


@dataclass(frozen=True)
class Said:
    speaker: str | None
    start: int
    end: int
    text: str


def recordings_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in SUFFIXES)


def samples_of(path: Path) -> np.ndarray:
    return np.concatenate(list(read_whole(path, RATE)))


def silence(seconds: float) -> np.ndarray:
    return np.zeros(int(seconds * RATE), np.float32)


def utterances(folders: list[Path]) -> Iterator[Piece]:
    """Read short recordings whose words are in a .txt or .lab of the same name, or in `transcripts.psv`."""
    for folder in folders:
        listed = folder / "transcripts.psv"
        texts = dict(line.split("|")[:2] for line in listed.read_text().splitlines()) if listed.exists() else {}
        texts |= {path.stem: path.read_text() for path in folder.iterdir() if path.suffix in (".txt", ".lab")}
        yield from ((samples_of(path), texts[path.stem]) for path in recordings_in(folder))


def take(pieces: Iterator[Piece], minutes: float) -> list[Piece]:
    """Take enough pieces to fill the minutes, with a breath after each."""
    taken, length = [], 0
    while length < minutes * 60 * RATE:
        taken += [next(pieces), (silence(0.3), "")]
        length += len(taken[-2][0]) + len(taken[-1][0])
    return taken


def write_wav(path: Path, pieces: Iterable[np.ndarray]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for piece in pieces:
            file.writeframes((piece.clip(-1, 1) * 32767).astype("<i2").tobytes())


def transcribe_folder(folder: Path, model: str) -> dict[str, list[Said]]:
    """Each file's segments by its stem: added, copied, recognised, given speakers and stored, as `sync` does."""
    with TemporaryDirectory() as data:
        archive = open_archive(read_settings({"CASTSEARCH_DATA_DIR": data, "CASTSEARCH_SPEECH_MODEL": model}))
        run = Run(archive, Progress(), add_path(archive, folder, AddOptions(), Progress()))
        save_new_audio(run, math.inf)
        transcribe_waiting(run, math.inf)
        if run.report.failures or run.report.notes:
            raise RuntimeError(run.report)
        return stored_speech(Path(data))


def stored_speech(data: Path) -> dict[str, list[Said]]:
    """Read each episode's segments, by its title, from the archive in a data folder."""
    with open_archive(read_settings({"CASTSEARCH_DATA_DIR": str(data)})).database.read() as connection:
        return {
            episode.title: [
                Said(s.speaker, s.start, s.end, s.text) for s in segments.of_episode(connection, episode.id)
            ]
            for episode in listings.newest_episodes(connection, True, 10_000)
        }


def plain_words(text: str) -> list[str]:
    """Without case or punctuation, and with numbers as they are said."""

    def spoken(found: re.Match) -> str:
        number = int(found[1])
        return f" {num2words(number, to='ordinal' if found[2] else 'year' if 1100 <= number < 2000 else 'cardinal')} "

    return re.findall(r"[a-z']+", re.sub(r"(\d+)(st|nd|rd|th)?", spoken, text.lower().replace("’", "'")))


def word_errors(reference: str, heard: str) -> np.ndarray:
    """Counts of [reference words, substituted, dropped, inserted], by Levenshtein alignment."""
    wanted, got = plain_words(reference), np.array(plain_words(heard), dtype=str)
    columns = np.arange(len(got) + 1)
    costs = np.empty((len(wanted) + 1, len(columns)), np.int32)
    costs[0] = columns
    for row, word in enumerate(wanted, 1):
        best = np.concatenate([[row], np.minimum(costs[row - 1, 1:] + 1, costs[row - 1, :-1] + (got != word))])
        costs[row] = np.minimum.accumulate(best - columns) + columns
    counts = np.array([len(wanted), 0, 0, 0])
    row, column = len(wanted), len(got)
    while row or column:
        differs = row and column and wanted[row - 1] != got[column - 1]
        if row and column and costs[row, column] == costs[row - 1, column - 1] + differs:
            counts[1], row, column = counts[1] + differs, row - 1, column - 1
        elif row and costs[row, column] == costs[row - 1, column] + 1:
            counts[2], row = counts[2] + 1, row - 1
        else:
            counts[3], column = counts[3] + 1, column - 1
    return counts
