"""Topic quality and held-out perplexity of each model, and how many topics survive the archive growing by a tenth.

    python -m benchmarks.topic_quality EPISODES... [--models plsi lda]

The episodes that arrive later are the last by file name, so they may bring new subjects.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.support.serving import print_table
from benchmarks.support.topic_measures import Scratch, quality
from castsearch.stages.topics.options import MODEL_NAMES

GROWTH = 0.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", metavar="EPISODES")
    parser.add_argument("--models", nargs="*", choices=MODEL_NAMES, default=MODEL_NAMES)
    options = parser.parse_args()
    survivals, qualities = [], []
    for folder in options.folders:
        name = "/".join(folder.resolve().parts[-2:])
        with tempfile.TemporaryDirectory() as root:
            scratch = Scratch(Path(root) / "archive")
            survivals.append([name, *survival(scratch, folder, Path(root) / "episodes")])
            qualities += [[name, model, *measure(scratch, model)] for model in options.models]
    print_table(["Set", "Model", "Topics", "Hidden", "NPMI × distinct", "Held-out perplexity"], qualities)
    print_table(["Set", "Topics before", "Ids kept", "Labels kept", "New ids", "Ids kept with `--fresh`"], survivals)


def survival(scratch: Scratch, folder: Path, copies: Path) -> list[object]:
    files = sorted((file for file in folder.rglob("*") if file.is_file()), key=lambda file: file.name)
    sizes = np.cumsum([file.stat().st_size for file in files])
    split, labels = int(np.searchsorted(sizes, sizes[-1] / (1 + GROWTH))), []
    for arrivals, options in ((files[:split], []), (files[split:], []), ([], ["--fresh"])):
        for file in arrivals:
            (copies / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copies / file.relative_to(folder))
        if arrivals:
            scratch.run("add", copies)
        scratch.run("train", *options)
        labels.append({topic.id: topic.label for topic in scratch.published()[1]})
    before, after, fresh = labels
    kept = (before.keys() & after.keys(), before.items() & after.items(), before.keys() & fresh.keys())
    ids, same_labels, fresh_ids = (f"{len(each) / len(before):.0%}" for each in kept)
    return [len(before), ids, same_labels, len(after.keys() - before.keys()), fresh_ids]


def measure(scratch: Scratch, name: str) -> list[object]:
    scratch.run("train", "--model", name, "--fresh")
    model, topics, perplexity = scratch.published()
    row_of = {word: row for row, word in enumerate(model.words[: model.subject_terms])}
    keywords = np.array([[row_of[word] for word in topic.keywords] for topic in topics])
    found = quality(keywords, scratch.corpus().subject_counts)
    return [
        len(topics),
        sum(topic.hidden for topic in topics),
        found,
        "" if perplexity is None else f"{perplexity:.0f}",
    ]


if __name__ == "__main__":
    main()
