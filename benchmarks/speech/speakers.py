"""Speaker confusion, through the whole pipeline.

python -m benchmarks.speech.speakers --voices FOLDER... [--real FOLDER...]

Each of --voices holds one person's recordings, which are spliced into conversations of two voices and up.
Each of --real holds conversations and an RTTM file of who speaks when. Confusion is the share of labelled time
given to the wrong person under the best one-to-one matching of labels, with no collar.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.support.sound import RATE, Said, recordings_in, samples_of, silence, transcribe_folder, write_wav

STEP_MS = 10
MOST_VOICES = 6


def splice(voices: dict[str, list[Path]], turns: int, path: Path, random: np.random.Generator) -> list[Said]:
    """Everyone speaks in each round, in a new order. A recording comes again once its speaker has run out."""
    pools = {name: random.permutation(len(paths)) for name, paths in voices.items()}
    pieces, truth, clock = [], [], 0
    for turn in range(turns):
        order = random.permutation(list(voices)).tolist()
        for name in order[::-1] if truth and order[0] == truth[-1].speaker else order:
            said = samples_of(voices[name][pools[name][turn % len(pools[name])]])
            pause = silence(random.uniform(0, 0.4))
            truth.append(Said(name, clock * 1000 // RATE, (clock + len(said)) * 1000 // RATE, ""))
            pieces += [said, pause]
            clock += len(said) + len(pause)
    write_wav(path, pieces)
    return truth


def read_rttm(folder: Path) -> dict[str, list[Said]]:
    truths: dict[str, list[Said]] = {}
    for fields in (line.split() for path in folder.glob("*.rttm") for line in path.read_text().splitlines()):
        start, length = (round(float(field) * 1000) for field in fields[3:5])
        truths.setdefault(fields[1], []).append(Said(fields[7], start, start + length, ""))
    return truths


def activity(turns: list[Said], steps: int) -> np.ndarray:
    names = list({turn.speaker for turn in turns})
    active = np.zeros((len(names), steps), np.float32)
    for turn in turns:
        active[names.index(turn.speaker), turn.start // STEP_MS : turn.end // STEP_MS] = 1
    return active


def confusion(truth: list[Said], found: list[Said]) -> tuple[float, float]:
    """The confused seconds, and the seconds in which both say that someone speaks."""
    steps = max(turn.end for turn in truth + found) // STEP_MS
    real, ours = activity(truth, steps), activity(found, steps)
    shared = real @ ours.T
    scored = np.minimum(real.sum(axis=0), ours.sum(axis=0)).sum()
    return (
        scored - shared[linear_sum_assignment(shared, maximize=True)].sum()
    ) * STEP_MS / 1000, scored * STEP_MS / 1000


def report(title: str, truths: dict[str, list[Said]], found: dict[str, list[Said]]) -> None:
    totals = np.zeros(2)
    for name, truth in truths.items():
        wrong, scored = confusion(truth, found[name])
        totals += wrong, scored
        people, labels = (len({turn.speaker for turn in turns}) for turns in (truth, found[name]))
        print(f"| {name} | {scored:.0f} | {people} | {labels} | {wrong / scored:.1%} |")
    print(f"| **{title}** | {totals[1]:.0f} | | | **{totals[0] / totals[1]:.1%}** |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--voices", nargs="+", type=Path, required=True)
    parser.add_argument("--real", nargs="*", type=Path, default=[])
    parser.add_argument("--turns", type=int, default=4, help="for each voice")
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    print("| Conversation | Seconds scored | People | Labels | Confusion |\n" + "|---" * 5 + "|")
    with TemporaryDirectory() as folder:
        truths = {}
        for count in range(2, min(len(options.voices), MOST_VOICES) + 1):
            chosen = {str(voice): recordings_in(voice) for voice in random.choice(options.voices, count, replace=False)}
            truths[f"{count} voices"] = splice(chosen, options.turns, Path(folder) / f"{count} voices.wav", random)
        report("All spliced", truths, transcribe_folder(Path(folder), options.model))
    with TemporaryDirectory() as folder:
        for path in (path for real in options.real for path in recordings_in(real)):
            write_wav(Path(folder) / f"{path.stem}.wav", [samples_of(path)])
        if truths := {name: turns for real in options.real for name, turns in read_rttm(real).items()}:
            report("All real", truths, transcribe_folder(Path(folder), options.model))


if __name__ == "__main__":
    main()
