"""Aligning transcripts to audio, and checking their own times.

python -m benchmarks.speech.alignment FOLDER... --ads FOLDER --music FILE  words within 0.5 s of their time
python -m benchmarks.speech.alignment FOLDER... --measure cost             checking correct times, beside transcribing
python -m benchmarks.speech.alignment FOLDER... --measure memory           aligning a short recording and a long one

The recordings in each FOLDER are joined, and are the turns of two speakers. Those of `--ads` need no text.
"""

import argparse
import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle, pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.speech.systems import argument_parser, run_module
from benchmarks.speech.word_times import word_times
from benchmarks.support.sound import RATE, recordings_in, samples_of, silence, utterances, write_wav
from castsearch import Castsearch
from castsearch.jobs.progress import Progress
from castsearch.jobs.speech import try_model
from castsearch.jobs.workers import Workers
from castsearch.stages.align.stage import align_waiting
from castsearch.stages.audio import save_new_audio
from castsearch.stages.base import Run, all_stages
from castsearch_ingest.time_map import TimedText, time_at
from castsearch_ingest.transcripts.clock import stamp

_FILLERS = {"uh", "um", "oh", "well", "yknow"}
_UNSAID = "The tape was changed at this point, and the narrator later asked for one remark to be added here."
_CAPTION_WORDS, _TURN_MS = 9, 40_000


@dataclass(frozen=True)
class Utterance:
    samples: np.ndarray
    words: list[tuple[str, int, int]]  # Each with its start and end. An ad has none.


@dataclass(frozen=True)
class Case:
    name: str
    recording: list[Utterance]
    suffix: str
    transcript: str
    truth: list[tuple[str, int | None]]  # The transcript's words, and when each is said.


class _Remembering(ThreadPoolExecutor):
    """Runs each job once, since several cases share a recording."""

    done: ClassVar[dict[tuple, Future]] = {}

    def submit(self, function: Callable, /, *arguments: object) -> Future:
        key = tuple(hash(each.read_bytes() if isinstance(each, Path) else repr(each)) for each in arguments)
        if key not in self.done:
            self.done[key] = super().submit(function, *arguments)
        return self.done[key]


def timed_utterances(folders: list[Path]) -> list[Utterance]:
    found = []
    for samples, text in utterances(folders):
        timed = zip(text.split(), word_times(samples, text), strict=True)
        found.append(Utterance(np.append(samples, silence(0.3)), [(word, *when) for word, when in timed if when]))
    return found


def _spoken(recording: Sequence[Utterance]) -> Iterator[list[tuple[str, int, int]]]:
    """Yield each utterance's words, timed from the start of the recording."""
    samples = 0
    for each in recording:
        if each.words:
            shift = samples * 1000 // RATE
            yield [(word, start + shift, end + shift) for word, start, end in each.words]
        samples += len(each.samples)


def _text(words: Sequence[tuple]) -> str:
    return " ".join(word for word, *_ in words)


def _truth(recording: Sequence[Utterance]) -> list[tuple[str, int | None]]:
    return [(word, start) for said in _spoken(recording) for word, start, _ in said]


def _turns(recording: Sequence[Utterance], *, timed: bool) -> str:
    turns: list[list[tuple[str, int, int]]] = []
    for said in _spoken(recording):
        if not turns or said[0][1] - turns[-1][0][1] > _TURN_MS:
            turns.append([])
        turns[-1] += said
    return "\n\n".join(
        f"[{stamp(turn[0][1], '.')[:8]}] " * timed + f"{speaker}: {_text(turn)}"
        for turn, speaker in zip(turns, cycle(["Ada", "Ben"]))
    )


def _captions(recording: Sequence[Utterance]) -> str:
    cues = [said[at : at + _CAPTION_WORDS] for said in _spoken(recording) for at in range(0, len(said), _CAPTION_WORDS)]
    return "\n".join(
        f"{number}\n{stamp(cue[0][1], ',')} --> {stamp(cue[-1][2], ',')}\n{_text(cue)}\n"
        for number, cue in enumerate(cues, 1)
    )


def _edited(recording: list[Utterance]) -> Case:
    """As a typist leaves it: no fillers, a word in ten missed or changed, an utterance in eight cut, and additions."""
    random, turns = np.random.default_rng(0), []
    for number, said in enumerate(_spoken(recording)):
        kept = [(word, start) for word, start, _ in said if word.lower().strip(",.") not in _FILLERS]
        kept = [(word if random.random() > 0.05 else "rather", at) for word, at in kept if random.random() > 0.05]
        added = {0: "[laughs]", 3: _UNSAID}.get(number % 8, "")
        if number % 8 != 6:
            turns.append([*kept, *((word, None) for word in added.split())])
    text = "\n\n".join(f"{speaker}: {_text(turn)}" for turn, speaker in zip(turns, cycle(["Ada", "Ben"])))
    return Case("No times, edited", recording, "txt", text, [word for turn in turns for word in turn])


def cases(speech: list[Utterance], ads: list[np.ndarray], music: np.ndarray) -> list[Case]:
    def with_ads(*places: float, first_ad: int = 0) -> list[Utterance]:
        recording = list(speech)
        for number, place in reversed(list(enumerate(places, first_ad))):
            read = [music[: 3 * RATE], *ads[3 * number : 3 * number + 3], silence(0.3)]
            recording.insert(int(place * len(speech)), Utterance(np.concatenate(read), []))
        return recording

    random = np.random.default_rng(0)
    plain, advertised = [Utterance(music[: 10 * RATE], []), *speech], with_ads(0, 0.35, 0.7)
    noisy = [Utterance(u.samples + random.normal(0, u.samples.std() / 10**0.5, len(u.samples)), u.words) for u in plain]
    listed = [
        ("No times", plain, "txt", _turns(plain, timed=False)),
        ("No times, noise 10 dB below the speech", noisy, "txt", _turns(plain, timed=False)),
        ("Timed by turn", plain, "txt", _turns(plain, timed=True)),
        ("Captions, three ads inserted", advertised, "srt", _captions(speech)),
        ("Captions, ads changed and moved", advertised, "srt", _captions(with_ads(0, 0.5, first_ad=3))),
        ("Captions, ads removed", plain, "srt", _captions(advertised)),
        ("Correct captions", advertised, "srt", _captions(advertised)),
    ]
    return [_edited(plain), *(Case(*each, _truth(each[1])) for each in listed)]


def errors_of(case: Case, segments: Sequence[TimedText]) -> np.ndarray:
    """Return how far each word that is said lies from its true start, in ms. With no times, it is infinitely far."""
    found = []
    for segment in segments:
        spaces = [-1, *(at for at, each in enumerate(segment.text) if each == " "), len(segment.text)]
        found += [
            (segment.text[a + 1 : b], time_at(segment.text, segment.time_map, a + 1)) for a, b in pairwise(spaces)
        ]
    if [word for word, _ in found] != [word for word, _ in case.truth]:
        raise RuntimeError(f"{case.name}: the words are not those written")
    pairs = zip(found, case.truth, strict=True)
    return np.array([math.inf if at is None else abs(at - true) for (_, at), (_, true) in pairs if true is not None])


def _write(scratch: str, recording: Sequence[Utterance], suffix: str, transcript: str) -> Path:
    (folder := Path(scratch) / "show").mkdir()
    write_wav(folder / "episode.wav", (each.samples for each in recording))
    if transcript:
        (folder / f"episode.{suffix}").write_text(transcript)
    return folder


def _settings(scratch: str, model: str) -> dict[str, str]:
    return {"DATA_DIR": f"{scratch}/data", "SPEECH_MODEL": model, "EMBEDDING_MODEL": "none"}


def _open(scratch: str, model: str) -> Castsearch:
    return Castsearch(environment={f"CASTSEARCH_{name}": value for name, value in _settings(scratch, model).items()})


def words(speech: list[Utterance], options: argparse.Namespace) -> None:
    ads = [samples_of(path) for path in recordings_in(options.ads) * 2]
    recogniser = _Remembering(1)
    print(f"{len(_truth(speech))} words, {options.model}\n")
    print("| Transcript | Within 0.5 s before | After | Median error, s | Outcome |\n" + "|---" * 5 + "|")
    for case in cases(speech, ads, samples_of(options.music)):
        with TemporaryDirectory() as scratch, _open(scratch, options.model) as archive:
            archive.add(_write(scratch, case.recording, case.suffix, case.transcript), language="en")
            before = errors_of(case, archive.transcript(1).segments)
            run = Run(archive.runtime.archive, Progress(), workers=Workers(recogniser, 1))
            save_new_audio(run, math.inf)
            align_waiting(run, math.inf)
            after, outcome = errors_of(case, archive.transcript(1).segments), archive.episode(1).alignment
        shares = " | ".join(f"{np.mean(errors <= 500):.1%}" for errors in (before, after))
        print(f"| {case.name} | {shares} | {np.median(after) / 1000:.2f} | {outcome} |", flush=True)


def _lasting(speech: list[Utterance], minutes: float) -> list[Utterance]:
    count = round(len(speech) * minutes * 60 * RATE / sum(len(each.samples) for each in speech))
    return [speech[at % len(speech)] for at in range(count)]


def cost(speech: list[Utterance], options: argparse.Namespace) -> None:
    """Time each stage once the audio is saved: as a sync's only work, and as one more episode in a backlog."""
    try_model(options.model)
    print("| Minutes | Measure | Transcribing | Checking | Share |\n" + "|---" * 5 + "|")
    with ThreadPoolExecutor(1) as thread, threadpool_limits(1, "blas"):
        measures = {
            "Seconds, with starting the recogniser": (None, time.perf_counter),
            "CPU seconds, with the model loaded": (Workers(thread, 1), time.process_time),
        }
        for minutes, (name, how) in product(options.minutes or [10, 60], measures.items()):
            recording = _lasting(speech, minutes)
            whole = _timed_stage("transcribe", recording, "", options.model, *how)
            check = _timed_stage("align", recording, _captions(recording), options.model, *how)
            print(f"| {minutes:g} | {name} | {whole:.1f} | {check:.1f} | {check / whole:.1%} |", flush=True)


def _timed_stage(
    name: str,
    recording: list[Utterance],
    captions: str,
    model: str,
    workers: Workers | None,
    clock: Callable[[], float],
) -> float:
    stage = next(each for each in all_stages() if each.name == name)
    with TemporaryDirectory() as scratch, _open(scratch, model) as archive:
        archive.add(_write(scratch, recording, "srt", captions), language="en")
        save_new_audio(run := Run(archive.runtime.archive, Progress(), workers=workers), math.inf)
        began = clock()
        stage.run(run, math.inf)
        seconds, episode = clock() - began, archive.episode(1)
    if not episode.words or episode.alignment != ("fits" if captions else None):
        raise RuntimeError(f"{name} did not end as it should: {run.report}")
    return seconds


def memory(speech: list[Utterance], options: argparse.Namespace) -> None:
    print("| Minutes | Peak MB | Within 0.5 s |\n" + "|---" * 3 + "|")
    for minutes in options.minutes or [10, 180]:
        recording = _lasting(speech, minutes)
        case = Case("No times", recording, "txt", _turns(recording, timed=False), _truth(recording))
        with TemporaryDirectory() as scratch, _open(scratch, options.model) as archive:
            archive.add(_write(scratch, recording, case.suffix, case.transcript), language="en")
            peak = run_module(["castsearch", "sync"], _settings(scratch, options.model))
            errors = errors_of(case, archive.transcript(1).segments)
        print(f"| {minutes:g} | {peak:.0f} | {np.mean(errors <= 500):.1%} |", flush=True)


def main() -> None:
    measures = {"words": words, "cost": cost, "memory": memory}
    parser = argument_parser(__doc__)
    parser.add_argument("--measure", choices=measures, default="words")
    parser.add_argument("--ads", type=Path)
    parser.add_argument("--music", type=Path)
    parser.add_argument("--minutes", type=float, nargs="+")
    options = parser.parse_args()
    if options.measure == "words" and not (options.ads and options.music):
        parser.error("words needs --ads and --music")
    measures[options.measure](timed_utterances(options.folders), options)


if __name__ == "__main__":
    main()
