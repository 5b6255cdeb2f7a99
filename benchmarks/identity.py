"""How often real episodes would be wrongly held or merged, and how often a disguised one is missed.

python -m benchmarks.identity FOLDER...
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

from castsearch import Castsearch
from castsearch.identity.fingerprints import of_words
from castsearch.identity.likeness import NEIGHBOURS, Neighbour, gives_away
from castsearch.identity.lookup import Lookup
from castsearch.identity.plan import Known, KnownFiles, Presence, Seen, plan
from castsearch_ingest.transcripts import read_transcript

PRIVATE_SHARES = (0.1, 0.5)
DISGUISED = 100


def wrong_holds(paths, share):
    """Add a random share as private, and then the rest, to a real archive."""
    private = set(random.Random(0).sample(paths, max(round(share * len(paths)), 1)))
    with tempfile.TemporaryDirectory() as folder, Castsearch(folder) as archive:
        archive.add(*sorted(private), show="Private", private=True)
        archive.add(*(path for path in paths if path not in private))
        return len(paths) - len(private), [(each.title, archive.episode(each.like_id).title) for each in archive.held()]


def shared_runs(one, other):
    """The share of the shorter text's runs of eight words that the other has, counted with no fingerprint."""
    ours, theirs = (
        {" ".join(run) for run in zip(*(text.split()[at:] for at in range(8)), strict=False)} for text in (one, other)
    )
    return len(ours & theirs) / min(len(ours), len(theirs))


def as_files(number, fingerprint, folder):
    return {
        "folder": folder,
        "stem": str(number),
        "files": {"a": f"{folder}{number}"},
        "content": {"words": fingerprint},
    }


def followed(known, fingerprints):
    """Plan for texts that appear in the sync in which all the known ones disappear."""
    vanished = [
        Known(**as_files(n, each, "old"), episode_id=n, presence=Presence.VANISHED) for n, each in known.items()
    ]
    lookup, seen = Lookup(known.items()), [Seen(**as_files(n, each, "new")) for n, each in fingerprints.items()]
    actions = plan(KnownFiles(vanished), seen, lambda wanted: lookup.nearest(wanted, NEIGHBOURS))
    return {n: action.follows.episode_id for n, action in zip(fingerprints, actions, strict=True) if action.follows}


def changed(words, share, rng):
    return [rng.choice(words) if rng.random() < share else word for word in words]


def excerpt(words, length, rng):
    start = rng.randrange(max(len(words) - length, 1))
    return words[start : start + length]


DISGUISES = {
    "1% of words changed": lambda words, rng: changed(words, 0.01, rng),
    "10% changed": lambda words, rng: changed(words, 0.1, rng),
    "20% changed": lambda words, rng: changed(words, 0.2, rng),
    "30% changed": lambda words, rng: changed(words, 0.3, rng),
    "an excerpt of 300 words": lambda words, rng: excerpt(words, 300, rng),
    "of 100 words": lambda words, rng: excerpt(words, 100, rng),
    "of 50 words": lambda words, rng: excerpt(words, 50, rng),
}


def recognised(texts, fingerprints):
    """Of some episodes, each taken to be the only private one: how many of their disguises are held, and merged."""
    rng, lookup, counts = random.Random(0), Lookup(fingerprints.items()), {}
    chosen = rng.sample(range(len(texts)), min(DISGUISED, len(texts)))
    for name, disguise in DISGUISES.items():
        disguised = {n: of_words([" ".join(disguise(texts[n].split(), rng))]) for n in chosen}
        counts[name] = Counter(merged=sum(n == old for n, old in followed(fingerprints, disguised).items()))
        for n, new in disguised.items():
            others = [Neighbour(each, is_public=True) for m, each in lookup.nearest(new, NEIGHBOURS) if m != n]
            counts[name]["held"] += gives_away(new, fingerprints[n], others)
    return len(chosen), counts


def measure(folder):
    paths = sorted(folder.rglob("*.json"))
    texts = [" ".join(cue.text for cue in read_transcript(path.read_bytes(), path.name).cues) for path in paths]
    by_title = {path.stem: text for path, text in zip(paths, texts, strict=True)}
    started = time.process_time()
    fingerprints = {number: of_words([text]) for number, text in enumerate(texts)}
    seconds, size = time.process_time() - started, sum(len(each.pack()) for each in fingerprints.values())
    words = sum(each.length for each in fingerprints.values())
    print(f"{folder}: {len(paths):,} episodes, {words:,} words; fingerprints take {seconds:.2f} s and {size:,} bytes")
    for share in PRIVATE_SHARES:
        others, held = wrong_holds(paths, share)
        print(f"  {share:.0%} private: {len(held)} of the other {others:,} are held")
        for new, old in held:
            print(f"    {new} shares {shared_runs(by_title[new], by_title[old]):.0%} with {old}")
    even, odd = ({n: each for n, each in fingerprints.items() if n % 2 == rest} for rest in (0, 1))
    merged = followed(even, odd) | followed(odd, even)
    print(f"  every other one replaced by the rest, both ways: {len(merged)} of {len(paths):,} are merged")
    for new, old in merged.items():
        print(f"    {paths[new].stem} shares {shared_runs(texts[new], texts[old]):.0%} with {paths[old].stem}")
    count, counts = recognised(texts, fingerprints)
    for name, found in counts.items():
        print(f"  {name}: of {count}, {found['held']} would be held, and {found['merged']} taken for a move")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    for each_folder in parser.parse_args().folders:
        measure(each_folder)
