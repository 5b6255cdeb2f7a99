"""Make a judged set of misheard names: Piper speaks them, Whisper writes them down, and they join other talk.

    pip install piper-tts  # GPL, and needed by this script alone
    python -m benchmarks.spoken_names HOST_SET NEW_SET [--model base]

Each name of spoken_names.txt that HOST_SET never says is either spoken once, in a sentence that is put between two of
the host's cues, or listed in absent.json. `misheard` names are those that Whisper did not spell rightly.
"""

import argparse
import json
import random
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from benchmarks.support.sound import RATE, silence, write_wav
from castsearch.text.words import fold, split_words
from castsearch_ingest.speech.recognition import recognise_span
from scripts.speak_bulletins import JOHN, LJ, load_voice

SENTENCES = (
    "We were talking about {} only last week.",
    "I first read about {} in the newspaper.",
    "And then {} came up again at dinner.",
    "There is a long chapter on {} in the book.",
    "Nobody expected {} to be in the news.",
    "My sister asked me about {} this morning.",
    "The story of {} is a good example.",
    "You could say that {} changed all of that.",
)
SPOKEN_SHARE = 0.7
PAUSE_SECONDS, SPAN_SENTENCES = 1.0, 20


def plain(text):
    return f" {' '.join(map(fold, split_words(text)))} "


def listed_names():
    listed = Path(__file__).with_suffix(".txt").read_text().replace("\n", ";").split(";")
    return [name.strip() for name in listed if name]


def spoken(sentences):
    """The samples of each sentence, with a pause. The voices take turns."""
    voices, pieces = [load_voice(name) for name in (LJ, JOHN)], []
    for at, sentence in enumerate(sentences):
        said = voices[at % len(voices)].synthesize(sentence)
        sound = [0.7 * resample_poly(each.audio_float_array, RATE, each.sample_rate) for each in said]
        pieces.append(np.concatenate([silence(PAUSE_SECONDS / 2), *sound, silence(PAUSE_SECONDS / 2)]))
    return pieces


def recognised(sentences, wav, model):
    """What Whisper writes for each sentence."""
    pieces = spoken(sentences)
    write_wav(wav, pieces)
    edges, texts = np.cumsum([0, *map(len, pieces)]) * 1000 // RATE, [""] * len(sentences)
    for first in range(0, len(sentences), SPAN_SENTENCES):
        start, end = edges[[first, min(first + SPAN_SENTENCES, len(sentences))]].tolist()
        for word in recognise_span(wav, start, end, model, "en").words:
            texts[np.searchsorted(edges[1:-1], (word.start + word.end) / 2)] += word.text
    return [text.strip() for text in texts]


def insert(cues, text, rng):
    """Give the text the last second of a cue, and return that span."""
    at = rng.choice([at for at, cue in enumerate(cues) if cue["endTime"] - cue["startTime"] >= 5])
    end = cues[at]["endTime"]
    cues[at]["endTime"] = end - 1
    cues.insert(at + 1, cues[at] | {"startTime": end - 1, "endTime": end, "body": text})
    return [end - 1, end]


def with_numbered_speakers(cues):
    """As a recogniser leaves them. Names would tell the search that a person has been over the text."""
    numbers = {}
    return [cue | {"speaker": f"Speaker {numbers.setdefault(cue.get('speaker'), len(numbers) + 1)}"} for cue in cues]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("host", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="base")
    options, rng = parser.parse_args(), random.Random(0)
    episodes = {path.stem: json.loads(path.read_text()) for path in sorted(options.host.glob("episodes/**/*.json"))}
    host_text = plain(" ".join(cue["body"] for episode in episodes.values() for cue in episode["segments"]))
    names = [name for name in listed_names() if plain(name) not in host_text]
    rng.shuffle(names)
    said, absent = names[: int(SPOKEN_SHARE * len(names))], names[int(SPOKEN_SHARE * len(names)) :]
    (options.folder / "episodes").mkdir(parents=True)
    sentences = [rng.choice(SENTENCES).format(name) for name in said]
    queries = []
    for name, text in zip(said, recognised(sentences, options.folder / "spoken.wav", options.model), strict=True):
        title = rng.choice(list(episodes))
        if text:
            relevant = [{"episode": title, "spans": [insert(episodes[title]["segments"], text, rng)]}]
            group = "heard" if plain(name) in plain(text) else "misheard"
            queries.append({"text": name, "group": group, "written": text, "relevant": relevant})
    for title, episode in episodes.items():
        episode["segments"] = with_numbered_speakers(episode["segments"])
        (options.folder / "episodes" / f"{title}.json").write_text(json.dumps(episode))
    (options.folder / "queries.jsonl").write_text("".join(json.dumps(query) + "\n" for query in queries))
    (options.folder / "absent.json").write_text(json.dumps(absent))


if __name__ == "__main__":
    main()
