"""Names that are spelled right, and names that are written where nobody said them, with and without knowing them.

pip install piper-tts  # GPL, and needed by the benchmarks alone
python -m benchmarks.speech.names FOLDER... --music FILE [--development]

Piper speaks names from spoken_names.txt, and sentences with words that only sound like a name. The thresholds in
speech/names.py were chosen on the development part of each list, and the held-out part is the default.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.speech.systems import argument_parser
from benchmarks.spoken_names import SENTENCES, listed_names, plain, spoken
from benchmarks.support.sound import Piece, samples_of, silence, take, utterances, word_errors, write_wav
from castsearch_ingest.speech.recognition import plan_spans, recognise_span

NAMES_AN_EPISODE = 20
UNSAID_AN_EPISODE = 10  # Notes name people who never come up.
NOISE_DB = 3  # Below the speech.
# A name that is known, and a sentence in which it is not said.
DEVELOPMENT_NEAR_MISSES = {
    "Mark Carney": "Please mark carefully which boxes are full.",
    "Anna Lees": "We need to analyse the figures again.",
    "Carter Wright": "He put the cart right beside the barn.",
    "Paula Tick": "I try not to talk about politics at dinner.",
    "Marco Rubin": "I met Marco Rubio at the airport.",
    "Janet Yeller": "They quoted Janet Yellen on the radio.",
    "Sally Moore": "Her salary was more than mine.",
    "Ben Fitz": "The benefits were plain to everyone.",
    "Kensington": "The train to Wellington was late.",
    "Austria": "She moved to Australia last spring.",
    "Daniel Porter": "The annual report came out on Monday.",
    "Mel Bourke": "We flew to Melbourne in the winter.",
    "Rita Booker": "I like to read a book before bed.",
    "Colin Hayes": "He kept calling his mother every day.",
    "Marian Webb": "Maria went home before the storm.",
    "Slovenia": "The border with Slovakia was closed.",
    "Harrison": "There is no comparison between the two.",
    "Jon Stewart": "John started the engine and waited.",
    "Tess Tanner": "We will test another sample tomorrow.",
    "Will Power": "Nobody knows what will happen to the tower.",
    "Gambia": "The copper comes from Zambia by rail.",
    "Peter Lindqvist": "Peter listened to the whole story.",
    "Carrefour": "You have to care for the animals first.",
    "Warfarin": "The rules of warfare have changed.",
    "Martin Gale": "The market in grain has collapsed.",
    "Julia Roberts": "Julian Robertson managed the fund.",
    "Iceland": "My grandmother was born in Ireland.",
    "Nora Quigley": "The door opened quickly and quietly.",
    "Brent Sorensen": "The rent is soaring in the city.",
    "Dana Wilson": "Donna Watson teaches the second class.",
    "Interpol": "They held an internal poll last month.",
    "Sanofi": "The son of a farmer won the prize.",
    "Christina Berg": "Christopher Burke wrote the letter.",
    "Baton Rouge": "The bottom row was completely empty.",
    "Holly Vance": "The holiday plans were all cancelled.",
    "Frontex": "Come in by the front steps, please.",
    "Eric Olsen": "Derek Wilson scored in the last minute.",
    "Glencore": "The crowd called for an encore.",
    "Sam Parker": "Some parking is free on Sundays.",
    "Tbilisi": "All that publicity did them no good.",
}
HELD_OUT_NEAR_MISSES = {
    "Carol Singer": "The choir was still singing at midnight.",
    "Helen Carter": "Ellen Parker opened the meeting.",
    "Bolivia": "His daughter Olivia is a nurse.",
    "Marta Kinsey": "The market is busy on Saturdays.",
    "Simon Webber": "Simone Webster chaired the panel.",
    "Novartis": "There were no artists in the room.",
    "Manila": "I would like the vanilla, please.",
    "Robin Banks": "They went on robbing trains for years.",
    "Tobias Brandt": "They chose to buy a brand they knew.",
    "Kandahar": "She lit a candle in the hall.",
    "Laura Benson": "Nora Jensen drew all the maps.",
    "Monsanto": "He spent a month in Santa Fe.",
    "Dennis Moore": "I should play tennis more often.",
    "Algeria": "The oil was shipped from Nigeria.",
    "Andy Cooper": "Sandy Hooper runs the bakery.",
    "Metformin": "They met for a minute outside.",
    "Lena Petrov": "The cleaner put off her visit.",
    "Raytheon": "You can rate them on the website.",
    "Martin Shaw": "Marvin Short fixed the roof.",
    "Inverness": "We admired his cleverness at chess.",
}


@dataclass(frozen=True)
class Episode:
    pieces: list[Piece]
    names: list[str]  # Those that the recogniser is told.

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.pieces)


def read_aloud(sentences: Sequence[str]) -> list[Piece]:
    return list(zip(spoken(sentences), sentences, strict=True))


def make_sets(speech: list[Piece], music: np.ndarray, half: int, count: int) -> dict[str, list[Episode]]:
    rng, names = random.Random(0), listed_names()
    rng.shuffle(names)
    said, unsaid = names[half::2][:count], names[half::2][count:]
    sentences = read_aloud([rng.choice(SENTENCES).format(name) for name in said])
    parts = [slice(first, first + NAMES_AN_EPISODE) for first in range(0, count, NAMES_AN_EPISODE)]
    misses = HELD_OUT_NEAR_MISSES if half else DEVELOPMENT_NEAR_MISSES
    near, most = list(misses), NAMES_AN_EPISODE + UNSAID_AN_EPISODE
    alike, hiss = read_aloud(list(misses.values())), np.random.default_rng(0)
    noisy = [(voice + hiss.normal(0, voice.std() * 10 ** (-NOISE_DB / 20), len(voice)), text) for voice, text in alike]
    return {
        "Names that are said": [Episode(sentences[p], said[p] + rng.sample(unsaid, UNSAID_AN_EPISODE)) for p in parts],
        "Other names are said": [Episode(sentences[part], rng.sample(unsaid, most)) for part in parts],
        "Words that sound alike": [Episode(alike, near)],
        "The same, in loud noise": [Episode(noisy, near)],
        "Music and silence": [Episode([(music, ""), (silence(20), "")], rng.sample(unsaid, most))],
        "Real speech, unrelated names": [Episode(take(cycle(speech), count / 20), rng.sample(unsaid, most))],
    }


def transcribed(episode: Episode, model: str, names: Sequence[str]) -> str:
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "episode.wav"
        write_wav(path, (samples for samples, _ in episode.pieces))
        spans = (recognise_span(path, start, end, model, "en", names) for start, end in plan_spans(path))
        return "".join(word.text for heard in spans for word in heard.words)


def counts(episode: Episode, heard: str) -> np.ndarray:
    """Names said, right and false; words said and wrong; and marks that end a sentence."""
    times = np.array([[plain(text).count(plain(name)) for name in episode.names] for text in (episode.text, heard)])
    words, *errors = word_errors(episode.text, heard)
    right = times.min(axis=0).sum()
    return np.array([times[0].sum(), right, times[1].sum() - right, words, sum(errors), sum(map(heard.count, ".?!"))])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--music", type=Path, required=True)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--names", type=int, default=60, help="how many are spoken")
    options = parser.parse_args()
    speech, music = list(utterances(options.folders)), samples_of(options.music)
    print("| Without → with names | Names said | Right | False | Words said | Word errors | Full stops |")
    print("|---" * 7 + "|")
    for title, episodes in make_sets(speech, music, int(not options.development), options.names).items():
        without, told = (
            sum(counts(each, transcribed(each, options.model, each.names if is_told else ())) for each in episodes)
            for is_told in (False, True)
        )
        _, right, false, _, errors, stops = (f"{one} → {other}" for one, other in zip(without, told, strict=True))
        print(f"| {title} | {told[0]} | {right} | {false} | {told[3]} | {errors} | {stops} |", flush=True)


if __name__ == "__main__":
    main()
