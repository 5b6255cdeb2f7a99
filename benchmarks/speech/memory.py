"""The peak memory of transcribing a short recording and a long one.

python -m benchmarks.speech.memory FOLDER...
"""

from itertools import cycle

from benchmarks.speech.systems import OURS, argument_parser, measure
from benchmarks.support.sound import take, utterances


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[10, 180])
    options = parser.parse_args()
    speech = [(samples, "") for samples, _ in utterances(options.folders)]  # Comparing hours of words is slow.
    print("| Minutes | Peak MB | Seconds |\n|---|---|---|")
    for minutes in options.minutes:
        got = measure(OURS, {"long": take(cycle(speech), minutes)}, options.model)
        print(f"| {minutes:g} | {got.peak_mb:.0f} | {got.seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
