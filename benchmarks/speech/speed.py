"""The speed and word error of transcription, beside faster-whisper at its defaults and at its quickest settings.

python -m benchmarks.speech.speed FOLDER... [--better-model NAME]
"""

import os
from itertools import cycle

from benchmarks.speech.systems import BATCHED, DEFAULTS, OURS, argument_parser, measure
from benchmarks.support.sound import RATE, take, utterances


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--episodes", type=int, default=4)
    parser.add_argument("--minutes", type=float, default=4, help="of each episode")
    parser.add_argument("--better-model", help="also measure the second pass, with this model")
    parser.add_argument("--skip-defaults", action="store_true", help="leave out the slowest peer")
    options = parser.parse_args()
    pieces = cycle(utterances(options.folders))
    many = {f"episode {number}": take(pieces, options.minutes) for number in range(options.episodes)}
    one = {"long": [piece for episode in many.values() for piece in episode]}
    seconds = sum(len(samples) for samples, _ in one["long"]) / RATE
    runs = [(system, files, "none") for files in (many, one) for system in (BATCHED, OURS)]
    runs += [(DEFAULTS, many, "none")] * (not options.skip_defaults)
    runs += [(OURS, many, options.better_model)] * bool(options.better_model)
    measure(OURS, {"warm-up": take(pieces, 1)}, options.model)  # Compiles the kernels, which an installation does once.

    print(f"{seconds / 60:.1f} minutes of speech, {os.cpu_count()} cores\n")
    print("| System | Second pass | Files | Seconds | Times real time | Word error | Peak MB |\n" + "|---" * 7 + "|")
    for system, files, second_pass in runs:
        got = measure(system, files, options.model, second_pass)
        words, *wrong = sum(got.errors.values())
        figures = f"{got.seconds:.1f} | {seconds / got.seconds:.1f} | {sum(wrong) / words:.1%} | {got.peak_mb:.0f}"
        print(f"| {system} | {second_pass} | {len(files)} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
