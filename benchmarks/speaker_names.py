"""How often the names that are suggested for unnamed voices are right, and how many voices get one.

    python -m benchmarks.speaker_names EPISODES...

Each folder's transcripts have their speakers' names replaced by labels. No feed helps. A suggestion is right if it
shares a word with the true name, so a nickname counts as wrong.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.support.serving import print_table
from castsearch.speakers.introductions import LEAST_SHARE, guess_names
from castsearch.text.names import is_name, name_parts
from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.transcripts import read_transcript


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", metavar="EPISODES")
    rows = []
    for folder in parser.parse_args().folders:
        voices, suggested, right = map(sum, zip(*map(score, sorted(folder.rglob("*.json"))), strict=True))
        rows.append([str(folder), f"{voices:,}", f"{right / max(suggested, 1):.2f}", f"{right / voices:.2f}"])
    print_table(["Episodes", "Voices", "Precision", "Recall"], rows)


def score(path: Path) -> tuple[int, int, int]:
    """Count an episode's named voices, the suggestions for them, and the right ones."""
    segments, words = cut_into_segments(read_transcript(path.read_bytes(), path.name).cues), Counter[str]()
    for segment in segments:
        words[segment.speaker or ""] += len(segment.text.split())
    labels = {name: f"Speaker {at}" for at, name in enumerate(words) if name}
    truth = {labels[name]: name for name in labels if is_name(name) and words[name] >= LEAST_SHARE * words.total()}
    guesses = guess_names([replace(each, speaker=labels.get(each.speaker or "")) for each in segments], {})
    right = [
        bool({*name_parts(each.name)} & {*name_parts(truth[each.label])}) for each in guesses if each.label in truth
    ]
    return len(truth), len(right), sum(right)


if __name__ == "__main__":
    main()
