"""Words that are invented over music and noise, and real words that are dropped, beside faster-whisper.

python -m benchmarks.speech.guards FOLDER... --music FILE
"""

from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.speech.systems import BATCHED, DEFAULTS, OURS, argument_parser, measure
from benchmarks.support.sound import RATE, Piece, samples_of, silence, take, utterances


def hard_recordings(speech: list[Piece], music: np.ndarray) -> dict[str, list[Piece]]:
    talk, random = take(cycle(speech), 0.8), np.random.default_rng(0)

    def under(background: np.ndarray, speech_ahead_db: float) -> list[Piece]:
        voice = np.concatenate([samples for samples, _ in talk])
        bed = np.resize(background, len(voice)) * voice.std() / background.std() * 10 ** (-speech_ahead_db / 20)
        return [((voice + bed) / 2, " ".join(text for _, text in talk))]

    breaks = cycle([(music[: 12 * RATE], ""), (silence(20), ""), (music[-15 * RATE :], "")])
    return {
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


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--music", type=Path, required=True)
    options = parser.parse_args()
    files = hard_recordings(list(utterances(options.folders)), samples_of(options.music))
    errors = {system: measure(system, files, options.model).errors for system in (DEFAULTS, BATCHED, OURS)}
    print(f"| Wrong / dropped / invented | Words said | {' | '.join(errors)} |\n" + "|---" * 5 + "|")
    for name in files:
        counts = (" / ".join(map(str, each[name][1:])) for each in errors.values())
        print(f"| {name} | {errors[OURS][name][0]} | {' | '.join(counts)} |")


if __name__ == "__main__":
    main()
