"""Precision and recall of sponsor reads, over seconds, and the seconds wrongly found in speech that has none.

    python -m benchmarks.ads score SET... [--held-out] [--read]
    python -m benchmarks.ads fit SET...
    python -m benchmarks.ads time SET...

A SET is a folder (see examples.py), or FOLDER=PATTERN where a cue that starts with the pattern is an ad. The reads of
written.txt are set into the ad-free sets, as one more set. --held-out fits again, without each third of the episodes
and without each set, and scores only what was left out. --read prints what was found and missed.
"""

import argparse
import json
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.ads.examples import Example, as_bare_captions, load_set, spliced, without_speakers
from benchmarks.ads.fitting import Lesson, fit_weights, lessons_of
from benchmarks.support.serving import print_table
from castsearch.ads.evidence import FEATURES
from castsearch.ads.finder import find_ads
from castsearch.ads.groups import GROUP, in_groups
from castsearch.ads.sponsors import WEIGHTS_FILE, fitted_weights
from castsearch_ingest.time_map import time_at

FOLDS = 3
COPIES = 8
WRITTEN = "written reads"
# How a set is changed, and how many of its episodes are seen together.
CONDITIONS: dict[str, tuple[Callable[[Example], Example], int]] = {
    "As given": (lambda example: example, GROUP),
    "Each episode alone": (lambda example: example, 1),
    "Alone, no speakers": (without_speakers, 1),
    "Alone, no speakers or punctuation": (as_bare_captions, 1),
}

Sets = dict[str, list[Example]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["score", "fit", "time"])
    parser.add_argument("sets", nargs="+", metavar="SET")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--read", action="store_true")
    options = parser.parse_args()
    sets = load_sets(options.sets)
    if options.task == "fit":
        weights = fit(all_lessons(sets))
        WEIGHTS_FILE.write_text(
            json.dumps(dict(zip(FEATURES, weights.round(3).tolist(), strict=True)), indent=0) + "\n"
        )
    elif options.task == "time":
        time_finding(sets)
    else:
        compare(sets, options.held_out, options.read)


def load_sets(arguments: Sequence[str]) -> Sets:
    parts = [argument.partition("=") for argument in arguments]
    sets = {Path(folder).name: load_set(Path(folder), pattern) for folder, _, pattern in parts}
    hosts = [each for examples in sets.values() if not has_ads(examples) for each in examples if len(each.cues) > 50]
    return sets | ({WRITTEN: spliced(hosts, COPIES)} if hosts else {})


def has_ads(examples: Sequence[Example]) -> bool:
    return any(example.ads for example in examples)


def shows(name: str, examples: Sequence[Example], condition: str) -> Iterator[Sequence[Example]]:
    change, size = CONDITIONS[condition]
    size = 1 if name == WRITTEN else size  # Its copies are no repetition.
    return in_groups([change(each) for each in examples if size > 1 or each.ads is not None], size)


def all_lessons(sets: Sets) -> dict[str, list[Lesson]]:
    return {
        name: [
            each for condition in CONDITIONS for show in shows(name, examples, condition) for each in lessons_of(show)
        ]
        for name, examples in sets.items()
    }


def fit(lessons: dict[str, list[Lesson]]) -> np.ndarray:
    """An anchor counts once, however many conditions and copies it stands in. A written one counts thrice."""
    importance = [np.full(len(own), 3 / COPIES if name == WRITTEN else 1.0) for name, own in lessons.items()]
    return fit_weights(list(chain.from_iterable(lessons.values())), np.concatenate(importance) / len(CONDITIONS))


def fold_of(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS


def compare(sets: Sets, held_out: bool, read: bool) -> None:
    # For each row of the table: the weights for each fold of each set.
    fits = {"": dict.fromkeys(sets, [fitted_weights()] * FOLDS)}
    if held_out:
        lessons = all_lessons(sets)
        folds = [
            fit({name: [each for each in own if fold_of(each.name) != fold] for name, own in lessons.items()})
            for fold in range(FOLDS)
        ]
        others = {name: [fit(lessons | {name: []})] * FOLDS for name in sets if has_ads(sets[name])}
        fits = {", fitted without these episodes": dict.fromkeys(sets, folds), ", fitted without this set": others}
    rows = [
        [
            condition + how,
            *(score(name, sets[name], condition, by_set[name], read) if name in by_set else "" for name in sets),
        ]
        for how, by_set in fits.items()
        for condition in CONDITIONS
    ]
    print_table(["Precision / recall, or false seconds an hour", *sets], rows)


def score(name: str, examples: Sequence[Example], condition: str, folds: Sequence[np.ndarray], read: bool) -> str:
    shared = found_seconds = true_seconds = hours = 0
    for show in shows(name, examples, condition):
        episodes = [example.segments for example in show]
        used = {id(folds[fold_of(each.name)]): folds[fold_of(each.name)] for each in show}
        spans = {key: find_ads(episodes, weights) for key, weights in used.items()}
        for at, (example, segments) in enumerate(zip(show, episodes, strict=True)):
            if example.ads is None:
                continue
            reads = [span for span in spans[id(folds[fold_of(example.name)])][at] if span.kind == "sponsor"]
            times = [[time_at(segments[p].text, segments[p].time_map, o) for p, o in (r.start, r.end)] for r in reads]
            found, true = seconds(times), seconds(example.ads)
            shared, found_seconds, true_seconds = (
                shared + len(found & true),
                found_seconds + len(found),
                true_seconds + len(true),
            )
            hours += segments[-1].end / 3_600_000
            if read:
                print_differences(
                    f"{condition}: {example.name}", example, {"EXTRA": found - true, "MISSED": true - found}
                )
    if not true_seconds:
        return f"{found_seconds / hours:.2f}"
    return f"{shared / max(found_seconds, 1):.3f} / {shared / true_seconds:.3f}"


def seconds(times: Sequence[Sequence[int]]) -> set[int]:
    return {second for start, end in times for second in range(start // 1000, end // 1000)}


def print_differences(title: str, example: Example, differences: dict[str, set[int]]) -> None:
    for label, wrong in differences.items():
        words = [
            word
            for cue in (example.cues if len(wrong) > 2 else [])
            for at, word in enumerate(cue.text.split())
            if (cue.start + (cue.end - cue.start) * at // len(cue.text.split())) // 1000 in wrong
        ]
        if words:
            print(f"{title} {label} {len(wrong)} s: {' '.join(words)}")


def time_finding(sets: Sets) -> None:
    for name in sets.keys() - {WRITTEN}:
        episodes = [example.segments for example in sets[name]]
        began = time.process_time()
        for group in in_groups(episodes):
            find_ads(group)
        words = sum(len(segment.text.split()) for segments in episodes for segment in segments)
        print(f"{name}: {time.process_time() - began:.1f} s of processor time for {words:,} words")


if __name__ == "__main__":
    main()
